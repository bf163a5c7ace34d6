"""Checks of required properties that their schema forbids."""

from collections.abc import Iterator

from anchorgate.core.messages import format_value
from anchorgate.gates.openapi import rules
from anchorgate.gates.openapi.config import OpenApiConfig
from anchorgate.gates.openapi.registry import register_check
from anchorgate.gates.openapi.validation.composition import get_conjuncts
from anchorgate.gates.openapi.validation.regex import search_pattern
from anchorgate.gates.openapi.violation import Violation, get_field_ids
from anchorgate.parsers.data.references import DocumentNode
from anchorgate.parsers.openapi.spec import Spec

# Each of these may evaluate additional properties for `unevaluatedProperties`.
APPLICATOR_KEYWORDS = {"anyOf", "oneOf", "if", "dependentSchemas", "$dynamicRef", "additionalProperties"}


@register_check
def check_forbidden_required(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report each required property that its schema, or a schema combined with it, forbids."""
    restrictive_ids = _find_restrictive_schema_ids(spec)
    if not restrictive_ids:
        return
    compared_pairs = set()
    for schema in spec.objects["schema"]:
        if id(schema.value) not in restrictive_ids and not _is_composed(schema):
            continue
        conjuncts = get_conjuncts(spec, schema) or [schema]
        restrictive_schemas = [conjunct for conjunct in conjuncts if id(conjunct.value) in restrictive_ids]
        for restrictive_schema in restrictive_schemas:
            for conjunct in conjuncts:
                pair = (id(restrictive_schema.value), id(conjunct.value))
                if pair not in compared_pairs:
                    compared_pairs.add(pair)
                    yield from _check_required_names(conjunct, restrictive_schema)


@register_check
def check_unevaluated_required(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Under `unevaluatedProperties: false`, report each required property that no included schema defines."""
    if not spec.has_json_schema:
        return
    for schema in spec.get_schemas_with("unevaluatedProperties"):
        if schema.value["unevaluatedProperties"] is not False:
            continue
        conjuncts = get_conjuncts(spec, schema) or []
        if any("unevaluatedProperties" in conjunct.value for conjunct in conjuncts if conjunct is not schema):
            continue
        if any(not APPLICATOR_KEYWORDS.isdisjoint(conjunct.value) for conjunct in conjuncts):
            continue
        reason = "is not in properties, and unevaluatedProperties is false"
        for conjunct in conjuncts:
            for index, name in _enumerate_required_names(conjunct):
                if not any(_can_define_property(candidate, name) for candidate in conjuncts):
                    yield _create_violation(conjunct, index, schema.get_child("unevaluatedProperties"), reason)


def _find_restrictive_schema_ids(spec: Spec) -> set[int]:
    """Return the `id` of each schema that has `additionalProperties: false` or a property whose schema is false."""
    schema_ids = {id(schema.value) for schema in spec.get_schemas_with("additionalProperties") if _is_closed(schema)}
    if spec.has_json_schema:
        for schema in spec.get_schemas_with("properties"):
            if False in (schema.get("properties", dict) or {}).values():
                schema_ids.add(id(schema.value))
    return schema_ids


def _check_required_names(schema: DocumentNode, restrictive_schema: DocumentNode) -> Iterator[Violation]:
    """Report each property that `schema` requires and `restrictive_schema` forbids."""
    properties = restrictive_schema.get("properties", dict) or {}
    for index, name in _enumerate_required_names(schema):
        if properties.get(name) is False:
            property_schema = restrictive_schema.get_child("properties").get_child(name)
            yield _create_violation(schema, index, property_schema, "is forbidden, because its schema is false")
        elif _is_closed(restrictive_schema) and not _can_define_property(restrictive_schema, name):
            reason = "is not in properties, and additionalProperties is false"
            if restrictive_schema.value is not schema.value:
                reason += " (it ignores the properties of other allOf entries)"
            violation = _create_violation(schema, index, restrictive_schema.get_child("additionalProperties"), reason)
            missing_fields = get_field_ids("properties", restrictive_schema.value)
            yield violation._replace(suggestion_input=(name, properties), missing_fields=missing_fields)


def _create_violation(schema: DocumentNode, index: int, restriction: DocumentNode, reason: str) -> Violation:
    message = f"required property {format_value(schema.get_value('required')[index])} {reason}"
    related = [(restriction, "forbidden here")]
    return Violation(rules.IMPOSSIBLE_REQUIRED, message, schema, key=("required", index), related=related)


def _enumerate_required_names(schema: DocumentNode) -> list[tuple[int, str]]:
    return [(index, name) for index, name in enumerate(schema.get("required", list) or ()) if isinstance(name, str)]


def _is_closed(schema: DocumentNode) -> bool:
    return schema.value.get("additionalProperties") is False


def _is_composed(schema: DocumentNode) -> bool:
    """Return whether `schema` has `allOf`, or adds `required` to a `$ref`."""
    return "allOf" in schema.value or ("$ref" in schema.value and "required" in schema.value)


def _can_define_property(schema: DocumentNode, name: str) -> bool:
    """Return False only if it is certain that `schema` does not define the property `name`."""
    properties = schema.get_value("properties", {})
    if not isinstance(properties, dict) or name in properties:
        return True
    return any(search_pattern(pattern, name) is not False for pattern in schema.get("patternProperties", dict) or ())
