"""The record behind autonomy, edits to skills, and the reports that the owner has read."""

import sqlalchemy as sa
from alembic import op

from db.migrations.columns import required, stamp

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "autonomy_entries",
        sa.Column("turn", sa.BigInteger, sa.Identity(), primary_key=True),
        *required(sa.Text, "capability", "key", "mark", "detail"),
        stamp("at"),
        sa.UniqueConstraint("capability", "key", name="autonomy_entries_capability_key"),
    )
