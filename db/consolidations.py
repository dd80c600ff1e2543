from db.repository import Repository


class Consolidations(Repository):
    pass
