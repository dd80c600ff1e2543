"""A pack's artworks, and what the checks found in each."""

from shopforge.messages.base import FileRef, Message, NamedFile
from shopforge.messages.gates import GateAnswer
from shopforge.messages.pack.advice import ArtScores
from shopforge.messages.pack.credits import Caption, Credit
from shopforge.messages.pack.photos import ShownArt
from shopforge.messages.pack.pictures import ReviewedPicture
from shopforge.messages.pack.prints import Window
from shopforge.messages.pack.reviews import ListedArtwork


class Fingerprint(Message):
    """Four small grids, each in base64. `shopforge.imaging.fingerprint` makes and reads them."""

    width: int
    height: int
    colours: str
    edges: str
    checksums: str
    hairlines: str


class Picture(Message):
    master: FileRef
    suffix: str
    width: int
    height: int
    preview: FileRef
    thumbnail: FileRef
    fingerprint: Fingerprint
    colours: tuple[str, ...]
    # Crops where lettering was found, for the owner to look at.
    crops: tuple[NamedFile, ...]
    # Full-resolution crops of the places where a signature would be, for a judge.
    corners: tuple[NamedFile, ...] = ()
    # Where lettering was read, so that no crop cuts it.
    lettering: tuple[Window, ...] = ()
    # Whether the file's own metadata says that AI made it.
    is_marked_as_ai: bool = False


class Artwork(Message):
    # What the owner calls it: its file's name, if it had one.
    name: str
    # Its name in words, from which its folder in the kit is named.
    title: str
    answers: tuple[GateAnswer, ...]
    # None if its file cannot be read.
    picture: Picture | None
    scores: ArtScores | None = None
    # The judge's sentence on what the picture shows.
    shows: str = ""
    # What else the judge noticed, which no gate's answer says.
    remarks: tuple[str, ...] = ()


class PicturedArt(Message):
    number: int
    # What a buyer reads. Empty if nothing names it.
    title: str
    credit: Credit = Credit()
    # Its name among the kit's files, which stays the same when others are dropped.
    slug: str
    picture: Picture
    scores: ArtScores | None = None
    # The judge's sentence on what the picture shows. Empty if none has seen it.
    shows: str = ""

    @property
    def caption(self) -> Caption:
        return Caption(title=self.title, credit=self.credit)

    @property
    def shown(self) -> ShownArt:
        """The whole artwork, to choose scenes by. Pictures are drawn from `Delivery.shown`."""
        picture = self.picture
        return ShownArt(
            name=self.title,
            width=picture.width,
            height=picture.height,
            master=picture.master,
            preview=picture.preview,
            number=self.number,
        )


class Selection(Message):
    artworks: tuple[ListedArtwork, ...]
    kept: tuple[PicturedArt, ...]
    # Dropped or blocked artworks, which the review still shows.
    left_out: tuple[PicturedArt, ...]
    answers: tuple[GateAnswer, ...]

    def numbered(self, number: int) -> PicturedArt:
        return next(art for art in self.kept if art.number == number)

    def pictures(self) -> tuple[ReviewedPicture, ...]:
        """The pictures for a review."""
        return tuple(
            ReviewedPicture(
                number=art.number,
                title=art.title or f"Artwork {art.number}",
                credit=art.credit,
                shows=art.shows,
                scores=art.scores,
                **dict(art.picture),
            )
            for art in sorted((*self.kept, *self.left_out), key=lambda art: art.number)
        )
