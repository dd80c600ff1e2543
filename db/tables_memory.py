"""Rules, their evidence, templates, and the record of what was recalled and consolidated."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from db.tables import metadata, stamp

# Recall's index. It reads a few of the newest rows for each word, however many there are.
episode_terms = sa.Table(
    "episode_terms",
    metadata,
    sa.Column("episode_id", sa.ForeignKey("episodes.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("term", sa.Text, primary_key=True),
    sa.Column("product", sa.Text, nullable=False),
    # Its type and its valence.
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("turn", sa.BigInteger, sa.Identity()),
    sa.Index(None, "term", "product", "kind", "turn"),
)

rules = sa.Table(
    "rules",
    metadata,
    sa.Column("id", sa.Integer, sa.Identity(), primary_key=True),
    sa.Column("product", sa.Text, nullable=False),
    sa.Column("scope", sa.Text, nullable=False),
    sa.Column("style", sa.Text, nullable=False),
    sa.Column("theme", sa.Text, nullable=False),
    sa.Column("condition", sa.Text, nullable=False),
    sa.Column("insight", sa.Text, nullable=False),
    sa.Column("words", sa.Text, nullable=False),
    sa.Column("origin", sa.Text, nullable=False),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("reason", sa.Text, nullable=False),
    # The words of its style and theme.
    sa.Column("terms", ARRAY(sa.Text), nullable=False),
    # Counted anew from `evidence` whenever that changes, so that recall need not count.
    sa.Column("supporting", sa.Integer, nullable=False, server_default="0"),
    sa.Column("contradicting", sa.Integer, nullable=False, server_default="0"),
    sa.Column("confidence", sa.Double, nullable=False),
    sa.Column("last_evidence_at", sa.DateTime(timezone=True)),
    stamp("created_at"),
)

# The key lets an episode count once for a rule, on one side.
evidence = sa.Table(
    "evidence",
    metadata,
    sa.Column("rule_id", sa.ForeignKey("rules.id"), primary_key=True),
    sa.Column("episode_id", sa.ForeignKey("episodes.id"), primary_key=True, index=True),
    sa.Column("supports", sa.Boolean, nullable=False),
    stamp("linked_at"),
)

templates = sa.Table(
    "templates",
    metadata,
    sa.Column("id", sa.Integer, sa.Identity(), primary_key=True),
    sa.Column("recipe", JSONB, nullable=False),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("reason", sa.Text, nullable=False),
    stamp("created_at"),
)

recalls = sa.Table(
    "recalls",
    metadata,
    # A pack's id, or the name of other work.
    sa.Column("account", sa.Text, primary_key=True),
    sa.Column("recalled", JSONB, nullable=False),
    sa.Column("rule_ids", ARRAY(sa.Integer), nullable=False),
    sa.Column("template_id", sa.ForeignKey("templates.id"), index=True),
    # What the work scored with that template, once it has ended.
    sa.Column("score", sa.Double),
    stamp("created_at"),
)

consolidations = sa.Table(
    "consolidations",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("report", JSONB, nullable=False),
    stamp("created_at"),
)
