from shopforge.messages.base import Section


class MemorySettings(Section):
    pass
