"""A pack of the owner's own art, on the real stack."""

import hashlib
import io
import json
import os
import signal
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from PIL import Image

from tests.support.dashboard import assert_accessible
from tests.support.owner import eventually, gates_of, hashes_in
from tests.support.reviewing import (
    OwnerWithBrowser,
    click,
    downloaded,
    drag,
    expect,
    pack_on,
    press,
    wait_for_stage,
)

MARKUP = "Circles <img src=x> & <b>rings</b>"


@pytest.fixture
def owner(owner, stack):
    return OwnerWithBrowser(owner)


@contextmanager
def worker_paused(owner):
    worker = eventually(lambda: owner.json("status")["stack"]["pids"].get("worker"))
    os.kill(worker, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(worker, signal.SIGCONT)


def listing_of(pack):
    return json.loads(Path(pack["kit"], "listing.json").read_text())


def settled(owner, pack_id, status=0):
    return owner.json("status", pack_id, "--wait", status=status)


def test_a_whole_pack_by_clicks_alone(owner, page):
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.get_by_role("link", name="New pack").first.click()
    page.get_by_label("Drop images here").set_input_files(sorted(owner.art.iterdir()))
    page.get_by_label("No AI").check()
    page.get_by_label("Theme", exact=True).fill("Quiet circles")
    with worker_paused(owner):
        press(page, "Start the pack")
        wait_for_stage(page, "Working")
    fetched.clear()
    wait_for_stage(page, "Listing review", 1)

    # The sheet loads thumbnails, and a master only when its pixels are asked for.
    page.get_by_role("button", name="Look closer at 2").click()
    expect(page.locator(".stage img")).to_have_js_property("complete", True)
    assert any("/640.jpg" in url for url in fetched)
    assert not [url for url in fetched if "/pixels/" in url or "/files/" in url]
    page.keyboard.press("z")
    expect(page.locator(".stage img")).to_have_js_property("naturalWidth", 1200)
    # The next is fetched ahead.
    masters = hashes_in(owner.art)
    wanted = {name for name in masters for url in fetched if f"/pixels/{masters[name]}" in url}
    assert wanted == {"study-2.jpg", "study-3.jpg"}
    page.keyboard.press("c")
    expect(page.locator(".stage img")).to_have_count(4)
    page.keyboard.press("Escape")

    title = page.get_by_label("Title", exact=True)
    title.fill("Long " * 30)
    expect(page.get_by_text("149 of 140 characters")).to_be_visible()
    expect(page.get_by_text("Shorten it by 9.")).to_be_visible()
    expect(page.get_by_role("button", name="Approve")).to_be_hidden()
    title.fill(MARKUP)
    page.get_by_role("button", name="Move Detail 1 earlier").press("Enter")
    page.keyboard.press("Enter")
    shown = page.locator('[name="photo_order"]').evaluate_all("each => each.map(one => one.value)")
    press(page, "Save changes")
    wait_for_stage(page, "Listing review", 2)
    expect(page.locator(".listing-title")).to_have_text(MARKUP)
    assert_accessible(page)

    press(page, "Approve the listing")
    wait_for_stage(page, "Done")
    pack = owner.json("status", pack_on(page))
    listing = listing_of(pack)
    kinds = [photo["kind"].replace("_", "-") for photo in listing["photos"]]
    assert (listing["title"], kinds) == (MARKUP, [key.rpartition("-")[0] for key in shown])
    assert kinds.index("detail") < kinds.index("gallery")
    with zipfile.ZipFile(downloaded(page, "Download the kit")) as kit:
        assert hashes_in(pack["kit"]) == {
            name.partition("/")[2]: hashlib.sha256(kit.read(name)).hexdigest()
            for name in kit.namelist()
        }
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    press(page, "Copy description")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == listing["description"]
    page.get_by_text("For troubleshooting").click()
    expect(page.get_by_role("link", name="Temporal UI")).to_have_attribute(
        "href", pack["temporal_ui"]
    )


def test_a_stale_page_says_so_and_cannot_approve(owner, page):
    pack_id = owner.start()["id"]
    page.goto(f"/packs/{pack_id}")
    newer = owner.json("edit", pack_id, "--price", "99")["review"]
    expect(page.get_by_text("This pack has moved on")).to_be_visible()
    expect(page.locator(".price")).not_to_have_text("99.00")
    press(page, "Approve the listing")
    expect(page.get_by_role("alert")).to_contain_text("not the latest version")
    assert owner.json("status", pack_id)["review"] == newer

    page.get_by_role("link", name="See it as it is now").click()
    expect(page.locator(".price")).to_have_text("99.00")


def test_a_pack_is_blocked_waived_rejected_failed_and_taken_up_again(owner, web):
    pack = owner.start()
    pack_id, path = pack["id"], f"/packs/{pack['id']}"

    def send(action, **fields):
        return web.post(f"{path}/{action}", data={"revision": pack["review"]["revision"], **fields})

    assert "nothing to save" in send("review", intent="save").text
    # Approving with a change in the form makes the change, and approves nothing unseen.
    send("review", intent="approve", title="Pikachu circles")
    pack = settled(owner, pack_id, status=1)
    blocked = web.get(path).text
    assert ("What blocks it" in blocked, 'value="approve"' in blocked) == (True, False)
    assert send("review", intent="approve").status_code == 409
    assert "needs your reason" in send("waive", gate="ETSY_COMPLIANCE").text
    send("waive", gate="ETSY_COMPLIANCE", note="It is my cat's name")
    pack = settled(owner, pack_id)
    assert "my cat's name" in gates_of(pack, "ETSY_COMPLIANCE", "flag")[0]["detail"]

    assert send("reject", reason=" ").status_code == 400
    assert "You rejected this pack" in send("reject", reason="Too plain").text
    assert "moved on" in send("retry", place=f"waiting-{pack['review']['revision']}").text
    click(web, path, "Try again")
    assert settled(owner, pack_id)["review"]["kind"] == "listing"

    owner.workflow(pack_id, lambda run: run.terminate())
    assert "Its run in Temporal is terminated" in web.get(path).text
    assert "Approve the listing" in click(web, path, "Try again").text

    archive = next(Path(pack["kit"], "files").glob("*.zip"))
    assert zipfile.ZipFile(archive).namelist()[0] in web.get(f"{path}/inside/{archive.name}").text
    shared = zipfile.ZipFile(io.BytesIO(web.get(f"{path}/share.zip").content))
    assert {
        name.partition("/")[2]: hashlib.sha256(shared.read(name)).hexdigest()
        for name in shared.namelist()
    } == hashes_in(Path(pack["kit"], "share"))
    assert shared.namelist()
    assert web.get("/packs/no-such-pack").status_code == 400
    assert web.get(f"{path}/inside/listing.json").status_code == 400
    assert web.get(f"{path}/hero-sketch?scene=../x&artwork=1").status_code == 400


@pytest.mark.slow
def test_one_ratios_crop_the_trim_the_close_up_and_the_ratios_by_pointer(owner, page):
    before = owner.start()
    earlier = hashes_in(before["kit"])
    page.goto(f"/packs/{before['id']}")
    crop = page.locator(".cropping:visible li", has_text="4:5").locator("svg svg")
    press(page, "Drag the 4:5 crop of Study 1")
    box = page.get_by_role("button", name="The crop of Study 1")
    box.hover(position={"x": 20, "y": 20})
    page.mouse.down()
    page.mouse.move(0, 5000)
    page.mouse.up()
    press(page, "Take the close-up from this one")
    drag(page, page.get_by_role("button", name="Centre of the close-up"), 40, 120)
    press(page, "Crops of Study 2")
    page.locator(".cropping:visible").get_by_label("My trim").check()
    page.locator(".cropping:visible").get_by_label("Top %").fill("10")
    page.get_by_label("ISO", exact=True).uncheck()
    assert_accessible(page)
    press(page, "Save changes")
    wait_for_stage(page, "Listing review", 2)

    assert crop.get_attribute("viewBox") == "0 300 1200 1500"
    now = hashes_in(before["kit"])
    changed = {name for name in now if name.startswith("prints/") and now[name] != earlier[name]}
    assert {name for name in changed if "study-2" not in name} == {"prints/study-1/4x5.jpg"}
    assert "prints/study-2/4x5.jpg" in changed
    assert "prints/study-1/iso.jpg" in earlier.keys() - now.keys()
    assert page.locator('[name="detail"]').input_value().startswith("1:0.6")
    # What was saved is now the page's own, so there is nothing left to send.
    press(page, "Approve the listing")
    wait_for_stage(page, "Done")


@pytest.mark.slow
def test_crops_hero_and_order_by_pointer_and_by_keys(owner, page):
    before = owner.start()
    earlier = hashes_in(before["kit"])
    page.goto(f"/packs/{before['id']}")
    crop = page.locator(".cropping:visible li", has_text="4:5").locator("svg svg")
    point = page.get_by_role("button", name="Focal point of Study 1")
    drag(page, point, 0, -150)
    point.press("Shift+ArrowUp")
    expect(crop).to_have_attribute("viewBox", "0 0 1200 1500")

    photos = page.locator(".order li")
    photos.nth(3).drag_to(photos.nth(1))
    expect(photos.nth(1)).to_have_attribute("data-label", "Room 1")
    page.get_by_text("Pick the hero").click()
    page.get_by_role("radio", name="Dark study", include_hidden=True).check()
    page.get_by_label("The artwork that it shows first").select_option("3")
    sketch = page.locator("label", has_text="Dark study").first.locator("img")
    expect(sketch).to_have_js_property("naturalWidth", 400)
    page.get_by_role("button", name="Look closer at 2").press("d")
    assert_accessible(page)
    press(page, "Save changes")
    wait_for_stage(page, "Listing review", 2)

    after = owner.json("status", before["id"])
    now = hashes_in(after["kit"])
    expect(crop).to_have_attribute("viewBox", "0 0 1200 1500")
    expect(page.get_by_role("radio", name="Dark study", include_hidden=True)).to_be_checked()
    expect(photos.nth(1)).to_have_attribute("data-label", "Room 1")
    assert [artwork["kept"] for artwork in after["artworks"]] == [True, False, True]
    assert now["prints/study-1/4x5.jpg"] != earlier["prints/study-1/4x5.jpg"]
    assert now["prints/study-3/4x5.jpg"] == earlier["prints/study-3/4x5.jpg"]
    # What was saved is now the page's own, so there is nothing left to send.
    press(page, "Approve the listing")
    wait_for_stage(page, "Done")


@pytest.mark.slow
def test_a_done_pack_is_corrected_and_printed_at_another_size(owner, page):
    pack_id = owner.start()["id"]
    owner.json("approve", pack_id)
    page.goto(f"/packs/{pack_id}")
    assert_accessible(page)
    page.get_by_role("link", name="Another size for a buyer").click()
    page.wait_for_url("**/other-size")
    page.get_by_label("The size").fill("huge")
    press(page, "Make the file")
    expect(page.get_by_text("is not a size such as")).to_be_visible()
    page.get_by_label("Study 2").check()
    page.get_by_label("The size").fill("5x7")
    press(page, "Make the file")
    expect(page.get_by_text("Its true resolution is 240 pixels an inch")).to_be_visible()
    made = downloaded(page, "Download study-2-5x7in.jpg")
    assert Image.open(io.BytesIO(made.read_bytes())).size == (1500, 2100)
    assert_accessible(page)

    def correct(title):
        page.goto(f"/packs/{pack_id}")
        page.get_by_role("link", name="Correct it").click()
        page.wait_for_url("**/correct")
        page.get_by_label("Title", exact=True).fill(title)
        press(page, "Save changes")
        expect(page.get_by_text("This correction changes the title.")).to_be_visible()

    correct("Quiet circels")
    press(page, "Abandon the correction")
    wait_for_stage(page, "Done")
    expect(page.locator(".listing-title")).not_to_have_text("Quiet circels")
    correct("Quiet circles, in ink")
    press(page, "Approve the correction")
    wait_for_stage(page, "Done")
    assert listing_of(owner.json("status", pack_id))["title"] == "Quiet circles, in ink"


@pytest.mark.slow
def test_a_batch_is_approved_one_listing_after_another(owner, page):
    batch = owner.json("start", "Singles", "--art", owner.art, "--each", "--no-ai")
    first, second, third = (pack["id"] for pack in batch["packs"])
    page.goto(f"/packs/{first}")
    page.get_by_role("link", name="Next →").click()
    expect(page.get_by_text("listing 2 of 3")).to_be_visible()
    press(page, "Approve and go to the next")
    expect(page.get_by_text("listing 3 of 3")).to_be_visible()
    assert_accessible(page)
    press(page, "Reject…")
    page.get_by_label("Why?", exact=True).fill("Too like the first")
    press(page, "Reject the pack")
    expect(page.get_by_text("listing 1 of 3")).to_be_visible()
    states = [settled(owner, each)["state"] for each in (first, second, third)]
    assert states == ["waiting", "done", "rejected"]
