"""Reopens a pack that is done, gives up a failed correction, and clears what one has left."""

import json
import uuid

from apps.operations.holds import refresh_settings
from apps.operations.last_run import wait_for_last_run
from apps.operations.runs import start_run
from apps.operations.shop import Shop
from services import corrections
from services.episodes import record_decision
from shopforge.decisions import RefusedError
from shopforge.messages.corrections import by_hand_key
from shopforge.messages.decisions import Edit, Ruling
from shopforge.messages.runs import Signal


async def correct(shop: Shop, pack_id: str, edit: Edit) -> Ruling:
    """The pack's run has ended, so there is nothing to signal until a new one starts."""
    await wait_for_last_run(shop, pack_id)
    await refresh_settings(shop, pack_id)
    arguments = json.dumps([edit.model_dump(mode="json", exclude_unset=True)])
    signal = Signal(pack_id=pack_id, id=str(uuid.uuid4()), name=edit.signal, arguments=arguments)
    async with shop.database.transaction() as transaction:
        pack = await transaction.packs.get(pack_id, lock=True)
        ruling = await corrections.begin(transaction, pack, edit)
        await transaction.decisions.add(signal, edit.ticket, ruling)
        await record_decision(transaction, pack, signal.id, edit, ruling)
    await start_run(shop, pack)
    return ruling


async def abandon_failed(shop: Shop, pack_id: str) -> Ruling:
    async with shop.database.transaction() as transaction:
        await transaction.packs.get(pack_id, lock=True)
        if (correction := await corrections.under_way(transaction, pack_id)) is None:
            raise RefusedError(f"Pack {pack_id} has no correction under way.")
        latest = await transaction.reviews.latest(pack_id)
        return await corrections.abandon(transaction, correction, latest)


async def dismiss_by_hand(shop: Shop, pack_id: str) -> None:
    """The owner has made those changes, or will not. Repeating it changes nothing."""
    async with shop.database.transaction() as transaction:
        await transaction.packs.get(pack_id, lock=True)
        correction = await transaction.corrections.latest(pack_id)
        if not (correction and correction.by_hand):
            raise RefusedError(f"Pack {pack_id} has no list of changes to make by hand.")
        await transaction.notices.dismiss(by_hand_key(pack_id, correction.base))
