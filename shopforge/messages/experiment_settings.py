from typing import Annotated

from pydantic import Field

from shopforge.messages.base import Section


class ExperimentSettings(Section):
    """The traffic that a new experiment plans for."""

    listings_per_variant: Annotated[int, Field(ge=5, le=200)] = 20
    views_per_listing: Annotated[int, Field(ge=25, le=100_000)] = 500
