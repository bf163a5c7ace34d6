"""Converts violations to findings, with one finding for the violations that share a cause."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from anchorgate.core.findings import Finding, Location, RelatedLocation, Severity
from anchorgate.core.messages import format_suggestion
from anchorgate.core.rules import Rule
from anchorgate.gates.openapi import rules
from anchorgate.gates.openapi.violation import AnyViolation

# Bounds the time that suggestions take in a spec with many broken references.
MAX_SUGGESTION_COMPARISON_COUNT = 30_000


class _GroupKey(NamedTuple):
    """The attributes that the violations of one finding share."""

    rule: Rule
    severity: Severity
    message: str
    cause: object


_Groups = dict[_GroupKey, dict[Location, AnyViolation]]


def create_findings(
    violations: list[AnyViolation], get_severity: Callable[[AnyViolation], Severity | None]
) -> Iterator[Finding]:
    """Yield one finding for each group, at its first location. The other locations become related locations."""
    groups: _Groups = defaultdict(dict)
    for violation in violations:
        if severity := get_severity(violation):
            # Each YAML alias repeats the violations of its anchor, at the anchor's location.
            location = violation.get_location()
            group_key = _GroupKey(violation.rule, severity, violation.message, violation.cause or location)
            groups[group_key].setdefault(location, violation)
    rejected_ref_locations = _find_rejected_ref_locations(groups)
    comparison_count = 0
    for group_key, group in groups.items():
        # The target of a `$ref` that must be removed is irrelevant.
        if group_key.rule is rules.BROKEN_REF and group.keys() <= rejected_ref_locations:
            continue
        location, *other_locations = group
        violation = group[location]
        message = violation.format_message()
        unknown_name, candidates = violation.suggestion_input
        comparison_count += len(candidates)
        if candidates and comparison_count <= MAX_SUGGESTION_COMPARISON_COUNT:
            message += format_suggestion(unknown_name, candidates)
        related = violation.get_related_locations()
        related += (RelatedLocation(other_location, "also here") for other_location in other_locations)
        finding = violation.rule.create_finding(message, location, related=tuple(related), hint=violation.hint)
        yield finding._replace(severity=group_key.severity)


def _find_rejected_ref_locations(groups: _Groups) -> set[Location]:
    """Return the locations at which `misplaced-ref` is reported as an error."""
    locations: set[Location] = set()
    for group_key, group in groups.items():
        if group_key.rule is rules.MISPLACED_REF and group_key.severity == "error":
            locations.update(group)
    return locations
