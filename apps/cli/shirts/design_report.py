"""Prints shirt designs for the owner."""

from pathlib import Path

from apps.cli.output import show
from apps.operations.shirts.drops import DesignDetails
from shopforge.listing.wording import series
from shopforge.messages.money import money
from shopforge.messages.shirts.designs import DesignState
from shopforge.shirts.status_words import recall_outcome, recall_report, status_of_design

COLOURS = {DesignState.WAITING: "yellow", DesignState.ON_SALE: "green", DesignState.BLOCKED: "red"}


def design_json(shown: DesignDetails, files: dict[str, Path]) -> dict[str, object]:
    design, terms = shown.design, shown.product or shown.design.offer
    return {
        **design.model_dump(mode="json", include={"number", "drop", "state", "source", "note"}),
        **design.concept.model_dump(mode="json"),
        "revision": design.revision,
        "screening": design.screening and design.screening.model_dump(exclude={"answered"}),
        "trouble": design.trouble or None,
        "price": terms and float(terms.price),
        "currency": terms and terms.currency,
        "sizes": design.offer.sizes if design.offer else (),
        "slug": shown.product and shown.product.slug,
        "recalled_orders": [
            {"number": order.number, "outcome": recall_outcome(order)} for order in shown.recalled
        ],
        "files": {kind: str(path) for kind, path in files.items()},
    }


def show_line(shown: DesignDetails) -> None:
    design = shown.design
    line = f"{design.number:>4}  {status_of_design(design):<27} {design.concept.title}"
    show(line, colour="red" if design.trouble else COLOURS.get(design.state))


def show_design(shown: DesignDetails, files: dict[str, Path]) -> None:
    design, concept, offer = shown.design, shown.design.concept, shown.design.offer
    show(f"Design {design.number}, {concept.title}: {status_of_design(design)}", bold=True)
    show(f"  Words    {' / '.join(concept.lines)}")
    show(f"  Concept  {concept.style}, for {concept.niche} ({design.source})")
    if (screening := design.screening) and screening.answered:
        verdict = "Passed" if screening.safe else "Blocked"
        show(f"  Rights   {verdict} by the {screening.layer}. {' '.join(screening.reasons)}")
    if offer:
        price = money((shown.product or offer).price, offer.currency)
        show(f"  Shirt    {offer.shirt.name}, {offer.shirt.colour}, {series(offer.sizes)}, {price}")
    for kind, label in (("mockup", "Mockup"), ("print_file", "Print")):
        if kind in files:
            show(f"  {label:<8} {files[kind]}")
    if design.note:
        show(f"  Note     {design.note}")
    if shown.product and shown.product.is_recalled:
        _show_recall(shown)
    if design.trouble:
        show(f"  {design.trouble}", colour="red")
    if design.state is DesignState.WAITING:
        show("  Look at it, and search a trademark register for its words. Then:")
        show(f"  `shopforge merch approve {design.number} --revision {design.revision}`")


def _show_recall(shown: DesignDetails) -> None:
    for outcome, numbers in recall_report(shown.recalled).items():
        label = "Order" if len(numbers) == 1 else "Orders"
        show(f"  {label:<8} {series(map(str, numbers))}. {outcome}")
    if shown.recalled:
        show("  Only you refund a buyer: `shopforge merch refund ORDER`.")
    else:
        show("  Orders   There were none to stop.")
