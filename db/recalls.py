from db.repository import Repository


class Recalls(Repository):
    pass
