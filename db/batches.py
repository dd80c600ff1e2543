from db.repository import Repository


class Batches(Repository):
    pass
