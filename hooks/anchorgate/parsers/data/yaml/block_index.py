"""Splits YAML text into entries by indentation, so that ruamel, which is slow, parses only one of them."""

import re
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from anchorgate.core.patterns import compile_lazily

ANCHOR_NAME_PATTERN = r"[^\s,\[\]{}]++"
ANCHOR = compile_lazily(rf"&(?<![^\s,\[{{]&)({ANCHOR_NAME_PATTERN})")
ALIAS = compile_lazily(rf"\*({ANCHOR_NAME_PATTERN})")
# Whitespace, comments, directives, the document marker, and an anchor or tag that does not belong to a key.
VALUE_PREFIX = compile_lazily(r"(?:\s++|#.*+|^%.*+|^---(?=\s)|[&!]\S*+(?=\s++[\[{]|[ \t]*+(?:#|$)))*+", re.MULTILINE)
KEY_PATTERN = (
    r"""(?:"([^"\\\n]*+)"|'([^'\n]*+)'|((?:[^\s"'\[\]{},&*!|>?:-]|[?:-](?=\S))(?:[ \t]*+(?:[^\s:]|:(?=\S)))*+))"""
)
MAPPING_KEY = compile_lazily(rf"{KEY_PATTERN}[ \t]*+:(?!\S)|\? {KEY_PATTERN}\n *:(?!\S)")
LIST_ITEM_MARKER = compile_lazily(r"-(?!\S)")


class Entry(NamedTuple):
    """The offsets of a key or list item and its value. `key` is None if only a parser can read it."""

    key: str | int | None
    start: int
    value_start: int
    end: int


def create_root_entry(text: str) -> Entry:
    """Return the entry whose value is all of `text`."""
    return Entry(None, 0, 0, len(text))


def find_content_start(text: str, entry: Entry) -> int:
    """Return the offset of the value of `entry`, after its `VALUE_PREFIX`."""
    prefix = VALUE_PREFIX.match(text, entry.value_start, entry.end)
    assert prefix  # The pattern matches the empty string.
    return prefix.end()


def find_line_start(text: str, offset: int) -> int:
    """Return the start offset of the line that contains `offset`."""
    return text.rfind("\n", 0, offset) + 1


def find_block_end(text: str, offset: int) -> int:
    """Return an upper bound for the end offset of the value that starts at `offset`."""
    line_start = find_line_start(text, offset)
    # A value that starts its line can continue at any column deeper than its key, which is on an earlier line.
    while line_start > 0 and not (LIST_ITEM_MARKER.search(text, line_start, offset) or ":" in text[line_start:offset]):
        offset = line_start - 1
        line_start = find_line_start(text, offset)
    line_prefix = text[line_start:offset]
    column = len(line_prefix) - len(line_prefix.lstrip(" "))
    is_list_item = line_prefix.startswith("- ", column)
    if is_list_item and MAPPING_KEY.match(line_prefix, column + len("- ")):  # The value belongs to the key.
        column, is_list_item = column + len("- "), False
    if block_end := _compile_block_end_pattern(column, is_list_item).search(text, offset):
        return block_end.start()
    return len(text)


def split_entries(text: str, parent: Entry) -> list[Entry]:
    """Return the child entries of `parent`, or [] unless its value is a block mapping or block list."""
    first_start = find_content_start(text, parent)
    is_list = bool(LIST_ITEM_MARKER.match(text, first_start, parent.end))
    if not is_list and not MAPPING_KEY.match(text, first_start, parent.end):
        return []
    column = first_start - find_line_start(text, first_start)
    siblings = _compile_sibling_pattern(column, is_list).finditer(text, first_start, parent.end)
    boundaries = [first_start, *(sibling.end() for sibling in siblings), parent.end]
    entries = []
    for index, (start, end) in enumerate(pairwise(boundaries)):
        if is_list:
            entries.append(Entry(index, start, start + 1, end))
        elif key_match := MAPPING_KEY.match(text, start, end):
            entries.append(Entry(key_match[key_match.lastindex or 0], start, key_match.end(), end))
        else:
            entries.append(Entry(None, start, start, end))
    return entries


@cache
def _compile_block_end_pattern(column: int, is_list_item: bool) -> re.Pattern[str]:
    """Return the pattern for a line that ends the entry at `column`."""
    if is_list_item:
        return re.compile(rf"\n {{0,{column}}}+[^\s#]")
    return re.compile(rf"\n {{0,{column}}}+[^\s#-]")


@cache
def _compile_sibling_pattern(column: int, is_list: bool) -> re.Pattern[str]:
    """Return the pattern for the line break and indentation before each entry at `column`."""
    indentation = " " * column
    if is_list:
        return re.compile(rf"\n{indentation}(?=-(?!\S))")
    # A list item or a closing bracket can be at its key's column, and is not a sibling of the key.
    return re.compile(rf"\n{indentation}(?=[^\s#\]}}:-]|[:-](?!--\s)\S)")
