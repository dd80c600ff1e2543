"""What stands under the art: a sideboard, a shelf or the floor."""

from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np

from shopforge.imaging.boxes import PixelBox
from shopforge.imaging.rooms import materials
from shopforge.imaging.rooms.camera import Camera
from shopforge.imaging.rooms.fields import Field, blurred, curve, field, ramp, slopes, unit
from shopforge.imaging.rooms.light import Finish, Reach, shade
from shopforge.imaging.rooms.shadows import Casters, Y, Z, cuboid
from shopforge.imaging.rooms.studio import Studio

UP = unit(0, -1, 0.02).reshape(3, 1, 1)


class Support(Protocol):
    """Its top lies at `y`, and a piece of furniture runs from `span[0]` to `span[1]`."""

    def casters(self, camera: Camera, y: float, span: tuple[float, float]) -> Casters: ...

    def paint(
        self, studio: Studio, y: float, span: tuple[float, float], above: Casters
    ) -> None: ...


@dataclass(frozen=True)
class Doors:
    finish: Finish
    width: float
    # The width of each reed, or 0 for plain veneer.
    reed: float


@dataclass(frozen=True)
class Slab:
    """A top against the wall: a shelf by itself, a sideboard with doors."""

    finish: Finish
    texture: materials.Texture
    depth: float
    thickness: float
    doors: Doors | None = None

    def casters(self, camera: Camera, y: float, span: tuple[float, float]) -> Casters:
        drop = camera.height if self.doors else self.thickness
        return Casters([cuboid(span, (y, y + drop), (0, self.depth))])

    def paint(self, studio: Studio, y: float, span: tuple[float, float], above: Casters) -> None:
        if self.doors:
            self._paint_doors(studio, self.doors, y + self.thickness, span)
        camera, scale = studio.camera, studio.camera.scale_at(self.depth)
        whole = PixelBox.around(camera.project(cuboid(span, (y,), (0, self.depth))))
        top = whole.within(camera.photo)
        x, z = camera.level(*top.grid(), y)
        cover = np.clip(np.minimum(x - span[0], span[1] - x) * scale + 0.5, 0, 1)
        tone = self.texture(studio.rng, top.shape, scale, whole.height / self.depth)
        studio.canvas.paint(top, _lit_top(studio, self.finish, tone, top, y, z, above), cover)

        thickness = max(2, round(self.thickness * scale))
        edge = PixelBox(top.left, whole.bottom, top.width, thickness)
        down = field(np.arange(thickness) + 0.5)[:, None] / scale
        rounding = 1.6 * (ramp(down, self.thickness - 0.4, self.thickness) - ramp(down, 0.45, 0))
        tone = self.texture(studio.rng, edge.shape, scale, scale) * 0.78
        reach = studio.reach_upright(edge, self.depth)
        light = shade(studio.daylight, self.finish, tone, unit(0, rounding, 1), reach)
        studio.canvas.paint(edge, light, cover[-1:])

    def _paint_doors(
        self, studio: Studio, doors: Doors, y: float, span: tuple[float, float]
    ) -> None:
        camera, z = studio.camera, self.depth - 1.5
        left, right = span[0] + 1.2, span[1] - 1.2
        front = PixelBox.around(camera.project(cuboid((left, right), (y, camera.height + y), (z,))))
        front, scale = front.within(camera.photo), camera.scale_at(z)
        if not front.height:
            return
        xs, ys = camera.upright(*front.grid(), z)
        width = (right - left) / max(2, round((right - left) / doors.width))
        across, down = (xs - left) % width, ys - y
        to_gap = np.minimum(across, width - across)
        heights = 0.2 * ramp(to_gap, 0.1, 0.4)
        tone = 1 - 0.85 * ramp(to_gap, 0.24, 0.1)
        if doors.reed:
            reed = np.abs(np.sin(np.pi * across / width * round(width / doors.reed)))
            heights = heights + 0.3 * doors.reed * reed
            tone = tone * (0.5 + 0.5 * ramp(reed, 0, 0.55))
        grain = materials.wood(studio.rng, (front.width, front.height), scale, scale)
        tone = np.ascontiguousarray(grain.transpose(0, 2, 1)) * tone
        glow, window, sun = studio.reach_upright(front, z)
        reach = Reach(
            glow * (0.85 - 0.55 * np.exp(-np.maximum(down, 0) / 1.6)),
            window * (0.85 * ramp(down, 0.6, 3.2)),
            sun * ramp(down, 1.5, 2),
        )
        normals = unit(-slopes(heights * scale)[0], 0, 1)
        studio.canvas.paint(front, shade(studio.daylight, doors.finish, tone, normals, reach))


@dataclass(frozen=True)
class Floor:
    """Herringbone parquet below a skirting board."""

    finish: Finish
    skirting: Finish

    def casters(self, camera: Camera, y: float, span: tuple[float, float]) -> Casters:
        return Casters()

    def paint(self, studio: Studio, y: float, span: tuple[float, float], above: Casters) -> None:
        photo, scale = studio.camera.photo, studio.camera.scale
        top = round(y * scale)
        floor = PixelBox(0, top, photo.width, photo.height - top)
        _, z = studio.camera.level(*floor.grid(), y)
        tone = _herringbone(studio, floor, y)
        # The nearest boards are out of focus.
        soft = field([blurred(plane, 0.11 * scale) for plane in tone])
        tone += ramp(z, 15, 70) * (soft - tone)
        studio.canvas.paint(floor, _lit_top(studio, self.finish, tone, floor, y, z, above))

        rows = max(2, round(13 * scale))
        board = PixelBox(0, top - rows, photo.width, rows)
        ogee = [
            (0, 0),
            (0.03, 0.7),
            (0.07, 0.8),
            (0.1, 0.55),
            (0.16, 0.8),
            (0.24, 1.7),
            (0.27, 1.5),
        ]
        heights = curve([*ogee, (0.3, 1.9), (1, 1.9)], rows, 0.006)[:, None] * scale
        down = field(np.arange(rows, 0, -1) / scale)[:, None]
        tone = materials.paint(studio.rng, board.shape, scale, scale)
        tone *= (1 - 0.7 * ramp(down, 0.3, 0.1)) * (1 - 0.16 * ramp(down, 7, 0))
        reach = studio.reach_past(above, board, Z, 1.5)
        normals = unit(0, -slopes(heights)[1], 1)
        normals[1] = np.where(normals[1] < 0, normals[1] * 0.6, normals[1] * 1.4)
        studio.canvas.paint(board, shade(studio.daylight, self.skirting, tone, normals, reach))


def _lit_top(
    studio: Studio, finish: Finish, tone: Field, box: PixelBox, y: float, z: Field, above: Casters
) -> Field:
    glow, window, sun = studio.reach_past(above, box, Y, y)
    corner = 1 - 0.4 * np.exp(-np.maximum(z, 0) / 2.5)
    reach = Reach((0.06 + 0.98 * glow**1.7) * corner, window**1.4 * 1.5 * corner, sun)
    light = shade(studio.daylight, Finish(finish.colour), tone, UP, reach)
    # Seen at a low angle, any polish picks up the pale room.
    return field(light + 0.16 * finish.gloss * reach.glow * reach.window)


def _herringbone(studio: Studio, box: PixelBox, y: float) -> Field:
    width, blocks, detail = 8.0, 6, 8
    x, z = studio.camera.level(*box.grid(), y)
    a, b = (x + z) * (0.7071 / width), (z - x) * (0.7071 / width)
    i, j = np.floor(a), np.floor(b)
    pair = np.floor((i - j) / (2 * blocks) + 0.01)
    step = i - j - 2 * blocks * pair
    lying = step < blocks
    along = np.where(lying, step + a - i, 2 * blocks - 1 - step + b - j)
    across = np.where(lying, b - j, a - i)
    block = (np.where(lying, j, i + 37) * 7 + pair * 61).astype(np.int32) & 255

    sheet = materials.wood(studio.rng, (70 * detail, 110 * detail), detail, detail)
    start_x, start_y, shade_of = studio.rng.random((3, 256), dtype=np.float32)
    columns = (along * width + start_x[block] * 60) * detail
    rows = (across * width + start_y[block] * 60) * detail
    to_edge = np.minimum(np.minimum(across, 1 - across), np.minimum(along, blocks - along))
    tone = (0.8 + 0.34 * shade_of[block]) * (1 - 0.36 * ramp(to_edge, 0.05, 0))
    return field([cv2.remap(plane, columns, rows, cv2.INTER_LINEAR) * tone for plane in sheet])
