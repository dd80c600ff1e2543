"""How the buyer's guide looks: its page, type, pictures and tables."""

from collections.abc import Sequence
from io import BytesIO
from itertools import zip_longest
from typing import Any
from xml.sax.saxutils import escape

from PIL import Image
from reportlab.lib.colors import Color, HexColor, linearlyInterpolatedColor, white
from reportlab.lib.enums import TA_CENTER
from reportlab.lib.pagesizes import A5
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, Flowable, Paragraph, Spacer, Table

from shopforge.brand import Brand
from shopforge.imaging.plates.sets import in_a_block
from shopforge.messages.pack.prints import PrintSize, Ratio

# A small page reads on a phone without zooming.
PAGE = A5
MARGIN = 38
WIDTH = PAGE[0] - 2 * MARGIN
TEXT_AREA = (MARGIN, 50, WIDTH, PAGE[1] - 50 - MARGIN)
HEADING, BODY, STRONG = "GuideHeading", "GuideBody", "GuideStrong"
TITLE_SIZES = (38, 30, 25, 20, 16, 13)
PIXELS_PER_POINT = 2.4
PICTURE_QUALITY = 72

_FLUSH: list[Any] = [
    ("FONTNAME", (0, 0), (-1, -1), BODY),
    ("LEFTPADDING", (0, 0), (-1, -1), 0),
    ("RIGHTPADDING", (0, 0), (-1, -1), 0),
]


class GuideDesign:
    """Makes the guide's parts in a shop's colours. The three fonts must be registered."""

    def __init__(self, brand: Brand) -> None:
        self.ink, self.paper, self.accent = map(HexColor, (brand.ink, brand.paper, brand.accent))
        self.muted, self.rule = self._tint(0.74), self._tint(0.16)
        self._logo = brand.logo
        centre: dict[str, Any] = {"alignment": TA_CENTER}
        self._styles = {
            "kicker": self._style(STRONG, 8.5, self.accent, spaceAfter=10, **centre),
            "heading": self._style(HEADING, 21, leading=25, spaceBefore=20, spaceAfter=8),
            "body": self._style(BODY, 9),
            "prose": self._style(BODY, 9, spaceAfter=8),
            "letter": self._style(BODY, 10, leading=16, spaceAfter=10, **centre),
            "label": self._style(STRONG, 9, self.accent),
            "cell": self._style(BODY, 8, leading=11),
            "column": self._style(STRONG, 7.5, self.muted),
            "centred": self._style(BODY, 9, **centre),
            "note": self._style(BODY, 8, self.muted, **centre),
            "caption": self._style(BODY, 7, leading=9, **centre),
            "number": self._style(STRONG, 7, self.accent, leading=10, **centre),
        }

    def page(self, shop: str, canvas: Canvas, document: BaseDocTemplate) -> None:
        canvas.saveState()
        canvas.setFillColor(self.paper)
        canvas.rect(0, 0, *PAGE, stroke=0, fill=1)
        canvas.setStrokeColor(self.rule)
        canvas.setLineWidth(0.5)
        canvas.line(MARGIN, 40, MARGIN + WIDTH, 40)
        canvas.setFillColor(self.muted)
        canvas.setFont(STRONG, _fitted(shop, STRONG, 7.5, WIDTH - 50))
        canvas.drawString(MARGIN, 27, shop)
        canvas.setFont(BODY, 7.5)
        canvas.drawRightString(MARGIN + WIDTH, 27, f"Page {document.page}")
        canvas.restoreState()

    def text(self, words: str, style: str) -> Paragraph:
        return Paragraph(escape(words), self._styles[style])

    def passage(self, words: str, style: str) -> list[Paragraph]:
        """Sets the owner's text with its own paragraphs and line breaks."""
        paragraphs = (escape(each.strip()) for each in words.split("\n\n") if each.strip())
        return [Paragraph(each.replace("\n", "<br/>"), self._styles[style]) for each in paragraphs]

    def logo(self, height: float) -> Flowable | None:
        return _Logo(self._logo, height) if self._logo else None

    def centred_on_page(self, parts: Sequence[Flowable]) -> list[Flowable]:
        """Sets the parts a little above the middle of an empty page."""
        return [Spacer(0, max(0, room_beside(parts) * 0.4)), *parts]

    def title(self, words: str) -> Paragraph:
        """Sets a title as large as its length allows. A long one breaks before its artist."""
        work, by, artist = words.rpartition(" by ")
        halves = (work, f"by {artist}")
        is_pair = by and stringWidth(words, HEADING, TITLE_SIZES[0]) > WIDTH
        # The larger sizes at which neither half runs on to a second line.
        widest = max(stringWidth(half, HEADING, 1) for half in halves)
        for_halves = [size for size in TITLE_SIZES[:4] if is_pair and size * widest <= WIDTH]
        markup = "<br/>".join(map(escape, halves)) if for_halves else escape(words)
        for size in for_halves or TITLE_SIZES:
            style = self._style(
                HEADING, size, leading=size * 1.1, alignment=TA_CENTER, spaceAfter=14
            )
            title = Paragraph(markup, style)
            if title.wrap(WIDTH, PAGE[1])[1] <= 84:
                break
        return title

    def entry(self, label: str, words: str) -> Table:
        style = [
            *_FLUSH,
            ("VALIGN", (0, 0), (-1, -1), "TOP"),
            ("RIGHTPADDING", (0, 0), (0, 0), 10),
            ("LINEABOVE", (0, 0), (-1, 0), 0.5, self.rule),
            ("TOPPADDING", (0, 0), (-1, -1), 5),
            ("BOTTOMPADDING", (0, 0), (-1, -1), 6),
        ]
        cells = [[self.text(label, "label"), self.text(words, "body")]]
        return Table(cells, colWidths=[88, WIDTH - 88], style=style)

    def size_table(
        self, columns: Sequence[str], rows: Sequence[tuple[PrintSize, str, str]]
    ) -> Table:
        cells: list[list[Any]] = [[self.text(name, "column") for name in columns]]
        for size, label, sizes in rows:
            shape = _Outline(size, self.ink)
            cells.append([shape, self.text(label, "label"), self.text(sizes, "body")])
        style = [
            *_FLUSH,
            ("VALIGN", (0, 0), (-1, -1), "MIDDLE"),
            ("LINEBELOW", (0, 0), (-1, -1), 0.5, self.rule),
            ("TOPPADDING", (0, 0), (-1, -1), 4),
            ("BOTTOMPADDING", (0, 0), (-1, -1), 4),
        ]
        return Table(cells, colWidths=[40, 48, WIDTH - 88], style=style, spaceBefore=8)

    def table(
        self, columns: Sequence[str], rows: Sequence[Sequence[str]], widths: Sequence[float]
    ) -> Table:
        """A close table of short texts."""
        cells = [[self.text(name, "column") for name in columns]]
        cells += [[self.text(text, "cell") for text in row] for row in rows]
        style = [
            *_FLUSH,
            ("LINEBELOW", (0, 0), (-1, -1), 0.5, self.rule),
            ("TOPPADDING", (0, 0), (-1, -1), 1.5),
            ("BOTTOMPADDING", (0, 0), (-1, -1), 2),
        ]
        return Table(cells, colWidths=list(widths), style=style, spaceBefore=8, repeatRows=1)

    def wall(self, jpegs: Sequence[bytes], height: float, *, matted: bool) -> Flowable:
        return _Wall(jpegs, height, self.ink, _Wall.MAT * matted)

    def contact_sheet(self, pictures: Sequence[tuple[int, str, bytes]]) -> Table:
        across = 2 if len(pictures) in (2, 4) else 3 if len(pictures) <= 9 else 4
        across += len(pictures) > 16
        side = WIDTH / across - 10
        tallest = side / max(1, min(_aspect(jpeg) for *_, jpeg in pictures))
        cells = [
            [
                _Picture(jpeg, side, tallest),
                self.text(f"No. {number:02}", "number"),
                self.text(caption, "caption"),
            ]
            for number, caption, jpeg in pictures
        ]
        style = [
            ("FONTNAME", (0, 0), (-1, -1), BODY),
            ("LEFTPADDING", (0, 0), (-1, -1), 3),
            ("RIGHTPADDING", (0, 0), (-1, -1), 3),
            ("ALIGN", (0, 0), (-1, -1), "CENTER"),
            ("VALIGN", (0, 0), (-1, -1), "TOP"),
            ("BOTTOMPADDING", (0, 0), (-1, -1), 8),
        ]
        rows = [list(row) for row in zip_longest(*[iter(cells)] * across, fillvalue="")]
        return Table(rows, colWidths=WIDTH / across, style=style)

    def button(self, label: str, address: str) -> Flowable:
        return _Button(label, address, self.accent, self.paper)

    def address(self, address: str) -> Paragraph:
        """Shows the link for copying. One too long for a line shows only its host."""
        size = _fitted(address, BODY, 8, WIDTH - 1)
        host = address.partition("//")[2].partition("/")[0][:60]
        words, size = (address, size) if size >= 5.5 else (f"The button opens {host}", 8)
        return Paragraph(escape(words), self._style(BODY, size, self.muted, alignment=TA_CENTER))

    def _tint(self, strength: float) -> Color:
        return linearlyInterpolatedColor(self.paper, self.ink, 0, 1, strength)

    def _style(
        self, font: str, size: float, colour: Color | None = None, **rest: Any
    ) -> ParagraphStyle:
        rest.setdefault("leading", size * 1.45)
        return ParagraphStyle(
            font, fontName=font, fontSize=size, textColor=colour or self.ink, **rest
        )


class _Outline(Flowable):
    """A ratio's shape."""

    def __init__(self, size: PrintSize, colour: Color) -> None:
        super().__init__()
        self._colour = colour
        sides = (20 * size.short_px / size.long_px, 20.0)
        self.width, self.height = sides[::-1] if size.ratio is Ratio.TV else sides

    def draw(self) -> None:
        self.canv.setStrokeColor(self._colour)
        self.canv.setLineWidth(0.8)
        self.canv.rect(0, 0, self.width, self.height)


class _Logo(Flowable):
    """The shop's logo, centred, at this height or at half the page's width."""

    def __init__(self, png: bytes, height: float) -> None:
        super().__init__()
        self._png = png
        self.height = min(height, WIDTH / 2 / _aspect(png))
        self.width = self.height * _aspect(png)
        self.hAlign, self.spaceAfter = "CENTER", 16

    def draw(self) -> None:
        picture = ImageReader(BytesIO(self._png))
        self.canv.drawImage(picture, 0, 0, self.width, self.height, mask="auto")


class _Picture(Flowable):
    """An artwork, aligned to the bottom of its cell."""

    def __init__(self, jpeg: bytes, width: float, height: float) -> None:
        super().__init__()
        self._jpeg = jpeg
        self.width, self.height = width, height + 4

    def draw(self) -> None:
        aspect = _aspect(self._jpeg)
        width, height = self.width * min(1, aspect), self.width * min(1, 1 / aspect)
        draw_jpeg(self.canv, self._jpeg, (self.width - width) / 2, 4, width, height)


class _Wall(Flowable):
    """Framed artworks that fill the space, as a set does in its first photo."""

    GAP, MAT, AIR = 12, 8, 26

    def __init__(self, jpegs: Sequence[bytes], height: float, moulding: Color, mat: int) -> None:
        super().__init__()
        self._jpegs, self._moulding, self._mat = jpegs, moulding, mat
        self.width, self.height = WIDTH, height

    def draw(self) -> None:
        mat, tallest = self._mat, self.height - 2 * (self._mat + self.AIR)
        if not self._jpegs or tallest <= 0:
            return
        aspects = [_aspect(jpeg) for jpeg in self._jpegs]
        boxes = in_a_block(aspects, WIDTH - 2 * mat, tallest, 2 * mat + self.GAP)
        width, height = max(box.right for box in boxes), max(box.bottom for box in boxes)
        self.canv.translate((WIDTH - width) / 2, (self.height + height) / 2)
        self.canv.setFillColor(white)
        self.canv.setStrokeColor(self._moulding)
        self.canv.setLineWidth(2)
        for jpeg, box in zip(self._jpegs, boxes, strict=True):
            frame = box.grown(mat)
            self.canv.rect(frame.left, -frame.bottom, frame.width, frame.height, fill=1)
            draw_jpeg(self.canv, jpeg, box.left, -box.bottom, box.width, box.height)


class _Button(Flowable):
    def __init__(self, label: str, address: str, colour: Color, lettering: Color) -> None:
        super().__init__()
        self._label, self._address = label, address
        self._colour, self._lettering = colour, lettering
        self.width, self.height = 180, 32
        self.hAlign = "CENTER"
        self.spaceBefore, self.spaceAfter = 14, 6

    def draw(self) -> None:
        self.canv.setFillColor(self._colour)
        self.canv.roundRect(0, 0, self.width, self.height, 4, stroke=0, fill=1)
        self.canv.setFillColor(self._lettering)
        self.canv.setFont(STRONG, 11)
        self.canv.drawCentredString(self.width / 2, 12, self._label)
        self.canv.linkURL(self._address, (0, 0, self.width, self.height), relative=1)


def room_beside(parts: Sequence[Flowable]) -> float:
    """The height that these parts leave free on a page."""
    taken: float = sum(
        part.wrap(WIDTH, PAGE[1])[1] + part.getSpaceBefore() + part.getSpaceAfter()
        for part in parts
    )
    return TEXT_AREA[3] - taken - 1


def _fitted(text: str, font: str, size: float, width: float) -> float:
    """The size, at most `size`, at which the text fits on one line."""
    return min(size, width / max(stringWidth(text, font, 1), 1))


def _aspect(picture: bytes) -> float:
    with Image.open(BytesIO(picture)) as image:
        return image.width / image.height


def draw_jpeg(canvas: Canvas, jpeg: bytes, x: float, y: float, width: float, height: float) -> None:
    """Embeds no more pixels than the page can show, which keeps the guide small."""
    small = BytesIO()
    with Image.open(BytesIO(jpeg)) as image:
        image.thumbnail((width * PIXELS_PER_POINT + 1, height * PIXELS_PER_POINT + 1))
        image.save(small, "JPEG", quality=PICTURE_QUALITY, optimize=True)
    small.seek(0)
    canvas.drawImage(ImageReader(small), x, y, width, height)
