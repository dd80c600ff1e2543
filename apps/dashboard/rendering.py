"""The templates, and the filters that they all share."""

from datetime import UTC, datetime

from jinja2 import Environment, PackageLoader, StrictUndefined

from apps.cli.invocation import command_name
from apps.dashboard.charts import Scale
from apps.dashboard.controls import in_page_words, prose
from apps.dashboard.files import file_link, full_pixels_link, thumbnail_link
from apps.operations import labels
from shopforge.listing.wording import counted, series
from shopforge.messages.money import money
from shopforge.messages.pack.attributes import ATTRIBUTES
from shopforge.messages.pack.kinds import Kind
from shopforge.messages.pack.prints import Ratio
from shopforge.messages.skipped import by_reason
from shopforge.pins.links import etsy_address

SPANS = (("day", 86_400), ("hour", 3600), ("minute", 60))
KIND_OPTIONS = [(kind, kind.traits.noun[0].upper() + kind.traits.noun[1:]) for kind in Kind]


def render(template: str, /, **context: object) -> str:
    return _templates.get_template(template).render(context)


def ago(moment: datetime) -> str:
    seconds = (datetime.now(UTC) - moment).total_seconds()
    for unit, length in SPANS:
        if count := int(abs(seconds) // length):
            return f"{counted(count, unit)} ago" if seconds > 0 else f"in {counted(count, unit)}"
    return "just now"


def words(name: str) -> str:
    """A state's name, as a label."""
    return name.replace("_", " ").capitalize()


_templates = Environment(
    loader=PackageLoader("apps.dashboard"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals.update(
    command_name=command_name,
    labels=labels,
    scale_of=Scale.over,
    kind_options=KIND_OPTIONS,
    attribute_offers=ATTRIBUTES,
    every_ratio=tuple(Ratio),
)
_templates.filters.update(
    money=money,
    counted=counted,
    ago=ago,
    words=words,
    by_reason=by_reason,
    etsy_address=etsy_address,
    series=series,
    prose=prose,
    in_page_words=in_page_words,
    file=file_link,
    thumbnail=thumbnail_link,
    full_pixels=full_pixels_link,
)
