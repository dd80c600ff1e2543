from typing import Annotated

from pydantic import Field

from shopforge.messages.base import Section


class AutonomySettings(Section):
    # Switched off, the record is still kept, but nothing is recommended or approved alone.
    enabled: bool = True
    # How long a rule must have stood before it is proposed as an edit to a skill.
    rule_age_days: Annotated[float, Field(ge=0, le=365)] = 7
