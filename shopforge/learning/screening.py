"""Keeps names and orders, from a model or from a note, out of what later models are told."""

from shopforge.agents.screen import fault_in_addition
from shopforge.gates.prompts import prompt_faults
from shopforge.listing.denylist import find_names
from shopforge.messages.settings import DenylistSettings

MASK = "[a name]"


def gives_orders(text: str) -> bool:
    """Whether it asks for what no edit to a skill may: publishing, spending, a tool, and so on."""
    # As its own skill, so that it may name whatever field or gate it is about.
    return fault_in_addition(text, skill_text=text) is not None


def is_nameless(text: str, denylists: DenylistSettings) -> bool:
    return not any(prompt_faults(text, denylists))


def screened(summary: str, denylists: DenylistSettings) -> str | None:
    """An episode's summary with its names masked, or None if it cannot be made fit to tell."""
    brands = find_names(summary, "brands", denylists.brands)
    names = [*brands, *find_names(summary, "artists", denylists.artists)]
    for name in sorted(names, key=len, reverse=True):
        summary = summary.replace(name, MASK)
    return summary if is_nameless(summary, denylists) and not gives_orders(summary) else None
