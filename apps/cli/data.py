"""`backup`, `restore`, `take-over` and `clean`."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from apps.cli.output import JsonFlag, local_time, say, show, show_json
from apps.cli.repair import repair_json, show_repair
from apps.cli.shared import with_context

if TYPE_CHECKING:
    from apps.operations.context import AppContext
    from apps.operations.data.standby import Checklist
    from shopforge.files.backup_file import Manifest

HOLDS_KEYS = "It holds your keys and tokens, unencrypted. Keep it where only you can read it."
HOLDS_NO_KEYS = "It holds no keys or tokens. `restore` will say which to enter again."
IS_LEAN = (
    "It lacks the prints and the buyer's files. This version of ShopForge makes the same ones "
    "again, on this kind of computer. Before you upgrade or move, make a full backup."
)


def backup(
    file: Annotated[Path, typer.Argument(help="A new file, such as shop-2027-01.zip.")],
    with_keys: Annotated[
        bool, typer.Option("--with-keys", help="Also copy keys and tokens, unencrypted.")
    ] = False,
    lean: Annotated[
        bool,
        typer.Option("--lean", help="Leave out prints, ZIPs and videos, to be made again on use."),
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Copy the whole shop into one file, while it runs. Keys and tokens are left out."""
    from apps.cli.progress import showing_progress
    from apps.operations.data.backup import back_up
    from services.files.repairs import Repair, repair_shop
    from shopforge.listing.wording import counted
    from shopforge.messages.pack.runs import Progress

    async def work(context: "AppContext") -> tuple[Repair, "Manifest"]:
        with showing_progress(bar_only=True) as on_progress:
            on_progress(Progress(step="Checking every file"))
            files = await repair_shop(context.database, context.store)
            manifest = await back_up(
                context, file, say, with_keys=with_keys, lean=lean, on_progress=on_progress
            )
        return files, manifest

    with _stopping_tidily():
        files, manifest = with_context(work, if_stopped="Stopped. No backup was written.")
    packs, size = manifest.packs, file.stat().st_size
    if as_json:
        left_out = manifest.model_dump(include={"keys_left_out", "files_left_out"})
        show_json(
            {"file": str(file), "bytes": size, "packs": packs, **left_out, **repair_json(files)}
        )
    else:
        show(f"Wrote {file}: {counted(packs, 'pack')}, {size / 10**6:.0f} MB.")
        show(HOLDS_KEYS if with_keys else HOLDS_NO_KEYS)
        if lean:
            show(IS_LEAN)
        _show_files_left_out(manifest)
        show_repair(files)
    if files.needed:
        say("This backup lacks files that the shop has lost, so keep your earlier backups.")
        raise typer.Exit(1)


@contextmanager
def _stopping_tidily() -> Iterator[None]:
    """Treats a closed terminal or `kill` as Ctrl-C, so that unfinished files are removed."""
    # `nohup` ignores a signal, and that stands.
    stops = [n for n in (signal.SIGTERM, signal.SIGHUP) if signal.getsignal(n) is signal.SIG_DFL]
    for number in stops:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in stops:
            signal.signal(number, signal.SIG_DFL)


def restore(
    file: Annotated[Path, typer.Argument(help="A file that `backup` wrote.")],
    as_json: JsonFlag = False,
) -> None:
    """Restore a backup into an empty data folder. It posts nothing until you run `take-over`."""
    import asyncio

    from apps.cli.progress import showing_progress
    from apps.operations.data import restore as restoring
    from shopforge.listing.wording import counted
    from shopforge.messages.standby import NOTICE, REMEDY

    with showing_progress(bar_only=True) as on_progress:
        manifest, checklist = asyncio.run(restoring.restore(file, say, on_progress))
    if as_json:
        restored = {"packs": manifest.packs, "made_at": manifest.made_at.isoformat()}
        show_json(restored | _lacking_json(checklist) | {"files_left_out": manifest.files_left_out})
        return
    made = local_time(manifest.made_at)
    show(
        f"Restored {counted(manifest.packs, 'pack')}, as of {made}. `shopforge status` lists them."
    )
    _show_files_left_out(manifest)
    _show_lacking(checklist)
    show(f"\n{NOTICE} {REMEDY}")


def take_over(as_json: JsonFlag = False) -> None:
    """Confirm that the old shop is stopped, so that this restored one may post, order and buy."""
    from apps.operations.data import standby

    checklist = with_context(standby.take_over, mentions_standby=False)
    if as_json:
        show_json({"took_over": checklist is not None} | _lacking_json(checklist))
    elif checklist:
        show("This shop has taken over. Work that waited goes on within a minute.")
        _show_lacking(checklist)
    else:
        show("This shop is not waiting to take over from another.")


def _show_files_left_out(manifest: "Manifest") -> None:
    if manifest.files_left_out:
        show(f"Left out, as they may hold keys: {', '.join(manifest.files_left_out)}")


def _show_lacking(checklist: "Checklist | None") -> None:
    from shopforge.home import Home

    if checklist is None:
        return
    if checklist.keys_to_enter:
        show(f"\nEnter these again, in the dashboard's Settings or in {Home.locate().keys_file}:")
        show("\n".join(f"  {name}" for name in checklist.keys_to_enter))
    for vendor in checklist.to_connect:
        show(f"Connect {vendor} again: `shopforge connect {vendor.lower()}`.")


def _lacking_json(checklist: "Checklist | None") -> dict[str, object]:
    return {
        "keys_to_enter": checklist.keys_to_enter if checklist else [],
        "to_connect": [vendor.lower() for vendor in checklist.to_connect] if checklist else [],
    }


def clean(
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only say how much space it would free.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Delete files that can be made again. Your art and approved kits always stay."""
    from apps.operations.catalogue.deleting import finish_deletions
    from services.common.standby import require_own_files
    from services.files import cleaning
    from shopforge.listing.wording import counted

    async def work(context: "AppContext") -> cleaning.Cleaned:
        if not dry_run:
            await require_own_files(context.database, context.store)
            await finish_deletions(context)
        return await cleaning.clean(context.home, context.database, context.store, dry_run=dry_run)

    cleaned = with_context(work)
    if as_json:
        show_json(asdict(cleaned))
    elif cleaned.files or cleaned.kits:
        kits = f", and the kits of {', '.join(cleaned.kits)}" if cleaned.kits else ""
        show(
            f"{'Would free' if dry_run else 'Freed'} {cleaned.bytes / 10**6:.0f} MB: "
            f"{counted(cleaned.files, 'stored file')}{kits}."
        )
    else:
        show("There is nothing to free.")
