import typer

experiments = typer.Typer(help="Compare variants across listings.", no_args_is_help=True)
