"""Reads the source side of a binding to a JSON or YAML file."""

from collections.abc import Iterator

from anchorgate.core.errors import CannotCheck
from anchorgate.gates.lockstep import rules
from anchorgate.gates.lockstep.case_conversion import convert_case
from anchorgate.gates.lockstep.config import Binding
from anchorgate.gates.lockstep.spec_values import (
    WILDCARD,
    create_location_getter,
    extract_scalars,
    resolve_pointer,
    select_children,
)
from anchorgate.gates.lockstep.value_set import TAKE_KEYS_HINT, BindingError, LocatedValue, ValueSet
from anchorgate.parsers.data.document import Document
from anchorgate.parsers.data.pointers import split_pointer
from anchorgate.parsers.data.references import DocumentLoader, DocumentNode, get_root_node


def read_data_values(binding: Binding, document: Document, load_document: DocumentLoader) -> ValueSet:
    """Return the values that the `source-pointer` or `symbol` of `binding` selects in `document`."""
    selector = binding.source_pointer
    if selector is None:
        selector = binding.symbol
    if selector is None or binding.within:
        raise CannotCheck("a JSON or YAML source takes source-pointer or symbol, and no within", document.path)
    if binding.source_pointer is not None or selector.startswith("/"):
        keys = split_pointer(selector)
    else:
        keys = selector.split(".")
    label = binding.source
    if keys:
        label += f"#{selector.lstrip('#')}"
    nodes = resolve_pointer(get_root_node(document), keys, label, load_document)
    if binding.take == "values":
        nodes = tuple(map(_unwrap_enum, nodes))
    items = [
        LocatedValue(convert_case(item.value, binding.case), item.get_location)
        for node in nodes
        for item in _extract_values(node, binding.take, label)
    ]
    return ValueSet(label, items, create_location_getter(nodes, keys), nodes)


def _unwrap_enum(node: DocumentNode) -> DocumentNode:
    """Return the `enum` list of `node` if it is a schema that has one, otherwise `node` itself."""
    if isinstance(node.value, dict) and isinstance(node.value.get("enum"), list):
        return node.get_child("enum")
    return node


def _extract_values(node: DocumentNode, take: str, label: str) -> Iterator[LocatedValue]:
    """Yield the scalars of `node`. For a mapping, `take` selects its keys or its values."""
    if not isinstance(node.value, dict):
        yield from extract_scalars(node, label)
        return
    for child in select_children(node, WILDCARD):
        if take != "values":
            yield LocatedValue(child.pointer[-1], child.get_location)
        elif isinstance(child.value, dict | list):
            message = f"{label} contains collections, not scalar values"
            finding = rules.UNREADABLE_VALUES.create_finding(message, child.get_location(), hint=TAKE_KEYS_HINT)
            raise BindingError(finding)
        else:
            yield LocatedValue(child.value, child.get_location)
