"""Meta-schema validation of the values that a bundler inlines."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from anchorgate.gates.openapi.validation.meta_schemas import get_kind_validator
from anchorgate.parsers.data.pointers import Pointer
from anchorgate.parsers.data.references import DocumentNode, iter_items
from anchorgate.parsers.json_schema.messages import SchemaError
from anchorgate.parsers.openapi.spec import Spec
from anchorgate.parsers.openapi.value_references import ValueReference


def validate_inlined_values(spec: Spec) -> Iterator[tuple[DocumentNode, Any, list[SchemaError]]]:
    """Yield each object that has value references, its copy with their targets in place, and the errors in those."""
    references_by_owner: dict[int, list[ValueReference]] = defaultdict(list)
    for reference in spec.value_references:
        references_by_owner[id(reference.owner.value)].append(reference)
    for references in references_by_owner.values():
        owner, kind = references[0].owner, references[0].kind
        inlined_pointers = {reference.keys for reference in references}
        # The siblings of a `$ref` are validated with their own file.
        sibling_pointers = {(*reference.keys, key) for reference in references for key in reference.node.value}
        ancestors = {keys[:depth] for keys in inlined_pointers for depth in range(len(keys))}
        value = _inline_values(owner, (), ancestors)
        errors = [
            error
            for error in get_kind_validator(spec, kind).find_errors(value)
            if _is_in_any(error.pointer, inlined_pointers) and not _is_in_any(error.pointer, sibling_pointers)
        ]
        yield owner, value, errors


def _is_in_any(pointer: Pointer, ancestors: set[Pointer]) -> bool:
    return any(pointer[: depth + 1] in ancestors for depth in range(len(pointer)))


def _inline_values(node: DocumentNode, keys: Pointer, ancestors: set[Pointer]) -> Any:
    """Return a copy of `node`, the value at `keys`, with the resolved children of each of `ancestors` inlined."""
    if keys not in ancestors or not isinstance(node.value, dict | list):
        return node.value
    value = node.value.copy()
    for key, _ in iter_items(node.value):
        child_node = node.get_child(key)
        if child_node.value is not None:  # The value of an unresolved reference is None.
            value[key] = _inline_values(child_node, (*keys, key), ancestors)
    return value
