"""Finds the schemas whose values clients send."""

from collections.abc import Iterator
from typing import Any

from anchorgate.parsers.data.references import DocumentNode
from anchorgate.parsers.openapi.object_types import FIELDS, MAP, PATTERNED_FIELD_KINDS
from anchorgate.parsers.openapi.spec import Spec

# The fields that only store definitions, or that describe no value of their parent.
UNUSED_FIELDS = frozenset({"$defs", "definitions", "examples", "links", "not", "if"})
# A response goes in the opposite direction of its request, and so does the request of a callback.
REVERSING_KINDS = frozenset({"responses", "callback"})

Uses = set[tuple[int, bool]]


def collect_sent_ids(spec: Spec) -> set[int]:
    """Return the ids of the mappings in parameters, request bodies and responses to webhooks or callbacks."""
    return {value_id for value_id, is_sent in collect_uses(spec) if is_sent}


def collect_uses(spec: Spec) -> Uses:
    """Return the id of each mapping that an operation uses, with whether a client sends it there."""
    stack = [("paths", node.value, True) for node in spec.objects["paths"]]
    stack += (("path-item", node.value, False) for node in spec.root.get_map_items("webhooks").values())
    mapping_targets = {
        (id(parent.value), key): target.value
        for _, parent, target, key in spec.implicit_references
        if isinstance(target, DocumentNode)
    }
    visited: Uses = set()
    while stack:
        kind, value, is_sent = stack.pop()
        if type(value) is not dict or (id(value), is_sent) in visited or (is_sent and value.get("readOnly") is True):
            continue
        visited.add((id(value), is_sent))
        if target := spec.get_ref_target(value):
            stack.append((kind, target.value, is_sent))
        if kind == "discriminator" and type(mapping := value.get("mapping")) is dict:
            stack += (("schema", mapping_targets.get((id(mapping), key)), is_sent) for key in mapping)
        is_child_sent = is_sent != (kind in REVERSING_KINDS)
        stack += ((child_kind, child, is_child_sent) for child_kind, child in _iter_children(kind, value))
    return visited


def _iter_children(kind: str, value: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """Yield the kind and value of each object that `value`, an object of `kind`, contains."""
    for key, child in value.items():
        if kind in PATTERNED_FIELD_KINDS and not key.startswith("x-"):
            yield PATTERNED_FIELD_KINDS[kind], child
        field = FIELDS.get(kind, {}).get(key)
        if field is None or key in UNUSED_FIELDS:
            continue
        if type(child) is list:
            yield from ((field.kind, item) for item in child)
        elif type(child) is dict and field.shape == MAP:
            yield from ((field.kind, item) for item in child.values())
        else:
            yield field.kind, child
