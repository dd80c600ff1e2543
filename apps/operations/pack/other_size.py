"""A print of a pack's artwork at a size that a buyer asks for."""

from dataclasses import replace

from apps.operations.context import AppContext
from services.files.repairs import mending_files
from shopforge.errors import UnusableInputError
from shopforge.files.names import slug
from shopforge.imaging.any_size import SizedPrint, print_at, read_size
from shopforge.imaging.loading import load
from shopforge.messages.pack.prints import Fit, Framing
from shopforge.remedies import Remedy


async def print_for_buyer(
    context: AppContext, pack_id: str, number: int, size: str, framing: Framing | None = None
) -> tuple[str, SizedPrint]:
    """A name for the file, and the print. It is framed as the pack's own prints are."""
    wanted = read_size(size)
    async with context.database.snapshot() as reading:
        pack = await reading.packs.get(pack_id)
        review = await reading.reviews.approved(pack_id) or await reading.reviews.latest(pack_id)
        correction = await reading.corrections.latest(pack_id)
    # The buyer has the approved kit, whatever an open correction would change.
    choices = correction.choices_before if correction and correction.is_open else pack.choices
    pictures = {each.number: each for each in review.proposal.pictures} if review else {}
    if not pictures:
        raise UnusableInputError(
            f"Pack {pack_id} has no art to print yet. See " + Remedy.SHOW_PACK(pack_id) + "."
        )
    if number not in pictures:
        raise UnusableInputError(
            f"Pack {pack_id} has no artwork {number}. "
            + Remedy.SHOW_PACK(pack_id)
            + " lists their numbers."
        )
    picture = pictures[number]
    own = choices.framings.get(number, Framing())
    same_ratio = (layout for layout in picture.layouts if layout.ratio is wanted.ratio)
    if bordered := next((layout for layout in same_ratio if layout.has_border), None):
        own = own.but(fit=None if framing and framing.focus else Fit.BORDER)
    chosen = own.but(**framing.model_dump(exclude_defaults=True)) if framing else own
    source = picture.printed_from or picture.master

    def make() -> SizedPrint:
        pixels = load(context.store.get(source))
        made = print_at(pixels, wanted, chosen, pack.settings.prints, picture.lettering)
        if bordered and made.layout.border_reason and not (framing and framing.fit):
            made = replace(made, layout=made.layout.but(border_reason=bordered.border_reason))
        return replace(made, is_upscaled=source != picture.master)

    made = await mending_files(context.database, context.store, make)
    return f"{slug(picture.title) or f'{pack_id}-{number}'}-{made.file_suffix}", made
