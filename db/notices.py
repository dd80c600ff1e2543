from db.repository import Repository


class Notices(Repository):
    pass
