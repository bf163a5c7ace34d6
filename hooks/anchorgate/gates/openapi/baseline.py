"""Separates the violations that a change introduces from those that the base revision already has."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from anchorgate.core.patterns import compile_lazily
from anchorgate.gates.openapi.alignment import Key
from anchorgate.gates.openapi.node_mapping import Address, NodeMapping, get_address
from anchorgate.gates.openapi.violation import AnyViolation, Violation

QUOTED_TEXT = compile_lazily(r'"([^"]*)"')


def remove_preexisting(
    violations: list[AnyViolation], old_violations: list[AnyViolation], mapping: NodeMapping
) -> list[AnyViolation]:
    """Return the `violations` that none of `old_violations` became. Each old one accounts for at most one."""
    indexes_by_key = defaultdict(list)
    for index, violation in enumerate(violations):
        message = _normalize_message(violation.message, {})
        indexes_by_key[violation.rule.id, violation.severity, message, get_violation_address(violation)].append(index)
    preexisting_indexes = set()
    for old_violation in old_violations:
        # A violation of a non-configurable rule prevents all other checks, so it always counts.
        if not old_violation.rule.is_configurable:
            continue
        for message, address in _iter_new_forms(old_violation, mapping):
            if indexes := indexes_by_key.get((old_violation.rule.id, old_violation.severity, message, address)):
                preexisting_indexes.add(indexes.pop())
                break
    return [violation for index, violation in enumerate(violations) if index not in preexisting_indexes]


def get_violation_address(violation: AnyViolation) -> Address:
    return violation.document.path, violation.pointer


def _iter_new_forms(violation: AnyViolation, mapping: NodeMapping) -> Iterator[tuple[str, Address]]:
    """Yield each message and address that the old `violation` can have after the change, the most likely first."""
    addresses = [get_violation_address(violation)]
    if isinstance(violation, Violation):
        # A conflict between two nodes is reported at the later one, which a reordering changes.
        addresses += (get_address(node) for node, _ in violation.related)
    for address in filter(None, map(mapping.find_new_address, addresses)):
        yield _normalize_message(violation.message, {}), address
        yield _normalize_message(violation.message, mapping.renamed_keys), address


def _normalize_message(message: str, renamed_keys: Mapping[Key, Key]) -> str:
    """Apply `renamed_keys` to the quoted names in `message`, and drop the part of a reference that a move changes."""

    def normalize_name(match: re.Match[str]) -> str:
        name = str(renamed_keys.get(match[1], match[1])).rpartition("/")[2]
        return f'"{renamed_keys.get(name, name)}"'

    return QUOTED_TEXT.sub(normalize_name, message)
