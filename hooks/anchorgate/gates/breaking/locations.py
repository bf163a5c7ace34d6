"""Locates a change in the new version. A removal is located where the removed text was."""

from collections.abc import Hashable

from anchorgate.core.findings import DataLocation, Location
from anchorgate.gates.breaking.comparison import Change
from anchorgate.gates.breaking.names import find_value
from anchorgate.parsers.data.references import DocumentNode


class ChangeLocator:
    def __init__(self) -> None:
        self._neighbors: dict[Hashable, dict[str, str]] = {}

    def get_location(self, change: Change) -> Location:
        if not change.is_removal or not change.old.pointer:
            return change.new.get_location()
        container = _find_container(change)
        key = change.old.pointer[-1]
        neighbor_keys = self._find_neighbor(change.old, container)
        location = DataLocation(*container.get_location(*neighbor_keys))
        location.pointer = (*container.pointer, key)  # `[[overrides]]` must match the removed node, not its neighbor.
        return location

    def _find_neighbor(self, old: DocumentNode, container: DocumentNode) -> list[str | int]:
        """Return the key of the child of `container` that is nearest to the position of `old`, if there is one."""
        key = old.pointer[-1]
        if isinstance(key, int):
            is_list = type(container.value) is list and container.value
            return [min(key, len(container.value) - 1)] if is_list else []
        old_container = find_value(old, len(old.pointer) - 1)
        if type(old_container) is not dict or type(container.value) is not dict:
            return []
        cache_key = (id(old_container), id(container.value))
        if cache_key not in self._neighbors:
            self._neighbors[cache_key] = _map_to_neighbors(list(old_container), container.value)
        return list(filter(None, [self._neighbors[cache_key].get(key)]))


def _find_container(change: Change) -> DocumentNode:
    """Return `change.new`, or its child that contained the removed node, such as `properties`."""
    new, parent_keys = change.new, change.old.pointer[-2:-1]
    if type(new.value) is dict and parent_keys and parent_keys != new.pointer[-1:] and parent_keys[0] in new.value:
        return new.get_child(parent_keys[0])
    return new


def _map_to_neighbors(old_keys: list[str], new_mapping: dict[str, object]) -> dict[str, str]:
    """Map each of `old_keys` to the next one that `new_mapping` has, or else to the last key of `new_mapping`."""
    neighbors = {}
    neighbor = next(reversed(new_mapping), "")
    for key in reversed(old_keys):
        if key in new_mapping:
            neighbor = key
        neighbors[key] = neighbor
    return neighbors
