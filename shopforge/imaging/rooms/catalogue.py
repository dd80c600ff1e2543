"""The built-in rooms."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Room:
    # Ends a sentence of alt text: "The print, shown ...".
    description: str
    wall: tuple[int, int, int]


ROOMS: dict[str, Room] = {
    "sideboard": Room("in an oak frame on a cream wall", (230, 222, 208)),
    "sage-panelling": Room("in a brass frame on a sage wall", (150, 160, 140)),
    "brick-loft": Room("in a black frame on a white wall", (235, 235, 232)),
    "clay-ledge": Room("in a pale frame on a clay wall", (200, 160, 135)),
    "dark-study": Room("in a gilt frame on a dark wall", (50, 62, 66)),
    "sunlit-floor": Room("in a walnut frame on a grey wall", (205, 200, 195)),
}
