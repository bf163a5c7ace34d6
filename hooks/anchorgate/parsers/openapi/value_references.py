"""References that replace a map, a list or a scalar, which only a bundler resolves."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from anchorgate.parsers.data.pointers import Pointer
from anchorgate.parsers.data.references import DocumentNode, ResolutionError, iter_items
from anchorgate.parsers.openapi.object_types import DATA_COLLECTION_FIELDS
from anchorgate.parsers.openapi.resolver import MAX_INDIRECTION_COUNT


class ValueReference(NamedTuple):
    """The `$ref` mapping `node`, which replaces the value at `keys` in `owner`, an object of `kind`."""

    node: DocumentNode
    owner: DocumentNode
    kind: str
    keys: Pointer


def is_reference(value: Any) -> bool:
    return type(value) is dict and type(value.get("$ref")) is str


def find_value_references(
    node: DocumentNode, owner: DocumentNode, kind: str, keys: Pointer
) -> Iterator[ValueReference]:
    """Yield each `$ref` in `node`, the plain value at `keys` in `owner`, an object of `kind`."""
    if is_reference(node.value):
        yield ValueReference(node, owner, kind, keys)
    elif keys[0] not in DATA_COLLECTION_FIELDS:
        for key, child in iter_items(node.value):
            if isinstance(child, dict | list) and not str(key).startswith("x-"):
                yield from find_value_references(node.get_literal_child(key), owner, kind, (*keys, key))


def inline_value(node: DocumentNode, resolve: Callable[[DocumentNode], DocumentNode | ResolutionError]) -> None:
    """Let `DocumentNode` read the final target of the `$ref` mapping `node` in its place, or None if it has none.

    The siblings of each `$ref` in the chain are merged into the target.
    """
    siblings: dict[str, Any] = {}
    target: DocumentNode | ResolutionError = node
    for _ in range(MAX_INDIRECTION_COUNT):
        if not isinstance(target, DocumentNode) or not is_reference(target.value):
            break
        siblings = {key: child for key, child in target.value.items() if key != "$ref"} | siblings
        target = resolve(target)
    if not isinstance(target, DocumentNode) or is_reference(target.value):
        target = node._replace(value=None)
    elif siblings and isinstance(target.value, dict):
        target = target._replace(value=target.value | siblings)
    node.document.inlined_values[id(node.value)] = target
