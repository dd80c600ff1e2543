"""Steps remember: a result is stored under a hash of the step's name, version and inputs.

That one mechanism makes an activity safe to run twice, an edit rebuild only what it touches, and
a retry keep finished work. An artwork's take is among its inputs, so a redo makes it anew.
"""

import asyncio
import hashlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Generic, TypeVar

from pydantic import BaseModel

from db.database import Database
from shopforge.messages.base import FileRef, Message, Receipt
from shopforge.messages.pack import Pack
from shopforge.store import FileStore

Inputs = TypeVar("Inputs", bound=Message)
Result = TypeVar("Result", bound=Message)
Made = TypeVar("Made")


@dataclass(frozen=True)
class Step(Generic[Inputs, Result]):
    name: str
    # Raise it whenever the same inputs would give another result.
    version: int
    result: type[Result]
    work: Callable[[Inputs, FileStore], Result]
    # Such work takes its turn on the few threads that bound the worker's memory.
    holds_images: bool = True

    def receipt_for(self, inputs: Inputs) -> Receipt:
        named = f"{self.name}/{self.version}/{inputs.digest()}"
        return Receipt(key=hashlib.sha256(named.encode()).hexdigest())


class Steps:
    def __init__(self, database: Database, store: FileStore, image_threads: Executor) -> None:
        self._database = database
        self._store = store
        self._image_threads = image_threads

    async def pack(self, pack_id: str) -> Pack:
        async with self._database.snapshot() as reading:
            return await reading.packs.get(pack_id)

    async def run(self, step: Step[Inputs, Result], inputs: Inputs) -> tuple[Receipt, Result]:
        receipt = step.receipt_for(inputs)
        async with self._database.transaction() as transaction:
            stored = await transaction.steps.renew(receipt.key)
        if stored is not None:
            result = step.result.model_validate(stored)
            if await asyncio.to_thread(all, map(self._store.has, _files_in(result))):
                return receipt, result
        threads = self._image_threads if step.holds_images else None
        loop = asyncio.get_running_loop()
        result = await loop.run_in_executor(threads, step.work, inputs, self._store)
        async with self._database.transaction() as transaction:
            await transaction.steps.save(receipt.key, step.name, result)
        return receipt, result

    async def has(self, file: FileRef) -> bool:
        return await asyncio.to_thread(self._store.has, file)

    async def keep(self, result: Message) -> Receipt:
        """Stores what was put together from remembered parts, under its own hash."""
        receipt = Receipt(key=result.digest())
        async with self._database.transaction() as transaction:
            await transaction.steps.save(receipt.key, type(result).__name__, result)
        return receipt

    async def on_image_thread(self, work: Callable[[FileRef], Made], file: FileRef) -> Made:
        return await asyncio.get_running_loop().run_in_executor(self._image_threads, work, file)

    async def result(self, kind: type[Result], receipt: Receipt) -> Result:
        return (await self.results(kind, [receipt]))[0]

    async def results(self, kind: type[Result], receipts: Sequence[Receipt]) -> tuple[Result, ...]:
        async with self._database.snapshot() as reading:
            stored = await reading.steps.find([receipt.key for receipt in receipts])
        return tuple(kind.model_validate(stored[receipt.key]) for receipt in receipts)


def _files_in(value: object) -> Iterator[FileRef]:
    if isinstance(value, FileRef):
        yield value
    elif isinstance(value, BaseModel):
        for _, field in value:
            yield from _files_in(field)
    elif isinstance(value, tuple):
        for item in value:
            yield from _files_in(item)
