"""Shorthand for migrations. Every migration depends on these, so they never change."""

from datetime import datetime

import sqlalchemy as sa


def stamp(name: str) -> sa.Column[datetime]:
    return sa.Column(name, sa.DateTime(timezone=True), nullable=False, server_default=sa.func.now())


def required(
    kind: type[sa.Text | sa.JSON | sa.Boolean | sa.Integer], *names: str
) -> list[sa.Column[object]]:
    return [sa.Column(name, kind, nullable=False) for name in names]
