from db.repository import Repository


class Templates(Repository):
    pass
