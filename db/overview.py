from db.repository import Repository


class Overview(Repository):
    pass
