"""Reads a little of a review's proposal, for queries over every pack."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import JSONB, JSONPATH

from db.tables import reviews


def each_in_proposal(path: str) -> sa.ColumnElement[object]:
    return sa.func.jsonb_path_query_array(reviews.c.proposal, sa.cast(path, JSONPATH), type_=JSONB)
