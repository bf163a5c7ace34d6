"""The error message for each JSON Schema keyword."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from anchorgate.core.messages import format_suggestion, format_value, join_words
from anchorgate.parsers.data.pointers import Pointer
from anchorgate.parsers.json_schema.library import ValidationError

TYPE_NAMES = {
    "object": "a mapping",
    "array": "a list",
    "string": "a string",
    "number": "a number",
    "integer": "an integer",
    "boolean": "true or false",
    "null": "null",
}
LIMIT_MESSAGES = {
    "minimum": "must be at least {}",
    "maximum": "must be at most {}",
    "exclusiveMinimum": "must be greater than {}",
    "minItems": "must have at least {} entries",
    "maxItems": "must have at most {} entries",
    "minProperties": "must have at least {} entries",
    "maxProperties": "must have at most {} entries",
    "minLength": "must have at least {} characters",
}


class SchemaError(NamedTuple):
    """An invalid value at `pointer`. `message` is shown after the pointer and a colon."""

    kind: Literal["missing", "unknown", "value"]
    pointer: Pointer
    message: str
    keys: tuple[str, ...] = ()  # The missing or unknown keys.
    suggestion: str | None = None  # The known key that an unknown key resembles.
    value: Any = None
    expected_types: tuple[str, ...] = ()
    choices: tuple[Any, ...] = ()
    is_generic: bool = False  # A more specific error at `pointer` replaces this one.
    relative_pointer: Pointer = ()  # The location to report, relative to `pointer`.


def convert_error(error: ValidationError) -> SchemaError:
    """Convert `error`, whose keyword is not a union and not `additionalProperties` or `unevaluatedProperties`."""
    pointer, instance = tuple(error.instance_path), error.instance
    keyword, constraint = error.kind.name, error.kind.value
    match keyword:
        case "required":
            return SchemaError(
                "missing", pointer, f"missing required key {format_value(constraint)}", keys=(constraint,)
            )
        case "type":
            return create_type_error(pointer, instance, constraint)
        case "enum":
            return create_enum_error(pointer, instance, constraint)
        case "const":
            return create_enum_error(pointer, instance, [constraint])
        case "propertyNames":
            return create_unknown_key_error(pointer, error.kind.as_dict()["error"].instance, None)
        case "falseSchema":
            return SchemaError("value", pointer, "not allowed here")
        case "pattern":
            return SchemaError("value", pointer, f"{format_value(instance)} does not match {constraint}")
        case "uniqueItems":
            return _create_duplicate_item_error(pointer, instance)
        case "not" if "title" in constraint:
            return SchemaError("value", pointer, constraint["title"])
        case "not" if "required" in constraint:
            return create_key_conflict_error(pointer, instance, constraint["required"])
        case "not" if "enum" in constraint:
            return SchemaError("value", pointer, f"must not be {format_value(instance)}")
        case "minItems" | "minProperties" | "minLength" if constraint == 1:
            return SchemaError("value", pointer, "must not be empty")
        case _ if keyword in LIMIT_MESSAGES:
            message = LIMIT_MESSAGES[keyword].format(constraint).replace(" 1 entries", " 1 entry")
            return SchemaError("value", pointer, message)
    return SchemaError("value", pointer, "invalid combination of entries", is_generic=True)


def create_unknown_key_error(pointer: Pointer, key: str, suggestion: str | None) -> SchemaError:
    """Return the error for `key` in the mapping at `pointer`. `suggestion` is a similar known key."""
    message = f"unknown key {format_value(key)}"
    if suggestion:
        message += f"; did you mean {format_value(suggestion)}?"
    return SchemaError("unknown", pointer, message, keys=(key,), suggestion=suggestion, relative_pointer=(key,))


def create_key_conflict_error(pointer: Pointer, value: Any, keys: list[str]) -> SchemaError:
    """Return the error for a `value` that has all of `keys`, located at the last of them."""
    if not isinstance(value, dict):  # Any other type satisfies `required`, and is reported as a type error.
        return SchemaError("value", pointer, f"must not be {describe_value(value)}", is_generic=True)
    key_names = join_words(map(format_value, keys), "and")
    qualifier = "together" if len(keys) > 1 else "here"
    present_keys = tuple(key for key in value if key in keys)
    return SchemaError("value", pointer, f"must not have {key_names} {qualifier}", relative_pointer=present_keys[-1:])


def _create_duplicate_item_error(pointer: Pointer, items: Any) -> SchemaError:
    first_indexes: dict[str, int] = {}
    for index, item in enumerate(items):
        if first_indexes.setdefault(repr(item), index) != index:
            return SchemaError("value", pointer, f"duplicate item {format_value(item)}", relative_pointer=(index,))
    return SchemaError("value", pointer, "duplicate items")


def create_type_error(pointer: Pointer, value: Any, types: Iterable[str]) -> SchemaError:
    """Return the error for a `value` that has none of the JSON Schema `types`."""
    allowed_types = set(types)
    expected_types = tuple(name for name in TYPE_NAMES if name in allowed_types)
    message = f"must be {join_words(TYPE_NAMES[name] for name in expected_types)}, not {describe_value(value)}"
    if "string" in expected_types and isinstance(value, int | float):
        message += "; put it in quotes"
    return SchemaError("value", pointer, message, value=value, expected_types=expected_types)


def create_enum_error(pointer: Pointer, value: Any, choices: Iterable[Any]) -> SchemaError:
    """Return the error for a `value` that is not one of `choices`."""
    choices = tuple(dict.fromkeys(choices))
    message = f"must be {join_words(map(format_value, choices))}, not {describe_value(value)}"
    if isinstance(value, str) and len(choices) > 1:
        message += format_suggestion(value, map(str, choices))
    return SchemaError("value", pointer, message, value=value, choices=choices)


def describe_value(value: Any) -> str:
    """Return `value` for a message: a scalar as JSON, a collection by its type, and None as "empty"."""
    if isinstance(value, dict):
        return TYPE_NAMES["object"]
    if isinstance(value, list):
        return TYPE_NAMES["array"]
    if value is None:
        return "empty"
    return format_value(value)
