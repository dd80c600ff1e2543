"""Drops, their designs, and the shirts on sale."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

from db.migrations.columns import required, stamp

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.create_table(
        "merch_drops",
        sa.Column("number", sa.Integer, sa.Identity(), primary_key=True),
        *required(sa.Text, "started_by", "note"),
        *required(sa.Integer, "count"),
        *required(JSONB, "themes"),
        *required(sa.Boolean, "is_mined"),
        stamp("created_at"),
    )
    op.create_table(
        "merch_designs",
        sa.Column("number", sa.Integer, sa.Identity(), primary_key=True),
        sa.Column("drop", sa.Integer, sa.ForeignKey("merch_drops.number"), nullable=False),
        *required(sa.Text, "state"),
        *required(JSONB, "design"),
        stamp("created_at"),
    )
    op.create_table(
        "merch_products",
        sa.Column("slug", sa.Text, primary_key=True),
        sa.Column("design", sa.Integer, nullable=False, unique=True),
        *required(sa.Boolean, "on_sale"),
        *required(JSONB, "product"),
    )
