"""Builds Photoshop templates. psd-tools cannot make a smart object, so its record is added."""

import io

import numpy as np
from psd_tools import PSDImage
from psd_tools.constants import Compression, Tag
from psd_tools.psd.descriptor import (
    Bool,
    Descriptor,
    DescriptorBlock,
    DescriptorBlock2,
    Double,
    Enumerated,
    List,
    String,
    UnitFloats,
)
from psd_tools.psd.tagged_blocks import SmartObjectLayerData, TaggedBlock
from psd_tools.terminology import Unit

from tests.shopforge.imaging.compositor.studio import SIZE, shape, wall


def template(size=SIZE):
    document = PSDImage.new("RGB", size)
    document.create_pixel_layer_from_array(
        wall(size).astype(np.uint8), name="Wall", compression=Compression.RAW
    )
    return document


def add_layer(parent, points, colour, size=SIZE, **settings):
    cover = (shape(points, size) * 255).round().astype(np.uint8)
    left, top = np.maximum(np.floor(points.min(axis=0)), 0).astype(int).tolist()
    right, bottom = np.ceil(points.max(axis=0)).astype(int)
    cover = cover[top:bottom, left:right]
    pixels = np.dstack([np.full((*cover.shape[:2], 3), colour, np.uint8), cover])
    return parent.create_pixel_layer_from_array(pixels, top=top, left=left, **settings)


def add_smart_object(parent, corners, name="Your design", *, drawn=None, size=SIZE, **entries):
    """`entries` adds to the record or, with None, removes from it."""
    layer = add_layer(parent, corners if drawn is None else drawn, (255, 0, 255), size, name=name)
    entries = {
        "Idnt": String(name),
        "nonAffineTransform": List([Double(number) for number in corners.ravel()]),
    } | entries
    record = DescriptorBlock(classID=b"null")
    record.update({key.encode(): value for key, value in entries.items() if value is not None})
    key = Tag.SMART_OBJECT_LAYER_DATA1
    layer.tagged_blocks[key] = TaggedBlock(key=key, data=SmartObjectLayerData(data=record))
    return layer


def descriptor(**entries):
    made = Descriptor(classID=b"null")
    made.update({key.encode(): value for key, value in entries.items()})
    return made


def warp(style, bulge=0):
    xs, ys = np.meshgrid(np.linspace(0, 300, 4), np.linspace(0, 400, 4))
    xs[1, 1] += bulge
    mesh = descriptor(
        Hrzn=UnitFloats(unit=Unit.Pixels, values=xs.ravel().tolist()),
        Vrtc=UnitFloats(unit=Unit.Pixels, values=ys.ravel().tolist()),
    )
    return descriptor(
        warpStyle=Enumerated(b"warpStyle", style.encode()),
        customEnvelopeWarp=descriptor(meshPoints=mesh),
    )


def style(layer, key, **entries):
    """Gives a layer one style, by Photoshop's four-letter name for it."""
    styles = DescriptorBlock2(classID=b"null")
    styles[b"masterFXSwitch"] = Bool(True)
    styles[key] = descriptor(enab=Bool(True), present=Bool(True), **entries)
    styles[key].classID = key
    tag = Tag.OBJECT_BASED_EFFECTS_LAYER_INFO
    layer.tagged_blocks[tag] = TaggedBlock(key=tag, data=styles)
    return layer


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()
