"""Rules with their evidence, the starting axioms, templates, recalls and consolidations."""

import tomllib
from importlib.resources import files

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from db.migrations.columns import required, stamp

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "episode_terms",
        _episode_id(ondelete="CASCADE"),
        sa.Column("term", sa.Text, primary_key=True),
        *required(sa.Text, "product", "kind"),
        sa.Column("turn", sa.BigInteger, sa.Identity()),
        sa.Index("episode_terms_term_idx", "term", "product", "kind", "turn"),
    )
    rules = op.create_table(
        "rules",
        sa.Column("id", sa.Integer, sa.Identity(), primary_key=True),
        *required(sa.Text, "product", "scope", "style", "theme", "condition", "insight", "words"),
        *required(sa.Text, "origin", "state", "reason"),
        sa.Column("terms", ARRAY(sa.Text), nullable=False),
        sa.Column("supporting", sa.Integer, nullable=False, server_default="0"),
        sa.Column("contradicting", sa.Integer, nullable=False, server_default="0"),
        sa.Column("confidence", sa.Double, nullable=False),
        sa.Column("last_evidence_at", sa.DateTime(timezone=True)),
        stamp("created_at"),
    )
    op.create_table(
        "evidence",
        sa.Column("rule_id", sa.Integer, sa.ForeignKey("rules.id"), primary_key=True),
        _episode_id(),
        *required(sa.Boolean, "supports"),
        stamp("linked_at"),
        sa.Index("evidence_episode_id_idx", "episode_id"),
    )
    op.create_table(
        "templates",
        sa.Column("id", sa.Integer, sa.Identity(), primary_key=True),
        *required(JSONB, "recipe"),
        *required(sa.Text, "state", "reason"),
        stamp("created_at"),
    )
    op.create_table(
        "recalls",
        sa.Column("account", sa.Text, primary_key=True),
        *required(JSONB, "recalled"),
        sa.Column("rule_ids", ARRAY(sa.Integer), nullable=False),
        sa.Column("template_id", sa.Integer, sa.ForeignKey("templates.id")),
        sa.Column("score", sa.Double),
        stamp("created_at"),
        sa.Index("recalls_template_id_idx", "template_id"),
    )
    op.create_table(
        "consolidations",
        sa.Column("id", sa.Text, primary_key=True),
        *required(JSONB, "report"),
        stamp("created_at"),
    )
    shipped = tomllib.loads((files("db.migrations") / "axioms.toml").read_text(encoding="utf-8"))
    shared = {"style": "", "theme": "", "terms": [], "words": "", "reason": "", "confidence": 0.5}
    shared |= {"product": "wall_art", "origin": "shipped", "state": "active"}
    op.bulk_insert(rules, [shared | axiom for axiom in shipped["axiom"]])


def _episode_id(ondelete: str | None = None) -> sa.Column[str]:
    episode = sa.ForeignKey("episodes.id", ondelete=ondelete)
    return sa.Column("episode_id", sa.Text, episode, primary_key=True)
