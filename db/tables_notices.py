"""What has become of the things that wait for the owner, by their keys."""

import sqlalchemy as sa

from db.tables import metadata, stamp

told = sa.Table("told", metadata, sa.Column("key", sa.Text, primary_key=True), stamp("created_at"))

dismissed = sa.Table(
    "dismissed", metadata, sa.Column("key", sa.Text, primary_key=True), stamp("created_at")
)
