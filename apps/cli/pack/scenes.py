"""`shopforge scenes`: the library of rooms that art is shown in."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from apps.cli.help import Commands
from apps.cli.output import JsonFlag, say, show, show_json
from apps.cli.shared import Budget, validated, with_context

scenes = Commands("The library of rooms that every new pack may use.")


@scenes.command()
def add(
    path: Annotated[
        Path, typer.Argument(metavar="SCENE", help="A mockup template of your own, or a folder.")
    ],
    as_json: JsonFlag = False,
) -> None:
    """Add your own mockup scenes. Each frame is found, unless its corners are saved beside it."""
    from apps.operations.pack.scenes import add_scenes, export_library
    from shopforge.imaging.compositor.reading import find_scenes, how_to_confirm
    from shopforge.messages.skipped import passed_over

    found = find_scenes(path)
    for note in passed_over(found.skipped):
        say(note)
    names = []
    for added in with_context(lambda context: add_scenes(context, found.images)):
        if added.scene is None:
            say(f"{added.path}: {added.fault}")
        elif not added.scene.sure:
            say(
                f"{how_to_confirm(added.path, added.scene)}\nThen add it again, or drag its "
                "corners under Scenes in the dashboard. No pack uses it until then."
            )
        else:
            names.append(added.scene.name)
    if len(found.images) > 1:
        say(f"{len(names)} of {len(found.images)} scenes are ready to use.")
    if not names:
        raise typer.Exit(2)
    paths = with_context(export_library)
    _show({name: paths[name] for name in names}, as_json)


@scenes.command()
def make(
    wish: Annotated[str, typer.Argument(metavar="ROOM", help="Such as 'a sunlit nursery'.")],
    count: Annotated[int, typer.Option(min=1, max=10, metavar="N", help="How many.")] = 1,
    frame: Annotated[
        Literal["portrait", "landscape", "square"], typer.Option(help="The frame's shape.")
    ] = "portrait",
    budget: Budget = None,
    as_json: JsonFlag = False,
) -> None:
    """Have Gemini make green-screen rooms, and add the usable ones to the library."""
    from apps.operations.pack import scenes as library

    request = validated(library.RoomsRequest, wish=wish, count=count, frame=frame, budget=budget)
    say("Making the rooms…")
    made = with_context(lambda context: library.make_scenes(context, request))
    paths = with_context(library.export_library)
    faults = [scene for scene in made if scene.fault]
    for scene in faults:
        say(f"Left out {scene.name}: {scene.fault}")
    _show({scene.name: paths[scene.name] for scene in made if not scene.fault}, as_json)
    if len(faults) == len(made):
        raise typer.Exit(1)


@scenes.command("list")
def list_scenes(
    built_in: Annotated[
        bool, typer.Option("--built-in", help="List the scenes that ShopForge comes with.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """List the library, with a file of each scene to look at."""
    if built_in:
        _show_built_in(as_json)
        return
    from apps.operations.pack.scenes import export_library

    paths = with_context(export_library)
    if not paths:
        say("The library is empty, so packs use the built-in rooms.")
    _show(paths, as_json)


@scenes.command()
def remove(name: Annotated[str, typer.Argument(help="As `scenes list` shows it.")]) -> None:
    """Take a scene out of the library."""
    from apps.operations.pack.scenes import remove_scene

    with_context(lambda context: remove_scene(context, name))
    show(f"Removed {name}. New packs will not use it.")


def _show_built_in(as_json: bool) -> None:
    from shopforge.imaging.plates.catalogue import SCENES

    if as_json:
        show_json(
            [
                {"name": name, "shot": each.shot, "shows": each.description, "frames": each.frames}
                for name, each in SCENES.items()
            ]
        )
    else:
        for name, each in SCENES.items():
            show(f"{name:<{max(map(len, SCENES))}}  {each.description}")


def _show(paths: dict[str, Path], as_json: bool) -> None:
    if as_json:
        show_json([{"name": name, "file": str(path)} for name, path in paths.items()])
    else:
        for name, path in paths.items():
            show(f"{name}  {path}")
