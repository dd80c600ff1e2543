"""With TEMPORAL_ADDRESS and DATABASE_URL set, workers with homes of their own do the work."""

import asyncio
import os
import uuid
from contextlib import contextmanager
from unittest.mock import patch

import pytest
from google.protobuf.duration_pb2 import Duration
from temporalio.api.workflowservice.v1 import RegisterNamespaceRequest
from temporalio.client import Client

from apps.operations.shop import open_shop
from apps.worker.assembly import working
from shopforge.home import Home
from tests.owner import Owner, eventually, hashes_in


@pytest.fixture
def owner_in(owner, database_url, tmp_path):
    """Makes owners whose homes share nothing but the servers and the file store."""
    address, namespace = owner.endpoints.temporal_address, f"test-{uuid.uuid4().hex}"

    async def register():
        request = RegisterNamespaceRequest(
            namespace=namespace, workflow_execution_retention_period=Duration(seconds=86_400)
        )
        await (await Client.connect(address)).workflow_service.register_namespace(request)

    asyncio.run(register())
    return lambda name: Owner(
        Home(tmp_path / name),
        owner.art,
        TEMPORAL_ADDRESS=address,
        TEMPORAL_NAMESPACE=namespace,
        DATABASE_URL=database_url,
        SHOPFORGE_FILES_URL=str(tmp_path / "shared files"),
    )


@contextmanager
def worker_of(owner):
    worker = owner.spawn("worker.py")
    try:
        yield
    finally:
        worker.terminate()
        assert worker.wait(60) == 0


async def approve_with_a_worker_that_caches_nothing(machine, owner, pack_id):
    """Such a worker replays the whole history for every task."""
    with patch.dict(os.environ, machine.environment):
        async with open_shop(print) as shop, working(shop, cached_workflows=0):
            await asyncio.to_thread(owner.json, "edit", pack_id, "--price", 5)
            return await asyncio.to_thread(owner.json, "approve", pack_id)


def test_workers_with_other_homes_take_over_from_each_other(owner, owner_in):
    seller, first, second = owner_in("seller"), owner_in("first"), owner_in("second")
    seller.home.create()
    seller.home.settings_file.write_bytes(owner.home.settings_file.read_bytes())
    pack_id = seller.start("--no-wait")["id"]
    with worker_of(first):
        eventually(lambda: seller.steps_run("make prints"))
    with worker_of(second):
        pack = seller.json("status", pack_id, "--wait")
    assert pack["kit"] == str(seller.home.kits / pack_id)
    assert hashes_in(pack["kit"]) == hashes_in(owner.start()["kit"])
    assert not any(each.home.stack.exists() for each in (seller, first, second))
    assert not any(each.home.kits.exists() for each in (first, second))
    assert seller.json("status")["stack"]["pids"] == {}

    done = asyncio.run(approve_with_a_worker_that_caches_nothing(first, seller, pack_id))
    assert done["state"] == "done"
