import io
from types import SimpleNamespace

from PIL import Image

from apps.operations.pack.other_size import print_for_buyer
from shopforge.imaging.sizes import LADDERS
from shopforge.messages.pack.corrections import Correction
from shopforge.messages.pack.pack import Choices
from shopforge.messages.pack.pictures import ReviewedPicture
from shopforge.messages.pack.prints import BorderReason, Fit, Framing, PrintLayout, Ratio
from tests.support.packs import SOME_FILE, a_pack, a_proposal, a_review


async def test_a_buyers_print_is_framed_as_approved_and_owns_up_to_an_upscale(database, store):
    Image.new("RGB", (400, 600), "teal").save(larger := io.BytesIO(), "PNG")
    picture = ReviewedPicture(
        **dict.fromkeys(("master", "preview", "thumbnail"), SOME_FILE),
        number=1,
        title="Fern",
        width=200,
        height=300,
        printed_from=store.put(larger.getvalue()),
    )
    approved, unapproved = (Choices(framings={1: Framing(fit=fit)}) for fit in Fit)
    async with database.transaction() as transaction:
        await transaction.packs.add(pack := a_pack(choices=unapproved))
        await transaction.reviews.add(pack.id, a_review(a_proposal(pictures=(picture,))))
        await transaction.corrections.save(
            Correction(pack_id=pack.id, base=1, choices_before=approved)
        )
    shop = SimpleNamespace(database=database, store=store)
    _, made = await print_for_buyer(shop, pack.id, 1, "2x2")
    assert made.layout.fit is Fit.CROP
    assert made.verdict.startswith("Counting upscaled pixels, its resolution is 200 ")


async def test_a_border_that_the_set_gave_is_not_said_to_be_the_owners(database, store):
    Image.new("RGB", (400, 600), "teal").save(master := io.BytesIO(), "PNG")
    layout = PrintLayout(
        size=LADDERS[Ratio.FOUR_FIVE][0],
        fit=Fit.BORDER,
        landscape=False,
        mat=0.05,
        border_reason=BorderReason.SET,
    )
    files = dict.fromkeys(("master", "preview", "thumbnail"), store.put(master.getvalue()))
    picture = ReviewedPicture(**files, number=1, title="", width=400, height=600, layouts=(layout,))
    async with database.transaction() as transaction:
        await transaction.packs.add(pack := a_pack())
        await transaction.reviews.add(pack.id, a_review(a_proposal(pictures=(picture,))))
    shop = SimpleNamespace(database=database, store=store)
    _, made = await print_for_buyer(shop, pack.id, 1, "4x5")
    assert made.layout.border_reason is BorderReason.SET
