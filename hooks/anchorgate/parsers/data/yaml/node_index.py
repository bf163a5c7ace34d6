"""Offsets of the values in one entry of a YAML file, from ruamel's nodes."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from anchorgate.parsers.data.pointers import Pointer
from anchorgate.parsers.data.yaml.nodes import AliasNode, compose_documents, get_scalar_text, is_merge_key, walk_nodes

# For each key or index, the node that starts the entry and the node of its value.
Members = dict[str | int, tuple[Node, Node]]


class EntrySpan(NamedTuple):
    """The offsets of a key or list item, and of its value."""

    entry_start: int
    value_start: int
    value_end: int


class NodeIndex:
    """Maps pointers to offsets for `text`, which begins at offset `start` in its file.

    `find_anchored_node` takes the name and offset of an alias whose anchor is outside `text`.
    """

    def __init__(self, text: str, start: int, find_anchored_node: Callable[[str, int], Node | None]) -> None:
        self._root: Node | None = None
        self._find_anchored_node = find_anchored_node
        self._members: dict[int, Members] = {}
        with suppress(YAMLError, ValueError, AssertionError):
            self._root = next(iter(compose_documents(text, start)), None)

    def find_span(self, pointer: Pointer) -> EntrySpan | None:
        """Return the span at `pointer` or its nearest existing ancestor, or None if `text` does not parse."""
        if self._root is None:
            return None
        entry_node = value_node = self._resolve_alias(self._root)
        for key in pointer:
            members = self._get_members(value_node)
            if key not in members:
                break
            entry_node, value_node = map(self._resolve_alias, members[key])
        return EntrySpan(entry_node.start_mark.index, value_node.start_mark.index, value_node.end_mark.index)

    @cached_property
    def nodes_by_anchor(self) -> dict[str, Node]:
        """The last node that has each anchor."""
        if self._root is None:
            return {}
        return {str(node.anchor): node for node in walk_nodes(self._root) if node.anchor}

    def _resolve_alias(self, node: Node) -> Node:
        if not isinstance(node, AliasNode):
            return node
        return node.target or self._find_anchored_node(node.value, node.start_mark.index) or node

    def _get_members(self, node: Node) -> Members:
        if id(node) in self._members:
            return self._members[id(node)]
        members = self._members[id(node)] = {}
        if isinstance(node, SequenceNode):
            members.update((index, (item, item)) for index, item in enumerate(node.value))
        elif isinstance(node, MappingNode):
            for key, value in node.value:
                if is_merge_key(key):
                    members.update(self._get_merged_members(self._resolve_alias(value)) | members)
                if isinstance(key, ScalarNode):
                    members[get_scalar_text(key)] = (key, value)
        return members

    def _get_merged_members(self, merge_value: Node) -> Members:
        sources = merge_value.value if isinstance(merge_value, SequenceNode) else [merge_value]
        members: Members = {}
        for source in reversed(sources):
            members.update(self._get_members(self._resolve_alias(source)))
        return members
