"""The types and equality of values, as JSON Schema defines them."""

from typing import Any

JSON_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number", list: "array", dict: "object"}
TYPE_NAMES = frozenset({*JSON_TYPES.values(), "null"})
# Swagger 2.0 has no null type; its tools use the `x-nullable` extension.
NULLABLE_KEYWORDS: dict[str | None, str] = {"2.0": "x-nullable", "3.0": "nullable"}


def to_hashable(value: Any) -> object:
    """Return a key that is equal for equal JSON values: 1 and 1.0 are equal, but 1 and true are not."""
    if type(value) is dict:
        return frozenset((key, to_hashable(child)) for key, child in value.items())
    if type(value) is list:
        return (list, *map(to_hashable, value))
    if type(value) is bool:
        return (bool, value)
    return value


def is_number(value: object) -> bool:
    return type(value) in (int, float)


def is_nullable(schema: dict[str, Any], version: str | None) -> bool:
    """Return whether `schema` sets the nullable keyword of the OpenAPI `version`."""
    return version in NULLABLE_KEYWORDS and schema.get(NULLABLE_KEYWORDS[version]) is True


def get_declared_types(schema: dict[str, Any]) -> list[str]:
    """Return the names in the `type` of `schema`, or an empty list if `type` is absent or invalid."""
    names: Any = schema.get("type")
    if type(names) is str and names in TYPE_NAMES:
        return [names]
    if type(names) is list and all(type(name) is str and name in TYPE_NAMES for name in names):
        return list(names)
    return []


def has_type(value: object, types: list[str]) -> bool:
    """Return whether `value` is an instance of one of the JSON Schema `types`."""
    type_name = JSON_TYPES.get(type(value), "null")
    if type_name in types:
        return True
    if type_name == "integer":
        return "number" in types
    return isinstance(value, float) and "integer" in types and value.is_integer()
