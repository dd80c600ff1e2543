"""What the owner asks of a new pack, and which of those wishes go together."""

import re
from pathlib import Path
from typing import Annotated

from pydantic import Field

from shopforge.environment import Environment
from shopforge.errors import UnusableInputError
from shopforge.home import Home
from shopforge.messages.base import Message
from shopforge.messages.models import Usd
from shopforge.messages.pack import MAX_ARTWORKS, PACK_ID_PATTERN, ArtSource, Direction
from shopforge.messages.text import Line, Link


class PackRequest(Message):
    theme: Annotated[Line, Field(min_length=1, max_length=200)]
    style: Annotated[Line, Field(max_length=200)] = ""
    art: Path | None = None
    ai: bool | None = None
    patterns: bool = False
    count: Annotated[int, Field(ge=1, le=MAX_ARTWORKS)] | None = None
    id: str | None = None
    scenes: Path | None = None
    link: Link = ""
    budget: Usd | None = None
    upscale: bool = False
    # Without its prompts and references, which are still files.
    direction: Direction = Direction()
    prompts: Path | None = None
    references: tuple[Path, ...] = ()

    @property
    def source(self) -> ArtSource:
        if self.patterns:
            return ArtSource.PATTERNS
        return ArtSource.FOLDER if self.art else ArtSource.GEMINI

    @property
    def ai_used(self) -> bool:
        return self.source is ArtSource.GEMINI or bool(self.ai)


def check_request(request: PackRequest, home: Home, environment: Environment) -> None:
    if request.id is not None and not re.fullmatch(PACK_ID_PATTERN, request.id):
        raise UnusableInputError(
            f"{request.id[:80]!r} cannot be a pack's id. Use up to 60 lower-case letters, digits, "
            "hyphens and underscores, starting with a letter or digit."
        )
    if request.art and request.patterns:
        raise UnusableInputError("Give --art DIR or --patterns, not both.")
    if request.art and request.ai is None:
        raise UnusableInputError(
            "Say whether AI was used to make this art, with --ai or --no-ai. "
            "Etsy requires AI art to be disclosed."
        )
    if not request.art and request.ai is not None:
        raise UnusableInputError("--ai and --no-ai describe your own art, so they go with --art.")
    is_generated = request.source is ArtSource.GEMINI
    if not is_generated and (
        request.direction != Direction() or request.prompts or request.references
    ):
        raise UnusableInputError(
            "--palette, --orientation, --occasion, --notes, --prompts and --reference direct "
            "Gemini, so they do not go with --art or --patterns."
        )
    if request.upscale and not request.ai_used:
        raise UnusableInputError("--upscale redraws the art with AI, so it is for AI art only.")
    if (is_generated or request.upscale) and not environment.gemini_api_key:
        raise UnusableInputError(
            f"That needs GEMINI_API_KEY, in {home.keys_file}. "
            "Without a key, use your own art with --art DIR, or try --patterns."
        )
