"""The connection to Postgres, and the transactions that repositories work in."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Self

import asyncpg
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from db.autonomy import Autonomy
from db.batches import Batches
from db.connections import StoredConnections
from db.consolidations import Consolidations
from db.corrections import Corrections
from db.decisions import Decisions
from db.drafts import Drafts, EtsyWrites
from db.dump import Dump
from db.episodes import Episodes
from db.experiments import Experiments
from db.figures import ShopFigures
from db.file_uses import FileUses
from db.heroes import Heroes
from db.ledger import Ledger
from db.links import Downloads, LinkChecks
from db.listings import Listings
from db.merch_designs import MerchDesigns
from db.merch_drops import MerchDrops
from db.merch_events import MerchEvents
from db.merch_operator import MerchOperator
from db.merch_orders import MerchOrders
from db.merch_store import MerchStore
from db.notices import Notices
from db.overview import Overview
from db.packs import Packs
from db.pins import Pins
from db.recalls import Recalls
from db.reports import Reports
from db.reviews import Reviews
from db.rules import Rules
from db.scenes import Scenes
from db.schema import Schema
from db.skill_edits import SkillEdits
from db.steps import StepResults
from db.takes import Takes
from db.templates import Templates
from db.trials import Trials
from db.vendors import Vendors
from shopforge.errors import OutageError

CONNECT_TIMEOUT_SECONDS = 10
# Classes of SQLSTATE: a broken connection, a full disk or the like, and a shutdown.
PASSING_TROUBLE = ("08", "53", "57P")


class Transaction:
    def __init__(self, connection: AsyncConnection) -> None:
        self.packs = Packs(connection)
        self.reviews = Reviews(connection)
        self.decisions = Decisions(connection)
        self.episodes = Episodes(connection)
        self.steps = StepResults(connection)
        self.heroes = Heroes(connection)
        self.takes = Takes(connection)
        self.ledger = Ledger(connection)
        self.vendors = Vendors(connection)
        self.scenes = Scenes(connection)
        self.connections = StoredConnections(connection)
        self.listings = Listings(connection)
        self.drafts = Drafts(connection)
        self.etsy_writes = EtsyWrites(connection)
        self.downloads = Downloads(connection)
        self.link_checks = LinkChecks(connection)
        self.pins = Pins(connection)
        self.figures = ShopFigures(connection)
        self.rules = Rules(connection)
        self.templates = Templates(connection)
        self.consolidations = Consolidations(connection)
        self.recalls = Recalls(connection)
        self.trials = Trials(connection)
        self.experiments = Experiments(connection)
        self.skill_edits = SkillEdits(connection)
        self.autonomy = Autonomy(connection)
        self.reports = Reports(connection)
        self.overview = Overview(connection)
        self.notices = Notices(connection)
        self.batches = Batches(connection)
        self.corrections = Corrections(connection)
        self.merch_drops = MerchDrops(connection)
        self.merch_designs = MerchDesigns(connection)
        self.merch_operator = MerchOperator(connection)
        self.merch_orders = MerchOrders(connection)
        self.merch_events = MerchEvents(connection)
        self.merch_store = MerchStore(connection)
        self.file_uses = FileUses(connection)
        self.dump = Dump(connection)
        self.schema = Schema(connection)


class Database:
    def __init__(self, engine: AsyncEngine) -> None:
        self._engine = engine

    @classmethod
    @asynccontextmanager
    async def open(cls, url: str, *, migrate: bool = True) -> AsyncIterator[Self]:
        """Connects and migrates. The database belongs to the event loop that opened it."""
        engine = create_async_engine(
            "postgresql+asyncpg://",
            # asyncpg reads the address itself, so libpq options such as sslmode work.
            async_creator=partial(_connect, url),
            pool_pre_ping=True,
            hide_parameters=True,
        )
        try:
            database = cls(engine)
            if migrate:
                async with database.transaction() as transaction:
                    await transaction.schema.migrate()
            yield database
        finally:
            await engine.dispose()

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Transaction]:
        """Commits when the block ends, and rolls back if it raises."""
        async with self._begin("READ COMMITTED") as transaction:
            yield transaction

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[Transaction]:
        """For reading: every query sees the same moment."""
        async with self._begin("REPEATABLE READ") as transaction:
            yield transaction

    @asynccontextmanager
    async def _begin(self, isolation: str) -> AsyncIterator[Transaction]:
        try:
            engine = self._engine.execution_options(isolation_level=isolation)
            async with engine.begin() as connection:
                yield Transaction(connection)
        except DBAPIError as error:
            if error.connection_invalidated:
                raise OutageError("The connection to Postgres was lost.") from error
            if str(getattr(error.orig, "sqlstate", "")).startswith(PASSING_TROUBLE):
                raise OutageError(f"Postgres cannot work at present: {error.orig}") from error
            raise
        except ConnectionError as error:
            raise OutageError("The connection to Postgres was lost.") from error


async def _connect(url: str) -> asyncpg.Connection:
    try:
        return await asyncpg.connect(url, timeout=CONNECT_TIMEOUT_SECONDS)
    except ValueError:
        # The error would quote the address, password and all.
        raise OutageError("DATABASE_URL is not a postgresql:// address.") from None
    except (OSError, asyncpg.PostgresError, asyncpg.InterfaceError) as error:
        raise OutageError(f"Cannot reach Postgres: {error or 'no answer'}.") from error
