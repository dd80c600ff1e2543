from db.repository import Repository


class MerchOperator(Repository):
    pass
