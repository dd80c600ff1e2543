"""Checks stored files, and recovers lost ones from another copy or by making them again."""

import asyncio
import threading
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

import fontpkg
from pydantic import ValidationError

from db.database import Database, Transaction
from services.files.kit_folder import KitFolder
from shopforge.errors import HoldError
from shopforge.files.checksums import candidates_in
from shopforge.files.store import FileStore, LostFileError
from shopforge.files.uses import FileUse, hold_for, uses_in_pack
from shopforge.messages.base import FileRef, Message, files_in
from shopforge.messages.pack.pack import PackState
from shopforge.messages.recipes import Recipe
from shopforge.messages.shirts.designs import DesignState

Result = TypeVar("Result")

# A step may hold a gigabyte of pixels.
_one_step_at_a_time = threading.Lock()


async def read_file(database: Database, store: FileStore, file: FileRef) -> bytes:
    """Reads a stored file, and makes it again if it is lost."""
    return await mending_files(database, store, lambda: store.get(file))


async def mending_files(database: Database, store: FileStore, work: Callable[[], Result]) -> Result:
    """Runs `work` on a thread, and again after making each file that it finds lost."""
    mended: set[FileRef] = set()
    while True:
        try:
            return await asyncio.to_thread(work)
        except LostFileError as lost:
            if lost.file in mended or await recover_files(database, store, [lost.file]):
                raise
            mended.add(lost.file)


async def recover_files(
    database: Database, store: FileStore, lost: Collection[FileRef]
) -> set[FileRef]:
    """Recovers lost files from other copies or by making them again. Returns those still lost."""
    if not lost:
        return set()
    left = set(lost) - await asyncio.to_thread(store.recover, lost)
    fonts = (font.path for family in fontpkg.families().values() for font in family.files)
    left -= await asyncio.to_thread(store.recover, left, candidates_in(fonts))
    async with database.snapshot() as reading:
        recipes = await reading.steps.recipes_for(left)
    for recipe in recipes:
        if wanted := {file for file in left if file.sha256 in recipe.makes}:
            await _rerun_step(recipe, wanted, database, store)
            left -= wanted - await asyncio.to_thread(store.lacking, wanted)
    return left


async def _rerun_step(
    recipe: Recipe, wanted: set[FileRef], database: Database, store: FileStore
) -> None:
    # Imported only now, because the steps bring in all of the imaging code.
    from shopforge.steps.registry import STEPS

    def makes_others(inputs: Message) -> bool:
        # Judged by the step's result, as a file that is made again can be lost again at once.
        with _one_step_at_a_time:
            if not store.lacking(wanted):
                return False
            return not wanted <= set(files_in(STEPS[recipe.step].work(inputs, store)))

    try:
        inputs = STEPS[recipe.step].inputs.model_validate(recipe.inputs)
    except (KeyError, ValidationError):
        # It was written by a release whose steps were different.
        return
    lacking = await asyncio.to_thread(store.lacking, set(files_in(inputs)), thorough=True)
    await recover_files(database, store, lacking)
    try:
        is_outdated = await asyncio.to_thread(makes_others, inputs)
    except LostFileError:
        return
    if is_outdated:
        # Today's code draws it differently, and would again.
        async with database.transaction() as transaction:
            await transaction.steps.forget_recipe(recipe)


KIT_STATES = (PackState.WAITING, PackState.DONE)


@dataclass(frozen=True)
class Repair:
    checked: int
    mended: list[FileUse]
    lost: list[FileUse]

    @property
    def needed(self) -> list[FileUse]:
        """The lost files that a pack or a shirt cannot do without."""
        return [each for each in self.lost if each.is_needed]


async def repair(
    database: Database, store: FileStore, uses: Sequence[FileUse], *, thorough: bool
) -> Repair:
    files = {each.file for each in uses}
    lacking = await asyncio.to_thread(store.lacking, files, thorough=thorough)
    lost = await recover_files(database, store, lacking)
    mended = lacking - lost
    return Repair(
        checked=len(files),
        mended=[each for each in uses if each.file in mended],
        lost=[each for each in uses if each.file in lost],
    )


async def repair_pack(
    database: Database, store: FileStore, pack_id: str, *, thorough: bool = False
) -> Repair:
    """Checks and mends the files that the pack needs now."""
    async with database.snapshot() as reading:
        uses = [each for each in await _uses_in_pack(reading, pack_id) if each.is_needed]
    return await repair(database, store, uses, thorough=thorough)


async def repair_shop(database: Database, store: FileStore, *, thorough: bool = True) -> Repair:
    repaired = await repair(database, store, await uses_in_shop(database), thorough=thorough)
    async with database.snapshot() as reading:
        pack_ids = await reading.packs.states()
    for pack_id in pack_ids:
        await repair_kit(database, store, pack_id)
    return repaired


async def repair_kit(database: Database, store: FileStore, pack_id: str) -> None:
    """Reads every file of the kit's folder, if this home has one, and rewrites the wrong ones."""
    folder = KitFolder(store.home, pack_id)
    if not folder.path.exists():
        return
    async with folder.lock():
        async with database.snapshot() as reading:
            pack, review = await reading.packs.get(pack_id), await reading.reviews.latest(pack_id)
        if pack.state in KIT_STATES and review and review.proposal.files:
            # The caller has checked the store, and reports any lost file.
            with suppress(LostFileError):
                await asyncio.to_thread(folder.write, review.proposal.files, store, thorough=True)


async def recover_or_hold(
    database: Database, store: FileStore, file: FileRef, pack_id: str | None
) -> None:
    """Recovers a lost file, or raises a hold that names every file that the pack lacks."""
    if not await recover_files(database, store, [file]):
        return
    if pack_id is None:
        lost = [each for each in await uses_in_shop(database) if each.file == file]
        raise HoldError(hold_for(lost or [FileUse(file, "a file", "the shop")], can_edit=False))
    lost = (await repair_pack(database, store, pack_id, thorough=True)).lost
    async with database.snapshot() as reading:
        latest = await reading.reviews.latest(pack_id)
    unnamed = FileUse(file, "a file", f"pack {pack_id}", pack_id)
    is_approved = latest is not None and latest.is_final_approval
    raise HoldError(hold_for(lost or [unnamed], can_edit=not is_approved))


async def uses_in_shop(database: Database) -> list[FileUse]:
    async with database.snapshot() as reading:
        uses: list[FileUse] = []
        for pack_id in await reading.packs.states():
            uses += await _uses_in_pack(reading, pack_id)
        for scene in await reading.scenes.with_guesses():
            uses.append(FileUse(scene.file, f"the scene {scene.name}", "the scene library"))
        for design in await reading.shirt_designs.all():
            is_needed = design.state is not DesignState.REJECTED
            uses += (
                FileUse(file, "the art", f"shirt design {design.number}", is_needed=is_needed)
                for file in files_in(design.offer)
            )
    return uses


async def _uses_in_pack(reading: Transaction, pack_id: str) -> list[FileUse]:
    pack = await reading.packs.get(pack_id)
    # `clean` frees what the other reviews showed.
    shown = await reading.reviews.latest(pack_id) if pack.state in KIT_STATES else None
    approved = (
        shown if shown and shown.is_final_approval else await reading.reviews.approved(pack_id)
    )
    proposals = (review.proposal for review in (shown, approved) if review)
    takes, pins = await reading.takes.all(pack_id), await reading.pins.find_set(pack_id)
    return uses_in_pack(pack, takes, proposals, pins)
