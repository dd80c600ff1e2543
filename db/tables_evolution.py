"""The tables of autonomy, skill edits and reports. A change here needs a migration."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import JSONB

from db.tables import metadata, stamp
from db.tables_memory import rules

autonomy_entries = sa.Table(
    "autonomy_entries",
    metadata,
    sa.Column("turn", sa.BigInteger, sa.Identity(), primary_key=True),
    sa.Column("capability", sa.Text, nullable=False),
    sa.Column("key", sa.Text, nullable=False),
    sa.Column("mark", sa.Text, nullable=False),
    sa.Column("detail", sa.Text, nullable=False),
    stamp("at"),
    sa.UniqueConstraint("capability", "key"),
)

skill_edits = sa.Table(
    "skill_edits",
    metadata,
    sa.Column("id", sa.Integer, sa.Identity(), primary_key=True),
    sa.Column("skill", sa.Text, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("rationale", sa.Text, nullable=False),
    # A rule is proposed once, so an edit that the owner turned down never comes back.
    sa.Column("rule_id", sa.ForeignKey(rules.c.id), unique=True),
    sa.Column("risk", sa.Text, nullable=False),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("reason", sa.Text, nullable=False),
    sa.Column("is_automatic", sa.Boolean, nullable=False),
    sa.Column("diff", sa.Text, nullable=False),
    stamp("created_at"),
    sa.Column("decided_at", sa.DateTime(timezone=True)),
)

# One row: how things stood when the owner last read the report, and the latest narrative.
reports = sa.Table(
    "reports",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("bookmark", JSONB, nullable=False),
    sa.Column("narrative", JSONB(none_as_null=True)),
)
