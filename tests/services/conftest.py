import pytest

from db.database import Database
from shopforge.environment import Environment
from shopforge.store import FileStore


@pytest.fixture
async def database(database_url):
    async with Database.open(database_url) as opened:
        yield opened


@pytest.fixture
def store(home):
    return FileStore.open(home, Environment())
