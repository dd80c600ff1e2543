from db.repository import Repository


class MerchEvents(Repository):
    pass
