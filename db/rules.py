from db.repository import Repository


class Rules(Repository):
    pass
