"""Times the dashboard's pages in a shop of 2,000 packs against the same shop at 40.

python -m benchmarks.dashboard [--packs N]

One pack is really made. The rest are copies of its rows, marked as generated art, each with its
takes, scores and costs, a listing that was read every day for half a year, and a sale.
"""

import argparse
import asyncio
import statistics
import sys
import time

import asyncpg
import httpx2

from apps.stack.control import running
from benchmarks.shop import running_shop
from shopforge.home import Home

# Enough to fill the first page of every list, so that both shops draw as much.
FEW = 40
ROUNDS = 15
MOST_RATIO = 3
DAILY_PAGES = ("/", "/packs", "/packs?words=arches", "/packs?page=999", "/packs/first", "/new")
# These add up the whole shop, so they grow with it.
REPORTS = ("/learning", "/learning/money")
MOST_REPORT_SECONDS = 1

COPIES = """
INSERT INTO packs (id, brief, snapshot, choices, state)
SELECT 'copy-' || n, brief || jsonb_build_object('source', 'gemini'), snapshot,
    choices || jsonb_build_object('art_approved_at', now()),
    CASE WHEN n <= 5 THEN 'waiting' ELSE 'done' END
FROM packs, {numbers} WHERE id = 'first';

INSERT INTO reviews (pack_id, sequence, kind, revision, proposal, outcome)
SELECT 'copy-' || n, sequence, kind, revision, proposal, CASE WHEN n > 5 THEN outcome END
FROM reviews, {numbers} WHERE pack_id = 'first';

INSERT INTO gate_answers
    (pack_id, sequence, on_approval, name, subject, verdict, reason, remedy, waivable)
SELECT 'copy-' || n, sequence, on_approval, name, subject, verdict, reason, remedy, waivable
FROM gate_answers, {numbers} WHERE pack_id = 'first';

INSERT INTO ledger
    (purpose, account, step, vendor, model, state, usd, holder, leased_until, created_at)
SELECT n || '/' || call, 'copy-' || n, 'step ' || call % 8, 'Anthropic', 'model', 'paid', 0.01, '',
    now(), now() - n * interval '6 hours'
FROM {numbers}, generate_series(1, 25) AS call;

INSERT INTO listings (pack_id, listing_id) SELECT 'copy-' || n, n FROM {numbers};

INSERT INTO readings (listing_id, day, read_at, state, views, favourites)
SELECT n, (now() AT TIME ZONE 'UTC')::date - age, now() - age * interval '24 hours', 'active',
    (180 - age) * 3, (180 - age) / 9
FROM {numbers}, generate_series(0, 179) AS age;

INSERT INTO takes (pack_id, number, take, ordered, generated)
SELECT 'copy-' || n, number, 1,
    jsonb_build_object('cause', 'plan', 'prompt',
        jsonb_build_object('number', number, 'title', 'Arch', 'text', 'Arch', 'author', 'owner')),
    jsonb_build_object('model', 'model', 'ordered_pixels', 1, 'image',
        jsonb_build_object('sha256', repeat(md5(n || '/' || number), 2), 'size', 1))
FROM {numbers}, generate_series(1, 12) AS number;

INSERT INTO episodes (id, type, category, pack_id, context, outcome, is_evidence, product, scope,
    valence, summary, tags, confidence, teaches)
SELECT 'copy-' || n || '/qa/' || repeat(md5(n || '/' || number), 2), 'qa', 'scores', 'copy-' || n,
    jsonb_build_object(),
    jsonb_build_object('score', 3.5 + number % 3 * 0.5, 'prompt', repeat('Arch ', 80)),
    true, 'wall_art', 'prompting', 'good', '', ARRAY[]::text[], 0.6, true
FROM {numbers}, generate_series(1, 12) AS number;

INSERT INTO sold_orders (id, source, day, currency, discount, tax, refunded, is_void, lines)
SELECT n, 'csv', current_date - n % 365, 'USD', 0, 0, 0, false,
    jsonb_build_array(jsonb_build_object('id', n, 'listing_id', n, 'quantity', 1, 'price', '6.50'))
FROM {numbers};

ANALYZE
"""


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("--packs", type=int, default=2000)
    many = parser.parse_args().packs
    with running_shop({"SHOPFORGE_PAUSE_SCHEDULES": "true"}) as shop:
        shop.run("start", "Arches", "--patterns", "--count", 3, "--id", "first")
        shop.run("approve", "first")
        endpoints = running(Home(shop.home))
        assert endpoints and endpoints.dashboard
        with httpx2.Client(base_url=endpoints.dashboard, timeout=60, trust_env=False) as browser:
            browser.get(shop.json("dashboard")["dashboard"])
            asyncio.run(_copy(endpoints.database_url, 1, FEW - 1))
            small = _time_pages(browser)
            asyncio.run(_copy(endpoints.database_url, FEW, many - 1))
            large = _time_pages(browser)
    for path in small:
        print(
            f"{path:<20} {small[path] * 1000:5.0f} ms at {FEW}, {large[path] * 1000:5.0f} ms "
            f"at {many:,}: {large[path] / small[path]:4.1f}x"
        )
    ratio = max(large[path] / small[path] for path in DAILY_PAGES)
    seconds = max(large[path] for path in REPORTS)
    print(f"Daily pages: at worst {ratio:.1f}x (target at most {MOST_RATIO})")
    print(f"Reports: at worst {seconds:.2f} s (target at most {MOST_REPORT_SECONDS})")
    return 0 if ratio <= MOST_RATIO and seconds <= MOST_REPORT_SECONDS else 1


async def _copy(database_url: str, first: int, last: int) -> None:
    connection = await asyncpg.connect(database_url)
    try:
        await connection.execute(COPIES.format(numbers=f"generate_series({first}, {last}) AS n"))
    finally:
        await connection.close()


def _time_pages(browser: httpx2.Client) -> dict[str, float]:
    def seconds_for(path: str) -> float:
        started = time.perf_counter()
        browser.get(path).raise_for_status()
        return time.perf_counter() - started

    return {
        path: statistics.median(seconds_for(path) for _ in range(ROUNDS))
        for path in (*DAILY_PAGES, *REPORTS)
    }


if __name__ == "__main__":
    sys.exit(main())
