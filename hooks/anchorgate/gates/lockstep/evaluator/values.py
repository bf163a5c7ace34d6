"""The statically known value of an expression, and operations on such values.

In each function, `node` is the node that an `Unknown` result is reported at.
"""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from tree_sitter import Node

from anchorgate.core.findings import Location

SYNTAX_ERROR_REASON = "has a syntax error, or syntax that the parser does not support"
UNDEFINED_NAME_REASON = "is not defined in this file, or imported from a file of the repository"
MAX_VALUE_COUNT = 100_000
VALUE_LIMIT_REASON = f"exceeds the limit of {MAX_VALUE_COUNT:,} values"

CollectionKind = Literal["list", "map", "object"]


class Constant(NamedTuple):
    """A scalar whose value is known."""

    value: str | int | float | bool | None
    node: Node
    member_name: str | None = None  # Set for an enum member.
    ordinal: int | None = None  # Set if a serializer setting outside the file may emit the member as this number.
    is_optional: bool = False  # It stands for a missing or an unknown value, so the spec need not list it.
    setting: Location | None = None  # The serializer setting that determines the spelling of `value`.


class Unknown(NamedTuple):
    """A value that cannot be evaluated. `reason` completes a sentence that starts with the text of `node`."""

    node: Node
    reason: str = "is computed at run time"
    member_name: str | None = None  # The name of an enum member can be known even if its value is not.
    hint: str | None = None


class Entry(NamedTuple):
    """One element of a collection. `key` is None in a list."""

    key: Constant | None
    value: "Value"


class Collection(NamedTuple):
    """A list, a map or an object. An object has members as keys: a JavaScript object, an enum or a class."""

    kind: CollectionKind
    entries: tuple[Entry, ...]
    later_addition: Unknown | None = None  # If set, `entries` is incomplete but can still be looked up by key.
    entries_by_key: Mapping[object, Entry] = {}


Value = Constant | Unknown | Collection


def create_list(values: Iterable[Value]) -> Collection:
    return Collection("list", tuple(Entry(None, value) for value in values))


def create_mapping(kind: Literal["map", "object"], entries: Iterable[Entry]) -> Collection:
    """Return a map or an object of `entries`. A later entry replaces an earlier one with the same key."""
    entries_by_key: dict[object, Entry] = {entry.key.value: entry for entry in entries if entry.key}
    return Collection(kind, tuple(entries_by_key.values()), entries_by_key=entries_by_key)


def create_enum_entry(key: Constant, value: Value) -> Entry:
    """Return the entry of an enum member. A scalar `value` records `key` as its member name."""
    if isinstance(value, Collection):
        return Entry(key, value)
    return Entry(key, value._replace(member_name=str(key.value)))


def is_map(value: Value) -> bool:
    return isinstance(value, Collection) and value.kind == "map"


def get_nesting_depth(value: Value) -> int:
    """Return 0 for a scalar, 1 for a collection of scalars, and 2 for any deeper collection."""
    if not isinstance(value, Collection):
        return 0
    return 2 if any(isinstance(entry.value, Collection) for entry in value.entries) else 1


def get_integer(value: Value | None) -> int | None:
    """Return the integer that `value` contains, or None. A boolean is not an integer."""
    if isinstance(value, Constant) and type(value.value) is int:
        return value.value
    return None


def get_string(value: Value | None) -> str | None:
    """Return the string that `value` contains, or None."""
    if isinstance(value, Constant) and isinstance(value.value, str):
        return value.value
    return None


def compute_next_ordinal(previous: Value | None, node: Node) -> Value:
    """Return the implicit number of the enum member after `previous`. The first member is 0."""
    if previous is None:
        return Constant(0, node)
    previous_ordinal = get_integer(previous)
    if previous_ordinal is None:
        return Unknown(node, "follows a member whose number is unknown")
    return Constant(previous_ordinal + 1, node)


def get_entries(value: Value, node: Node) -> tuple[Entry, ...] | Unknown:
    """Return all entries of `value`, or the reason why they cannot be listed."""
    if isinstance(value, Unknown):
        return value
    if isinstance(value, Constant):
        return Unknown(node, "is not a collection")
    if len(value.entries) > MAX_VALUE_COUNT:
        return Unknown(node, VALUE_LIMIT_REASON)
    return value.later_addition or value.entries


def project_entries(value: Value, take: str, node: Node) -> Value:
    """Return the keys of `value` as a list if `take` is "keys", otherwise its values. A list gives its items."""
    entries = get_entries(value, node)
    if isinstance(entries, Unknown):
        return entries
    if take == "keys":
        return create_list(entry.key or entry.value for entry in entries)
    return create_list(entry.value for entry in entries)


def get_iteration_values(value: Value, node: Node) -> Value:
    """Return what iteration over `value` yields: a map's keys, a list's items or an enum's members."""
    if is_map(value):
        return project_entries(value, "keys", node)
    return project_entries(value, "values", node)


def flatten_values(values: Iterable[Value], node: Node) -> Value:
    """Return one list of the scalars in `values` and the iteration values of its collections."""
    return merge_collections((_to_list(value, node) for value in values), node)


def _to_list(value: Value, node: Node) -> Value:
    if isinstance(value, Collection):
        return get_iteration_values(value, node)
    return create_list([value])


def merge_collections(values: Iterable[Value], node: Node) -> Value:
    """Return the entries of `values` in one collection: maps are merged and lists are concatenated."""
    merged_entries: list[Entry] = []
    kind: CollectionKind = "list"
    for value in values:
        entries = get_entries(value, node)
        if isinstance(entries, Unknown):
            return entries
        merged_entries += entries
        if len(merged_entries) > MAX_VALUE_COUNT:
            return Unknown(node, VALUE_LIMIT_REASON)
        if entries and isinstance(value, Collection):
            kind = value.kind
    if kind == "list":
        return Collection(kind, tuple(merged_entries))
    if all(entry.key for entry in merged_entries):
        return create_mapping(kind, merged_entries)
    return Unknown(node)


def create_single_entry_mapping(key: Value, value: Value, kind: Literal["map", "object"], node: Node) -> Value:
    """Return `{key: value}`, or `Unknown` if `key` is not a constant."""
    if isinstance(key, Constant):
        return create_mapping(kind, [Entry(key, value)])
    if isinstance(key, Unknown):
        return key
    return Unknown(node)


def convert_pairs_to_map(value: Value, node: Node) -> Value:
    """Convert a list of two-item lists to a map. A `value` that already has keys is returned unchanged."""
    entries = get_entries(value, node)
    if isinstance(entries, Unknown) or all(entry.key for entry in entries):
        return value
    pairs = [entry.value.entries for entry in entries if isinstance(entry.value, Collection) and not entry.key]
    if len(pairs) < len(entries) or any(len(pair) != 2 or pair[0].key for pair in pairs):
        return Unknown(node)
    mappings = (create_single_entry_mapping(key.value, item.value, "map", node) for key, item in pairs)
    return merge_collections(mappings, node)


def get_member(value: Value, key: object) -> Value | None:
    """Return `value[key]`, or None if `value` is known to have no such key."""
    if isinstance(value, Unknown):
        return value
    if isinstance(value, Constant):
        return None
    entry = value.entries_by_key.get(key)
    if entry is None:
        return value.later_addition
    return entry.value
