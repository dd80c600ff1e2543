from db.repository import Repository


class Trials(Repository):
    pass
