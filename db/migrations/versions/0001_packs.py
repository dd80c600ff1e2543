"""Packs, their reviews, gate answers, decisions, episodes, step results and hero scenes."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from db.migrations.columns import required, stamp

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "packs",
        sa.Column("id", sa.Text, primary_key=True),
        *required(JSONB, "brief", "snapshot", "choices"),
        *required(sa.Text, "state"),
        sa.Column("error", sa.Text),
        stamp("created_at"),
        stamp("updated_at"),
    )
    op.create_table(
        "reviews",
        sa.Column("pack_id", sa.Text, sa.ForeignKey("packs.id"), primary_key=True),
        sa.Column("sequence", sa.Integer, primary_key=True, autoincrement=False),
        *required(sa.Text, "kind", "revision"),
        *required(JSONB, "proposal"),
        sa.Column("outcome", sa.Text),
    )
    op.create_table(
        "gate_answers",
        sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True),
        sa.Column("sequence", sa.Integer, nullable=False),
        *required(sa.Text, "pack_id", "name", "subject", "verdict", "reason", "remedy"),
        *required(sa.Boolean, "on_approval", "waivable"),
        sa.ForeignKeyConstraint(
            ["pack_id", "sequence"],
            ["reviews.pack_id", "reviews.sequence"],
            name="gate_answers_pack_id_fkey",
        ),
        sa.Index("gate_answers_pack_id_idx", "pack_id", "sequence"),
    )
    op.create_table(
        "decisions",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("pack_id", sa.Text, sa.ForeignKey("packs.id"), nullable=False),
        *required(sa.Text, "signal", "arguments", "detail"),
        sa.Column("ticket", sa.Text),
        sa.Column("outcome", sa.Text),
        stamp("decided_at"),
        sa.Index("decisions_pack_id_idx", "pack_id"),
    )
    op.create_table(
        "episodes",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("pack_id", sa.Text, sa.ForeignKey("packs.id")),
        *required(sa.Text, "type", "category", "product", "scope", "valence", "summary"),
        *required(JSONB, "context", "outcome"),
        sa.Column("tags", ARRAY(sa.Text), nullable=False),
        sa.Column("confidence", sa.Double, nullable=False),
        *required(sa.Boolean, "is_evidence", "teaches"),
        stamp("created_at"),
        sa.Column("consolidated_at", sa.DateTime(timezone=True)),
        sa.Column("archived_at", sa.DateTime(timezone=True)),
        sa.Index("episodes_created_at_idx", "created_at"),
        sa.Index("episodes_pack_id_idx", "pack_id"),
    )
    op.create_table(
        "step_results",
        sa.Column("key", sa.Text, primary_key=True),
        *required(sa.Text, "step"),
        *required(sa.JSON, "result"),
        stamp("created_at"),
    )
    op.create_table(
        "heroes",
        sa.Column("turn", sa.BigInteger, sa.Identity(), primary_key=True),
        sa.Column("pack_id", sa.Text, sa.ForeignKey("packs.id"), nullable=False, unique=True),
        *required(sa.Text, "scene"),
    )
