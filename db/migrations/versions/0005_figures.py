"""Readings of listings, sold orders, and how far the receipts have been read."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

from db.migrations.columns import required

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "readings",
        sa.Column("listing_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("day", sa.Date, primary_key=True),
        sa.Column("read_at", sa.DateTime(timezone=True), nullable=False),
        *required(sa.Text, "state"),
        sa.Column("views", sa.Integer),
        sa.Column("favourites", sa.Integer),
    )
    op.create_index("readings_by_views", "readings", ["listing_id", "views"])
    op.create_table(
        "sold_orders",
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        *required(sa.Text, "source", "currency"),
        sa.Column("day", sa.Date, nullable=False),
        sa.Column("discount", sa.Numeric(16, 2), nullable=False),
        sa.Column("tax", sa.Numeric(16, 2), nullable=False),
        sa.Column("refunded", sa.Numeric(16, 2), nullable=False),
        *required(sa.Boolean, "is_void"),
        *required(JSONB, "lines"),
    )
    op.create_table(
        "receipt_marks",
        sa.Column("shop_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("read_until", sa.BigInteger, nullable=False),
    )
