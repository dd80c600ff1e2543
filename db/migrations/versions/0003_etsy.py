"""Connections, drafts and their writes, listings, restored packs, downloads and link checks."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

from db.migrations.columns import required, stamp

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "connections",
        sa.Column("vendor", sa.Text, primary_key=True),
        sa.Column("access_token", sa.Text),
        sa.Column("refresh_token", sa.Text),
        sa.Column("expires_at", sa.DateTime(timezone=True)),
        sa.Column("account", JSONB),
        *required(JSONB, "used_seeds"),
    )
    op.create_table(
        "consents",
        sa.Column("state", sa.Text, primary_key=True),
        *required(sa.Text, "vendor", "verifier", "redirect_uri"),
        stamp("created_at"),
    )
    op.create_table(
        "listings",
        _pack_id(),
        sa.Column("listing_id", sa.BigInteger, nullable=False, unique=True),
        stamp("created_at"),
    )
    op.create_table(
        "drafts",
        _pack_id(),
        *required(sa.Text, "state", "marker"),
        sa.Column("listing_id", sa.BigInteger, unique=True),
        *required(JSONB, "notes"),
        stamp("created_at"),
    )
    op.create_table(
        "etsy_writes",
        sa.Column("subject", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        *required(sa.Text, "state", "holder"),
        *required(sa.Integer, "tries", "losses"),
        sa.Column("until", sa.DateTime(timezone=True), nullable=False),
        sa.Column("etsy_id", sa.BigInteger),
    )
    op.create_table(
        "restored_packs", _pack_id(), sa.Column("draft_in_doubt_since", sa.DateTime(timezone=True))
    )
    op.create_table("downloads", _pack_id(), *required(sa.Text, "secret"), stamp("created_at"))
    op.create_table(
        "link_checks",
        _pack_id(),
        *required(sa.Text, "link"),
        sa.Column("problem", sa.Text),
        *required(sa.Integer, "failures"),
        *required(sa.Boolean, "is_dead"),
        stamp("checked_at"),
    )


def _pack_id() -> sa.Column[str]:
    return sa.Column("pack_id", sa.Text, sa.ForeignKey("packs.id"), primary_key=True)
