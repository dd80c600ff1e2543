"""The built-in rooms."""

from dataclasses import dataclass

from shopforge.imaging.rooms import decor, materials, sunpatches, walls
from shopforge.imaging.rooms.books import Books
from shopforge.imaging.rooms.frames import Moulding
from shopforge.imaging.rooms.furniture import Doors, Floor, Slab, Support
from shopforge.imaging.rooms.light import Daylight, Finish
from shopforge.imaging.rooms.props import Placed
from shopforge.imaging.rooms.walls import Wall

LEFT, RIGHT = -1, 1


@dataclass(frozen=True)
class Room:
    # Follows "shown" in alt text.
    description: str
    wall: Wall
    daylight: Daylight
    moulding: Moulding
    support: Support
    left: tuple[Placed, ...]
    right: tuple[Placed, ...]
    # Whether frames stand on the support and lean on the wall.
    leaning: bool = False
    # Hangs at the left, so it suits a room whose window is there.
    curtain: bool = False
    # Centimetres of wall across the short side of an ordinary photo.
    view: float = 142


_OAK = Finish((190, 158, 122), 0.2)
_WALNUT = Finish((96, 68, 48), 0.3)
_NEUTRAL_BOOKS = Books(((140, 122, 102), (216, 205, 190)))

ROOMS: dict[str, Room] = {
    "sideboard": Room(
        "in an oak frame above a sideboard with dried grasses",
        Wall((228, 221, 211), walls.plaster),
        Daylight(LEFT, sunpatches.panes, 0.4),
        decor.OAK_FRAME,
        Slab(_OAK, materials.wood, 34, 2.4, Doors(_OAK, 42, reed=1.7)),
        left=(Placed(_NEUTRAL_BOOKS, -2, 18), Placed(decor.DARK_BOWL, -2, 17, lift=5.4)),
        right=(Placed(decor.PAMPAS_JAR, 2, 16),),
    ),
    "sage-panelling": Room(
        "in a brass frame on sage paneling, above a marble shelf with eucalyptus",
        Wall((160, 168, 148), walls.boards),
        Daylight(RIGHT, sunpatches.shafts, 0.5),
        decor.BRASS_FRAME,
        Slab(Finish((246, 243, 237), 0.4), materials.marble, 24, 3.4),
        left=(Placed(decor.EUCALYPTUS_BOTTLE, 2, 13),),
        right=(Placed(decor.CHALK_MOON_JAR, 3, 10), Placed(decor.PALE_BOWL, -7, 16)),
    ),
    "brick-loft": Room(
        "in a black frame on white brick, above a timber shelf with olive branches",
        Wall((234, 232, 228), walls.bricks),
        Daylight(RIGHT, sunpatches.panes, 0.32),
        decor.BLACK_FRAME,
        Slab(Finish((160, 120, 82), 0.15), materials.wood, 25, 5),
        left=(Placed(decor.OLIVE_MOON_JAR, 2, 13),),
        right=(Placed(Books(((60, 62, 64), (196, 186, 170), (134, 98, 76)), radius=10.5), -2, 13),),
    ),
    "clay-ledge": Room(
        "in an ash frame by a travertine ledge, with palm shadows on a clay wall",
        Wall((182, 151, 131), walls.limewash),
        Daylight(LEFT, sunpatches.palm, 0.5),
        decor.ASH_FRAME,
        Slab(Finish((214, 201, 182), 0.1), materials.travertine, 28, 7.5),
        left=(Placed(decor.UMBER_BOTTLE, 3, 9), Placed(decor.CLAY_BUD_VASE, 11, 20)),
        right=(Placed(decor.CHALK_URN, 4, 17),),
        leaning=True,
    ),
    "dark-study": Room(
        "in a gilt frame on a deep green wall, above a walnut cabinet with candlesticks",
        Wall((54, 70, 68), walls.limewash),
        Daylight(LEFT, sunpatches.shafts, 0.85),
        decor.GILT_FRAME,
        Slab(_WALNUT, materials.wood, 32, 2.6, Doors(_WALNUT, 46, reed=0)),
        left=(
            Placed(decor.TALL_CANDLESTICK, 6, 12),
            Placed(decor.CANDLE, 6, 12, lift=18.8),
            Placed(decor.SHORT_CANDLESTICK, -1, 20),
            Placed(decor.CANDLE, -1, 20, lift=12.8),
        ),
        right=(
            Placed(Books(((96, 48, 40), (62, 58, 48)), radius=10.5), 2, 17),
            Placed(decor.BLOSSOM_JAR, 3, 16, lift=5.4),
        ),
    ),
    "sunlit-floor": Room(
        "in a walnut frame in a sunlit room with a herringbone floor",
        Wall((214, 209, 202), walls.plaster),
        Daylight(LEFT, sunpatches.tall_window, 0.55),
        decor.WALNUT_FRAME,
        Floor(Finish((180, 150, 118), 0.3), skirting=Finish((234, 231, 225), 0.2)),
        left=(),
        right=(Placed(decor.OLIVE_URN, 3, 20),),
        curtain=True,
        leaning=True,
        view=165,
    ),
    "blush-flutes": Room(
        "in a white frame on a fluted blush wall, above a stone shelf with dried flowers",
        Wall((220, 200, 190), walls.flutes),
        Daylight(RIGHT, sunpatches.tree, 0.42),
        decor.WHITE_FRAME,
        Slab(Finish((234, 224, 208), 0.2), materials.travertine, 24, 4.5),
        left=(Placed(_NEUTRAL_BOOKS, -2, 13), Placed(decor.CHALK_MOON_JAR, -1, 12, lift=5.4)),
        right=(Placed(decor.BLOSSOM_BOTTLE, 3, 13),),
    ),
}

GALLERY = Room(
    "as a gallery wall in oak frames above a sideboard",
    Wall((222, 217, 210), walls.plaster),
    Daylight(LEFT, sunpatches.tree, 0.36),
    decor.OAK_FRAME,
    Slab(_WALNUT, materials.wood, 36, 2.4, Doors(_WALNUT, 44, reed=1.9)),
    left=(Placed(decor.EUCALYPTUS_BOTTLE, 8, 18), Placed(decor.CLAY_BUD_VASE, -5, 25)),
    right=(Placed(_NEUTRAL_BOOKS, -4, 20), Placed(decor.PALE_BOWL, -4, 19, lift=5.4)),
    view=205,
)
