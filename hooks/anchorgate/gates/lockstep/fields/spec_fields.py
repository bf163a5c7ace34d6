"""Reads the spec side of a field binding: the property names of a schema, or the input names of an operation."""

import re
from functools import partial
from typing import NamedTuple

from anchorgate.gates.lockstep import rules
from anchorgate.gates.lockstep.inline_bindings import NAMED_MAPS
from anchorgate.gates.lockstep.spec_values import follow_references, resolve_pointer, select_children
from anchorgate.gates.lockstep.value_set import BindingError, LocatedValue, ValueSet, create_stale_binding_error
from anchorgate.parsers.data.pointers import get_value_at, split_pointer
from anchorgate.parsers.data.references import DocumentLoader, DocumentNode
from anchorgate.parsers.openapi.object_types import METHODS
from anchorgate.parsers.openapi.resolver import ReferenceResolver

OPERATION_KEYS = ("operationId", "responses", "parameters", "requestBody")
OBJECT_KEYS = ("properties", "allOf", "anyOf", "oneOf", "additionalProperties")
JSON_MEDIA_TYPE_PATTERN = r"(?i)\s*(?:[^/;]+/(?:[^;]*\+)?json|\*/\*)\s*(?:;|$)"
NULL_SCHEMA = {"type": "null"}


class SpecFields(NamedTuple):
    value_set: ValueSet
    is_operation: bool
    is_open: bool  # The schema declares that it has additional properties.
    read_only_names: set[str]
    write_only_names: set[str]
    header_names: set[str]

    @property
    def names(self) -> set[str]:
        return {str(item.value) for item in self.value_set.items}


def read_spec_fields(start: DocumentNode, pointer: str, load_document: DocumentLoader) -> SpecFields:
    """Return the names at `pointer`, relative to `start`, or raise `BindingError`."""
    keys = split_pointer(pointer)
    # `/properties` stands for its schema, which is how a pointer selects the root of a file.
    if keys[-1:] in (["properties"], ["allOf"]) and NAMED_MAPS.isdisjoint(keys[-2:-1]):
        keys.pop()
    label = f"pointer {pointer}" if pointer else "the binding"
    node, *other_nodes = resolve_pointer(start, keys, label, load_document)
    if other_nodes or not isinstance(node.value, dict):
        raise create_stale_binding_error(f"{label} must select one schema or one operation", node.get_location())
    # `node` is the target of any `$ref`, which may itself have sibling properties.
    referrer, parent = start, _get_parent(start)
    if keys:
        parent = resolve_pointer(start, keys[:-1], label, load_document)[0]
        referrer = next(iter(select_children(parent, keys[-1])), node)
    collector = PropertyCollector(ReferenceResolver(start.document, load_document, search_root=True))
    if any(key in METHODS for key in referrer.pointer[-1:]) and not node.value.keys().isdisjoint(OPERATION_KEYS):
        collector.add_operation(node, parent)
        return collector.create_result("this operation", node, is_operation=True)
    if node.value.get("type") != "object" and {*node.value, *referrer.value}.isdisjoint(OBJECT_KEYS):
        message = f'{label} selects neither an object schema nor an operation, which take = "fields" needs'
        raise create_stale_binding_error(message, node.get_location())
    collector.add_schema(referrer)
    return collector.create_result("this schema", node, is_operation=False)


def _get_parent(node: DocumentNode) -> DocumentNode:
    return DocumentNode(get_value_at(node.document.data, node.pointer[:-1]), node.document, node.pointer[:-1])


class PropertyCollector:
    """Collects names through `$ref` and `allOf`."""

    def __init__(self, resolver: ReferenceResolver) -> None:
        self._resolver = resolver
        self._visited_ids: set[int] = set()
        self._items: dict[str, LocatedValue] = {}
        self._read_only_names: set[str] = set()
        self._write_only_names: set[str] = set()
        self._header_names: set[str] = set()
        self._unions: list[tuple[DocumentNode, str]] = []  # Each schema with several variants, and their keyword.
        self._is_open = False

    def create_result(self, name: str, node: DocumentNode, *, is_operation: bool) -> SpecFields:
        self._reject_unions()
        value_set = ValueSet(name, list(self._items.values()), node.get_location, (node,))
        names = (self._read_only_names, self._write_only_names, self._header_names)
        return SpecFields(value_set, is_operation, self._is_open, *names)

    def add_operation(self, operation: DocumentNode, path_item: DocumentNode) -> None:
        references = [*path_item.get_list_items("parameters"), *operation.get_list_items("parameters")]
        parameters = [self._list_targets(reference)[-1] for reference in references]
        bodies = [parameter for parameter in parameters if parameter.value.get("in") == "body"]
        if operation.get("requestBody", dict):
            contents = self._list_targets(operation.get_child("requestBody"))[-1].get_map_items("content")
            bodies += (body for media_type, body in contents.items() if _is_json(str(media_type)))
        for body in bodies:
            if body.get("schema", dict):
                self.add_schema(body.get_child("schema"))
        self._reject_unions()
        for name in self._read_only_names:  # A client does not send them.
            del self._items[name]
        for parameter in parameters:
            parameter_name = parameter.get("name", str)
            if parameter_name is None or parameter.value.get("in") == "body":
                continue
            self._items[parameter_name] = LocatedValue(parameter_name, partial(parameter.get_location, "name"))
            if parameter.value.get("in") == "header":
                self._header_names.add(parameter_name)

    def add_schema(self, root: DocumentNode) -> None:
        stack = [root]
        while stack:
            for schema in self._list_targets(stack.pop()):
                if id(schema.value) not in self._visited_ids:
                    self._visited_ids.add(id(schema.value))
                    self._add_properties(schema)
                    stack += reversed(self._list_parts(schema))

    def _add_properties(self, schema: DocumentNode) -> None:
        self._is_open |= schema.value.get("additionalProperties", False) is not False
        self._is_open |= "patternProperties" in schema.value
        if not schema.get("properties", dict):
            return
        properties = schema.get_child("properties")
        for key in properties.value:
            name = str(key)
            self._items.setdefault(name, LocatedValue(name, partial(properties.get_location, key)))
            # Only the names are compared, so a property's unresolvable `$ref` is left to the OpenAPI gate.
            for target in self._list_property_schemas(properties.get_child(key)):
                if target.value.get("readOnly") is True:
                    self._read_only_names.add(name)
                if target.value.get("writeOnly") is True:
                    self._write_only_names.add(name)

    def _list_parts(self, schema: DocumentNode) -> list[DocumentNode]:
        """Return the subschemas whose properties `schema` has. A union with only `null` has those of its variant."""
        parts = schema.get_list_items("allOf")
        for keyword in ("oneOf", "anyOf"):
            variants = [variant for variant in schema.get_list_items(keyword) if variant.value != NULL_SCHEMA]
            if "discriminator" in schema.value and "properties" in schema.value:
                continue  # The variants are its subtypes.
            if len(variants) == 1:
                parts += variants
            elif variants:
                self._unions.append((schema, keyword))
        return parts

    def _reject_unions(self) -> None:
        """Raise `BindingError` if the variants of a `oneOf` or an `anyOf` add properties."""
        while self._unions:
            schema, keyword = self._unions.pop()
            name_count = len(self._items)
            for variant in schema.get_list_items(keyword):
                self.add_schema(variant)
            if len(self._items) > name_count:
                message = f"the properties depend on which variant of this {keyword} applies"
                location, hint = schema.get_location(keyword), "bind each variant"
                raise BindingError(rules.UNREADABLE_VALUES.create_finding(message, location, hint=hint))

    def _list_targets(self, node: DocumentNode) -> list[DocumentNode]:
        return [target for target in follow_references(node, self._resolver) if isinstance(target.value, dict)]

    def _list_property_schemas(self, node: DocumentNode) -> list[DocumentNode]:
        try:
            return self._list_targets(node)
        except BindingError:
            return [node]


def _is_json(media_type: str) -> bool:
    return re.match(JSON_MEDIA_TYPE_PATTERN, media_type) is not None
