"""Checks of schemas whose keywords contradict each other."""

from collections.abc import Iterator
from typing import Any

from anchorgate.core.messages import format_value, join_words
from anchorgate.gates.openapi import rules
from anchorgate.gates.openapi.config import OpenApiConfig
from anchorgate.gates.openapi.registry import register_check
from anchorgate.gates.openapi.validation.composition import get_conjuncts
from anchorgate.gates.openapi.violation import Violation, get_field_ids
from anchorgate.parsers.data.pointers import Pointer
from anchorgate.parsers.data.references import DocumentNode
from anchorgate.parsers.json_schema.json_types import (
    NULLABLE_KEYWORDS,
    get_declared_types,
    has_type,
    is_nullable,
    is_number,
    to_hashable,
)
from anchorgate.parsers.json_schema.keywords import EXCLUSIVE_KEYWORDS
from anchorgate.parsers.openapi.spec import Spec

BOUND_KEYWORD_PAIRS = (
    ("minimum", "maximum"),
    ("minimum", "exclusiveMaximum"),
    ("exclusiveMinimum", "maximum"),
    ("exclusiveMinimum", "exclusiveMaximum"),
    ("minLength", "maxLength"),
    ("minItems", "maxItems"),
    ("minProperties", "maxProperties"),
    ("minContains", "maxContains"),
)
SUPERTYPES = {"integer": "number"}


@register_check
def check_duplicate_enum_values(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report each enum value that equals an earlier one."""
    for schema in spec.get_schemas_with("enum"):
        first_index_by_value: dict[object, int] = {}
        for index, value in enumerate(schema.get("enum", list) or ()):
            first_index = first_index_by_value.setdefault(to_hashable(value), index)
            if first_index == index:
                continue
            enum = schema.get_child("enum")
            message = f"duplicate value {format_value(value)}"
            related = [(enum.get_child(first_index), "first listed here")]
            yield Violation(rules.DUPLICATE_ENUM_VALUE, message, enum, key=(index,), related=related)


@register_check
def check_empty_enums(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """From 3.1, report an empty enum. Earlier meta-schemas reject it."""
    if not spec.has_json_schema:
        return
    for schema in spec.get_schemas_with("enum"):
        if schema.value["enum"] == []:
            yield Violation(rules.IMPOSSIBLE_SCHEMA, "enum is empty, so no value is valid", schema, key=("enum",))


@register_check
def check_enum_types(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report each enum value that does not have the schema's type."""
    for schema in spec.get_schemas_with("enum"):
        values = schema.get("enum", list)
        types = get_declared_types(schema.value)
        if not values or not types:
            continue
        allowed_types = types
        if is_nullable(schema.value, spec.version):
            allowed_types = [*types, "null"]
        invalid_indexes = [index for index, value in enumerate(values) if not has_type(value, allowed_types)]
        if len(values) > 1 and len(invalid_indexes) == len(values):  # One mistake, in the type or in the quoting.
            message = f"no enum value has type {join_words(types)}{_format_type_hint(spec, values[0], types)}"
            related = [(schema.get_child("type"), "type declared here")]
            yield Violation(rules.ENUM_TYPE, message, schema, key=("enum", 0), related=related)
            continue
        for index in invalid_indexes:
            yield _create_type_violation(spec, schema, ("enum", index), values[index], types)


@register_check
def check_const_values(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """From 3.1, report a `const` that does not have the schema's type, or is not in its enum."""
    if not spec.has_json_schema:
        return
    for schema in spec.get_schemas_with("const"):
        value = schema.value["const"]
        types = get_declared_types(schema.value)
        if types and not has_type(value, types):
            yield _create_type_violation(spec, schema, ("const",), value, types)
        enum = schema.get("enum", list)
        if enum and to_hashable(value) not in map(to_hashable, enum):
            message = f"const {format_value(value)} is not in the enum, so no value is valid"
            yield Violation(rules.IMPOSSIBLE_SCHEMA, message, schema, key=("const",))


@register_check
def check_empty_ranges(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report a lower and an upper bound that no value satisfies."""
    for lower_keyword, upper_keyword in BOUND_KEYWORD_PAIRS:
        for schema in spec.get_schemas_with(upper_keyword):
            lower_bound = schema.value.get(lower_keyword)
            upper_bound = schema.value[upper_keyword]
            if not is_number(lower_bound) or not is_number(upper_bound):
                continue
            is_exclusive = _is_exclusive(schema, lower_keyword) or _is_exclusive(schema, upper_keyword)
            if lower_bound > upper_bound or (lower_bound == upper_bound and is_exclusive):
                message = f"no value satisfies both {lower_keyword} {lower_bound} and {upper_keyword} {upper_bound}"
                related = [(schema.get_child(upper_keyword), "upper bound")]
                yield Violation(rules.IMPOSSIBLE_SCHEMA, message, schema, key=(lower_keyword,), related=related)


@register_check
def check_all_of_types(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report an `allOf` that combines schemas with no type in common."""
    for schema in spec.get_schemas_with("allOf"):
        # A conflict inside the only subschema is reported in that subschema.
        if "type" in schema.value or len(schema.get_list_items("allOf")) > 1:
            yield from _check_conjunct_types(spec, schema)


@register_check
def check_max_properties(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report a `maxProperties` that is less than the number of required properties."""
    for schema in spec.get_schemas_with("maxProperties"):
        max_count = schema.value["maxProperties"]
        required_count = len(set(map(to_hashable, schema.get("required", list) or ())))
        if is_number(max_count) and 0 <= max_count < required_count:
            message = f"maxProperties {max_count} is less than the number of required properties, {required_count}"
            yield Violation(rules.IMPOSSIBLE_SCHEMA, message, schema, key=("maxProperties",))


def _create_type_violation(spec: Spec, schema: DocumentNode, key: Pointer, value: Any, types: list[str]) -> Violation:
    hint = _format_type_hint(spec, value, types)
    message = f"{key[0]} value {format_value(value)} does not have type {join_words(types)}{hint}"
    violation = Violation(rules.ENUM_TYPE, message, schema, key=key)
    if value is None:
        return violation._replace(missing_fields=get_field_ids("nullable", schema.value))
    return violation


def _format_type_hint(spec: Spec, value: object, types: list[str]) -> str:
    """Return a message suffix that says how to make `value` match `types`, or ""."""
    if value is None and spec.version in NULLABLE_KEYWORDS:
        return f'; add "{NULLABLE_KEYWORDS[spec.version]}: true"'
    if value is None:
        return '; add "null" to the type'
    if "string" in types and isinstance(value, int | float):
        return "; put it in quotes"
    return ""


def _is_exclusive(schema: DocumentNode, bound_keyword: str) -> bool:
    if bound_keyword in EXCLUSIVE_KEYWORDS:
        return schema.value.get(EXCLUSIVE_KEYWORDS[bound_keyword]) is True
    return bound_keyword.startswith("exclusive")


def _check_conjunct_types(spec: Spec, schema: DocumentNode) -> Iterator[Violation]:
    """Report the first conjunct of `schema` whose types are disjoint from those of the first typed conjunct."""
    typed_conjuncts = [node for node in get_conjuncts(spec, schema) or () if get_declared_types(node.value)]
    if not typed_conjuncts:
        return
    first_conjunct, *other_conjuncts = typed_conjuncts
    first_types = get_declared_types(first_conjunct.value)
    key = "allOf"
    if first_conjunct is schema:
        key = "type"
    for conjunct in other_conjuncts:
        types = get_declared_types(conjunct.value)
        if _to_supertypes(first_types).isdisjoint(_to_supertypes(types)):
            message = (
                f"allOf combines type {join_words(first_types)} with type {join_words(types)}, so no value is valid"
            )
            related = [(conjunct.get_child("type"), "conflicting type")]
            yield Violation(rules.IMPOSSIBLE_SCHEMA, message, schema, key=(key,), related=related)
            return


def _to_supertypes(types: list[str]) -> set[str]:
    return {SUPERTYPES.get(type_name, type_name) for type_name in types}
