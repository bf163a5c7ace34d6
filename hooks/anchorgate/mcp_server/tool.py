"""MCP tool definitions and argument validation."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from anchorgate.github.client import JsonObject
from anchorgate.github.errors import build_invalid_argument_error, build_missing_argument_error
from anchorgate.mcp_server.workspace import Workspace
from anchorgate.parsers.data.pointers import format_pointer
from anchorgate.parsers.json_schema.validator import SchemaValidator

PR_NUMBER_PARAMETER = {"type": "integer", "minimum": 1, "description": "The pull request's number."}


def define_parameter(json_type: str, description: str) -> JsonObject:
    """Return the JSON Schema of a parameter of `json_type`. The items of an `array` are strings."""
    schema: JsonObject = {"type": json_type, "description": description}
    if json_type == "array":
        schema["items"] = {"type": "string"}
    return schema


def define_enum_parameter(choices: list[str], description: str) -> JsonObject:
    return define_parameter("string", description) | {"enum": choices}


class ToolArguments:
    """The arguments of one call. Validation is on demand, so that each handler decides which error comes first."""

    def __init__(self, tool: "Tool", values: JsonObject) -> None:
        self._tool = tool
        # Models often send null for an omitted argument.
        self._values = {
            name: _coerce_to_type(value, tool.parameters.get(name, {}).get("type"))
            for name, value in values.items()
            if value is not None
        }

    def get(self, name: str, default: Any = None) -> Any:
        """Return the argument `name` without validating it, or `default`."""
        return self._values.get(name, default)

    def get_required(self, name: str) -> Any:
        """Return the argument `name`. Raises `RequestError` if it is missing or invalid."""
        if name not in self._values:
            raise build_missing_argument_error(f"{name} is missing")
        self._validate({name: self._values[name]})
        return self._values[name]

    def validate_all(self) -> None:
        """Raise `RequestError` if an argument is invalid or a required one is missing."""
        self._validate(self._values)
        for name in self._tool.required_parameters:
            self.get_required(name)

    def _validate(self, values: JsonObject) -> None:
        errors = SchemaValidator(self._tool.input_schema | {"required": []}).find_errors(values)
        if errors:
            messages = [f"{format_pointer(error.pointer) or 'arguments'}: {error.message}" for error in errors]
            raise build_invalid_argument_error("; ".join(messages))


class Tool(NamedTuple):
    name: str
    description: str
    parameters: dict[str, JsonObject]
    required_parameters: tuple[str, ...]
    handler: Callable[[Workspace, ToolArguments], JsonObject]
    writes_to_github: bool = False

    @property
    def input_schema(self) -> JsonObject:
        schema: JsonObject = {"type": "object", "properties": self.parameters}
        if self.required_parameters:
            schema["required"] = list(self.required_parameters)
        return schema | {"additionalProperties": False}


def _coerce_to_type(value: Any, json_type: str | None) -> Any:
    """Convert an integral `value` to `json_type`, because models use 7, 7.0 and "7" interchangeably."""
    if not isinstance(value, str | int | float):
        return value
    match = re.fullmatch(r"([0-9]{1,18})(\.0)?", str(value))
    if match is None:
        return value
    if json_type == "integer":
        return int(match[1])
    if json_type == "string" and not isinstance(value, str):
        return match[1]
    return value
