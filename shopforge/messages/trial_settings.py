from shopforge.messages.base import Section


class TrialSettings(Section):
    pass
