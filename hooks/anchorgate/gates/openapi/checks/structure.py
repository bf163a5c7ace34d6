"""Validation of a spec, and of the target of each reference, against the official meta-schema."""

import re
from collections.abc import Iterator
from functools import reduce
from operator import getitem
from typing import Any

from anchorgate.core.messages import format_value
from anchorgate.gates.openapi import rules
from anchorgate.gates.openapi.checks.references import create_wrong_kind_violation, find_misplaced_references
from anchorgate.gates.openapi.config import OpenApiConfig
from anchorgate.gates.openapi.registry import register_check
from anchorgate.gates.openapi.validation.meta_schemas import (
    get_dialect_validator,
    get_kind_validator,
    get_nonstandard_dialect,
    is_unknown_dialect,
)
from anchorgate.gates.openapi.violation import Violation, get_field_ids
from anchorgate.parsers.data.document import Document
from anchorgate.parsers.data.pointers import Pointer
from anchorgate.parsers.data.references import DocumentNode
from anchorgate.parsers.json_schema.messages import SchemaError
from anchorgate.parsers.openapi.spec import Spec
from anchorgate.parsers.openapi.visitor import Reference

RULES_BY_ERROR_KIND = {"missing": rules.MISSING_FIELD, "unknown": rules.UNKNOWN_FIELD, "value": rules.INVALID_VALUE}
LOWER_CASE_STATUS_RANGE = r"[1-5](?:x[xX]|Xx)"
KEY_FORMAT_HINTS = {
    "paths": 'a path must start with "/"',
    "responses": 'use a status code such as "200", a range such as "2XX" (from 3.0), or "default"',
}


@register_check
def check_structure(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report missing fields, unknown fields and invalid values, and references to the wrong kind of object."""
    return _StructureValidator(spec).find_violations()


def create_version_violation(root: DocumentNode) -> Violation:
    """Return the violation for `root`, a parsed document that declares no supported version."""
    data = root.value
    if isinstance(data, dict) and "openapi" in data:
        message = f"must be version 3.0.x, 3.1.x or 3.2.x, not {format_value(data['openapi'])}"
        if str(data["openapi"]).startswith("2"):
            message += '; for 2.0 write swagger: "2.0"'
        return Violation(rules.UNKNOWN_VERSION, message, root.get_child("openapi"))
    message = 'missing version field "openapi" or "swagger"'
    if data is None:
        message += "; the document is empty"
    elif not isinstance(data, dict):
        message += "; the document is not a mapping"
    return Violation(rules.UNKNOWN_VERSION, message, root)


class _StructureValidator:
    def __init__(self, spec: Spec) -> None:
        self._spec = spec
        self._nodes_with_type_errors: set[tuple[Document, Pointer]] = set()
        self._misplaced_ids = {id(reference.parent.value) for reference in find_misplaced_references(spec)}

    def find_violations(self) -> Iterator[Violation]:
        root = self._spec.root
        yield from self._convert_errors(get_kind_validator(self._spec, "root").find_errors(root.value), root)
        for reference in self._spec.untyped_references:
            yield from self._check_target(reference)
        yield from self._check_inlined_values()
        if self._spec.has_json_schema:
            yield from self._check_nonstandard_dialects()

    def _check_target(self, reference: Reference) -> Iterator[Violation]:
        """Validate the target of `reference` as the kind of object that the reference replaces."""
        target = reference.target
        assert isinstance(target, DocumentNode)
        errors = get_kind_validator(self._spec, reference.kind).find_errors(target.value)
        if not self._spec.has_conflicting_kind(target):
            for violation in self._convert_errors(errors, target):
                origin = (reference.parent.get_child(reference.key), "referenced here")
                yield violation._replace(related=[*violation.related, origin])
        elif (target.document, target.pointer) not in self._nodes_with_type_errors:
            # A target that is also valid as the expected kind works, but from 3.1 any mapping is a valid schema.
            accepts_any_mapping = reference.kind == "schema" and self._spec.has_json_schema
            violation = create_wrong_kind_violation(self._spec, reference)
            yield violation._replace(is_warning=not errors and not accepts_any_mapping)

    def _check_inlined_values(self) -> Iterator[Violation]:
        if not self._spec.value_references:
            return
        from anchorgate.gates.openapi.validation.inlined_values import validate_inlined_values  # noqa: PLC0415

        for owner, inlined_value, errors in validate_inlined_values(self._spec):
            yield from self._convert_errors(errors, owner, inlined_value)

    def _check_nonstandard_dialects(self) -> Iterator[Violation]:
        """Validate the Schema Objects in other JSON Schema drafts, which the official meta-schema skips."""
        root = self._spec.root
        default_dialect = get_nonstandard_dialect(root.value.get("jsonSchemaDialect"))
        schemas = self._spec.get_schemas_with("$schema")
        if default_dialect:
            schemas = self._spec.objects["schema"]
            if is_unknown_dialect(default_dialect):
                yield _create_dialect_violation(root.get_child("jsonSchemaDialect"))
        for schema in schemas:
            declared_dialect = schema.get("$schema", str)
            dialect = get_nonstandard_dialect(declared_dialect or default_dialect)
            if not dialect:
                continue
            if validator := get_dialect_validator(dialect):
                yield from self._convert_errors(validator.find_errors(schema.value), schema)
            elif declared_dialect:
                yield _create_dialect_violation(schema.get_child("$schema"))

    def _convert_errors(
        self, errors: list[SchemaError], validated_node: DocumentNode, inlined_value: Any = None
    ) -> Iterator[Violation]:
        """Convert `errors` in `validated_node`, or in its copy `inlined_value`, to violations."""
        if not errors:
            return
        from anchorgate.gates.openapi.validation.error_merging import merge_errors  # noqa: PLC0415

        data = inlined_value or validated_node.value
        get_child = DocumentNode.get_child if inlined_value else DocumentNode.get_literal_child
        for error in merge_errors(errors, data):
            if self._is_caused_by_misplaced_reference(error, data):
                continue
            node = reduce(get_child, error.pointer, validated_node)
            if error.expected_types:
                self._nodes_with_type_errors.add((node.document, node.pointer))
            yield _create_schema_violation(error, node)

    def _is_caused_by_misplaced_reference(self, error: SchemaError, data: Any) -> bool:
        """Return whether `error` is in a misplaced `$ref` mapping, or in the `$ref` of one that replaces a map."""
        pointer = error.pointer
        if pointer[-1:] == ("$ref",):
            pointer = pointer[:-1]
        return id(reduce(getitem, pointer, data)) in self._misplaced_ids


def _create_schema_violation(error: SchemaError, node: DocumentNode) -> Violation:
    message = error.message
    if hint := _get_hint(error, node):
        message += f"; {hint}"
    violation = Violation(RULES_BY_ERROR_KIND[error.kind], message, node, key=error.relative_pointer)
    if error.suggestion:
        violation = violation._replace(misspelled_fields=get_field_ids(error.suggestion, node.value))
    if error.kind == "missing" and error.relative_pointer:
        violation = violation._replace(related=[(node, "object starts here")])
    return violation


def _create_dialect_violation(dialect: DocumentNode) -> Violation:
    message = f"unknown dialect {format_value(dialect.value)}; the keywords of its schemas were not checked"
    return Violation(rules.UNCHECKED_SCHEMA, message, dialect)


def _get_hint(error: SchemaError, node: DocumentNode) -> str | None:
    """Return the fix for `error` at `node`, if it is a common mistake."""
    if not node.pointer:
        return None
    key = str(node.pointer[-1])
    if key == "$ref" and node.value is None:
        return "an unquoted # starts a comment"
    if key == "required" and isinstance(node.value, bool) and "array" in error.expected_types:
        return 'list the property under "required" in the parent schema'
    if node.pointer == ("host",) and not error.expected_types:
        return 'use only a host and port, and move the rest to "schemes" and "basePath"'
    if error.kind == "unknown" and not error.suggestion:
        if key == "responses" and re.fullmatch(LOWER_CASE_STATUS_RANGE, error.keys[0]):
            return f"a range (from 3.0) is upper case: {format_value(error.keys[0].upper())}"
        return KEY_FORMAT_HINTS.get(key)
    return None
