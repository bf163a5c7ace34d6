"""Merges the meta-schema errors that one mistake causes into one error."""

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from itertools import dropwhile, takewhile
from operator import getitem
from typing import Any

from anchorgate.core.messages import format_value, join_words
from anchorgate.parsers.data.pointers import Pointer
from anchorgate.parsers.json_schema.keywords import LIMITS
from anchorgate.parsers.json_schema.messages import SchemaError

# For each key that declares the type of a parameter or header, its equivalents in the other OpenAPI versions.
OTHER_VERSION_TYPE_KEYS = {
    "type": {"schema"},
    "schema": {"type", "format", "items", "enum", "default", "pattern", *LIMITS},
}

# The unknown keys of each mapping. The inner dict is an ordered set.
UnknownKeys = dict[Pointer, dict[str, None]]


def merge_errors(errors: list[SchemaError], data: Any) -> Iterator[SchemaError]:
    """Yield `errors`, with each unknown-key error that another error in `data` explains merged into that error."""
    unknown_keys: UnknownKeys = defaultdict(dict)
    for error in filter(_is_unexplained_key, errors):
        unknown_keys[error.pointer][error.keys[0]] = None
    merged_errors = [
        _merge_version_mismatch(error, unknown_keys) or _merge_indentation_error(error, unknown_keys, data) or error
        for error in errors
    ]
    for error in merged_errors:
        if not _is_unexplained_key(error) or error.keys[0] in unknown_keys[error.pointer]:
            yield error


def _is_unexplained_key(error: SchemaError) -> bool:
    return error.kind == "unknown" and not error.suggestion


def _merge_version_mismatch(error: SchemaError, unknown_keys: UnknownKeys) -> SchemaError | None:
    """Extend `error` if the type is declared in another version's syntax. Remove those keys from `unknown_keys`."""
    if error.kind != "missing" or error.keys[0] not in OTHER_VERSION_TYPE_KEYS:
        return None
    keys = [key for key in unknown_keys[error.pointer] if key in OTHER_VERSION_TYPE_KEYS[error.keys[0]]]
    if not keys:
        return None
    for key in keys:
        del unknown_keys[error.pointer][key]
    hint = f'move {_format_keys(keys)} under "schema"'
    if keys == ["schema"]:
        hint = 'only a body parameter can have "schema"'
    reported_key = keys[0]
    if "type" in keys:
        reported_key = "type"
    return error._replace(message=f"{error.message}; {hint}", relative_pointer=(reported_key,))


def _merge_indentation_error(error: SchemaError, unknown_keys: UnknownKeys, data: Any) -> SchemaError | None:
    """Extend `error` if a mapping is null because its keys are not indented. Remove those from `unknown_keys`."""
    if "object" not in error.expected_types or error.value is not None:
        return None
    parent_pointer = error.pointer[:-1]
    unknown_siblings = unknown_keys[parent_pointer]
    if not unknown_siblings:
        return None
    parent = reduce(getitem, parent_pointer, data)
    following_keys = dropwhile(lambda key: key != error.pointer[-1], parent)
    next(following_keys, None)  # Skip the key of the null value.
    keys = list(takewhile(lambda key: key in unknown_siblings, following_keys))
    if not keys:
        return None
    for key in keys:
        del unknown_siblings[key]
    return error._replace(message=f"{error.message}; indent {_format_keys(keys)} under it")


def _format_keys(keys: list[str]) -> str:
    return join_words(map(format_value, keys), "and")
