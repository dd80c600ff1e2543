"""The tables of the store's operator. A change here needs a migration in `migrations/versions`."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import JSONB

from db.tables import metadata, stamp

merch_moves = sa.Table(
    "merch_moves",
    metadata,
    sa.Column("number", sa.Integer, sa.Identity(), primary_key=True),
    sa.Column("proposal", JSONB, nullable=False),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("outcome", sa.Text, nullable=False),
    stamp("at"),
)

merch_briefings = sa.Table(
    "merch_briefings",
    metadata,
    sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True),
    sa.Column("briefing", JSONB, nullable=False),
)
