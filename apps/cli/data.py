"""`backup`, `restore` and `clean`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from apps.cli.output import JsonFlag, local_time, say, show, show_json
from apps.cli.shared import in_shop


def backup(
    file: Annotated[Path, typer.Argument(help="A new file, such as shop-2027-01.zip.")],
    as_json: JsonFlag = False,
) -> None:
    """Copy the whole shop into one file, while it runs."""
    from apps.operations.backup import back_up
    from shopforge.listing.wording import counted

    packs = in_shop(lambda shop: back_up(shop, file, say)).packs
    size = file.stat().st_size
    if as_json:
        show_json({"file": str(file), "bytes": size, "packs": packs})
        return
    show(f"Wrote {file}: {counted(packs, 'pack')}, {size / 10**6:.0f} MB.")
    show("It holds your keys and tokens, unencrypted. Keep it where only you can read it.")


def restore(
    file: Annotated[Path, typer.Argument(help="A file that `backup` wrote.")],
    as_json: JsonFlag = False,
) -> None:
    """Bring a backup to a new home, and set its packs going. Stop the old shop first."""
    import asyncio

    from apps.operations import restore as restoring
    from shopforge.listing.wording import counted

    manifest = asyncio.run(restoring.restore(file, say))
    if as_json:
        show_json({"packs": manifest.packs, "made_at": manifest.made_at.isoformat()})
        return
    made = local_time(manifest.made_at)
    show(
        f"Restored {counted(manifest.packs, 'pack')}, as of {made}. `shopforge status` lists them."
    )


def clean(
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say how much.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Free the disk of what can be built again. Masters and approved kits always stay."""
    from services import cleaning
    from shopforge.listing.wording import counted

    cleaned = in_shop(
        lambda shop: cleaning.clean(shop.home, shop.database, shop.store, dry_run=dry_run)
    )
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
