from db.repository import Repository


class Reports(Repository):
    pass
