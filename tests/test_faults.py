import pytest

from benchmarks.faults import hostile_week
from benchmarks.hostile.audit import faults_in


@pytest.mark.slow
def test_two_packs_reach_their_drafts_through_kills_damage_and_vendors_faults(tmp_path):
    weather = {"fault_share": 0.12, "kill_every": 5, "most_kills": 3, "damage_every": 2}
    with hostile_week(tmp_path, 2, seed=3, **weather) as week:
        assert faults_in(week) == []
        assert len(week.etsy.listings) == 2
        assert {victim for victim, _ in week.weather.kills} == {"worker", "temporal", "postgres"}
        assert week.weather.mishaps.total() >= 4
        assert week.damage.done["store away"] and week.damage.done["histories lost"]
        assert {kind.split()[0] for kind in week.damage.done} >= {"stored", "kit"}

        # The audit does notice what it is there for.
        week.etsy.add_listing()
        week.gemini.asked += week.gemini.asked * 5
        week.seller.decisions["pack0", "9-lost"] = "no such ticket"
        week.seller.unpinned.add("pack0")
        noticed = " ".join(faults_in(week))
        for words in ("no pack", "the ledger has", "was lost", "never be picked"):
            assert words in noticed
