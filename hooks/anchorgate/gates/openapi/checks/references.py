"""Checks of the position and the target of each reference."""

from collections.abc import Iterator
from typing import cast

from anchorgate.core.messages import add_article, format_value
from anchorgate.core.rules import Rule
from anchorgate.gates.openapi import rules
from anchorgate.gates.openapi.config import OpenApiConfig
from anchorgate.gates.openapi.registry import register_check
from anchorgate.gates.openapi.validation.cycles import find_cycles
from anchorgate.gates.openapi.violation import Violation, get_field_ids
from anchorgate.parsers.data.references import (
    DocumentNode,
    KeyNotFoundError,
    RemoteReferenceError,
    TargetFileNotFoundError,
    UnparsedTargetError,
)
from anchorgate.parsers.json_schema.messages import describe_value
from anchorgate.parsers.openapi.object_types import REFERABLE_KINDS, VALUE_KIND
from anchorgate.parsers.openapi.spec import Spec
from anchorgate.parsers.openapi.visitor import Reference

BUNDLER_HINT = 'if a bundler resolves this reference, set misplaced-ref = "off" under [rules]'
IRREGULAR_KIND_DESCRIPTIONS = {
    VALUE_KIND: "this value",
    "root": "a whole spec",
    "primitives-items": "an items object",
    "oauth-flow": "an OAuth flow",
}


@register_check
def check_unresolved_references(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report each reference that cannot be resolved. `check_link_operation_refs` covers `operationRef`."""
    implicit_references = (reference for reference in spec.implicit_references if reference.kind != "operation")
    for reference in (*spec.references, *implicit_references):
        if not isinstance(reference.target, DocumentNode):
            yield from report_unresolved_reference(reference)


@register_check
def check_circular_references(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report one reference of each cycle that consists only of references."""
    references_by_id = {}
    target_ids = {}
    for reference in spec.references:
        if isinstance(reference.target, DocumentNode):
            parent_id = id(reference.parent.value)
            references_by_id[parent_id] = reference
            target_ids[parent_id] = id(reference.target.value)
    for parent_id in find_cycles(target_ids):
        reference = references_by_id[parent_id]
        yield _create_violation(reference, f"circular {_describe_reference(reference)}")


@register_check
def check_misplaced_references(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report each `$ref` that replaces a kind of object that must be inline."""
    for reference in find_misplaced_references(spec):
        message = (
            f"$ref is not allowed here; version {spec.version} requires {_describe_kind(reference.kind)} to be inline"
        )
        yield Violation(rules.MISPLACED_REF, message, reference.parent, key=("$ref",), hint=BUNDLER_HINT)


@register_check
def check_indirect_references(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report each `$ref` whose pointer resolves only in the bundled spec."""
    if not spec.indirections:
        return
    misplaced_ids = {id(reference.parent.value) for reference in find_misplaced_references(spec)}
    for reference in spec.references:
        indirection = _get_indirection(spec, reference)
        if indirection is None or id(indirection.value) in misplaced_ids:
            continue
        reason = "its pointer passes through another $ref"
        if indirection.value is spec.root.value:
            reason = "its pointer is relative to the root file, not to this one"
        violation = _create_violation(reference, f"{_describe_reference(reference)} requires a bundler: {reason}")
        yield violation._replace(rule=rules.MISPLACED_REF, hint=BUNDLER_HINT)


def find_misplaced_references(spec: Spec) -> list[Reference]:
    referable_kinds = REFERABLE_KINDS[spec.version or ""]
    return [reference for reference in spec.references if reference.kind not in referable_kinds]


def has_bundler_layout(spec: Spec) -> bool:
    """Return whether `spec` has a reference to another file that resolves, but only with a bundler."""
    referable_kinds = REFERABLE_KINDS.get(spec.version or "", ())
    return any(
        reference.kind not in referable_kinds or _get_indirection(spec, reference)
        for reference in spec.references
        if isinstance(reference.target, DocumentNode) and reference.target.document is not reference.parent.document
    )


def _get_indirection(spec: Spec, reference: Reference) -> DocumentNode | None:
    return spec.indirections.get((reference.text, reference.parent.document.path))


def report_unresolved_reference(reference: Reference) -> Iterator[Violation]:
    """Yield the violation for `reference`, whose target is a `ResolutionError`."""
    error = reference.target
    if isinstance(error, UnparsedTargetError):  # Reported as `parse-error` in the target file.
        return
    description = _describe_reference(reference)
    if isinstance(error, RemoteReferenceError):
        message = f"remote {description} was not checked; copy the file into the repository"
        yield _create_violation(reference, message)._replace(rule=rules.UNCHECKED_REF)
    elif isinstance(error, KeyNotFoundError):
        yield _create_missing_key_violation(reference, error)
    elif isinstance(error, TargetFileNotFoundError):
        violation = _create_violation(reference, f"cannot resolve {description}: file not found")
        yield violation._replace(suggestion_input=(error.name, error.sibling_names))
    else:
        yield _create_violation(reference, f"{description} {error}")


def create_wrong_kind_violation(spec: Spec, reference: Reference) -> Violation:
    """Return the violation for `reference`, whose target is not of the expected kind."""
    target = cast(DocumentNode, reference.target)
    if declared_kind := spec.get_declared_kind(target):
        actual = _describe_kind(declared_kind)
    elif isinstance(target.value, dict):
        actual = "a whole section"
    else:
        actual = describe_value(target.value)
    message = f"the target of {_describe_reference(reference)} must be {_describe_kind(reference.kind)}, not {actual}"
    return _create_violation(reference, message)


def _create_missing_key_violation(reference: Reference, error: KeyNotFoundError) -> Violation:
    message = f"cannot resolve {_describe_reference(reference)}"
    if not reference.text.endswith(error.name):
        message += f": key {format_value(error.name)} not found"
    violation = _create_violation(reference, message)._replace(missing_fields=get_field_ids(error.name, error.parent))
    if isinstance(error.parent, dict):
        return violation._replace(suggestion_input=(error.name, error.parent))
    return violation


def _create_violation(reference: Reference, message: str) -> Violation:
    rule, _ = _classify_reference(reference)
    return Violation(
        rule, message, reference.parent, key=(reference.key,), cause=id(reference.target), show_pointer=False
    )


def _describe_reference(reference: Reference) -> str:
    _, label = _classify_reference(reference)
    return f"{label} {format_value(reference.text)}"


def _classify_reference(reference: Reference) -> tuple[Rule, str]:
    """Return the rule that `reference` violates if it is broken, and its label in messages."""
    if reference.key in ("$ref", "$dynamicRef"):
        return rules.BROKEN_REF, reference.key
    if reference.kind == "operation":
        return rules.LINK_TARGET, reference.key
    if reference.kind == "security-scheme":
        return rules.UNDEFINED_SECURITY, "security scheme"
    return rules.DISCRIMINATOR, "discriminator mapping"


def _describe_kind(kind: str) -> str:
    """Return a noun phrase for `kind`, such as "a path item" or "an info object"."""
    if kind in IRREGULAR_KIND_DESCRIPTIONS:
        return IRREGULAR_KIND_DESCRIPTIONS[kind]
    description = add_article(kind.replace("-", " "))
    if kind.endswith("s") or kind in ("info", "external-documentation"):
        return f"{description} object"
    return description
