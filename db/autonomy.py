from db.repository import Repository


class Autonomy(Repository):
    pass
