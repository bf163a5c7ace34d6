"""Finds the node at an offset, in amortized time that does not grow with the width or depth of the tree."""

from bisect import bisect_right
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node


class NodeFinder:
    """Resumes each search from the previous result. tree-sitter's search starts at the root and scans each sibling."""

    def __init__(self, root: "Node") -> None:
        self._node_path = [root]
        self._children_cache: dict[Node, tuple[list[Node], list[int]]] = {}

    def find_path(self, offset: int) -> list["Node"]:
        """Return the nodes from the root to the smallest one that contains `offset`. The next call mutates the list."""
        node_path = self._node_path
        while len(node_path) > 1 and not node_path[-1].start_byte <= offset < node_path[-1].end_byte:
            node_path.pop()
        while (node := node_path[-1]).child_count:
            if node not in self._children_cache:
                self._children_cache[node] = node.children, [child.end_byte for child in node.children]
            children, end_offsets = self._children_cache[node]
            index = bisect_right(end_offsets, offset)
            if index == len(children) or children[index].start_byte > offset:
                break
            node_path.append(children[index])
        return node_path
