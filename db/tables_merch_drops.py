"""The tables of shirt designs. A change here needs a migration in `migrations/versions`."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import JSONB

from db.tables import metadata, stamp

merch_products = sa.Table(
    "merch_products",
    metadata,
    sa.Column("slug", sa.Text, primary_key=True),
    sa.Column("design", sa.Integer, nullable=False, unique=True),
    sa.Column("on_sale", sa.Boolean, nullable=False),
    sa.Column("product", JSONB, nullable=False),
    stamp("listed_at"),
)
