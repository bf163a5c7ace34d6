"""Runs every registered check on a spec."""

from anchorgate.gates.openapi import rules
from anchorgate.gates.openapi.checks import (  # noqa: F401 (importing a module registers its checks)
    discriminators,
    examples,
    field_constraints,
    headers,
    house_rules,
    ignored_fields,
    links,
    media_types,
    names,
    parameters,
    paths,
    references,
    required_properties,
    schema_constraints,
    security,
    servers,
    structure,
    tags,
)
from anchorgate.gates.openapi.config import OpenApiConfig
from anchorgate.gates.openapi.registry import CHECKS
from anchorgate.gates.openapi.violation import AnyViolation, ParseViolation
from anchorgate.parsers.openapi.spec import Spec


def find_violations(spec: Spec, config: OpenApiConfig) -> list[AnyViolation]:
    """Return the parse errors of the files of `spec`, then the distinct violations that the checks yield."""
    parse_violations: list[AnyViolation] = [
        ParseViolation(document, error) for document in spec.documents.values() for error in document.errors
    ]
    if not spec.root.document.is_parsed:
        return parse_violations
    if not spec.version:
        return [*parse_violations, structure.create_version_violation(spec.root)]
    violations = [violation for check in CHECKS for violation in check(spec, config)]
    misspelled_fields = {field for violation in violations for field in violation.misspelled_fields}
    # A value with an unsupported tag or key was not loaded as written.
    unloaded_values = {
        (violation.document, violation.pointer) for violation in parse_violations if violation.rule is rules.PARSE_ERROR
    }
    distinct_violations = {}
    for violation in violations:
        if misspelled_fields and not misspelled_fields.isdisjoint(violation.missing_fields):
            continue
        if (violation.document, violation.node.pointer) in unloaded_values:
            continue
        # An object can be visited twice: directly, and inside a parent that is the target of another reference.
        unique_key = (violation.rule.id, violation.message, violation.document, violation.node.pointer, violation.key)
        distinct_violations[unique_key] = violation
    return [*parse_violations, *distinct_violations.values()]
