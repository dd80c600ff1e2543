from typing import Annotated

from pydantic import Field

from shopforge.messages.base import Section


class TrialSettings(Section):
    # The most rules on trial in one pack. Each adds a sentence to half of its prompts.
    at_once: Annotated[int, Field(ge=0, le=30)] = 16
