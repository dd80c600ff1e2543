import typer

skills = typer.Typer(help="What each model is told, and edits to it.", no_args_is_help=True)
