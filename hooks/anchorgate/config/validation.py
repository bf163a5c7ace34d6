"""Validates a config against `schema.json` and the rule registry."""

import json
import os
from collections.abc import Container
from typing import TYPE_CHECKING, Any

from anchorgate.config.model import Config, KeyPath
from anchorgate.core.errors import ConfigError, InvalidPolicyError
from anchorgate.core.messages import format_suggestion, format_value
from anchorgate.core.rules import load_all_rules
from anchorgate.files.reading import read_text
from anchorgate.parsers.data.pointers import format_pointer
from anchorgate.parsers.json_schema.validator import SchemaValidator

if TYPE_CHECKING:
    from anchorgate.parsers.json_schema.messages import SchemaError

SCHEMA_PATH = os.path.join(os.path.dirname(__file__), "schema.json")
# The key whose values are redacted from error messages.
HIDDEN_KEY = "hidden"


def validate_config(config: Config) -> None:
    """Raise a `ConfigError` that lists every schema error in `config`, or names the first invalid rule id."""
    # TOML has dates, and JSON does not. No key accepts one, so each becomes null and is rejected under its own key.
    data = json.loads(json.dumps(config.tables, default=lambda _: None))
    if errors := SchemaValidator(_load_schema(data)).find_errors(data):
        raise _build_config_error(errors, config)
    for rule_id in data.get("rules", {}):
        _require_configurable_rule(rule_id, config, ("rules", rule_id))
    for index, override in enumerate(data.get("overrides", ())):
        for rule_id in override["rules"]:
            _require_configurable_rule(rule_id, config, ("overrides", index, "rules", rule_id))


def _load_schema(used_keys: Container[str]) -> dict[str, Any]:
    """Return the schema with only the subschemas of the top-level `used_keys`, which compiles faster."""
    schema: dict[str, Any] = json.loads(read_text(SCHEMA_PATH))
    schema["properties"] |= {key: {} for key in schema["properties"] if key not in used_keys}
    return schema


def _build_config_error(errors: "list[SchemaError]", config: Config) -> ConfigError:
    """Return an error at the first line that has one. Its message gives the lines of the others."""
    located_errors = [(config.find_line(*error.pointer, *error.relative_pointer) or 1, error) for error in errors]
    located_errors.sort(key=lambda located_error: located_error[0])
    first_line, _ = located_errors[0]
    messages = []
    for line, error in located_errors:
        prefix = "" if line == first_line else f"line {line}: "
        messages.append(f"{prefix}{format_pointer(error.pointer) or 'top level'}: {error.message}")
    config_error = ConfigError("; ".join(messages), config.path, first_line)
    for error in errors:
        quotes_hidden_key = error.kind == "value" and _has_hidden_key(error.value)
        if error.pointer and (HIDDEN_KEY in error.pointer or quotes_hidden_key):
            return InvalidPolicyError(config_error, str(error.pointer[0]))
    return config_error


def _has_hidden_key(value: object) -> bool:
    if isinstance(value, dict):
        return HIDDEN_KEY in value or any(map(_has_hidden_key, value.values()))
    return isinstance(value, list) and any(map(_has_hidden_key, value))


def _require_configurable_rule(rule_id: str, config: Config, key_path: KeyPath) -> None:
    rules = load_all_rules()
    if rule_id not in rules:
        raise config.create_error(f"unknown rule {format_value(rule_id)}{format_suggestion(rule_id, rules)}", *key_path)
    if not rules[rule_id].is_configurable:
        message = f"the severity of {format_value(rule_id)} is not configurable; see `anchorgate explain {rule_id}`"
        raise config.create_error(message, *key_path)
