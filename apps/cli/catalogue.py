"""`find`, `ideas` and `delete`."""

import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from apps.cli.invocation import command_name
from apps.cli.output import JsonFlag, say, show, show_json, show_result
from apps.cli.shared import PackId, text_option, validated, with_context

if TYPE_CHECKING:
    from apps.operations.catalogue.search import ArtUse, FoundPiece
    from apps.operations.context import AppContext
    from shopforge.catalogue.deletion import Deletion
    from shopforge.messages.catalogue import Idea, Ideas


def find(
    words: Annotated[
        list[str],
        typer.Argument(metavar="WORD", help="From a title, artist, file, tag, theme or colour."),
    ],
    as_json: JsonFlag = False,
) -> None:
    """Find the artworks that match every word, and the listings that use each."""
    from apps.operations.catalogue.search import ArtSearch, find_art

    search = validated(ArtSearch, words=" ".join(words))
    pieces = with_context(lambda context: find_art(context, search, in_pages=False)).pieces
    if as_json:
        show_json([_use_json(use, each) for each in pieces for use in each.uses if use.is_match])
    else:
        show("\n\n".join("\n".join(_piece_lines(each)) for each in pieces) or "No artwork matches.")


def _use_json(use: "ArtUse", piece: "FoundPiece") -> dict[str, object]:
    def place(each: "ArtUse") -> dict[str, object]:
        return {"pack": each.pack.id, "number": each.art.number}

    described = {"name", "title", "artist", "year", "source", "colours"}
    return {
        **place(use),
        **use.art.model_dump(include=described),
        **use.pack.model_dump(include={"theme", "state", "listing_status"}),
        "also_in": [place(other) for other in piece.uses if other is not use],
    }


def _piece_lines(piece: "FoundPiece") -> Iterator[str]:
    art = piece.art
    known_as = ", ".join(filter(None, (art.label, art.artist, art.year)))
    details = [art.name] * (art.name != art.label) + list(art.colours)
    yield f"{known_as}  ({', '.join(details)})" if details else known_as
    for use in piece.uses:
        status = use.pack.listing_status or use.pack.state
        yield f"  {use.pack.id}:{use.art.number}  {use.pack.theme}  [{status}]"


def ideas(
    dismiss: Annotated[str | None, text_option("KEY", "Never show this idea again.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Suggest what to make next, each with its evidence and the command that begins it."""
    from apps.operations.catalogue.ideas import current_ideas, dismiss_idea

    async def work(context: "AppContext") -> "Ideas":
        if dismiss is not None:
            await dismiss_idea(context, dismiss)
        return await current_ideas(context)

    found = with_context(work)
    listed = [
        idea.model_dump(include={"key", "source", "title", "evidence"}) | {"next": _command(idea)}
        for idea in found.ideas
    ]
    lines = (
        *(f"{i.title}  [{i.key}]\n  {i.evidence}\n  {_command(i)}\n" for i in found.ideas),
        *(() if found.ideas else ("There is no new idea at present.",)),
        *found.dormant.values(),
    )
    show_result({"ideas": listed, "dormant": found.dormant}, lines, as_json)


def _command(idea: "Idea") -> str:
    from apps.operations.catalogue.ideas import request_for

    request = request_for(idea)
    words = ["start", request.theme]
    for origin in request.reuse:
        words += ["--from", f"{origin.pack_id}:{','.join(map(str, origin.numbers))}"]
    kind = "" if idea.kind == "print" else idea.kind
    for option, value in (("--like", idea.like), ("--style", idea.style), ("--kind", kind)):
        words += [option, value] if value else []
    return f"{command_name()} {shlex.join([*words, *['--each'] * idea.each])}"


def delete(
    pack_id: PackId,
    yes: Annotated[
        bool, typer.Option("--yes", help="Delete it. Without this, only say what would go.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Delete a pack and the files that only it uses. Costs, sales and Etsy are left alone."""
    from apps.operations.catalogue.deleting import delete_pack, finish_deletions, preview_deletion

    async def work(context: "AppContext") -> dict[str, object]:
        if yes and pack_id in await finish_deletions(context):
            return {}
        deletion = await preview_deletion(context, pack_id)
        (say if as_json else show)(_described(deletion))
        if yes:
            await delete_pack(context, pack_id)
        sizes = {"files": len(deletion.files), "bytes": deletion.bytes}
        return sizes | {"goes": deletion.goes, "stays": deletion.stays}

    details = with_context(work, if_stopped="Stopped. Run it again to finish the deletion.")
    outcome = f"Deleted pack {pack_id}." if yes else "Nothing was deleted. To delete it, add --yes."
    show_result({"id": pack_id, "deleted": yes, **details}, ["", outcome], as_json)
    if not yes:
        raise typer.Exit(2)


def _described(deletion: "Deletion") -> str:
    goes, stays = (
        "".join(f"\n  - {line}" for line in each) for each in (deletion.goes, deletion.stays)
    )
    return f"Pack {deletion.pack_id} ({deletion.theme})\n\nWhat goes:{goes}\n\nWhat stays:{stays}"
