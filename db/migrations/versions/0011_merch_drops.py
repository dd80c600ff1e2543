"""Drops, their designs, and the shirts on sale."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

from db.migrations.columns import required, stamp

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.create_table(
        "merch_products",
        sa.Column("slug", sa.Text, primary_key=True),
        sa.Column("design", sa.Integer, nullable=False, unique=True),
        *required(sa.Boolean, "on_sale"),
        *required(JSONB, "product"),
        stamp("listed_at"),
    )
