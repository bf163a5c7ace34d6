"""Bindings that are written in a spec, as `x-lockstep: ../src/status.py#Status` next to an `enum` or `properties`."""

from collections.abc import Iterator

from anchorgate.core.messages import format_value
from anchorgate.gates.lockstep.config import Binding
from anchorgate.gates.lockstep.value_set import create_stale_binding_error
from anchorgate.parsers.data.pointers import Pointer
from anchorgate.parsers.data.references import DocumentNode, walk_mappings

BINDING_KEY = "x-lockstep"
DATA_KEYS = {"example", "default", "const", "enum"}
# The keys of these maps are user-defined names, so a key such as `default` is not a keyword there.
NAMED_MAPS = {"properties", "schemas", "definitions", "$defs", "parameters", "headers", "responses"}


def find_binding_nodes(root: DocumentNode) -> Iterator[DocumentNode]:
    """Yield each mapping under `root` that has the `BINDING_KEY` keyword, except in instance data.

    The search is untyped, because a binding may be in a plain JSON Schema or in a schema that nothing references.
    """
    for node in walk_mappings(root, is_excluded=_is_instance_data):
        if BINDING_KEY in node.value and not _is_named_map(node.pointer):
            yield node


def parse_inline_binding(schema: DocumentNode) -> Binding:
    """Return the binding that the `BINDING_KEY` of `schema` declares, or raise `BindingError` if it is malformed."""
    value = schema.value[BINDING_KEY]
    if isinstance(value, str):
        source, _, symbol = map(str.strip, value.partition("#"))
        if source and symbol and _has_fields(schema):
            return Binding(schema.document.path, "", source, symbol=symbol, take="fields")
        if source and symbol:
            return Binding(schema.document.path, "/enum", source, symbol=symbol)
    message = f"{BINDING_KEY}: expected a file and a symbol, as in ../src/status.py#Status, got {format_value(value)}"
    raise create_stale_binding_error(message, schema.get_location(BINDING_KEY))


def _has_fields(node: DocumentNode) -> bool:
    """Return whether `node` is an object schema or an operation. An `allOf` of one schema may wrap an enum."""
    if "enum" in node.value:
        return False
    is_composed = len(node.get_list_items("allOf")) > 1 or node.value.get("type") == "object"
    return is_composed or not node.value.keys().isdisjoint(("properties", "operationId", "responses"))


def _is_instance_data(pointer: Pointer) -> bool:
    return pointer[-1] in DATA_KEYS and not _is_named_map(pointer[:-1])


def _is_named_map(pointer: Pointer) -> bool:
    """Return whether `pointer` ends with a keyword in `NAMED_MAPS`. In `properties/properties`, the last is a name."""
    return len(pointer) > 0 and pointer[-1] in NAMED_MAPS and not _is_named_map(pointer[:-1])
