"""A pack: what the owner asked for, and what they have chosen since."""

from enum import StrEnum, auto
from typing import Annotated

from pydantic import Field

from shopforge.messages.base import FileRef, Message, NamedFile
from shopforge.messages.gates import GateAnswer
from shopforge.messages.prints import Framing
from shopforge.messages.scenes import OwnScene
from shopforge.messages.settings import Price, Settings
from shopforge.messages.text import Line

MAX_ARTWORKS = 50
PACK_ID_PATTERN = r"[a-z0-9][a-z0-9_-]{0,59}"


class ArtSource(StrEnum):
    FOLDER = auto()
    PATTERNS = auto()


class PackState(StrEnum):
    WORKING = auto()
    WAITING = auto()
    DONE = auto()
    REJECTED = auto()
    FAILED = auto()

    @property
    def is_live(self) -> bool:
        return self in (PackState.WORKING, PackState.WAITING)


class Brief(Message):
    theme: Annotated[Line, Field(min_length=1, max_length=200)]
    style: Annotated[Line, Field(max_length=200)] = ""
    source: ArtSource
    count: Annotated[int, Field(ge=1, le=MAX_ARTWORKS)]
    ai_used: bool = False
    originals: tuple[NamedFile, ...] = ()
    scenes: tuple[OwnScene, ...] = ()


class Snapshot(Message):
    """The settings at the pack's start, with the files that they name, so any worker has them."""

    settings: Settings
    heading_font: FileRef
    body_font: FileRef
    upscaler: FileRef | None = None


class Waiver(Message):
    """Covers one finding as the owner saw it, never a later one by the same gate."""

    finding: GateAnswer
    reason: str


class Choices(Message):
    """What the owner has changed at reviews. Empty text leaves that field to ShopForge."""

    dropped: tuple[int, ...] = ()
    takes: dict[int, int] = Field(default_factory=dict)
    framings: dict[int, Framing] = Field(default_factory=dict)
    waivers: tuple[Waiver, ...] = ()
    title: str = ""
    description: str = ""
    tags: tuple[str, ...] = ()
    price: Price | None = None
    link: str = ""
    hero: str = ""


class Pack(Message):
    id: str
    brief: Brief
    snapshot: Snapshot
    choices: Choices = Choices()
    state: PackState = PackState.WORKING
    # Why it failed.
    error: str | None = None

    @property
    def settings(self) -> Settings:
        return self.snapshot.settings
