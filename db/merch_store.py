from db.repository import Repository


class MerchStore(Repository):
    pass
