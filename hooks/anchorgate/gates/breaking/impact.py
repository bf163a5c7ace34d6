"""Groups the changes of a comparison graph into edits, and finds the operations that each one affects."""

import re
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import reduce
from operator import or_
from typing import NamedTuple

from anchorgate.gates.breaking.comparison import Change, Comparison, Edge
from anchorgate.gates.breaking.names import NameIndex, get_position
from anchorgate.gates.breaking.operations.operation import Operation


class Edit(NamedTuple):
    """The most severe `change` of one edit, and the `comparisons` that have a change of that severity."""

    change: Change
    comparisons: list[Comparison]


OperationFinder = Callable[[Edit], list[Operation]]


class ImpactGraph:
    """Evaluates the comparison of each operation, and all that are nested in it."""

    def __init__(
        self, roots: Iterable[tuple[Operation, Comparison]], old_names: NameIndex, new_names: NameIndex
    ) -> None:
        self._old_names = old_names
        self._new_names = new_names
        self._operations = {comparison: operation for operation, comparison in roots if comparison.get_results()}
        self._parents: dict[Comparison, list[tuple[Comparison, Edge]]] = defaultdict(list)
        self._changes: list[tuple[Comparison, Change]] = []
        queue = list(self._operations)
        for comparison in queue:
            for result in comparison.get_results():
                if isinstance(result, Change):
                    self._changes.append((comparison, result))
                    continue
                if result.comparison not in self._parents:
                    queue.append(result.comparison)
                self._parents[result.comparison].append((comparison, result))

    def list_edits(self) -> list[Edit]:
        edits: dict[Hashable, Edit] = {}
        for comparison, change in self._iter_attributed_changes():
            key = (get_position(change.new), change.topic, change.is_deprecated)
            edit = edits.get(key)
            if edit is None or (change.severity, edit.change.severity) == ("error", "warning"):
                edits[key] = Edit(change, [comparison])
            elif change.severity == edit.change.severity:
                edit.comparisons.append(comparison)
        return list(edits.values())

    def create_operation_finder(self, is_excluded: Callable[[Edge], bool] = lambda edge: False) -> OperationFinder:
        """Return the function that lists the operations that reach an edit without an edge that `is_excluded`."""
        operations = list(self._operations.values())
        # Bit N of a comparison's mask is set if operation N reaches it.
        masks = defaultdict(int, {comparison: 1 << index for index, comparison in enumerate(self._operations)})
        pending = OrderedDict.fromkeys(self._operations)
        while pending:
            parent, _ = pending.popitem(last=False)
            for edge in parent.get_results():
                if isinstance(edge, Edge) and masks[parent] & ~masks[edge.comparison] and not is_excluded(edge):
                    masks[edge.comparison] |= masks[parent]
                    pending[edge.comparison] = None

        def find_operations(edit: Edit) -> list[Operation]:
            mask = reduce(or_, (masks[comparison] for comparison in edit.comparisons))
            return [operations[match.start()] for match in re.finditer("1", f"{mask:b}"[::-1])]

        return find_operations

    def _find_ancestors(self, start: Comparison) -> list[Comparison]:
        """Return `start` and the comparisons that reach it without a redirection."""
        queue, visited = [start], {start}
        for comparison in queue:
            for parent, edge in self._parents.get(comparison, ()):
                if parent not in visited and not self._is_redirection(edge):
                    visited.add(parent)
                    queue.append(parent)
        return queue

    def _iter_attributed_changes(self) -> Iterator[tuple[Comparison, Change]]:
        """Yield each change. If it only results from referencing another existing component, move it to the `$ref`."""
        for comparison, change in self._changes:
            new_name, _ = self._new_names.find_component(change.new)
            old_name, _ = self._old_names.find_component(change.old)
            if new_name == old_name or new_name not in self._old_names.component_names:
                yield comparison, change
                continue
            ancestors = self._find_ancestors(comparison)
            if any(ancestor in self._operations for ancestor in ancestors):
                yield comparison, change
            for ancestor in ancestors:
                for parent, edge in self._parents.get(ancestor, ()):
                    if edge.old and edge.new and self._is_redirection(edge):
                        message = f"now references another schema: {self._new_names.describe_change(change)}"
                        yield parent, Change(change.severity, "$ref", message, edge.old, edge.new.get_child("$ref"))

    def _is_redirection(self, edge: Edge) -> bool:
        if edge.old is None or edge.new is None:
            return False
        new_name = self._new_names.get_referenced_name(edge.new)
        return new_name in self._old_names.component_names and new_name != self._old_names.get_referenced_name(edge.old)
