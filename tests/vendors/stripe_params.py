"""Reads Stripe's bracketed forms, and holds them to the parameters that its SDK declares."""

import re
import sys
from functools import cache
from typing import get_args, get_type_hints

from typing_extensions import is_typeddict


def nested(flat):
    """`a[0][b]=c` becomes {"a": [{"b": "c"}]}."""
    tree = {}
    for key, value in flat.items():
        *path, last = re.findall(r"[^\[\]]+", key)
        node = tree
        for name in path:
            node = node.setdefault(name, {})
        node[last] = value
    return _with_lists(tree)


def faults_in(params, kind):
    """The names that the API does not know, and those that it needs and did not get."""
    fields = _fields_of(kind)
    faults = [f"Received unknown parameter: {name}" for name in params if name not in fields]
    faults += [f"Missing required param: {n}" for n in kind.__required_keys__ if n not in params]
    for name, value in params.items():
        if inner := _table_in(fields.get(name)):
            for each in value if isinstance(value, list) else [value]:
                faults += faults_in(each, inner)
    return faults


def _with_lists(node):
    if not isinstance(node, dict):
        return node
    if node and all(key.isdigit() for key in node):
        return [_with_lists(value) for value in node.values()]
    return {key: _with_lists(value) for key, value in node.items()}


@cache
def _fields_of(kind):
    from stripe import RequestOptions

    # The SDK mixes its own options in with what the API takes.
    names = vars(sys.modules[kind.__module__]) | {"StripeContext": str, "Mapping": dict}
    hints = get_type_hints(kind, localns=names)
    return {name: hints[name] for name in hints.keys() - RequestOptions.__annotations__.keys()}


def _table_in(hint):
    return hint if is_typeddict(hint) else next(filter(None, map(_table_in, get_args(hint))), None)
