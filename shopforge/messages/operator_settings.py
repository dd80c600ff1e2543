"""The `[operator]` table of `shop.toml`."""

from decimal import Decimal
from typing import Annotated

from pydantic import Field

from shopforge.messages.base import Section


class OperatorSettings(Section):
    # Over any 30 days, in the store's currency. Zero is no goal.
    monthly_revenue_goal: Annotated[Decimal, Field(ge=0, le=10_000_000)] = Decimal(0)
    catalogue_target: Annotated[int, Field(ge=0, le=1000)] = 12
    retire_after_days: Annotated[int, Field(ge=7, le=3650)] = 60
    scale_after_sales: Annotated[int, Field(ge=1, le=10_000)] = 3
