"""Validates defaults and examples. `jsonschema-rs` finds the invalid ones, and `jsonschema` explains only those."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from anchorgate.gates.openapi.validation.meta_schema_patches import DRAFT_2020_12
from anchorgate.gates.openapi.validation.regex import search_pattern
from anchorgate.gates.openapi.validation.schema_translator import DEFINITION_PREFIX, SchemaTranslator
from anchorgate.parsers.data.references import DocumentNode, walk_mappings
from anchorgate.parsers.json_schema.library import validator_for
from anchorgate.parsers.openapi.spec import Spec

if TYPE_CHECKING:
    from anchorgate.gates.openapi.validation.instance_errors import InstanceError


# A default or example, and the schema that it must be valid against.
Instance = tuple[DocumentNode, DocumentNode]
FILE_REFERENCE = r"(?i)[^#]+\.\w+(?:#.*)?"


class _LinearPatternKeyword:
    """Replaces the `pattern` keyword of `jsonschema-rs`, whose engine can backtrack."""

    def __init__(self, parent_schema: Any, value: Any, schema_path: Any) -> None:
        self._pattern = value

    def validate(self, instance: Any) -> None:
        if isinstance(instance, str) and search_pattern(self._pattern, instance) is False:
            raise ValueError(self._pattern)


def find_instance_errors(
    spec: Spec, instances: list[Instance]
) -> "Iterator[tuple[DocumentNode, DocumentNode, InstanceError]]":
    """Yield the value, the schema and the first error of each of `instances` that is certainly invalid."""
    keys: set[str] = set()
    _collect_keys([node.value for node, _ in instances], keys)
    translator = SchemaTranslator(spec, keys)
    names = [translator.translate_schema(schema) for _, schema in instances]
    names = _merge_equal_definitions(translator.definitions, names)
    validator = _compile_validator(translator.definitions, names)
    invalid_instances = [
        (node, schema, name)
        for (node, schema), name in zip(instances, names, strict=True)
        if not validator.is_valid({name: node.value}) and not _has_file_reference(node)
    ]
    if not invalid_instances:
        return
    from anchorgate.gates.openapi.validation.instance_errors import InstanceErrorFinder  # noqa: PLC0415

    finder = InstanceErrorFinder(translator.definitions)
    for node, schema, name in invalid_instances:
        if error := finder.find_first_error(node.value, name):
            yield node, schema, error


def _merge_equal_definitions(definitions: dict[str, Any], names: list[str]) -> list[str]:
    """Replace each of `names` with the first one that has an equal definition, so that it is compiled once."""
    first_name_by_text: dict[str, str] = {}
    first_names = {name: first_name_by_text.setdefault(repr(definitions[name]), name) for name in dict.fromkeys(names)}
    return [first_names[name] for name in names]


def _compile_validator(definitions: dict[str, Any], names: list[str]) -> Any:
    """Return one validator for `{name: value}` with any of `names`, because each compilation has a fixed cost."""
    properties = {name: {"$ref": DEFINITION_PREFIX + name} for name in names}
    schema = {"$schema": DRAFT_2020_12, "$defs": definitions, "properties": properties}
    return validator_for(schema, offline=True, keywords={"pattern": _LinearPatternKeyword})


def _has_file_reference(node: DocumentNode) -> bool:
    """Return whether a bundler would replace a part of `node`, so that it is not the published value."""
    return any(re.fullmatch(FILE_REFERENCE, mapping.get("$ref", str) or "") for mapping in walk_mappings(node))


def _collect_keys(value: Any, keys: set[str]) -> None:
    """Add every mapping key at any depth of `value` to `keys`."""
    if type(value) is dict:
        keys.update(value)
        value = value.values()
    elif type(value) is not list:
        return
    for child in value:
        if type(child) is dict or type(child) is list:
            _collect_keys(child, keys)
