from db.repository import Repository


class Experiments(Repository):
    pass
