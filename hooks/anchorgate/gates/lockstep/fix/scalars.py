"""Serializes a new value in the quoting style of the existing items."""

import json
import re
from collections import Counter

from ruamel.yaml.nodes import ScalarNode
from ruamel.yaml.resolver import VersionedResolver

PLAIN_IN_FLOW = re.compile(r"\w(?:[\w./+ -]*[\w./+-])?")
PLAIN_IN_BLOCK = re.compile(r"\w(?:(?:[\w./+ -]|:(?=\w))*[\w./+-])?")
# Many tools still read YAML 1.1, where `no` is a boolean and `1:30` is a number.
RESOLVERS = (VersionedResolver((1, 1)), VersionedResolver((1, 2)))


def serialize_scalar(value: object, style_counts: Counter[str | None], *, is_flow: bool) -> str:
    """Return `value` as a YAML scalar. `style_counts` counts the existing strings by quote, with None for plain."""
    if not isinstance(value, str):
        return json.dumps(value)
    if None in style_counts and _can_be_plain(value, is_flow=is_flow):
        return value
    if style_counts["'"] > style_counts['"'] and value.isprintable():
        return "'" + value.replace("'", "''") + "'"
    return "".join(map(_escape_unprintable, json.dumps(value, ensure_ascii=False)))


def _escape_unprintable(character: str) -> str:
    """Return `character` or its JSON escape. Above U+FFFF that would be a surrogate pair, which YAML does not join."""
    if character.isprintable() or character > "\uffff":
        return character
    return json.dumps(character)[1:-1]


def _can_be_plain(value: str, *, is_flow: bool) -> bool:
    """Return whether YAML 1.1 and 1.2 both read `value` as the same string without quotes."""
    pattern = PLAIN_IN_FLOW if is_flow else PLAIN_IN_BLOCK
    if not pattern.fullmatch(value):
        return False
    return all(
        resolver.resolve(ScalarNode, value, (True, False)) == resolver.DEFAULT_SCALAR_TAG for resolver in RESOLVERS
    )
