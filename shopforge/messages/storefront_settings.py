from shopforge.messages.base import Section


class StorefrontSettings(Section):
    pass
