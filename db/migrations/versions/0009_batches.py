import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

from db.migrations.columns import required, stamp

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "batches",
        sa.Column("id", sa.Text, primary_key=True),
        *required(sa.Text, "theme"),
        stamp("created_at"),
    )
    op.create_table(
        "batch_packs",
        sa.Column("turn", sa.BigInteger, sa.Identity(), primary_key=True),
        sa.Column("batch_id", sa.Text, sa.ForeignKey("batches.id"), nullable=False),
        sa.Column("pack_id", sa.Text, sa.ForeignKey("packs.id"), nullable=False, unique=True),
        *required(sa.Text, "art"),
        sa.UniqueConstraint("batch_id", "art", name="batch_packs_batch_id_key"),
    )
    op.create_table(
        "corrections",
        sa.Column("pack_id", sa.Text, sa.ForeignKey("packs.id"), primary_key=True),
        sa.Column("base", sa.Integer, primary_key=True, autoincrement=False),
        *required(sa.Text, "state"),
        sa.Column("correction", JSONB, nullable=False),
        stamp("created_at"),
    )
