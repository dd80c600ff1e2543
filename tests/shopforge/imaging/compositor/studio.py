"""Paints scenes whose true corners and true finished photo are known."""

import io
from dataclasses import dataclass, field

import cv2
import numpy as np
from PIL import Image

from shopforge.imaging.compositor.compose import compose
from shopforge.imaging.compositor.reading import read_scene

GREEN, CHROMA, DULL = (0, 255, 0), (0, 177, 64), (70, 150, 80)
WHITE, GREY, BLACK, OAK = (248, 247, 244), (190, 190, 192), (24, 22, 22), (176, 132, 86)
LEAF = (62, 108, 44)
UPRIGHT = np.array([(300.3, 150.6), (600.3, 150.6), (600.3, 550.6), (300.3, 550.6)])
SIZE = (900, 700)


def rectangle(left, top, width, height):
    return np.array([(0, 0), (width, 0), (width, height), (0, height)], float) + np.array(
        [left, top]
    )


def seen_by_camera(aspect, yaw, pitch=0, *, size=SIZE, lens=1.0, height=0.55, shift=(0, 0)):
    """The corners of a turned frame. `lens` is the focal length in picture diagonals."""
    flat = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]) * (aspect / 2, 0.5, 0)
    turn = (
        cv2.Rodrigues(np.radians([pitch, 0.0, 0]))[0] @ cv2.Rodrigues(np.radians([0, yaw, 0.0]))[0]
    )
    focal = lens * np.hypot(*size)
    points = flat @ turn.T + np.array([*shift, focal / (height * size[1])])
    return points[:, :2] / points[:, 2:] * focal + np.divide(size, 2)


def widened(corners, by):
    """The outline of a border that is `by` times the opening's height wide, in its plane."""
    aspect = np.linalg.norm(corners[1] - corners[0]) / np.linalg.norm(corners[3] - corners[0])
    onto = cv2.getPerspectiveTransform(
        rectangle(0, 0, aspect, 1).astype(np.float32), corners.astype(np.float32)
    )
    return cv2.perspectiveTransform(rectangle(-by, -by, aspect + 2 * by, 1 + 2 * by)[None], onto)[0]


def shape(points, size):
    """Height x width x 1: the share of each pixel within a convex polygon, listed clockwise."""
    xs, ys = (np.arange(side, dtype=np.float32) + 0.5 for side in size)
    share = np.zeros(size[::-1], np.float32)
    left, top = np.maximum(np.floor(points.min(axis=0)).astype(int) - 1, 0)
    right, bottom = np.ceil(points.max(axis=0)).astype(int) + 1
    depth = np.float32(np.inf)
    for start, end in zip(points, np.roll(points, -1, axis=0), strict=True):
        dx, dy = (end - start) / np.linalg.norm(end - start)
        inward = (ys[top:bottom, None] - start[1]) * dx - (xs[left:right] - start[0]) * dy
        depth = np.minimum(depth, inward)
    share[top:bottom, left:right] = np.clip(depth + 0.5, 0, 1)
    return share[..., None]


def oval(centre, radii, angle=0):
    turns = np.linspace(0, 2 * np.pi, 40, endpoint=False)
    points = np.stack([np.cos(turns), np.sin(turns)], axis=1) * radii
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    return points @ np.array([(cos, sin), (-sin, cos)]) + centre


def wall(size=SIZE, colour=(224, 217, 206)):
    slope = np.linspace(1, 0.93, size[0], dtype=np.float32)[None, :, None]
    return (np.float32(colour) * slope).repeat(size[1], axis=0)


@dataclass
class Scene:
    """The picture is `front + sheet x light`, where the sheet is a screen, paper or art."""

    front: np.ndarray = field(default_factory=wall)

    def __post_init__(self):
        self.front = self.front.astype(np.float32)
        self.light = np.zeros_like(self.front[..., :1])
        self.size = self.front.shape[1::-1]

    def paint(self, points, colour):
        return self.cover(shape(points, self.size), colour)

    def cover(self, share, colour):
        left, top, width, height = cv2.boundingRect((share > 0).view(np.uint8))
        part = slice(top, top + height), slice(left, left + width)
        share = share[part]
        self.front[part] = self.front[part] * (1 - share) + np.asarray(colour, np.float32) * share
        self.light[part] *= 1 - share
        return self

    def frame(self, corners=UPRIGHT, moulding=OAK, mat=None):
        outer = widened(corners, 0.17 if mat else 0.05)
        shadow = cv2.GaussianBlur(shape(outer + np.array([4, 6]), self.size), (0, 0), 5)
        self.front *= cv2.merge([1 - 0.35 * shadow] * 3)
        self.paint(outer, moulding)
        if mat:
            self.paint(widened(corners, 0.12), mat)
            self.paint(widened(corners, 0.006), np.multiply(mat, 0.88))
        self.paint(corners, (0, 0, 0))
        self.light += shape(corners, self.size)
        return self

    def shade(self, points, depth=0.4, softness=6):
        factor = 1 - depth * cv2.GaussianBlur(shape(points, self.size), (0, 0), softness)
        self.front *= factor[..., None]
        self.light *= factor[..., None]
        return self

    def glare(self, points, strength=0.25):
        patch = cv2.GaussianBlur(shape(points, self.size), (0, 0), 5)[..., None]
        return self.cover(patch * strength * (self.light > 0), (255, 255, 255))

    def plant(self, root, length, colour=LEAF):
        """Five leaves on thin stems, fanning upwards."""
        for index, angle in enumerate((-150, -120, -92, -65, -35)):
            towards = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
            tone = np.multiply(colour, 0.75 + 0.13 * index)
            self.paint(
                oval(root + towards * length * 0.3, (length * 0.35, length / 90), angle), tone
            )
            self.paint(oval(root + towards * length * 0.75, (length / 4, length / 11), angle), tone)
        return self

    def showing(self, sheet, *, spill=0.0, blur=0.0, noise=0.0):
        sheet = np.asarray(sheet, np.float32)
        row = np.broadcast_to(sheet, (*(sheet.shape[:-2] or (1,)), self.size[0], 3)).copy()
        pixels = self.front + row * cv2.merge([self.light] * 3)
        if spill:
            lit = (self.light[..., 0] > 0.02).astype(np.uint8)
            away = cv2.distanceTransform(1 - lit, cv2.DIST_L2, 3)
            glow = (spill * np.exp(-away / (self.size[1] / 120)) * (1 - lit))[..., None]
            pixels = pixels * (1 - glow) + sheet * glow
        if blur:
            pixels = cv2.GaussianBlur(pixels, (0, 0), blur)
        if noise:
            pixels = pixels + np.random.default_rng(1).normal(0, noise, pixels.shape)
        return np.clip(pixels + 0.5, 0, 255).astype(np.uint8)

    def cut_out(self):
        """RGBA, with the shadows and the glare half transparent."""
        alpha = 1 - self.light
        colour = self.front / np.maximum(alpha, 1e-4)
        return np.clip(np.dstack([colour, alpha * 255]) + 0.5, 0, 255).astype(np.uint8)


def png(pixels):
    order = cv2.COLOR_RGBA2BGRA if pixels.shape[2] == 4 else cv2.COLOR_RGB2BGR
    return cv2.imencode(".png", cv2.cvtColor(pixels, order))[1].tobytes()


def jpeg(pixels, quality=80):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "JPEG", quality=quality, subsampling="4:2:0")
    return file.getvalue()


def plain(colour, width=300, height=400):
    return np.full((1, width, 3), colour, np.uint8).repeat(height, axis=0)


def mock_up(data, *arts, corners=None):
    return compose(data, read_scene(data, corners), arts)


def difference(first, second):
    """Height x width: the largest difference in any channel."""
    apart = np.abs(first.astype(np.int16) - np.asarray(second).astype(np.int16))
    return np.maximum(np.maximum(apart[..., 0], apart[..., 1]), apart[..., 2])


def corner_error(opening, corners):
    return np.linalg.norm(np.array(opening.corners) - corners, axis=1).max()
