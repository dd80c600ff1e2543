"""Text that the owner types."""

import unicodedata
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, ValidationError


def _paragraphs(text: str) -> str:
    text = unicodedata.normalize("NFC", text.replace("\r\n", "\n")).strip()
    if any(unicodedata.category(char) == "Cc" and char not in "\n\t" for char in text):
        raise ValueError("it holds a control character")
    return text


def _line(text: str) -> str:
    return " ".join(_paragraphs(text).split())


def _link(text: str) -> str:
    address = urlsplit(text)
    is_web = address.scheme in ("http", "https") and address.hostname and address.port != 0
    if text and (not is_web or " " in text):
        raise ValueError("it must be a web address such as https://example.com/folder")
    return text


Line = Annotated[str, Field(max_length=1000), AfterValidator(_line)]
Paragraphs = Annotated[str, Field(max_length=20_000), AfterValidator(_paragraphs)]
PromptText = Annotated[str, Field(max_length=4000), AfterValidator(_line), Field(min_length=1)]
Title = Annotated[str, Field(max_length=60), AfterValidator(_line), Field(min_length=1)]
Link = Annotated[Line, AfterValidator(_link)]


def explain_invalid(error: ValidationError) -> str:
    """Names the first wrong field and its fault, in one line."""
    problem = error.errors()[0]
    field = ".".join(str(part) for part in problem["loc"])
    return f"Cannot use {field[:80]!r}: {problem['msg'].removeprefix('Value error, ')}."
