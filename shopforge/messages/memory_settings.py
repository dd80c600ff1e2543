from decimal import Decimal
from typing import Annotated

from pydantic import Field

from shopforge.messages.base import Section
from shopforge.messages.models import Usd


class MemorySettings(Section):
    recall_characters: Annotated[int, Field(ge=0, le=100_000)] = 8000
    # False leaves consolidation, templates and evolution to `memory consolidate`.
    automatic: bool = True
    # The shop consolidates after every pack until it has ended this many, then after every fifth.
    mature_after_packs: Annotated[int, Field(ge=0, le=100_000)] = 20
    archive_after_days: Annotated[int, Field(ge=1, le=36_500)] = 365
    # For consolidating, compiling and evolving in one calendar day, within a tenth of the shop's.
    per_day_usd: Usd = Decimal(2)
