"""What the webhook has told of, and what the owner has put out of the inbox."""

import sqlalchemy as sa
from alembic import op

from db.migrations.columns import stamp

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    for name in ("told", "dismissed"):
        op.create_table(name, sa.Column("key", sa.Text, primary_key=True), stamp("created_at"))
