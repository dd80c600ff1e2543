from shopforge.messages.base import Section


class OperatorSettings(Section):
    pass
