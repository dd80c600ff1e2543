from shopforge.messages.base import Section


class MerchSettings(Section):
    pass
