"""Breaks text into lines at the largest size that fits its room."""

from dataclasses import dataclass

import regex

from shopforge.imaging.photos.typeface import Typeface

_SIZE_STEP = 0.96
_ELLIPSIS = "..."


@dataclass(frozen=True)
class Sizing:
    """Cap heights, and the distance between baselines in cap heights."""

    largest: float
    smallest: float
    leading: float


@dataclass(frozen=True)
class Fitted:
    text: str
    lines: tuple[str, ...]
    size: float
    leading: float

    @property
    def height(self) -> float:
        """From the top of the first line's capitals to the last baseline."""
        return self.size * (1 + self.leading * (len(self.lines) - 1))


def fit(text: str, face: Typeface, sizing: Sizing, width: float, height: float) -> Fitted:
    """Every character is kept, so at the smallest size the result may still be too tall."""
    size = sizing.largest
    longest_word = max(face.width(word, 1) for word in text.split())
    while True:
        # Smaller letters read better than a broken word.
        if longest_word * size <= width or size == sizing.smallest:
            fitted = Fitted(text, _wrapped(text, face, size, width), size, sizing.leading)
            if fitted.height <= height or size == sizing.smallest:
                return fitted
        size = max(sizing.smallest, size * _SIZE_STEP)


def shortened(text: str, face: Typeface, sizing: Sizing, width: float, height: float) -> str:
    """The text, or as much of its start as fits, with an ellipsis."""

    def fits(attempt: str) -> bool:
        lines = _wrapped(attempt, face, sizing.smallest, width)
        return Fitted(attempt, lines, sizing.smallest, sizing.leading).height <= height

    pieces = regex.findall(r"\X", text)
    while not fits(text) and pieces:
        del pieces[len(pieces) * 19 // 20 :]
        # Half a word can be another word, so the cut falls on a space where there is one.
        text = "".join(pieces).rsplit(" ", 1)[0].rstrip(" ,.:;") + _ELLIPSIS
    return text


def _wrapped(text: str, face: Typeface, size: float, width: float) -> tuple[str, ...]:
    lines = _filled(text, face, size, width)
    # A word alone on the last line takes its neighbour down with it.
    if len(lines) > 1 and " " not in lines[-1] and " " in lines[-2]:
        rest, word = lines[-2].rsplit(" ", 1)
        joined = f"{word} {lines[-1]}"
        if face.width(joined, size) <= face.width(rest, size):
            lines[-2:] = rest, joined
    return tuple(lines)


def _filled(text: str, face: Typeface, size: float, width: float) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and face.width(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
        elif face.width(word, size) <= width:
            lines.append(word)
        else:
            lines.append("")
            for character in regex.findall(r"\X", word):
                if lines[-1] and face.width(lines[-1] + character, size) > width:
                    lines.append("")
                lines[-1] += character
    return lines
