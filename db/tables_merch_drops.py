"""The tables of shirt designs. A change here needs a migration in `migrations/versions`."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import JSONB

from db.tables import metadata, stamp

merch_drops = sa.Table(
    "merch_drops",
    metadata,
    sa.Column("number", sa.Integer, sa.Identity(), primary_key=True),
    sa.Column("started_by", sa.Text, nullable=False),
    sa.Column("count", sa.Integer, nullable=False),
    sa.Column("themes", JSONB, nullable=False),
    sa.Column("is_mined", sa.Boolean, nullable=False),
    sa.Column("note", sa.Text, nullable=False),
    stamp("created_at"),
)

merch_designs = sa.Table(
    "merch_designs",
    metadata,
    sa.Column("number", sa.Integer, sa.Identity(), primary_key=True),
    sa.Column("drop", sa.ForeignKey("merch_drops.number"), nullable=False),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("design", JSONB, nullable=False),
    stamp("created_at"),
)

merch_products = sa.Table(
    "merch_products",
    metadata,
    sa.Column("slug", sa.Text, primary_key=True),
    sa.Column("design", sa.Integer, nullable=False, unique=True),
    sa.Column("on_sale", sa.Boolean, nullable=False),
    sa.Column("product", JSONB, nullable=False),
)
