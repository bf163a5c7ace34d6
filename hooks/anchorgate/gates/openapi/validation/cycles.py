"""Cycle detection in a graph whose nodes have at most one successor."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

Node = TypeVar("Node")


def find_cycles(successors: Mapping[Node, Node]) -> Iterator[Node]:
    """Yield one node of each cycle in `successors`."""
    unvisited = dict(successors)
    for node in successors:
        chain = set()
        while node in unvisited:
            chain.add(node)
            node = unvisited.pop(node)
        if node in chain:
            yield node
