"""A seller who starts packs and approves what opens, whatever the weather."""

import time
import uuid
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

import asyncpg
from temporalio.service import RPCError

from benchmarks.hostile.damage import Damage
from tests.support.owner import Owner, art_folder

PACKS_AT_ONCE = 4
PINS_FOR_EVERY = 5
RETRIES_OF_A_HOLD = 2
BUDGET_USD = 2
# The seller's own queries fail too. The last is asyncpg's when Postgres dies between two messages.
SERVER_IS_DOWN = (
    *(OSError, RuntimeError, RPCError),
    *(asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError),
)
OPEN_REVIEWS = """
    SELECT id, state, kind, revision, proposal->>'hold' IS NOT NULL AS is_held,
        proposal->'hold'->>'lacks_files' = 'true' AS lacks_files FROM packs
    LEFT JOIN reviews ON pack_id = id AND outcome IS NULL"""
PINS_UNDER_WAY = """
    SELECT pack_id FROM pin_sets WHERE hold IS NULL AND NOT is_decided
    UNION SELECT pack_id FROM pins JOIN pin_sets USING (pack_id)
    WHERE hold IS NULL AND state IN ('queued', 'sending')"""


def artworks_of(pack_id: str) -> int:
    """Counts a pack's artworks: two generated ones if it is even, or else one of the seller's."""
    return 1 if int(pack_id.removeprefix("pack")) % 2 else 2


class Seller:
    def __init__(self, owner: Owner, packs: int, scratch: Path, damage: Damage) -> None:
        self._damage = damage
        self._history_losses = 0
        # By pack.
        self.supplied: Counter[str] = Counter()
        self._owner = owner
        self._scratch = scratch
        self._packs = packs
        self._started = 0
        self.unpinned = {f"pack{n}" for n in range(packs) if n % PINS_FOR_EVERY == 0}
        self._retries: Counter[str] = Counter()
        self._left_alone: set[str] = set()
        # The ticket of each decision that Temporal took, by pack and revision. None is sent again,
        # unless Temporal's histories are lost with it.
        self.decisions: dict[tuple[str, str], str] = {}

    def work(self, seconds: float, until_started: int | None = None) -> None:
        """Works until each pack has ended or is left waiting, enough are started, or time is up."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline and self._started != until_started:
            with suppress(*SERVER_IS_DOWN):
                if not self._has_more_to_do():
                    return
            time.sleep(0.5)

    def upgrade_to(self, owner: Owner) -> None:
        """Goes on with another release's commands, and tries each held pack again."""
        self._owner = owner
        self._retries.clear()
        self._left_alone.clear()

    def supply_lost_art(self) -> None:
        """Restores lost artworks from a backup, and nothing else, though the backup has more."""
        for lost in self._owner.run("repair", "--json").json.get("missing", ()):
            copy = self._damage.backup / lost["sha256"]
            if lost["name"].startswith("artwork ") and copy.exists():
                self._owner.run("repair", copy)
                self.supplied[lost["of"]] += 1

    def _forget_decisions_lost_with_histories(self) -> None:
        if (losses := self._damage.done["histories lost"]) > self._history_losses:
            ruled = {row["ticket"] for row in self._owner.sql("SELECT ticket FROM decisions")}
            self.decisions = {key: each for key, each in self.decisions.items() if each in ruled}
            self._history_losses = losses

    def _has_more_to_do(self) -> bool:
        self._forget_decisions_lost_with_histories()
        packs = self._owner.sql(OPEN_REVIEWS)
        live = [p for p in packs if p["state"] in ("working", "waiting")]
        for pack in live:
            if pack["revision"] and (pack["id"], pack["revision"]) not in self.decisions:
                self._decide(pack)
        busy = sum(pack["id"] not in self._left_alone for pack in live)
        unstarted = self._packs - self._started
        if unstarted and busy < PACKS_AT_ONCE:
            self._start(self._started)
            return True
        unpinned = self.unpinned & {pack["id"] for pack in packs if pack["state"] == "done"}
        for pack_id in unpinned:
            self._pin(pack_id)
        return bool(unstarted or busy or unpinned or self._owner.sql(PINS_UNDER_WAY))

    def _start(self, number: int) -> None:
        own = art_folder(self._scratch / str(number), number + 1) if number % 2 else None
        source = ("--art", own, "--no-ai") if own else ("--count", 2)
        options = ("--id", f"pack{number}", "--budget", BUDGET_USD, "--no-wait")
        if self._owner.run("start", f"Fern study {number}", *source, *options).status == 0:
            self._started += 1

    def _decide(self, pack: dict[str, Any]) -> None:
        pack_id, name = pack["id"], "approve"
        if pack["lacks_files"]:
            self.supply_lost_art()
            return
        if pack["kind"] == "blocked":
            if not pack["is_held"] or self._retries[pack_id] == RETRIES_OF_A_HOLD:
                self._left_alone.add(pack_id)
                return
            name = "edit"
        ticket = str(uuid.uuid4())
        self._owner.signal(pack_id, name, {"revision": pack["revision"], "ticket": ticket})
        self.decisions[pack_id, pack["revision"]] = ticket
        self._retries[pack_id] += name == "edit"

    def _pin(self, pack_id: str) -> None:
        listing = ("--listing", f"https://prints.example/{pack_id}")
        shown = self._owner.run("pins", pack_id, *listing, "--no-wait", "--json")
        if shown.status != 0:
            return
        query = (
            "SELECT is_decided, proposal IS NOT NULL AS is_drawn FROM pin_sets WHERE pack_id = $1"
        )
        (pin_set,) = self._owner.sql(query, pack_id)
        if pin_set["is_decided"]:
            self.unpinned.remove(pack_id)
        elif pin_set["is_drawn"]:
            self._owner.run("pins", pack_id, "--pick", "all", "--no-wait")
