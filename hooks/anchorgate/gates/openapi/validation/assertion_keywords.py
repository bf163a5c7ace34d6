"""The keywords of a Schema Object that have no subschema, in the form of JSON Schema 2020-12."""

import math
from collections.abc import Callable
from typing import Any

from anchorgate.parsers.data.references import DocumentNode
from anchorgate.parsers.json_schema.json_types import get_declared_types, has_type
from anchorgate.parsers.json_schema.keywords import COUNT_LIMITS, EXCLUSIVE_KEYWORDS, NUMBER_LIMITS


def _is_finite_number(value: Any) -> bool:
    return type(value) is int or (type(value) is float and math.isfinite(value))


def _is_count(value: Any) -> bool:
    return has_type(value, ["integer"]) and 0 <= value < 2**63


def _is_name_list(value: Any) -> bool:
    return type(value) is list and all(type(name) is str for name in value) and len(set(value)) == len(value)


IS_WELL_FORMED: dict[str, Callable[[Any], object]] = {
    "type": lambda value: get_declared_types({"type": value}) and (type(value) is str or _is_name_list(value)),
    "enum": lambda value: type(value) is list,
    "const": lambda value: True,
    "pattern": lambda value: type(value) is str,
    "uniqueItems": lambda value: type(value) is bool,
    "multipleOf": lambda value: _is_finite_number(value) and value > 0,
    "required": _is_name_list,
    "dependentRequired": lambda value: type(value) is dict and all(map(_is_name_list, value.values())),
    **dict.fromkeys(NUMBER_LIMITS, _is_finite_number),
    **dict.fromkeys((*COUNT_LIMITS, "minContains", "maxContains"), _is_count),
}


def translate_assertions(node: DocumentNode) -> dict[str, Any]:
    """Return the well-formed assertion keywords of the schema `node`."""
    schema = {}
    for keyword in node.value:
        if keyword in IS_WELL_FORMED and IS_WELL_FORMED[keyword](value := node.get_value(keyword)):
            schema[keyword] = value
    for limit, flag in EXCLUSIVE_KEYWORDS.items():
        if limit in schema and node.value.get(flag) is True:
            schema[flag] = schema.pop(limit)
    if "enum" in schema and "type" in schema:
        types = get_declared_types(schema)
        if not any(has_type(member, types) for member in schema["enum"]):  # Reported as `enum-type`.
            del schema["enum"]
    return schema
