"""Checks of the fields and responses that the config requires."""

from collections.abc import Iterator

from anchorgate.core.messages import format_value
from anchorgate.gates.openapi import rules
from anchorgate.gates.openapi.config import OpenApiConfig
from anchorgate.gates.openapi.registry import register_check
from anchorgate.gates.openapi.violation import Violation, get_field_ids
from anchorgate.parsers.data.references import DocumentNode
from anchorgate.parsers.openapi.spec import Spec

# An empty value of these fields is meaningful, so it satisfies a requirement.
FIELDS_ALLOWED_EMPTY = ("security", "default", "example", "const")


@register_check
def check_required_fields(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report each missing or empty field that `config.required` lists for the object's kind."""
    for kind, field_names in config.required.items():
        allows_ref_siblings = spec.has_json_schema or kind == "path-item"
        for node in _get_objects(spec, kind):
            definition = spec.resolve_node(node)
            if definition is None:  # Reported as `broken-ref` or `unchecked-ref`.
                continue
            for name in field_names:
                if _has_content(definition, name) or (allows_ref_siblings and _has_content(node, name)):
                    continue
                yield _create_field_violation(definition, kind, name)


@register_check
def check_required_responses(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report each code of `config.required_responses` that an operation lacks. Any code in a range satisfies it."""
    required_codes = list(map(_normalize_status_code, config.required_responses))
    if not required_codes:
        return
    for operation in spec.objects["operation"]:
        node = operation
        declared_codes: set[str] = set()
        if "responses" in operation.value:
            responses = spec.resolve_node(operation.get_child("responses"))
            if responses is None:
                continue
            node = responses
            declared_codes = {*responses.value, *(f"{code[0]}XX" for code in responses.value if code.isdecimal())}
        for code in required_codes:
            if code in declared_codes:
                continue
            message = f"missing response {format_value(code)}, which openapi.required-responses requires"
            missing_fields = get_field_ids("responses", operation.value) + get_field_ids(code, node.value)
            yield Violation(rules.HOUSE_RULE, message, node, missing_fields=missing_fields)


def _create_field_violation(node: DocumentNode, kind: str, field_name: str) -> Violation:
    message = f"missing or empty field {format_value(field_name)}, which openapi.required.{kind} requires"
    violation = Violation(rules.HOUSE_RULE, message, node, missing_fields=get_field_ids(field_name, node.value))
    if field_name in node.value:
        return violation._replace(key=(field_name,))
    return violation


def _normalize_status_code(code: str | int) -> str:
    if code == "default":
        return "default"
    return str(code).upper()


def _get_objects(spec: Spec, kind: str) -> list[DocumentNode]:
    """Return the objects that `kind`, a key of `openapi.required`, selects."""
    if kind == "property":
        return [node for schema in spec.objects["schema"] for node in schema.get_map_items("properties").values()]
    if kind == "schema":
        return list(_iter_named_schemas(spec))
    return spec.objects[kind]


def _iter_named_schemas(spec: Spec) -> Iterator[DocumentNode]:
    """Yield the component schemas and external `$ref` targets, but no inline schema such as `items`."""
    yield from spec.root.get_map_items("definitions").values()
    for components in spec.objects["components"]:
        yield from components.get_map_items("schemas").values()
    for reference in spec.untyped_references:
        target = reference.target
        if reference.kind == "schema" and isinstance(target, DocumentNode) and not spec.get_declared_kind(target):
            yield target


def _has_content(node: DocumentNode, field_name: str) -> bool:
    if field_name not in node.value:
        return False
    if field_name in FIELDS_ALLOWED_EMPTY:
        return True
    value = node.get_value(field_name)
    if isinstance(value, str):
        return bool(value.strip())
    return value not in (None, [], {})
