"""The connection to Postgres, and the transactions that repositories work in."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import TYPE_CHECKING, Self

import asyncpg
from pydantic_core import from_json
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from db.common.connections import StoredConnections
from db.common.files import FileUses, UnstoredImages
from db.common.handovers import Handovers
from db.common.ledger import Ledger
from db.common.notices import OwnerNotices
from db.common.permits import Permits
from db.common.standby import StoredStandby
from db.common.steps import StepResults
from db.common.vendors import Vendors
from db.dump import Dump
from db.etsy.drafts import Drafts, EtsyWrites, Listings, RestoredPacks
from db.etsy.links import Downloads, LinkChecks
from db.pack.batches import Batches
from db.pack.corrections import Corrections
from db.pack.overview import PackOverview
from db.pack.packs import Packs
from db.pack.reviews import Decisions, Reviews
from db.pack.scenes import Heroes, Scenes
from db.pack.takes import Takes
from db.pins.pins import Pins
from db.schema import Schema
from shopforge.errors import OutageError, ShopForgeError
from shopforge.remedies import Remedy

if TYPE_CHECKING:
    from db.catalogue.deletions import Deletions
    from db.catalogue.index import CatalogueIndex
    from db.learning.autonomy import Autonomy
    from db.learning.consolidations import Consolidations
    from db.learning.episodes import Episodes
    from db.learning.experiments import Experiments
    from db.learning.recalls import Recalls
    from db.learning.reports import Reports
    from db.learning.rules import Rules
    from db.learning.skill_edits import SkillEdits
    from db.learning.templates import Templates
    from db.learning.trials import Trials
    from db.sales.metrics import SalesMetrics
    from db.shirts.designs import ShirtDesigns, ShirtDrops
    from db.shirts.operator import OperatorMoves
    from db.shirts.orders import ShirtOrders, StripeEvents
    from db.shirts.store import ShirtStore

CONNECT_TIMEOUT_SECONDS = 10
# Classes of SQLSTATE: a broken connection, a full disk or the like, and a shutdown.
PASSING_TROUBLE = ("08", "53", "57P")
# A damaged page, a damaged index, and a table's file that is gone.
DAMAGE = ("XX001", "XX002", "58P01")


class DamagedDatabaseError(ShopForgeError):
    def __init__(self, cause: object) -> None:
        self.cause = f"Postgres finds its files damaged ({cause})."
        super().__init__(f"{self.cause} Run " + Remedy.RESTORE() + " with your latest backup.")


class MissingDatabaseError(OutageError):
    """The server answers, but has no database of that name."""

    def __init__(self, cause: str) -> None:
        super().__init__(
            f"Cannot reach Postgres: {cause}. Check DATABASE_URL, if you have set it. If the "
            "database is lost, run " + Remedy.RESTORE() + " with your latest backup."
        )


class Transaction:
    """Every repository, working in one database transaction."""

    def __init__(self, connection: AsyncConnection) -> None:
        self._connection = connection

        self.permits = Permits(connection)
        self.handovers = Handovers(connection)
        self.steps = StepResults(connection)
        self.ledger = Ledger(connection)
        self.unstored_images = UnstoredImages(connection)
        self.vendors = Vendors(connection)
        self.connections = StoredConnections(connection)
        self.standby = StoredStandby(connection)
        self.notices = OwnerNotices(connection)
        self.file_uses = FileUses(connection)
        self.dump = Dump(connection)
        self.schema = Schema(connection)

        self.packs = Packs(connection)
        self.reviews = Reviews(connection)
        self.decisions = Decisions(connection)
        self.heroes = Heroes(connection)
        self.takes = Takes(connection)
        self.scenes = Scenes(connection)
        self.overview = PackOverview(connection)
        self.batches = Batches(connection)
        self.corrections = Corrections(connection)

        self.listings = Listings(connection)
        self.restored_packs = RestoredPacks(connection)
        self.drafts = Drafts(connection)
        self.etsy_writes = EtsyWrites(connection)
        self.downloads = Downloads(connection)
        self.link_checks = LinkChecks(connection)

        self.pins = Pins(connection)

    # The rest are imported on first use. They would slow `status` by a sixth.

    @property
    def catalogue(self) -> CatalogueIndex:
        from db.catalogue.index import CatalogueIndex

        return CatalogueIndex(self._connection)

    @property
    def deletions(self) -> Deletions:
        from db.catalogue.deletions import Deletions

        return Deletions(self._connection)

    @property
    def metrics(self) -> SalesMetrics:
        from db.sales.metrics import SalesMetrics

        return SalesMetrics(self._connection)

    @property
    def episodes(self) -> Episodes:
        from db.learning.episodes import Episodes

        return Episodes(self._connection)

    @property
    def rules(self) -> Rules:
        from db.learning.rules import Rules

        return Rules(self._connection)

    @property
    def templates(self) -> Templates:
        from db.learning.templates import Templates

        return Templates(self._connection)

    @property
    def consolidations(self) -> Consolidations:
        from db.learning.consolidations import Consolidations

        return Consolidations(self._connection)

    @property
    def recalls(self) -> Recalls:
        from db.learning.recalls import Recalls

        return Recalls(self._connection)

    @property
    def trials(self) -> Trials:
        from db.learning.trials import Trials

        return Trials(self._connection)

    @property
    def experiments(self) -> Experiments:
        from db.learning.experiments import Experiments

        return Experiments(self._connection)

    @property
    def skill_edits(self) -> SkillEdits:
        from db.learning.skill_edits import SkillEdits

        return SkillEdits(self._connection)

    @property
    def autonomy(self) -> Autonomy:
        from db.learning.autonomy import Autonomy

        return Autonomy(self._connection)

    @property
    def reports(self) -> Reports:
        from db.learning.reports import Reports

        return Reports(self._connection)

    @property
    def shirt_drops(self) -> ShirtDrops:
        from db.shirts.designs import ShirtDrops

        return ShirtDrops(self._connection)

    @property
    def shirt_designs(self) -> ShirtDesigns:
        from db.shirts.designs import ShirtDesigns

        return ShirtDesigns(self._connection)

    @property
    def operator_moves(self) -> OperatorMoves:
        from db.shirts.operator import OperatorMoves

        return OperatorMoves(self._connection)

    @property
    def shirt_orders(self) -> ShirtOrders:
        from db.shirts.orders import ShirtOrders

        return ShirtOrders(self._connection)

    @property
    def stripe_events(self) -> StripeEvents:
        from db.shirts.orders import StripeEvents

        return StripeEvents(self._connection)

    @property
    def shirt_store(self) -> ShirtStore:
        from db.shirts.store import ShirtStore

        return ShirtStore(self._connection)


class Database:
    def __init__(self, engine: AsyncEngine) -> None:
        self._engine = engine

    @classmethod
    @asynccontextmanager
    async def open(cls, url: str, *, migrate: bool = True) -> AsyncIterator[Self]:
        """Connects and migrates. Use the database only in the event loop that opened it."""
        engine = create_async_engine(
            "postgresql+asyncpg://",
            # asyncpg reads the address itself, so libpq options such as sslmode work.
            async_creator=partial(connect_to_postgres, url),
            pool_pre_ping=True,
            hide_parameters=True,
            # A third less time than the standard library takes, on a large pack's results.
            json_deserializer=from_json,
        )
        try:
            database = cls(engine)
            if migrate:
                await database.migrate()
            yield database
        finally:
            await engine.dispose()

    async def migrate(self) -> None:
        async with self.transaction() as transaction:
            await transaction.schema.migrate()

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Transaction]:
        """Commits when the block ends, and rolls back if it raises."""
        async with self._begin("READ COMMITTED", read_only=False) as transaction:
            yield transaction

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[Transaction]:
        """A read-only transaction, in which every query sees the same moment."""
        async with self._begin("REPEATABLE READ", read_only=True) as transaction:
            yield transaction

    @asynccontextmanager
    async def _begin(self, isolation: str, *, read_only: bool) -> AsyncIterator[Transaction]:
        try:
            engine = self._engine.execution_options(
                isolation_level=isolation, postgresql_readonly=read_only
            )
            async with engine.begin() as connection:
                yield Transaction(connection)
        except DBAPIError as error:
            if error.connection_invalidated:
                raise OutageError("The connection to Postgres was lost.") from error
            state = str(getattr(error.orig, "sqlstate", ""))
            if state in DAMAGE:
                raise DamagedDatabaseError(error.orig) from error
            if state.startswith(PASSING_TROUBLE):
                raise OutageError(f"Postgres cannot work at present: {error.orig}") from error
            raise
        except asyncpg.PostgresError as error:
            # From a `COPY`, which goes straight to the driver.
            if error.sqlstate in DAMAGE:
                raise DamagedDatabaseError(error) from error
            raise
        except ConnectionError as error:
            raise OutageError("The connection to Postgres was lost.") from error


async def connect_to_postgres(url: str) -> asyncpg.Connection:
    try:
        return await asyncpg.connect(url, timeout=CONNECT_TIMEOUT_SECONDS)
    except ValueError:
        # The error would quote the address, password and all.
        raise OutageError("DATABASE_URL is not a postgresql:// address.") from None
    except asyncpg.InvalidCatalogNameError as error:
        raise MissingDatabaseError(error.message) from error
    except (OSError, asyncpg.PostgresError, asyncpg.InterfaceError) as error:
        cause = str(error).rstrip(".") or "no answer"
        if getattr(error, "sqlstate", "") in DAMAGE:
            raise DamagedDatabaseError(cause) from error
        raise OutageError(f"Cannot reach Postgres: {cause}.") from error
