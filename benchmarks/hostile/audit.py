"""What must be true after a hostile week. Each check yields what it finds wrong."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from benchmarks.hostile.damage import Damage
from benchmarks.hostile.seller import BUDGET_USD, PINS_UNDER_WAY, Seller, artworks_of
from benchmarks.hostile.weather import Weather
from tests.support.owner import Owner, hashes_in
from tests.vendors.claude import FakeClaude
from tests.vendors.etsy import FakeEtsy
from tests.vendors.gemini import FakeGemini
from tests.vendors.pinterest import FakePinterest


@dataclass(frozen=True)
class Week:
    owner: Owner
    seller: Seller
    weather: Weather
    damage: Damage
    packs: int
    timeout_seconds: float
    gemini: FakeGemini
    claude: FakeClaude
    etsy: FakeEtsy
    pinterest: FakePinterest


def faults_in(week: Week) -> list[str]:
    checks = (_files, _packs, _drafts, _pins, _decisions, _spend, _repeats)
    return [fault for check in checks for fault in check(week)]


def _files(week: Week) -> Iterator[str]:
    """The seller supplies only artworks, so all else must have been healed or made again."""
    week.seller.supply_lost_art()
    for lost in week.owner.run("repair", "--json").json["missing"]:
        yield f"{lost['name']} of {lost['of']} is lost."
    query = """
        SELECT DISTINCT ON (pack_id) pack_id, proposal FROM reviews
        WHERE outcome = 'approved' AND kind = 'listing' ORDER BY pack_id, sequence DESC"""
    for row in week.owner.sql(query):
        pack_id, proposal = row["pack_id"], json.loads(row["proposal"])
        approved = {entry["name"]: entry["file"]["sha256"] for entry in proposal["files"]}
        if hashes_in(week.owner.home.kits / pack_id) != approved:
            yield f"The kit of {pack_id} is not the approved one."
        if sum(artwork["kept"] for artwork in proposal["artworks"]) != artworks_of(pack_id):
            yield f"{pack_id} has lost an artwork."


def _packs(week: Week) -> Iterator[str]:
    packs = week.owner.json("status")["packs"]
    if len(packs) != week.packs:
        yield f"There are {len(packs)} packs."
    # Bad luck may hold one pack with good reason. What holds several is a fault.
    if (unfinished := sum(pack["state"] != "done" for pack in packs)) > max(1, week.packs // 10):
        yield f"{unfinished} packs did not reach their drafts."
    for pack in packs:
        is_blocked = pack["review"] and pack["review"]["kind"] == "blocked"
        shown = week.owner.json("status", pack["id"], status=1) if is_blocked else None
        has_reason = shown and (
            shown["error"] or any(g["verdict"] == "block" for g in shown["gates"])
        )
        if pack["state"] != "done" and not has_reason:
            yield f"{pack['id']} is {pack['state']}: {pack['error'] or pack['review']}"


def _drafts(week: Week) -> Iterator[str]:
    query = """SELECT id, packs.state, listing_id FROM packs JOIN drafts ON pack_id = id"""
    drafts, listings = week.owner.sql(query), week.etsy.listings
    done = week.owner.sql("SELECT id FROM packs WHERE state = 'done'")
    for pack_id in {pack["id"] for pack in done} - {draft["id"] for draft in drafts}:
        yield f"{pack_id} is done, and has no draft."
    # A pack that is held may have made a listing that it has yet to find.
    unfound = sum(draft["listing_id"] is None for draft in drafts)
    if len(twins := set(listings) - {draft["listing_id"] for draft in drafts}) > unfound:
        yield f"Etsy has {len(twins)} listings that belong to no pack."
    for draft in (draft for draft in drafts if draft["state"] == "done"):
        listing = listings[draft["listing_id"]]
        uploads = [each["data"] for each in (*listing.images, *listing.files, *listing.videos)]
        kit = week.owner.home.kits / draft["id"]
        sent = (*kit.glob("photos/*"), *kit.glob("files/*"), kit / "video.mp4")
        if sorted(uploads) != sorted(path.read_bytes() for path in sent):
            yield f"The draft of {draft['id']} does not hold its kit's files, each once."
    yield from (f"{n} is {each.state}." for n, each in listings.items() if each.state != "draft")
    yield from (*week.etsy.breaches, *week.pinterest.breaches)


def _pins(week: Week) -> Iterator[str]:
    for pack in week.owner.sql("SELECT id FROM packs WHERE state = 'done'"):
        if pack["id"] in week.seller.unpinned:
            yield f"The pins of {pack['id']} could never be picked."
    for pins in week.owner.sql(PINS_UNDER_WAY):
        yield f"The pins of {pins['pack_id']} are neither posted nor held."
    links = Counter(pin["link"] for pin in week.pinterest.pins)
    yield from (f"{link} was pinned {count} times." for link, count in links.items() if count > 1)
    for pin in week.owner.sql("SELECT state, pin->>'link' AS link FROM pins"):
        if pin["state"] != "unknown" and (pin["state"] == "posted") != (pin["link"] in links):
            yield f"{pin['link']} is {pin['state']}, and Pinterest disagrees."


def _decisions(week: Week) -> Iterator[str]:
    ruled = {row["ticket"] for row in week.owner.sql("SELECT ticket FROM decisions")}
    for (pack_id, revision), ticket in week.seller.decisions.items():
        if ticket not in ruled:
            yield f"The decision on {revision} of {pack_id} was lost."


def _spend(week: Week) -> Iterator[str]:
    query = (
        "SELECT account, sum(usd) AS usd FROM ledger JOIN packs ON account = packs.id GROUP BY 1"
    )
    for row in week.owner.sql(query):
        if row["usd"] > BUDGET_USD:
            yield f"{row['account']} cost ${row['usd']}."


def _repeats(week: Week) -> Iterator[str]:
    calls = week.owner.sql("SELECT vendor, purpose, state, created_at FROM ledger")
    paid = Counter(call["purpose"] for call in calls if call["state"] == "paid")
    yield from (f"{purpose} was paid {n} times." for purpose, n in paid.items() if n > 1)
    # Temporal's death ends no call.
    kills = [at for victim, at in week.weather.kills if victim != "temporal"]
    flight = timedelta(seconds=week.timeout_seconds)
    for name, fake, vendor in (
        ("gemini", week.gemini, "Gemini"),
        ("claude", week.claude, "Anthropic"),
    ):
        counted = [c for c in calls if c["vendor"] == vendor and c["state"] != "refused"]
        if len(fake.asked) > len(counted):
            yield f"{vendor} did {len(fake.asked)} jobs, and the ledger has {len(counted)}."
        lost = [call["created_at"] for call in counted if call["state"] != "paid"]
        unexplained = [t for t in lost if not any(at - flight <= t <= at for at in kills)]
        dropped = sum(week.weather.mishaps[name, kind] for kind in ("lost reply", "time-out"))
        if len(unexplained) > dropped:
            yield f"{len(unexplained)} calls to {vendor} were repeated; it lost only {dropped}."
