import typer

memory = typer.Typer(help="What the shop has learned.", no_args_is_help=True)
