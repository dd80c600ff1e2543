"""Redraws a Photoshop file with art in place of its smart objects."""

from collections.abc import Sequence
from copy import deepcopy
from io import BytesIO

import cv2
import numpy as np
from PIL import Image, ImageCms
from psd_tools import PSDImage
from psd_tools.api.layers import GroupMixin, SmartObjectLayer
from psd_tools.constants import Compression, Resource, Tag

from shopforge.imaging.compositor.fitting import Fit
from shopforge.imaging.compositor.psd_files import flattened, opened
from shopforge.imaging.compositor.psd_search import layer_at, smart_objects
from shopforge.imaging.compositor.quads import Array, Box, coverage, distance_outside
from shopforge.imaging.compositor.transparent import over_white
from shopforge.imaging.pixels import Pixels
from shopforge.messages.scenes import Opening

_SMART_OBJECT_BLOCKS = {
    Tag.SMART_OBJECT_LAYER_DATA1,
    Tag.SMART_OBJECT_LAYER_DATA2,
    Tag.PLACED_LAYER1,
    Tag.PLACED_LAYER2,
}


def redrawn(data: bytes, openings: Sequence[Opening], fits: Sequence[Fit]) -> Pixels:
    """Only the openings are redrawn. The rest stays as Photoshop rendered it, effects and all."""
    with opened(data) as document:
        photo = over_white(flattened(document))
        layers = smart_objects(document)
        quads = [np.array(opening.corners) for opening in openings]
        for corners, fitted in zip(quads, fits, strict=True):
            if placeholder := layer_at(layers, corners):
                layers.remove(placeholder)
                _replace(document, placeholder, corners, fitted)
        for corners in quads:
            box = Box.around(corners, 2, document.size)
            drawn = document.composite(viewport=(box.left, box.top, box.right, box.bottom))
            within = (distance_outside(corners, box) < 2).view(np.uint8)
            cv2.copyTo(over_white(np.asarray(drawn.convert("RGBA"))), within, box.of(photo))
    return photo


def _replace(document: PSDImage, old: SmartObjectLayer, corners: Array, fitted: Fit) -> None:
    """Swaps in a pixel layer that keeps the old one's blending, clipping, masks and styles."""
    box = Box.around(corners, 1, document.size)
    art = _in_document_colour(fitted.drawn_in(box), document)
    pixels = np.dstack([art, coverage(distance_outside(corners, box))])
    group = old.parent
    assert isinstance(group, GroupMixin)
    new = group.create_pixel_layer_from_array(
        pixels, top=box.top, left=box.left, compression=Compression.RAW
    )
    new.opacity, new.blend_mode, new.clipping = old.opacity, old.blend_mode, old.clipping
    for tag, block in old.tagged_blocks.items():
        if tag not in _SMART_OBJECT_BLOCKS:
            new.tagged_blocks[tag] = block
    if old.mask is not None and (mask := old.numpy("mask")) is not None:
        left, top, _, _ = old.mask.bbox
        copy = new.create_mask_from_array(mask, top, left, Compression.RAW).low_level
        copy.background_color = old.mask.background_color
        copy.flags, copy.parameters = deepcopy(old.mask.flags), old.mask.parameters
    new.move_to(group, index=group.index(old))
    group.remove(old)


def _in_document_colour(art: Array, document: PSDImage) -> Array:
    """The whole drawing is converted to sRGB at the end, which would shift art that already is."""
    profile = document.image_resources.get_data(Resource.ICC_PROFILE)
    if not profile:
        return art
    converted = ImageCms.profileToProfile(
        Image.fromarray(art),
        ImageCms.createProfile("sRGB"),
        ImageCms.getOpenProfile(BytesIO(profile)),
    )
    return np.asarray(converted)
