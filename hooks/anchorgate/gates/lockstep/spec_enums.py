"""The enums of a spec, and the names around them."""

import os

from anchorgate.gates.lockstep.inline_bindings import NAMED_MAPS
from anchorgate.parsers.data.references import DocumentNode
from anchorgate.parsers.openapi.spec import Spec

# Any other key at the top of a file is the name of a schema.
TOP_LEVEL_KEYWORDS = {
    *("paths", "webhooks", "components", "definitions", "$defs", "parameters", "responses"),
    *("properties", "items", "additionalProperties", "allOf", "anyOf", "oneOf", "schema", "content"),
    *("requestBody", "get", "put", "post", "delete", "patch"),
}


def find_enum_nodes(spec: Spec) -> list[DocumentNode]:
    """Return the schemas of `spec` that have an `enum` list."""
    return [node for node in spec.get_schemas_with("enum") if isinstance(node.value["enum"], list)]


def collect_names(node: DocumentNode) -> list[str]:
    """Return the names of the schemas, properties and parameters that are or contain `node`, innermost first."""
    value = node.document.data
    names = _list_file_level_names(node)
    parent_key = None
    for key in node.pointer:
        value = value[key]
        if _is_parameter(value):
            names.append(value["name"])
        elif isinstance(key, str) and parent_key in NAMED_MAPS - {"responses"}:
            names.append(key)
            key = ""  # A property may itself be named `properties`.
        parent_key = key
    return names[::-1]


def _list_file_level_names(node: DocumentNode) -> list[str]:
    """Return the name that a fragment file gives `node`. It contains several named objects, or a single one."""
    data = node.document.data
    if _is_parameter(data):
        return [data["name"]]
    if isinstance(data, dict) and not data.keys().isdisjoint(
        ("openapi", "swagger", "components", "definitions", "$defs")
    ):
        return []
    if node.pointer and node.pointer[0] not in TOP_LEVEL_KEYWORDS:
        return [str(node.pointer[0])]
    return [os.path.splitext(os.path.basename(node.document.path))[0]]


def _is_parameter(value: object) -> bool:
    return isinstance(value, dict) and "in" in value and isinstance(value.get("name"), str)
