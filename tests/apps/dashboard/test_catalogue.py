"""The catalogue's pages, on a shop with no worker."""

import asyncio
import re

from apps.operations.pack.pack_list import list_packs
from services.catalogue import deleting
from services.pack.creation import note_skipped
from shopforge.messages.pack.pack import PackState
from shopforge.messages.skipped import Skipped
from tests.db.saved_shops import load_shop
from tests.db.test_saved_shops import FIRST_PACKS
from tests.support.catalogue import Art, stock
from tests.support.dashboard import serving_alone
from tests.support.reviewing import click
from tests.support.shelf import shelve

THEME = "<b>Sea</b> & sky"


async def prepare(shop):
    await stock(shop, "sea", Art("great-wave.jpg", ("navy",), 4500, 3000), "boat.jpg", theme=THEME)
    await stock(shop, "again", "boat.jpg", state=PackState.REJECTED)
    await shelve(shop, "month-01", state=PackState.FAILED, batch="month")
    small = [Skipped(name=f"{n}.jpg", reason="too small.", detail="9x9 px") for n in range(150)]
    await note_skipped(shop.database, "month", small, taken=[])
    await note_skipped(shop.database, "month", [Skipped(name="a.txt", reason="no.")], ["0.jpg"])


def test_the_pages_show_art_ideas_skipped_files_and_what_a_deletion_takes(home, database_url):
    with serving_alone(home, database_url, prepare) as dashboard, dashboard.client() as web:
        boat = web.get("/artworks?words=boat").text
        assert re.findall(r'href="/packs/(\w+)"', boat) == ["sea", "again"]
        assert "&lt;b&gt;Sea" in boat and THEME not in boat

        inbox = web.get("/").text
        assert "for the Frame TV" in inbox and "best sellers need a sale" in inbox
        form = click(web, "/", "Begin with new art…")
        assert form.url.path == "/new" and 'name="theme"' in form.text

        for _ in range(2):
            batch = web.get("/packs?batch=month").text
            assert (batch.count("Too small."), batch.count("(9x9 px)")) == (1, 149)

        assert "only copy of great-wave.jpg." in web.get("/packs/sea/delete").text
        assert "Give the listing" in web.post("/packs/sea/tie", data={"listing": "fern"}).text


def test_every_page_opens_once_a_shops_packs_are_deleted(home, empty_database_url, tmp_path):
    async def delete_all(shop):
        for pack in await list_packs(shop):
            await deleting.begin(shop.database, pack.id)

    asyncio.run(load_shop(FIRST_PACKS, empty_database_url, tmp_path))
    with serving_alone(home, empty_database_url, delete_all) as shop, shop.client() as web:
        learning = re.findall(r'href="(/learning[^"#]*)"', web.get("/learning").text)
        paths = {"/", "/packs", "/artworks", "/pins", "/learning/episodes?pack=taught", *learning}
        assert [path for path in paths if not web.get(path).is_success] == []
