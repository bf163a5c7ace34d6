"""Compares two versions of a spec, and converts the edits to findings."""

import os
from collections.abc import Callable
from functools import cached_property

from anchorgate.core.findings import Finding, Location, RelatedLocation
from anchorgate.core.messages import format_count
from anchorgate.gates.breaking import rules
from anchorgate.gates.breaking.acceptance import format_hint, has_major_version_increase, normalize_subject
from anchorgate.gates.breaking.comparison import Change, Edge
from anchorgate.gates.breaking.impact import Edit, ImpactGraph, OperationFinder
from anchorgate.gates.breaking.locations import ChangeLocator
from anchorgate.gates.breaking.operations.comparer import OperationComparer, pair_operations
from anchorgate.gates.breaking.operations.operation import Operation, OperationIndex
from anchorgate.gates.breaking.schemas.keywords import abbreviate_list
from anchorgate.parsers.openapi.spec import Spec

# Returns the subjects of the change's `BREAKING CHANGE` lines. It is called only for a finding, because it runs git.
SubjectLoader = Callable[[], frozenset[str]]

INHERITED_ROOT_FIELDS = ("security", "consumes", "produces")
DEPRECATED_REASON = "the base had deprecated it"
DECLARED_REASON = "a BREAKING CHANGE line names it"
VERSION_REASON = "the major number of info.version increased"


class SpecComparer:
    """Finds the edits from `old_spec` to `new_spec` that break clients."""

    def __init__(self, old_spec: Spec, new_spec: Spec, load_subjects: SubjectLoader) -> None:
        comparer = OperationComparer(old_spec, new_spec)
        self._old_names = comparer.schema_comparer.old_index.names
        self._new_names = comparer.schema_comparer.new_index.names
        self._graph = ImpactGraph(comparer.iter_comparisons(), self._old_names, self._new_names)
        self._is_major_release = has_major_version_increase(old_spec, new_spec)
        self._find_operations = self._graph.create_operation_finder()
        self._locator = ChangeLocator()
        self._load_subjects = load_subjects

    def list_findings(self) -> list[Finding]:
        return list(map(self._create_finding, self._graph.list_edits()))

    def _create_finding(self, edit: Edit) -> Finding:
        change = edit.change
        operations = self._find_operations(edit)
        labels = [operation.label for operation in operations]
        message = self._new_names.describe_change(change)
        if labels != [change.topic]:  # The message of a removed operation already names it.
            message += f"; affects {abbreviate_list(labels)}"
        rule = rules.BREAKING_CHANGE if change.severity == "error" else rules.RISKY_CHANGE
        related = (RelatedLocation(change.old.get_location(), "in the old version"),)
        finding = rule.create_finding(message, self._locator.get_location(change), related=related)
        if reason := self._find_acceptance_reason(edit):
            return _accept_finding(finding, reason)
        if change.severity == "warning":
            return finding
        return finding._replace(hint=format_hint(self._list_subjects(change)[-1:] or labels))

    def _find_acceptance_reason(self, edit: Edit) -> str | None:
        if edit.change.is_deprecated:
            return DEPRECATED_REASON
        if self._is_major_release:
            return VERSION_REASON
        subjects = self._load_subjects()
        if not subjects:
            return None
        if not subjects.isdisjoint(map(normalize_subject, self._list_subjects(edit.change))):
            return DECLARED_REASON
        # Otherwise, every use of the edited object must be in a named property or operation.
        operations = self._find_undeclared_operations(edit)
        if all(_is_declared_operation(operation, subjects) for operation in operations):
            return DECLARED_REASON
        return None

    @cached_property
    def _find_undeclared_operations(self) -> OperationFinder:
        """Lists the operations that reach an edit other than through a property that a declaration names."""
        return self._graph.create_operation_finder(self._is_declared_property)

    def _list_subjects(self, change: Change) -> list[str]:
        """Return the names of the objects that contain `change`. The last is the most specific."""
        return [
            *self._old_names.get_subjects(change.old, change.property_name),
            *self._new_names.get_subjects(change.new, change.property_name),
            *(key for key in INHERITED_ROOT_FIELDS if change.new.pointer[:1] == (key,)),
        ]

    def _is_declared_property(self, edge: Edge) -> bool:
        if edge.old is None or edge.new is None:
            return False
        property_subjects = (*self._old_names.get_subjects(edge.old)[1:], *self._new_names.get_subjects(edge.new)[1:])
        return not self._load_subjects().isdisjoint(map(normalize_subject, property_subjects))


def check_deleted_spec(spec: Spec, load_subjects: SubjectLoader) -> list[Finding]:
    """Report the removal of all operations of `spec` as one finding."""
    operations = OperationIndex(spec).list_operations()
    if not operations:
        return []
    path = spec.root.document.path
    labels = abbreviate_list([operation.label for operation in operations])
    message = f"the spec was deleted with its {format_count(len(operations), 'operation')}; affects {labels}"
    name = os.path.basename(path)
    finding = rules.BREAKING_CHANGE.create_finding(message, Location(path, 1, 1), hint=format_hint([name]))
    active_operations = [operation for operation in operations if operation.node.value.get("deprecated") is not True]
    if not active_operations:
        return [_accept_finding(finding, DEPRECATED_REASON)]
    subjects = load_subjects()
    if normalize_subject(name) in subjects or all(_is_declared_operation(item, subjects) for item in active_operations):
        return [_accept_finding(finding, DECLARED_REASON)]
    return [finding]


def find_successor(old_spec: Spec, new_specs: list[Spec]) -> Spec | None:
    """Return the one of `new_specs` that has the most operations of `old_spec`, if it has at least half of them."""
    old_operations = OperationIndex(old_spec).list_operations()

    def count_kept_operations(spec: Spec) -> int:
        pairs = pair_operations(old_operations, OperationIndex(spec).list_operations())
        return len([new for _, new in pairs if new])

    successor = max((spec for spec in new_specs if spec.version), key=count_kept_operations, default=None)
    if successor and 2 * count_kept_operations(successor) >= len(old_operations):
        return successor
    return None


def _is_declared_operation(operation: Operation, subjects: frozenset[str]) -> bool:
    names = filter(None, (operation.label, operation.node.get("operationId", str)))
    return not subjects.isdisjoint(map(normalize_subject, names))


def _accept_finding(finding: Finding, reason: str) -> Finding:
    return finding._replace(severity="warning", hint=f"accepted, because {reason}", is_accepted=True)
