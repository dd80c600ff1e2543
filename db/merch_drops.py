from db.repository import Repository


class MerchDrops(Repository):
    pass
