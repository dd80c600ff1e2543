"""Print sizes, and how an artwork meets their shapes."""

from enum import StrEnum, auto

from shopforge.messages.base import Message
from shopforge.messages.settings import Share


class Ratio(StrEnum):
    TWO_THREE = "2:3"
    THREE_FOUR = "3:4"
    FOUR_FIVE = "4:5"
    ELEVEN_FOURTEEN = "11:14"
    ISO = "ISO"
    FIVE_SEVEN = "5:7"
    TV = "TV"

    @property
    def file_stem(self) -> str:
        return self.value.replace(":", "x").lower()


class Orientation(StrEnum):
    PORTRAIT = auto()
    LANDSCAPE = auto()
    SQUARE = auto()


class PrintSize(Message):
    ratio: Ratio
    label: str
    short_px: int
    long_px: int

    @property
    def area(self) -> int:
        return self.short_px * self.long_px


class Fit(StrEnum):
    CROP = auto()
    BORDER = auto()


class Framing(Message):
    """The owner's say in one artwork's prints. What is unset is chosen from the picture."""

    focus: tuple[Share, Share] | None = None
    fit: Fit | None = None
