"""The frames and ornaments that rooms are furnished from."""

from shopforge.imaging.rooms import materials, plants
from shopforge.imaging.rooms.frames import Moulding
from shopforge.imaging.rooms.light import Finish
from shopforge.imaging.rooms.stems import Plant
from shopforge.imaging.rooms.vessels import Vessel

_FLAT = ((0, 0), (0.08, 0.09), (0.5, 0.1), (0.9, 0.09), (1, -0.04))
_ROUNDED = ((0, 0), (0.1, 0.15), (0.28, 0.26), (0.5, 0.3), (0.72, 0.26), (0.9, 0.15), (1, 0))
_SLOPED = ((0, 0), (0.07, 0.08), (0.5, 0.08), (0.94, -0.14), (1, -0.24))
_SCOOPED = (
    (0, 0.1), (0.05, 0.2), (0.13, 0.24), (0.21, 0.2), (0.25, 0.12), (0.3, 0.12), (0.4, 0.01),
    (0.52, -0.05), (0.66, -0.06), (0.7, -0.09), (0.86, -0.09), (0.9, -0.05), (1, -0.14),
)  # fmt: skip

BRASS = Finish((204, 172, 118), gloss=0.7, metal=True)

OAK_FRAME = Moulding(Finish((194, 160, 120), 0.15), materials.wood, _FLAT, 2.1, 5.5)
ASH_FRAME = Moulding(Finish((208, 184, 154), 0.1), materials.wood, _SLOPED, 2.5, 0)
WALNUT_FRAME = Moulding(Finish((112, 76, 52), 0.3), materials.wood, _SLOPED, 2.3, 6)
BLACK_FRAME = Moulding(Finish((34, 33, 33), 0.4), materials.paint, _FLAT, 1.7, 6.5)
WHITE_FRAME = Moulding(Finish((244, 242, 238), 0.25), materials.paint, _FLAT, 2.2, 4.5)
BRASS_FRAME = Moulding(BRASS, materials.paint, _ROUNDED, 1.3, 6)
GILT_FRAME = Moulding(
    Finish((190, 154, 96), 0.7, metal=True), materials.patina, _SCOOPED, 5.2, 0, beads=(0.78,)
)

_JAR = ((0, 0.5), (0.15, 0.84), (0.42, 1.08), (0.66, 0.95), (0.79, 0.36), (0.88, 0.28), (1, 0.38))
_BOTTLE = ((0, 0.8), (0.08, 0.98), (0.45, 1.02), (0.6, 0.8), (0.7, 0.3), (0.92, 0.25), (1, 0.32))
_MOON = ((0, 0.38), (0.12, 0.78), (0.44, 1.1), (0.77, 0.83), (0.88, 0.26), (0.93, 0.25), (1, 0.29))
_URN = ((0, 0.52), (0.25, 0.8), (0.55, 1.02), (0.72, 0.95), (0.86, 0.46), (0.94, 0.42), (1, 0.56))
_BOWL = ((0, 0.36), (0.1, 0.4), (0.3, 0.7), (0.62, 0.92), (1, 1))
_TAPER = ((0, 1), (0.86, 0.76), (0.92, 0.68), (0.955, 0.08), (0.965, 0.07), (1, 0.07))
_STICK = (
    (0, 1), (0.04, 1), (0.07, 0.6), (0.14, 0.24), (0.2, 0.17), (0.25, 0.36), (0.3, 0.15),
    (0.5, 0.24), (0.7, 0.13), (0.75, 0.32), (0.79, 0.15), (0.84, 0.33), (0.96, 0.33), (1, 0.48),
)  # fmt: skip

PAMPAS_JAR = Vessel(
    Finish((232, 224, 210), 0.1), materials.stoneware, 23, 8.5, _JAR,
    plant=Plant(plants.pampas, 7, 50, 0.46),
)  # fmt: skip
EUCALYPTUS_BOTTLE = Vessel(
    Finish((232, 229, 222), 0.5), materials.paint, 22, 6.5, _BOTTLE, ribs=34,
    plant=Plant(plants.eucalyptus, 5, 44, 0.5),
)  # fmt: skip
OLIVE_MOON_JAR = Vessel(
    Finish((48, 46, 45), 0.5), materials.stoneware, 19, 9, _MOON,
    plant=Plant(plants.olive, 4, 48, 0.5),
)  # fmt: skip
OLIVE_URN = Vessel(
    Finish((168, 152, 134), 0.05), materials.stoneware, 38, 12.5, _URN,
    plant=Plant(plants.olive, 5, 70, 0.4),
)  # fmt: skip
BLOSSOM_JAR = Vessel(
    Finish((214, 206, 190), 0.8), materials.stoneware, 18, 7, _JAR,
    plant=Plant(plants.blossom, 8, 28, 0.55),
)  # fmt: skip
BLOSSOM_BOTTLE = Vessel(
    Finish((92, 56, 34), 0.95), materials.patina, 20, 6.5, _BOTTLE,
    plant=Plant(plants.blossom, 7, 30, 0.45),
)  # fmt: skip
CHALK_URN = Vessel(Finish((214, 205, 192)), materials.stoneware, 30, 9.5, _URN)
CHALK_MOON_JAR = Vessel(Finish((234, 226, 214), 0.1), materials.stoneware, 12, 6, _MOON)
UMBER_BOTTLE = Vessel(Finish((104, 72, 54), 0.3), materials.stoneware, 17, 4.6, _BOTTLE)
CLAY_BUD_VASE = Vessel(Finish((160, 116, 92), 0.05), materials.stoneware, 11, 4.6, _JAR)
DARK_BOWL = Vessel(Finish((72, 62, 54), 0.4), materials.stoneware, 4.6, 6.5, _BOWL)
PALE_BOWL = Vessel(Finish((232, 224, 210), 0.6), materials.stoneware, 4.6, 6.5, _BOWL)
TALL_CANDLESTICK = Vessel(BRASS, materials.patina, 19, 4, _STICK)
SHORT_CANDLESTICK = Vessel(BRASS, materials.patina, 13, 3.6, _STICK)
CANDLE = Vessel(Finish((232, 218, 190), 0.2), materials.paint, 19, 1.05, _TAPER)
