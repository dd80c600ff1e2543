"""Shirt orders, Stripe's events and the store's switches."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

from db.migrations.columns import required

revision = "0013"
down_revision = "0012"

INDEXED = {
    "merch_orders": ("payment_intent", "stage", "is_settled"),
    "merch_events": ("session_id", "payment_intent"),
}


def upgrade() -> None:
    op.execute(sa.schema.CreateSequence(sa.Sequence("merch_order_numbers", start=1001)))
    op.create_table(
        "merch_orders",
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("token", sa.Text, nullable=False, unique=True),
        sa.Column("session_id", sa.Text, unique=True),
        sa.Column("payment_intent", sa.Text),
        sa.Column("stage", sa.Text, nullable=False),
        sa.Column("is_settled", sa.Boolean, nullable=False),
        sa.Column("opened_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("saved_at", sa.DateTime(timezone=True), nullable=False),
        *required(JSONB, "record"),
    )
    op.create_table(
        "merch_events",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("session_id", sa.Text),
        sa.Column("payment_intent", sa.Text),
        sa.Column("received_at", sa.DateTime(timezone=True), nullable=False),
        *required(sa.Boolean, "is_handled"),
    )
    op.create_table(
        "merch_store",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("checkout_mode", sa.Text),
        sa.Column("is_parked", sa.Boolean, nullable=False, server_default=sa.false()),
        sa.Column("drained_at", sa.DateTime(timezone=True)),
        sa.Column("drain_trouble", JSONB),
    )
    for table, columns in INDEXED.items():
        for column in columns:
            op.create_index(f"{table}_{column}_idx", table, [column])
