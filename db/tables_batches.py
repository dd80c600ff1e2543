"""The tables of batches and corrections."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import JSONB

from db.tables import metadata, stamp

batches = sa.Table(
    "batches",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("theme", sa.Text, nullable=False),
    stamp("created_at"),
)

batch_packs = sa.Table(
    "batch_packs",
    metadata,
    # The order in which the packs of all batches are built.
    sa.Column("turn", sa.BigInteger, sa.Identity(), primary_key=True),
    sa.Column("batch_id", sa.ForeignKey("batches.id"), nullable=False),
    sa.Column("pack_id", sa.ForeignKey("packs.id"), nullable=False, unique=True),
    # The hash of its artwork's file.
    sa.Column("art", sa.Text, nullable=False),
    sa.UniqueConstraint("batch_id", "art"),
)

corrections = sa.Table(
    "corrections",
    metadata,
    sa.Column("pack_id", sa.ForeignKey("packs.id"), primary_key=True),
    sa.Column("base", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("correction", JSONB, nullable=False),
    stamp("created_at"),
)
