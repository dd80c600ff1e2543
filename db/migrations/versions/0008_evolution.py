"""The record behind autonomy, edits to skills, and when the owner last read the report."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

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
    op.create_table(
        "skill_edits",
        sa.Column("id", sa.Integer, sa.Identity(), primary_key=True),
        *required(sa.Text, "skill", "text", "rationale", "risk", "state", "reason", "diff"),
        sa.Column("rule_id", sa.Integer, sa.ForeignKey("rules.id"), unique=True),
        *required(sa.Boolean, "is_automatic"),
        stamp("created_at"),
        sa.Column("decided_at", sa.DateTime(timezone=True)),
    )
    op.create_table(
        "reports",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        *required(JSONB, "bookmark"),
        sa.Column("narrative", JSONB),
    )
