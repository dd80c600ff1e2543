from shopforge.messages.base import Section


class AutonomySettings(Section):
    pass
