from db.repository import Repository


class SkillEdits(Repository):
    pass
