"""Offsets of the values in valid YAML text.

ruamel takes two seconds per megabyte, so a pointer is followed by indentation while the text is in block style, and
ruamel parses only the remaining value.
"""

from bisect import bisect_right
from collections import defaultdict
from functools import cached_property
from typing import TYPE_CHECKING

from anchorgate.parsers.data.pointers import Pointer
from anchorgate.parsers.data.yaml.block_index import (
    ALIAS,
    ANCHOR,
    LIST_ITEM_MARKER,
    Entry,
    create_root_entry,
    find_content_start,
    find_line_start,
    split_entries,
)

if TYPE_CHECKING:
    from ruamel.yaml.nodes import Node

    from anchorgate.parsers.data.yaml.node_index import NodeIndex

EntriesByKey = dict[str | int | None, Entry]


class YamlPositions:
    """The `PositionIndex` for the valid YAML `text`."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._root_entry = create_root_entry(text)
        self._entries: dict[Entry, list[Entry]] = {}
        self._members: dict[Entry, EntriesByKey] = {}
        self._node_indexes: dict[Entry, NodeIndex] = {}

    def find_offset(self, pointer: Pointer) -> int:
        entry, remaining_keys = self._find_nearest_entry(pointer)
        if remaining_keys and (span := self._get_node_index(self._resolve_alias(entry)).find_span(remaining_keys)):
            return span.entry_start
        if isinstance(entry.key, str):
            return entry.start
        return find_content_start(self._text, entry)

    def get_span(self, pointer: Pointer) -> tuple[int, int]:
        entry, remaining_keys = self._find_nearest_entry(pointer)
        span = self._get_node_index(self._resolve_alias(entry)).find_span(remaining_keys)
        # A value with invalid indentation does not parse alone.
        span = span or self._get_node_index(self._root_entry).find_span(pointer)
        if span is None:
            return 0, 0
        return span.value_start, span.value_end

    def _find_nearest_entry(self, pointer: Pointer) -> tuple[Entry, Pointer]:
        """Return the deepest entry on `pointer` that indentation identifies, and the remaining keys of `pointer`."""
        entry = self._root_entry
        for depth, key in enumerate(pointer):
            members = self._get_members(entry)
            if key not in members:
                return entry, pointer[depth:]
            entry = members[key]
        return entry, ()

    def _get_node_index(self, entry: Entry) -> "NodeIndex":
        from anchorgate.parsers.data.yaml.node_index import NodeIndex  # noqa: PLC0415

        if entry not in self._node_indexes:
            # The indentation keeps the first line of a block aligned with the following lines.
            line_start = find_line_start(self._text, entry.value_start)
            indentation = " " * (entry.value_start - line_start)
            value_text = indentation + self._text[entry.value_start : entry.end]
            self._node_indexes[entry] = NodeIndex(value_text, line_start, self._find_anchored_node)
        return self._node_indexes[entry]

    def _get_members(self, entry: Entry) -> EntriesByKey:
        """Return the children of `entry`, including those from an alias or a merge key."""
        entry = self._resolve_alias(entry)
        if entry not in self._members:
            members = self._members[entry] = {child.key: child for child in self._get_entries(entry)}
            if "<<" in members and None not in members:
                members.update(self._get_merged_members(members["<<"]) | members)
        return self._members[entry]

    def _get_merged_members(self, merge_entry: Entry) -> EntriesByKey:
        """Return the members that the `<<` entry `merge_entry` adds, up to the first source that requires a parser."""
        merged_members: EntriesByKey = {}
        for source in self._get_merge_sources(merge_entry):
            members = self._get_members(source)
            if not members or None in members:
                break
            merged_members = members | merged_members
        return merged_members

    def _get_merge_sources(self, merge_entry: Entry) -> list[Entry]:
        start = find_content_start(self._text, merge_entry)
        if LIST_ITEM_MARKER.match(self._text, start):
            return self._get_entries(merge_entry)
        is_alias_list = self._text[start] == "[" and self._text.find("{", start, merge_entry.end) < 0
        if is_alias_list:
            aliases = ALIAS.finditer(self._text, start, self._text.find("]", start))
            return [Entry(None, alias.start(), *alias.span()) for alias in aliases]
        return [merge_entry]

    def _get_entries(self, entry: Entry) -> list[Entry]:
        if entry not in self._entries:
            self._entries[entry] = split_entries(self._text, entry)
        return self._entries[entry]

    def _resolve_alias(self, entry: Entry) -> Entry:
        """Return the entry that defines the anchor if the value of `entry` is an alias, and otherwise `entry`."""
        alias = ALIAS.match(self._text, find_content_start(self._text, entry), entry.end)
        if not alias:
            return entry
        anchor_offset = self._find_anchor_offset(alias[1], entry.start)
        if anchor_offset is None:
            return entry
        anchored_entry = self._find_enclosing_entry(anchor_offset)
        if anchored_entry.value_start <= anchor_offset < find_content_start(self._text, anchored_entry):
            return anchored_entry
        return entry  # The anchor is inside a value that requires a parser.

    def _find_anchored_node(self, name: str, alias_offset: int) -> "Node | None":
        anchor_offset = self._find_anchor_offset(name, alias_offset)
        if anchor_offset is None:
            return None
        return self._get_node_index(self._find_enclosing_entry(anchor_offset)).nodes_by_anchor.get(name)

    def _find_anchor_offset(self, name: str, alias_offset: int) -> int | None:
        """Return the offset of the last anchor `name` before `alias_offset`, or None."""
        anchor_offsets = self._anchor_offsets[name]
        preceding_count = bisect_right(anchor_offsets, alias_offset)
        if preceding_count == 0:
            return None
        return anchor_offsets[preceding_count - 1]

    def _find_enclosing_entry(self, offset: int) -> Entry:
        """Return the deepest entry that contains `offset`."""
        entry = self._root_entry
        while entry is self._root_entry or entry.key is not None:
            children = self._get_entries(entry)
            if not children or offset < children[0].start:
                break
            entry = children[bisect_right(children, offset, key=lambda child: child.start) - 1]
        return entry

    @cached_property
    def _anchor_offsets(self) -> dict[str, list[int]]:
        offsets_by_name = defaultdict(list)
        for anchor in ANCHOR.finditer(self._text):
            offsets_by_name[anchor[1]].append(anchor.start())
        return offsets_by_name
