"""What the store's operator has proposed, and its daily briefings."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

from db.migrations.columns import required, stamp

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.create_table(
        "merch_moves",
        sa.Column("number", sa.Integer, sa.Identity(), primary_key=True),
        *required(JSONB, "proposal"),
        *required(sa.Text, "state", "outcome"),
        stamp("at"),
    )
    op.create_table(
        "merch_briefings",
        sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True),
        *required(JSONB, "briefing"),
    )
