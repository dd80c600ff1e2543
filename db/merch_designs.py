from db.repository import Repository


class MerchDesigns(Repository):
    pass
