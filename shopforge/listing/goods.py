"""Tells from a listing's words whether it sells a download. Etsy's export does not say."""

from enum import Enum, auto

from shopforge.exports.listings import ExportedListing
from shopforge.listing.statements import affirms, mentions


class Goods(Enum):
    DOWNLOAD = auto()
    PHYSICAL = auto()
    # Art, with no word of how it arrives.
    UNCLEAR = auto()


def goods_of(listing: ExportedListing) -> Goods:
    """The strongest sign decides: a mug's description may well offer a download besides."""
    tags = ";\n".join((*listing.tags, *listing.materials))
    if affirms(listing.title, "downloads"):
        return Goods.DOWNLOAD
    if listing.has_variations or affirms(listing.description, "parcels"):
        return Goods.PHYSICAL
    if affirms(listing.description, "downloads"):
        return Goods.DOWNLOAD
    if mentions(listing.title, "objects"):
        return Goods.PHYSICAL
    if affirms(tags, "downloads"):
        return Goods.DOWNLOAD
    if mentions(listing.title, "pictures") and not mentions(
        f"{listing.description}\n{tags}", "stock"
    ):
        return Goods.UNCLEAR
    return Goods.PHYSICAL
