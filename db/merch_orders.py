from db.repository import Repository


class MerchOrders(Repository):
    pass
