"""The tables of trials and experiments."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import JSONB

from db.tables import metadata
from db.tables_memory import rules

trial_deals = sa.Table(
    "trial_deals",
    metadata,
    sa.Column("pack_id", sa.ForeignKey("packs.id"), primary_key=True),
    sa.Column("seed", sa.Text, nullable=False),
    sa.Column("rules", JSONB, nullable=False),
    sa.Column("is_settled", sa.Boolean, nullable=False),
)

# A review shows only an artwork's latest take, and a trial needs the score of each.
image_scores = sa.Table(
    "image_scores",
    metadata,
    sa.Column("pack_id", sa.ForeignKey("packs.id"), primary_key=True),
    sa.Column("sha256", sa.Text, primary_key=True),
    sa.Column("score", sa.Double, nullable=False),
)

trial_results = sa.Table(
    "trial_results",
    metadata,
    sa.Column("rule_id", sa.ForeignKey(rules.c.id), primary_key=True),
    sa.Column("pack_id", sa.ForeignKey("packs.id"), primary_key=True),
    sa.Column("score_gaps", JSONB, nullable=False),
    sa.Column("keep_gaps", JSONB, nullable=False),
)

trials = sa.Table(
    "trials",
    metadata,
    sa.Column("rule_id", sa.ForeignKey(rules.c.id), primary_key=True),
    sa.Column("trial", JSONB, nullable=False),
)

experiments = sa.Table(
    "experiments",
    metadata,
    sa.Column("id", sa.Integer, sa.Identity(), primary_key=True),
    sa.Column("factor", sa.Text, nullable=False),
    sa.Column("variants", JSONB, nullable=False),
    sa.Column("hypothesis", sa.Text, nullable=False),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("size", JSONB, nullable=False),
    sa.Column("seed", sa.Text, nullable=False, unique=True),
    sa.Column("started_at", sa.DateTime(timezone=True)),
    sa.Column("ended_at", sa.DateTime(timezone=True)),
    sa.Column("finding", JSONB(none_as_null=True)),
)

variants = sa.Table(
    "variants",
    metadata,
    sa.Column("pack_id", sa.ForeignKey("packs.id"), primary_key=True),
    sa.Column("factor", sa.Text, primary_key=True),
    sa.Column("experiment_id", sa.ForeignKey("experiments.id"), nullable=False),
    sa.Column("value", sa.Text, nullable=False),
    sa.Column("is_dealt", sa.Boolean, nullable=False),
)
