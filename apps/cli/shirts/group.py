"""`shopforge merch`: gathers the shirt store's commands."""

from apps.cli.help import Commands
from apps.cli.shirts import drops, operator, orders

merch = Commands("The print-on-demand shirt store.")
for part in (drops, orders, operator):
    merch.add_typer(part.commands)
