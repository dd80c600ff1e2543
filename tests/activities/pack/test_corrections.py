"""A correction writes what changed, to a draft, and nothing else."""

import copy

import pytest

from services.pack import corrections
from shopforge.messages.pack.corrections import by_hand_key
from shopforge.messages.pack.decisions import Edit
from shopforge.messages.pack.pack import PackState
from shopforge.pack.decisions import RefusedError
from tests.support.drafts import FILES, LISTING, PROMISE, is_call
from tests.vendors.forms import form_of
from tests.vendors.server import LOSE_REPLY, Response

PDF, ZIP = (f"files/{name}" for name in FILES)
FIRST, SECOND = (photo.file for photo in LISTING.photos)
EVERY_UPLOAD = {PDF: "new guide", SECOND: "new photo", "video.mp4": "new video"}


@pytest.fixture
async def draft(seller, etsy):
    await seller.approve()
    await seller.send()
    etsy.requests.clear()
    etsy.uploaded.clear()
    (listing,) = etsy.listings.values()
    return listing


def contents(uploads):
    return [each["data"].decode() for each in sorted(uploads, key=lambda x: x.get("rank", 0))]


def by_hand(correction):
    return [change.name for change in correction.by_hand]


async def stored(seller):
    async with seller.database.snapshot() as reading:
        return (
            await reading.packs.get(seller.id),
            await reading.reviews.latest(seller.id),
            await reading.corrections.latest(seller.id),
            await reading.corrections.hero_turn_of(seller.id),
        )


async def test_a_typo_costs_one_write_of_one_field(seller, etsy, draft):
    draft.tags, draft.price, draft.should_auto_renew = ["my own tag"], "9.00", True
    draft.description += " And a line of my own."
    expected = copy.deepcopy(draft)
    expected.title = "Fern & Moss Wall Art"

    await seller.correct(title=expected.title)
    assert etsy.writes == []
    correction = await seller.send_correction()

    assert list(etsy.listings.values()) == [expected]
    assert [form_of(write) for write in etsy.writes] == [{"title": expected.title}]
    assert by_hand(correction) == []


async def test_a_field_edited_on_etsy_gives_way_only_to_what_the_owner_types(seller, draft):
    draft.title, draft.description = "My title", "My description"
    await seller.correct(title="Typed", description="Derived", edit={"title": "Typed"})
    correction = await seller.send_correction()
    assert (draft.title, draft.description) == ("Typed", "My description")
    assert [(c.name, c.text) for c in correction.by_hand] == [("the description", "Derived")]


async def test_only_changed_uploads_are_replaced_and_again_the_next_time(seller, etsy, draft):
    for take in ("new", "newer", "new"):
        etsy.uploaded.clear()
        await seller.correct({PDF: f"{take} guide", SECOND: f"{take} photo", "video.mp4": take})
        assert by_hand(await seller.send_correction()) == []
        assert etsy.uploaded == ["START-HERE.pdf", "02-room.jpg", "video.mp4"]
        assert contents(draft.files) == [f"{take} guide", ZIP]
        assert contents(draft.images) == [FIRST, f"{take} photo"]
        assert (contents(draft.videos), draft.listing_type) == ([take], "download")


async def test_photos_that_the_owner_moved_added_or_replaced_stay(seller, draft):
    own = {"listing_image_id": 7, "rank": 1, "alt_text": "", "data": b"my own hero"}
    draft.images = [own, draft.images[1] | {"rank": 3}, own | {"listing_image_id": 8, "rank": 2}]
    await seller.correct({FIRST: "new hero", SECOND: "new photo"})
    assert by_hand(await seller.send_correction()) == ["photo 1"]
    assert contents(draft.images) == ["my own hero", "my own hero", "new photo"]


async def test_a_new_video_is_not_sent_where_it_would_hide_the_owners_own(seller, etsy, draft):
    draft.videos.append({"video_id": 7, "video_state": "active", "data": b"my own video"})
    await seller.correct({"video.mp4": "new video"})
    assert by_hand(await seller.send_correction()) == ["the video"]
    assert etsy.writes == []


async def test_attributes_that_are_left_to_the_owner_are_named_in_etsys_words(seller, draft):
    draft.state = "active"
    await seller.correct(promise=PROMISE.but(artworks=9, sizes=PROMISE.sizes[1:]))
    (change,) = (await seller.send_correction()).by_hand
    assert change.step == (
        "Set Number of pieces included to 5 or more and Aspect ratio to 5:7 (ISO ratio)."
    )


async def test_a_smaller_pack_loses_its_spare_uploads_and_gets_new_attributes(seller, draft):
    smaller = PROMISE.but(artworks=2)
    gone = {ZIP: None, PDF: None, SECOND: None, "files/fern.jpg": "one print"}
    await seller.correct(gone, smaller, photos=LISTING.photos[:1])
    assert by_hand(await seller.send_correction()) == []
    assert (contents(draft.files), contents(draft.images)) == (["one print"], [FIRST])
    assert draft.attributes["Number of pieces included"]["values"] == ["2"]
    assert draft.listing_type == "download"


async def test_a_file_is_replaced_when_all_five_places_are_taken(seller, draft):
    await seller.correct({f"files/{n}.zip": str(n) for n in (3, 4, 5)})
    await seller.send_correction()
    await seller.correct({ZIP: "new prints"})
    assert by_hand(await seller.send_correction()) == []
    assert contents(draft.files) == [PDF, "new prints", "3", "4", "5"]


async def test_a_lost_reply_to_any_write_leaves_each_upload_once(seller, etsy, draft):
    def lose_the_next_write(request):
        # The wall reads the listing just before each write.
        if is_call(request, "GET", f"/listings/{draft.listing_id}") and not etsy.faults:
            etsy.faults.append(LOSE_REPLY if is_before_write() else None)

    def is_before_write():
        return bool(seller.drafts.writer._under_way) and etsy.requests[-2].method == "GET"

    await seller.correct(EVERY_UPLOAD)
    etsy.before = lose_the_next_write
    assert by_hand(await seller.send_correction()) == []
    async with seller.database.snapshot() as reading:
        writes = await reading.etsy_writes.of(seller.id)
    assert [write.losses for name, write in writes.items() if "revision" in name] == [1] * 5
    assert len(etsy.writes) == 5
    assert contents(draft.files) == ["new guide", ZIP]
    assert (contents(draft.images), contents(draft.videos)) == ([FIRST, "new photo"], ["new video"])


@pytest.mark.parametrize("state", ["active", "edit", "expired"])
async def test_a_listing_published_while_the_correction_waits_is_left_alone(
    seller, etsy, draft, state
):
    await seller.correct({PDF: "new guide"}, title="Mended")
    draft.state = state
    correction = await seller.send_correction()
    assert etsy.writes == []
    assert [(c.text, c.new_file) for c in correction.by_hand] == [("Mended", ""), ("", PDF)]
    assert "no longer a draft" in correction.obstacle


async def test_publishing_half_way_leaves_the_rest_to_the_owner(seller, etsy, draft):
    await seller.correct(EVERY_UPLOAD, title="Mended")

    def publish(request):
        if is_call(request, "GET", "/files"):
            draft.state = "active"

    etsy.before = publish
    correction = await seller.send_correction()
    assert (draft.title, len(etsy.writes)) == ("Mended", 1)
    assert by_hand(correction) == ["the file START-HERE.pdf", "photo 2", "the video"]


async def test_a_price_and_what_etsy_refuses_are_left_to_the_owner(seller, draft):
    await seller.correct(price=9, title="A & B & C", tags=("moss", "fern"))
    correction = await seller.send_correction()
    assert by_hand(correction) == ["the title", "the price"]
    assert "invalid_title" in correction.by_hand[0].obstacle
    assert (draft.tags, draft.title, draft.price) == (["moss", "fern"], LISTING.title, "7.25")


async def test_a_correction_never_makes_a_draft(seller, etsy, draft):
    etsy.listings.clear()
    await seller.correct(title="Mended")
    assert "--anew" in (await seller.send_correction()).obstacle

    keys = seller.variables
    seller.restart({})
    assert (await seller.approve()).state is PackState.DONE
    seller.restart(keys)
    await seller.correct(title="Mended")
    assert by_hand(await seller.send_correction()) == ["the title"]
    assert etsy.writes == []


async def test_a_held_correction_goes_on_or_is_left_to_the_owner(seller, etsy, draft):
    async def held(title):
        await seller.correct(title=title)
        etsy.faults.append(Response(403, {"error": "Invalid API key"}))
        await seller.held(seller.send_correction)

    await held("First")
    assert (await seller.decide("edit", title="Other")).open_review == "blocked"
    assert (await seller.decide("edit")).is_sending
    await seller.send_correction()
    assert draft.title == "First"

    await held("Second")
    assert (await seller.decide("reject")).state is PackState.DONE
    _, review, correction, _ = await stored(seller)
    assert (draft.title, by_hand(correction)) == ("First", ["the title"])
    assert review.is_final_approval


async def test_abandoning_a_correction_leaves_no_trace(seller, etsy, draft):
    async with seller.database.transaction() as transaction:
        await transaction.heroes.take(seller.id, "hall")
    before = await stored(seller)
    await seller.correct(title="Mended", edit={"title": "Mended", "hero": "study"})
    async with seller.database.transaction() as transaction:
        await transaction.heroes.release(seller.id)
        await transaction.heroes.take(seller.id, "study")
    assert (await seller.decide("reject", reason="It was right")).state is PackState.DONE
    assert await stored(seller) == before
    assert etsy.writes == []


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"title": "Mended", "revision": "9-old"}, "not the latest version"),
        ({}, "say what to change"),
        ({"redo": (1,)}, "no new art"),
        ({"drop": (1, 2, 3)}, "every artwork"),
    ],
)
async def test_what_cannot_be_a_correction_leaves_the_pack_done(seller, fields, cause):
    seller.restart({})
    await seller.approve()
    pack, review, *_ = before = await stored(seller)
    with pytest.raises(RefusedError, match=cause):
        async with seller.database.transaction() as transaction:
            edit = Edit(**{"revision": review.revision} | fields)
            await corrections.begin(transaction, pack, edit)
    assert await stored(seller) == before


async def test_what_was_left_to_the_owner_outlasts_a_later_correction(seller, draft):
    draft.state = "active"
    await seller.correct({ZIP: None, "files/b.zip": "b"}, title="First", tags=("moss",))
    await seller.send_correction()
    await seller.correct(price=3)
    await seller.decide("reject")
    await seller.correct({"files/b.zip": None, "files/c.zip": "c"}, title="Second")
    correction = await seller.send_correction()
    assert [(change.step, change.text) for change in correction.by_hand] == [
        ("Change the tags to:", "moss"),
        ("Remove the file ferns.zip.", ""),
        ("Change the title to:", "Second"),
        ("Replace the file b.zip with files/c.zip.", ""),
    ]

    async with seller.database.transaction() as transaction:
        await transaction.notices.dismiss(by_hand_key(seller.id, correction.base))
    await seller.correct(price=3)
    assert by_hand(await seller.send_correction()) == ["the price"]


async def test_a_price_stays_on_the_list_when_the_next_correction_is_all_made(seller, draft):
    await seller.correct(price=9)
    await seller.send_correction()
    await seller.correct(title="Mended")
    correction = await seller.send_correction()
    assert (draft.title, by_hand(correction)) == ("Mended", ["the price"])
