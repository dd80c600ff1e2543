"""Trials of prompt rules, and experiments across listings."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

from db.migrations.columns import required

revision = "0007"
down_revision = "0006"


def _pack() -> sa.Column[str]:
    return sa.Column("pack_id", sa.Text, sa.ForeignKey("packs.id"), primary_key=True)


def _rule() -> sa.Column[int]:
    return sa.Column("rule_id", sa.Integer, sa.ForeignKey("rules.id"), primary_key=True)


def upgrade() -> None:
    op.create_table(
        "trial_deals",
        _pack(),
        *required(sa.Text, "seed"),
        *required(JSONB, "rules"),
        *required(sa.Boolean, "is_settled"),
    )
    op.create_table(
        "image_scores",
        _pack(),
        sa.Column("sha256", sa.Text, primary_key=True),
        sa.Column("score", sa.Double, nullable=False),
    )
    op.create_table("trial_results", _rule(), _pack(), *required(JSONB, "score_gaps", "keep_gaps"))
    op.create_table("trials", _rule(), *required(JSONB, "trial"))
    op.create_table(
        "experiments",
        sa.Column("id", sa.Integer, sa.Identity(), primary_key=True),
        *required(sa.Text, "factor", "hypothesis", "state"),
        *required(JSONB, "variants", "size"),
        sa.Column("seed", sa.Text, nullable=False, unique=True),
        sa.Column("started_at", sa.DateTime(timezone=True)),
        sa.Column("ended_at", sa.DateTime(timezone=True)),
        sa.Column("finding", JSONB),
    )
    op.create_table(
        "variants",
        _pack(),
        sa.Column("factor", sa.Text, primary_key=True),
        sa.Column("experiment_id", sa.Integer, sa.ForeignKey("experiments.id"), nullable=False),
        *required(sa.Text, "value"),
        *required(sa.Boolean, "is_dealt"),
    )
