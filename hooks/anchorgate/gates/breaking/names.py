"""The names of components and properties, for messages, discriminator values and `BREAKING CHANGE` lines."""

import os
from functools import cached_property
from itertools import chain, pairwise

from anchorgate.core.messages import format_value
from anchorgate.gates.breaking.comparison import Change
from anchorgate.parsers.data.pointers import Pointer, get_value_at
from anchorgate.parsers.data.references import DocumentNode
from anchorgate.parsers.openapi.spec import Spec

Position = tuple[str, Pointer]

COMPONENT_KINDS = ("schema", "parameter", "header", "request-body", "response", "security-scheme")
SWAGGER_SECTIONS = ("definitions", "parameters", "responses", "securityDefinitions")


def get_position(node: DocumentNode) -> Position:
    return node.document.path, node.pointer


def find_value(node: DocumentNode, length: int) -> object:
    """Return the ancestor of `node` whose pointer has `length` keys. A node that normalization created has none."""
    try:
        return get_value_at(node.document.data, node.pointer[:length])
    except (LookupError, TypeError):
        return None


class NameIndex:
    """Names the nodes of `spec`."""

    def __init__(self, spec: Spec) -> None:
        self._spec = spec

    @cached_property
    def component_names(self) -> frozenset[str]:
        return frozenset(self._names_by_position.values())

    def get_name(self, node: DocumentNode) -> str | None:
        """Return the name of `node` if it is a component."""
        return self._names_by_position.get(get_position(node))

    def find_component(self, node: DocumentNode) -> tuple[str | None, Pointer]:
        """Return the name of the component that contains `node`, if any, and the pointer of `node` relative to it."""
        for length in range(len(node.pointer), -1, -1):
            if name := self._names_by_position.get((node.document.path, node.pointer[:length])):
                return name, node.pointer[length:]
        return None, node.pointer

    def get_subjects(self, node: DocumentNode, property_name: str | None = None) -> list[str]:
        """Return the component and the properties that contain `node`, outermost first: `Order`, `Order.status`."""
        if property_name is not None:
            node = node._replace(pointer=_remove_property(node.pointer, property_name))
        name, pointer = self.find_component(node)
        if name is None:
            return []
        names = [name, *_get_property_names(pointer), *filter(None, [property_name])]
        return [".".join(names[: index + 1]) for index in range(len(names))]

    def get_referenced_name(self, node: DocumentNode) -> str | None:
        """Return the name of the component that the `$ref` in `node` refers to."""
        target = self._spec.get_ref_target(node.value)
        return target and self.get_name(target)

    def describe_change(self, change: Change) -> str:
        """Return the message of `change`, after the name of the property, component or parameter that contains it."""
        pointer = change.new.pointer
        if change.property_name is not None:  # The message names it.
            pointer = _remove_property(pointer, change.property_name)
        context = self._describe_node(change.new._replace(pointer=pointer))
        if not context or context in change.message:
            return change.message
        return f"{context}: {change.message}"

    def _describe_node(self, node: DocumentNode) -> str:
        if subjects := self.get_subjects(node):
            return subjects[-1]
        if property_names := _get_property_names(node.pointer):
            return f"property {format_value('.'.join(property_names))}"
        for length, (parent_key, key) in enumerate(pairwise(node.pointer[:-1]), 2):
            if parent_key == "headers":
                return f"header {format_value(key)}"
            value = find_value(node, length) if parent_key == "parameters" else None
            if isinstance(value, dict) and value.get("in", "body") != "body":
                return f"parameter {format_value(value.get('name'))}"
        return ""

    @cached_property
    def _names_by_position(self) -> dict[Position, str]:
        spec, root = self._spec, self._spec.root
        names = {}
        for kind, _, target, _ in chain(spec.references, spec.implicit_references):
            if kind in COMPONENT_KINDS and isinstance(target, DocumentNode) and target.document is not root.document:
                names[get_position(target)] = _get_external_name(target)
        sections = [root.get_map_items(key) for key in SWAGGER_SECTIONS]
        for components in spec.objects["components"]:
            sections += map(components.get_map_items, components.value)
        for name, node in chain.from_iterable(section.items() for section in sections):
            names[get_position(node)] = name
            definition = spec.get_ref_target(node.value)
            if definition and definition.document is not root.document:
                names[get_position(definition)] = name
        return names


def _get_external_name(node: DocumentNode) -> str:
    """Return the key of `node`, or the stem of its file's name if it is the whole file."""
    if node.pointer:
        return str(node.pointer[-1])
    return os.path.splitext(os.path.basename(node.document.path))[0]


def _remove_property(pointer: Pointer, name: str) -> Pointer:
    """Return `pointer` up to the schema that declares the property `name`, if it points into that property."""
    for index in (len(pointer) - 2, len(pointer) - 3):
        if index >= 0 and pointer[index : index + 2] == ("properties", name):
            return pointer[:index]
    return pointer


def _get_property_names(pointer: Pointer) -> list[str]:
    names = []
    keys = iter(pointer)
    for key in keys:
        if key == "properties" and (name := next(keys, None)) is not None:
            names.append(str(name))
    return names
