"""Detects the parts of a spec that a change does not affect, so that they need no comparison."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from anchorgate.parsers.data.references import DocumentNode
from anchorgate.parsers.openapi.spec import Spec

PairId = tuple[int, int]
ValuePair = tuple[Any, Any]


class UnchangedIndex:
    """Compares values of `old_spec` and `new_spec` literally, and then the targets of their references."""

    def __init__(self, old_spec: Spec, new_spec: Spec) -> None:
        self._has_same_version = old_spec.version == new_spec.version
        self._old_targets = _map_targets(old_spec)
        self._new_targets = _map_targets(new_spec)
        self._visited_ids: set[PairId] = set()
        self._changed_ids: set[PairId] = set()
        self._referrer_ids: dict[PairId, list[PairId]] = defaultdict(list)

    def is_unchanged(self, old_value: Any, new_value: Any) -> bool:
        """Return whether the values, which must be parts of the two specs, certainly have the same meaning."""
        if not self._has_same_version:
            return False
        stack = [(old_value, new_value)]
        while stack:
            old, new = stack.pop()
            pair_id = (id(old), id(new))
            if pair_id not in self._visited_ids:
                self._visited_ids.add(pair_id)
                stack += self._visit_pair(pair_id, old, new)
        return (id(old_value), id(new_value)) not in self._changed_ids

    def _visit_pair(self, pair_id: PairId, old: Any, new: Any) -> Iterator[ValuePair]:
        """Mark the pair as changed, or yield the pairs of reference targets that its result depends on."""
        target_pairs: list[ValuePair] = []
        if old != new or not self._collect_targets(old, new, target_pairs):
            self._mark_changed(pair_id)
            return
        for old_target, new_target in target_pairs:
            target_id = (id(old_target), id(new_target))
            self._referrer_ids[target_id].append(pair_id)
            if target_id in self._changed_ids:
                self._mark_changed(pair_id)
            yield old_target, new_target

    def _collect_targets(self, old: Any, new: Any, target_pairs: list[ValuePair]) -> bool:
        """Append the targets of the references in two equal values. Return False if they need a full comparison."""
        if type(old) is list:
            return all(self._collect_targets(item, new[index], target_pairs) for index, item in enumerate(old))
        if type(old) is not dict:
            return type(old) is type(new)  # In Python, 1 equals true.
        if "discriminator" in old:  # It depends on the names of schemas, and on subtypes that it does not reference.
            return False
        if "$ref" in old:
            target_pairs.append((self._old_targets.get(id(old)), self._new_targets.get(id(new))))
        for key, child in old.items():
            if type(child) is not str and not self._collect_targets(child, new[key], target_pairs):
                return False
        return True

    def _mark_changed(self, pair_id: PairId) -> None:
        stack = [pair_id]
        while stack:
            changed_id = stack.pop()
            self._changed_ids.add(changed_id)
            stack += self._referrer_ids.pop(changed_id, ())


def _map_targets(spec: Spec) -> dict[int, Any]:
    """Return the value that each `$ref` mapping refers to, by the mapping's id."""
    targets = {
        id(parent.value): target.value for _, parent, target, _ in spec.references if type(target) is DocumentNode
    }
    for document in spec.documents.values():
        targets.update((key, node.value) for key, node in document.inlined_values.items())
    return targets
