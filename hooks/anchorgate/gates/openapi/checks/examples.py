"""Checks of defaults and examples against their schemas."""

from collections.abc import Iterator
from functools import reduce

from anchorgate.core.rules import Rule
from anchorgate.gates.openapi import rules
from anchorgate.gates.openapi.config import OpenApiConfig
from anchorgate.gates.openapi.registry import register_check
from anchorgate.gates.openapi.violation import Violation, get_field_ids
from anchorgate.parsers.data.references import DocumentNode
from anchorgate.parsers.openapi.spec import Spec

SCALAR_TYPES = ("string", "integer", "number", "boolean")
MAX_COMPARED_VALUE_LENGTH = 100


@register_check
def check_defaults(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report each default that is invalid against its schema."""
    defaults = [(schema.get_child("default"), schema) for schema in spec.get_schemas_with("default")]
    return _check_instances(rules.INVALID_DEFAULT, spec, defaults)


@register_check
def check_examples(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report each example that is invalid against its schema."""
    examples = [
        (example, schema)
        for example, schema in (*_iter_schema_examples(spec), *_iter_content_examples(spec))
        # A string may be the serialized form of an object or array, such as XML or a query string.
        if not isinstance(example.value, str) or _has_scalar_type(spec, schema)
    ]
    return _check_instances(rules.INVALID_EXAMPLE, spec, examples)


def _iter_schema_examples(spec: Spec) -> Iterator[tuple[DocumentNode, DocumentNode]]:
    """Yield (example, schema) for each example inside a schema."""
    for schema in spec.get_schemas_with("example"):
        yield schema.get_child("example"), schema
    if not spec.has_json_schema:
        return
    for schema in spec.get_schemas_with("examples"):
        for index in range(len(schema.get("examples", list) or ())):
            yield schema.get_child("examples").get_child(index), schema


def _iter_content_examples(spec: Spec) -> Iterator[tuple[DocumentNode, DocumentNode]]:
    """Yield (example, schema) for each example of a media type, parameter or header."""
    for parent in (*spec.objects["media-type"], *spec.objects["parameter"], *spec.objects["header"]):
        if parent.get("schema", dict) is None:
            continue
        if "example" in parent.value:
            yield parent.get_child("example"), parent.get_child("schema")
        for example in filter(None, map(spec.resolve_node, parent.get_map_items("examples").values())):
            for key in ("value", "dataValue"):
                if key in example.value:
                    yield example.get_child(key), parent.get_child("schema")


def _has_scalar_type(spec: Spec, schema: DocumentNode) -> bool:
    definition = spec.resolve_node(schema)
    return definition is not None and definition.value.get("type") in SCALAR_TYPES


def _check_instances(rule: Rule, spec: Spec, instances: list[tuple[DocumentNode, DocumentNode]]) -> Iterator[Violation]:
    """Report the first error in each pair of a value and its schema."""
    if not instances:
        return
    from anchorgate.gates.openapi.validation.instance_validator import find_instance_errors  # noqa: PLC0415

    for instance, schema, error in find_instance_errors(spec, instances):
        node = reduce(DocumentNode.get_child, error.pointer, instance)
        yield Violation(
            rule,
            error.message,
            node,
            suggestion_input=(str(node.value)[:MAX_COMPARED_VALUE_LENGTH], error.suggestion_candidates),
            missing_fields=get_field_ids("nullable", schema.value) + get_field_ids("properties", schema.value),
            is_warning=error.is_warning,
        )
