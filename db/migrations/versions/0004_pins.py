"""Each pack's pins, and those that the owner has picked."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

from db.migrations.columns import required, stamp

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "pin_sets",
        sa.Column("pack_id", sa.Text, sa.ForeignKey("packs.id"), primary_key=True),
        *required(sa.Text, "listing_url"),
        *required(sa.Integer, "take"),
        sa.Column("proposal", JSONB),
        *required(sa.Boolean, "is_decided"),
        sa.Column("hold", JSONB),
        stamp("created_at"),
    )
    op.create_table(
        "pins",
        sa.Column("pack_id", sa.Text, sa.ForeignKey("pin_sets.pack_id"), primary_key=True),
        sa.Column("take", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        *required(JSONB, "pin"),
        *required(sa.Text, "state", "detail"),
        sa.Column("slot", sa.DateTime(timezone=True), nullable=False),
        sa.Column("not_before", sa.DateTime(timezone=True)),
        sa.Column("not_after", sa.DateTime(timezone=True)),
        *required(sa.Integer, "failures"),
        sa.Column("holder", sa.Text),
        sa.Column("leased_until", sa.DateTime(timezone=True)),
        sa.Column("pinterest_id", sa.Text),
    )
