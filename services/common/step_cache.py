"""Caches each step's result under a hash of the step's name, its inputs and the code.

That makes an activity safe to run twice, an edit rebuild only what it touches, and a retry keep
finished work. An artwork's take is among its inputs, so a redo makes a new one.

After an upgrade, a new pack gets nothing that the old code made. An older pack keeps the results
that it has used, so its approved files stay as they are and no model is paid to see them again.
"""

import asyncio
import hashlib
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from functools import partial
from itertools import chain
from typing import TypeVar

from pydantic import ValidationError

from db.database import Database, Transaction
from shopforge.files.checksums import candidates_in
from shopforge.files.store import FileStore
from shopforge.messages.base import FileRef, Message, ResultRef, files_in
from shopforge.messages.pack.pack import Pack
from shopforge.steps.step import Inputs, Result, Step, running_code_digest

Made = TypeVar("Made")

PLANS_KEPT = 8


class StepCache:
    def __init__(
        self, database: Database, store: FileStore, image_threads: Executor, code: str | None = None
    ) -> None:
        self._code = code or running_code_digest()
        self._database = database
        self._store = store
        self._image_threads = image_threads
        # By key: the digest of the inputs that other code was given.
        self._earlier_inputs: dict[str, str] = {}
        self._plans: dict[ResultRef, Message] = {}

    async def pack(self, pack_id: str) -> Pack:
        async with self._database.snapshot() as reading:
            return await reading.packs.get(pack_id)

    async def run(
        self, step: Step[Inputs, Result], inputs: Inputs, pack_id: str | None = None
    ) -> tuple[ResultRef, Result]:
        """Runs a step, or finds its result. A named pack keeps it when the code changes."""
        return (await self.run_each(step, [inputs], pack_id))[0]

    async def run_each(
        self, step: Step[Inputs, Result], jobs: Sequence[Inputs], pack_id: str | None = None
    ) -> list[tuple[ResultRef, Result]]:
        """Like `run`, for several inputs. Those with no result yet are worked on together."""
        digests = [inputs.digest() for inputs in jobs]
        found = dict(zip(digests, await self._find(step, digests, pack_id), strict=True))
        due = {key: job for key, job in zip(digests, jobs, strict=True) if found[key] is None}
        made = dict(zip(due, await self._make(step, due, pack_id), strict=True)) if due else {}
        return [found[digest] or made[digest] for digest in digests]

    async def find_each(
        self, step: Step[Inputs, Result], jobs: Sequence[Inputs], pack_id: str | None = None
    ) -> list[tuple[ResultRef, Result] | None]:
        """Looks up the step's result for each of the inputs. One that lacks a file is None too."""
        return await self._find(step, [inputs.digest() for inputs in jobs], pack_id)

    async def _find(
        self, step: Step[Inputs, Result], digests: Sequence[str], pack_id: str | None
    ) -> list[tuple[ResultRef, Result] | None]:
        async with self._database.transaction() as transaction:
            kept = await self._keys_kept_by(transaction, pack_id, step) if pack_id else {}
            keys = [(*kept.get(each, ()), self._key(step.name, each)) for each in digests]
            stored = await transaction.steps.renew([*chain(*keys)])
            whole = await asyncio.to_thread(self._whole_results, step, stored, pack_id)
            chosen = [next((key for key in own if key in whole), None) for own in keys]
            if pack_id:
                await transaction.steps.note_use(pack_id, *filter(None, chosen))
        return [(ResultRef(key=key), whole[key]) if key else None for key in chosen]

    async def _keys_kept_by(
        self, transaction: Transaction, pack_id: str, step: Step[Inputs, Result]
    ) -> dict[str, list[str]]:
        """Returns the keys of the results that other code gave this pack, by their inputs' hash."""
        keys = await transaction.steps.keys_under_other_code(pack_id, step.name, self._code)
        if unread := [key for key in keys if key not in self._earlier_inputs]:
            for key, stored in (await transaction.steps.inputs_of(unread)).items():
                # Read as today's type, so that a field added or removed since does not count.
                then = _read_as(step.inputs, stored)
                self._earlier_inputs[key] = then.digest() if then else ""
        kept = defaultdict(list)
        for key in keys:
            kept[self._earlier_inputs[key]].append(key)
        return kept

    def _whole_results(
        self, step: Step[Inputs, Result], stored: dict[str, object], pack_id: str | None
    ) -> dict[str, Result]:
        """The stored results that can be read, and whose files are stored or can be recovered."""
        read = {key: each for key in stored if (each := _read_as(step.result, stored[key]))}
        lost = self._store.lacking(set(files_in(read)))
        # Most were freed on purpose, and in a large shop a search of every kit outlasts the step.
        copies = candidates_in([self._store.home.kits / pack_id]) if pack_id else None
        lost -= self._store.recover(lost, copies)
        return {key: each for key, each in read.items() if not (lost and lost & {*files_in(each)})}

    async def _make(
        self, step: Step[Inputs, Result], jobs: Mapping[str, Inputs], pack_id: str | None
    ) -> list[tuple[ResultRef, Result]]:
        results = await self._work_on(step, [*jobs.values()])
        keys = [self._key(step.name, digest) for digest in jobs]
        async with self._database.transaction() as transaction:
            # In one order, so that two packs with the same art cannot deadlock.
            for key, inputs, result in sorted(zip(keys, jobs.values(), results, strict=True)):
                await transaction.steps.save(key, step.name, result, inputs, self._code)
            if pack_id:
                await transaction.steps.note_use(pack_id, *keys)
        return [(ResultRef(key=key), result) for key, result in zip(keys, results, strict=True)]

    async def _work_on(self, step: Step[Inputs, Result], jobs: Sequence[Inputs]) -> list[Result]:
        threads = self._image_threads if step.holds_images else None
        run = partial(asyncio.get_running_loop().run_in_executor, threads)
        if step.work_together:
            return await run(step.work_together, jobs, self._store)
        return await asyncio.gather(*(run(step.work, inputs, self._store) for inputs in jobs))

    def _key(self, name: str, digest: str) -> str:
        return hashlib.sha256(f"{name}/{self._code}/{digest}".encode()).hexdigest()

    async def remember(self, subject: Message, result: Message) -> None:
        """Stores the latest result of its type about a subject, until the code changes."""
        name = type(result).__name__
        async with self._database.transaction() as transaction:
            await transaction.steps.save(self._key(name, subject.digest()), name, result)

    async def recall(self, kind: type[Result], subject: Message) -> Result | None:
        key = self._key(kind.__name__, subject.digest())
        async with self._database.snapshot() as reading:
            return _read_as(kind, (await reading.steps.find([key])).get(key))

    async def keep(self, result: Message) -> ResultRef:
        """Stores a result that no step made, under its own hash."""
        ref = ResultRef(key=result.digest())
        async with self._database.transaction() as transaction:
            await transaction.steps.save(ref.key, type(result).__name__, result)
        return ref

    async def on_image_thread(self, work: Callable[[FileRef], Made], file: FileRef) -> Made:
        return await asyncio.get_running_loop().run_in_executor(self._image_threads, work, file)

    async def result(self, kind: type[Result], ref: ResultRef) -> Result:
        return (await self.results(kind, [ref]))[0]

    async def plan(self, kind: type[Result], ref: ResultRef) -> Result:
        """Like `result`, but parsed once for the many activities that each do a part of it.

        It is only for a result that makes no files, since such a one is never replaced.
        """
        if isinstance(parsed := self._plans.get(ref), kind):
            return parsed
        self._plans[ref] = plan = await self.result(kind, ref)
        if len(self._plans) > PLANS_KEPT:
            del self._plans[next(iter(self._plans))]
        return plan

    async def results(self, kind: type[Result], refs: Sequence[ResultRef]) -> tuple[Result, ...]:
        async with self._database.snapshot() as reading:
            stored = await reading.steps.find([ref.key for ref in refs])
        return tuple(kind.model_validate(stored[ref.key]) for ref in refs)


def _read_as(kind: type[Result], stored: object) -> Result | None:
    """Parses a stored value. Returns None if there is none, or today's type cannot read it."""
    try:
        return kind.model_validate(stored)
    except ValidationError:
        return None
