from shopforge.messages.base import Section


class ExperimentSettings(Section):
    pass
