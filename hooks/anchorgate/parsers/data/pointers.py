"""Paths to values inside JSON data."""

from typing import Any

Pointer = tuple[str | int, ...]

MAX_INDEX_LENGTH = 9


def split_pointer(text: str) -> list[str]:
    """Return the unescaped keys of the RFC 6901 pointer `text`."""
    return [key.replace("~1", "/").replace("~0", "~") for key in text.split("/")[1:]]


def is_at_or_below(pointer: Pointer, ancestor: str) -> bool:
    """Return whether `pointer` equals or extends the RFC 6901 pointer `ancestor`."""
    ancestor_keys = split_pointer(ancestor)
    return list(map(str, pointer[: len(ancestor_keys)])) == ancestor_keys


def find_child_key(value: Any, key: str) -> str | int | None:
    """Return `key` as a key of the mapping `value` or an index of the list `value`, or None if it has no such child."""
    if isinstance(value, dict) and key in value:
        return key
    if isinstance(value, list) and key.isdecimal() and len(key) <= MAX_INDEX_LENGTH and int(key) < len(value):
        return int(key)
    return None


def get_value_at(data: Any, pointer: Pointer) -> Any:
    """Return the descendant of `data` at `pointer`, which must exist."""
    for key in pointer:
        data = data[key]
    return data


def format_pointer(pointer: Pointer) -> str:
    """Return `pointer` in the notation of messages: `paths./books.get.parameters[0]`."""
    return "".join(map(_format_key, pointer)).removeprefix(".")


def _format_key(key: str | int) -> str:
    if isinstance(key, int):
        return f"[{key}]"
    return f".{key}"
