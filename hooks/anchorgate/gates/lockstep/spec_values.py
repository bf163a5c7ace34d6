"""Reads the spec side of a binding: the values at a JSON pointer that may contain wildcards and cross `$ref`s."""

from collections.abc import Iterator

from anchorgate.core.findings import RelatedLocation
from anchorgate.core.messages import format_value
from anchorgate.gates.lockstep import rules
from anchorgate.gates.lockstep.value_set import (
    ENUM_LABEL,
    BindingError,
    LocatedValue,
    LocationGetter,
    ValueSet,
    create_stale_binding_error,
)
from anchorgate.parsers.data.document import Document
from anchorgate.parsers.data.pointers import find_child_key, split_pointer
from anchorgate.parsers.data.references import DocumentLoader, DocumentNode, ResolutionError, format_missing_key
from anchorgate.parsers.openapi.resolver import ReferenceResolver

WILDCARD = "*"
COMPOSITION_KEYWORDS = ("allOf", "anyOf", "oneOf")


def require_parsed(document: Document) -> None:
    """Raise `BindingError` if `document` has a syntax error."""
    if document.is_parsed:
        return
    message = "this file does not parse, so its bound values cannot be read"
    location = document.get_offset_location(document.errors[0].offset)
    raise BindingError(rules.UNREADABLE_VALUES.create_finding(message, location))


def read_spec_values(start: DocumentNode, pointer: str, load_document: DocumentLoader) -> ValueSet:
    """Return the values at `pointer`, relative to `start`, or raise `BindingError`."""
    keys = split_pointer(pointer)
    label = f"pointer {pointer}"
    nodes = resolve_pointer(start, keys, label, load_document)
    items = [item for node in nodes for item in extract_scalars(node, label)]
    is_single_enum = keys[-1] == "enum" and len(nodes) == 1
    name = ENUM_LABEL if is_single_enum else pointer
    return ValueSet(name, items, create_location_getter(nodes, keys), nodes)


def resolve_pointer(
    start: DocumentNode, keys: list[str], label: str, load_document: DocumentLoader
) -> tuple[DocumentNode, ...]:
    """Return the nodes that `keys` select from `start`, or raise a `BindingError` that names `label`."""
    require_parsed(start.document)
    resolver = ReferenceResolver(start.document, load_document, search_root=True)
    nodes = [start]
    first_referrer = None
    for key in keys:
        parents = [target for node in nodes for target in follow_references(node, resolver)]
        if first_referrer is None and len(nodes) == 1 and len(parents) > 1:
            first_referrer = nodes[0]
        nodes = _select_unique_children(parents, key)
        if not nodes and key == "enum":
            nodes = [enum for parent in parents for enum in _find_wrapped_enum(parent, resolver)]
        if not nodes:
            raise _create_missing_key_error(label, parents[-1], key, first_referrer)
    return tuple(follow_references(node, resolver)[-1] for node in nodes)


def create_location_getter(nodes: tuple[DocumentNode, ...], keys: list[str]) -> LocationGetter:
    """Return a getter for the location of `nodes`, or of their common ancestor if a wildcard in `keys` fans out."""
    value, document, pointer = nodes[0]
    is_single_list = len(nodes) == 1 and isinstance(value, list)
    if WILDCARD in keys and not is_single_list:
        pointer = pointer[: keys.index(WILDCARD)]
    return lambda: document.get_location(pointer)


def select_children(parent: DocumentNode, key: str) -> list[DocumentNode]:
    """Return the child `key` of `parent` if it exists. `WILDCARD` selects every child except `$ref`."""
    if key == WILDCARD:
        return [child for child in parent.iter_children() if child.pointer[-1] != "$ref"]
    child_key = find_child_key(parent.value, key)
    if child_key is None:
        return []
    return [parent.get_child(child_key)]


def extract_scalars(node: DocumentNode, label: str) -> Iterator[LocatedValue]:
    """Yield `node`, or its items if it is a list. Raise a `BindingError` that names `label` for a non-scalar."""
    items = [node]
    if isinstance(node.value, list):
        items = list(node.iter_children())
    for item in items:
        if isinstance(item.value, dict | list):
            raise _create_non_scalar_error(label, item)
        yield LocatedValue(item.value, item.get_location)


def _select_unique_children(parents: list[DocumentNode], key: str) -> list[DocumentNode]:
    """Return the children `key` of `parents` without duplicates, which occur if several `$ref`s have one target."""
    children = (child for parent in parents for child in select_children(parent, key))
    return list({(child.document, child.pointer): child for child in children}.values())


def _find_wrapped_enum(schema: DocumentNode, resolver: ReferenceResolver) -> list[DocumentNode]:
    """Return the `enum` of the only non-null subschema in the `allOf`, `anyOf` or `oneOf` of `schema`.

    Authors wrap a `$ref` in this way to make it nullable or to add a description.
    """
    subschemas: list[DocumentNode] = []
    for keyword in COMPOSITION_KEYWORDS:
        for composition in select_children(schema, keyword):
            subschemas += (child for child in composition.iter_children() if child.value != {"type": "null"})
    if len(subschemas) != 1:
        return []
    return _select_unique_children(follow_references(subschemas[0], resolver), "enum")


def follow_references(node: DocumentNode, resolver: ReferenceResolver) -> list[DocumentNode]:
    """Return `node` followed by each target in its chain of `$ref`s. A circular chain ends before it repeats."""
    chain = [node]
    visited_ids = {id(node.value)}
    while isinstance(node.value, dict) and (reference := node.get("$ref", str)) is not None:
        target = resolver.resolve_reference(reference, node.document, "")
        if isinstance(target, ResolutionError):
            message = f"cannot resolve the binding's pointer: $ref {format_value(reference)} {target}"
            raise create_stale_binding_error(message, node.get_location("$ref"))
        if id(target.value) in visited_ids:
            break
        visited_ids.add(id(target.value))
        chain.append(target)
        node = target
    return chain


def _create_missing_key_error(
    label: str, parent: DocumentNode, key: str, first_referrer: DocumentNode | None
) -> BindingError:
    """Return the error for a missing `key` in `parent`, located at `first_referrer` if a `$ref` was followed."""
    message = f"cannot resolve {label}: {format_missing_key(parent.value, key)}"
    if first_referrer is None:
        return create_stale_binding_error(message, parent.get_location())
    target = RelatedLocation(parent.get_location(), "the target of its $ref")
    return create_stale_binding_error(message, first_referrer.get_location(), target)


def _create_non_scalar_error(label: str, node: DocumentNode) -> BindingError:
    message = f"{label} resolves to a mapping or a nested list, not to scalar values"
    hint = None
    if isinstance(node.value, dict) and "enum" in node.value:
        hint = "end the pointer with /enum"
    return BindingError(rules.STALE_BINDING.create_finding(message, node.get_location(), hint=hint))
