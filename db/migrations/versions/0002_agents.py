"""Takes, the ledger, the vendors' health and the scene library."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

from db.migrations.columns import required, stamp

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "takes",
        sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True),
        sa.Column("pack_id", sa.Text, sa.ForeignKey("packs.id"), nullable=False),
        *required(sa.Integer, "number", "take"),
        *required(JSONB, "ordered"),
        sa.Column("generated", JSONB),
        stamp("ordered_at"),
        sa.UniqueConstraint("pack_id", "number", "take", name="takes_pack_id_key"),
    )
    op.create_table(
        "ledger",
        sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True),
        *required(sa.Text, "purpose", "account", "step", "vendor", "model", "state", "holder"),
        sa.Column("usd", sa.Numeric(14, 8), nullable=False),
        sa.Column("leased_until", sa.DateTime(timezone=True), nullable=False),
        sa.Column("result", sa.JSON),
        stamp("created_at"),
        sa.Index("ledger_purpose_idx", "purpose"),
        sa.Index("ledger_account_idx", "account"),
        sa.Index("ledger_created_at_idx", "created_at"),
    )
    op.create_table(
        "vendors",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("failures", sa.Integer, nullable=False, server_default="0"),
        sa.Column("paused_until", sa.DateTime(timezone=True)),
        sa.Column("pause_reason", sa.Text),
        sa.Column("key_digest", sa.Text),
    )
    op.create_table(
        "scenes",
        sa.Column("name", sa.Text, primary_key=True),
        *required(JSONB, "scene"),
        stamp("created_at"),
    )
