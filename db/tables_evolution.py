"""The tables of autonomy, skill edits and reports. A change here needs a migration."""

import sqlalchemy as sa

from db.tables import metadata, stamp

autonomy_entries = sa.Table(
    "autonomy_entries",
    metadata,
    sa.Column("turn", sa.BigInteger, sa.Identity(), primary_key=True),
    sa.Column("capability", sa.Text, nullable=False),
    sa.Column("key", sa.Text, nullable=False),
    sa.Column("mark", sa.Text, nullable=False),
    sa.Column("detail", sa.Text, nullable=False),
    stamp("at"),
    sa.UniqueConstraint("capability", "key"),
)
