"""Packs, their reviews, gate answers, decisions, episodes, step results and hero scenes."""

from datetime import datetime

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0001"
down_revision = None


def _stamp(name: str) -> sa.Column[datetime]:
    return sa.Column(name, sa.DateTime(timezone=True), nullable=False, server_default=sa.func.now())


def _required(kind: type[sa.Text | sa.JSON | sa.Boolean], *names: str) -> list[sa.Column[object]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def upgrade() -> None:
    op.create_table(
        "packs",
        sa.Column("id", sa.Text, primary_key=True),
        *_required(JSONB, "brief", "snapshot", "choices"),
        *_required(sa.Text, "state"),
        sa.Column("error", sa.Text),
        _stamp("created_at"),
        _stamp("updated_at"),
    )
    op.create_table(
        "reviews",
        sa.Column("pack_id", sa.Text, sa.ForeignKey("packs.id"), primary_key=True),
        sa.Column("sequence", sa.Integer, primary_key=True, autoincrement=False),
        *_required(sa.Text, "kind", "revision"),
        *_required(JSONB, "proposal"),
        sa.Column("outcome", sa.Text),
        _stamp("opened_at"),
        sa.Column("closed_at", sa.DateTime(timezone=True)),
    )
    op.create_table(
        "gate_answers",
        sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True),
        sa.Column("sequence", sa.Integer, nullable=False),
        *_required(sa.Text, "pack_id", "name", "subject", "verdict", "reason", "remedy"),
        *_required(sa.Boolean, "on_approval", "waivable"),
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
        *_required(sa.Text, "signal", "arguments", "detail"),
        sa.Column("ticket", sa.Text),
        sa.Column("outcome", sa.Text),
        _stamp("decided_at"),
        sa.Index("decisions_pack_id_idx", "pack_id"),
    )
    op.create_table(
        "episodes",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("pack_id", sa.Text, sa.ForeignKey("packs.id"), nullable=False),
        *_required(sa.Text, "type", "category"),
        *_required(JSONB, "context", "outcome"),
        *_required(sa.Boolean, "is_evidence"),
        _stamp("created_at"),
        sa.Index("episodes_pack_id_idx", "pack_id"),
    )
    op.create_table(
        "step_results",
        sa.Column("key", sa.Text, primary_key=True),
        *_required(sa.Text, "step"),
        *_required(sa.JSON, "result"),
        _stamp("created_at"),
    )
    op.create_table(
        "heroes",
        sa.Column("turn", sa.BigInteger, sa.Identity(), primary_key=True),
        sa.Column("pack_id", sa.Text, sa.ForeignKey("packs.id"), nullable=False, unique=True),
        *_required(sa.Text, "scene"),
    )
