"""Traverses a spec from its root and through its references, and records the object kind of each mapping."""

from collections import defaultdict, deque
from functools import cached_property
from typing import Any, NamedTuple

from anchorgate.core.patterns import compile_lazily
from anchorgate.parsers.data.document import Document
from anchorgate.parsers.data.pointers import Pointer
from anchorgate.parsers.data.references import DocumentLoader, DocumentNode, ResolutionError, get_root_node
from anchorgate.parsers.openapi.object_types import (
    FIELDS,
    LIST,
    MAP,
    ONE,
    PATTERNED_FIELD_KINDS,
    PLAIN_FIELDS,
    PLAIN_SCHEMA_KEYWORDS,
    VALUE_KIND,
)
from anchorgate.parsers.openapi.resolver import URI_REFERENCE_HINT, ReferenceResolver
from anchorgate.parsers.openapi.value_references import (
    ValueReference,
    find_value_references,
    inline_value,
    is_reference,
)

VERSION = compile_lazily(r"(3\.[012])(?:\.|$)")
JSON_SCHEMA_VERSIONS = ("3.1", "3.2")
IDENTIFIER_KEYWORDS = {"$id", "$anchor", "$dynamicAnchor", "$dynamicRef"}
SECTION_POINTERS = {*((key,) for key in FIELDS["root"]), *(("components", key) for key in FIELDS["components"])}
IMPLICIT_REFERENCE_KINDS = {"root", "operation", "link", "discriminator"}
IMPLICIT_REFERENCE_BASE = "#"  # A sentinel base URI for the references of discriminators, links and security.


class Reference(NamedTuple):
    """The reference at `key` in the mapping `parent`, whose `target` must be an object of `kind`."""

    kind: str
    parent: DocumentNode
    target: DocumentNode | ResolutionError
    key: str = "$ref"

    @property
    def text(self) -> str:
        return _get_reference_text(self.parent, self.key)


class SpecVisitor:
    """Collects the objects and references of the spec in `document`. `version` is None if it is not supported."""

    def __init__(self, document: Document, load_document: DocumentLoader) -> None:
        self.root = get_root_node(document)
        self.version = _parse_version(document.data)
        self.has_json_schema = self.version in JSON_SCHEMA_VERSIONS
        self._resolver = ReferenceResolver(document, load_document)
        self.documents = self._resolver.documents
        self.indirections = self._resolver.indirections
        self.dynamic_anchors = self._resolver.dynamic_anchors
        self.base_uris: dict[int, str] = {}  # By the `id` of each schema at or under an `$id`.
        self.objects: dict[str, list[DocumentNode]] = defaultdict(list)
        self.references: list[Reference] = []
        # References other than `$ref`: `$dynamicRef`, and those of discriminators, links and security requirements.
        self.implicit_references: list[Reference] = []
        # References whose target had not been visited as the expected kind from any other part of the spec.
        self.untyped_references: list[Reference] = []
        # The resolved references of `VALUE_KIND`. One inside the target of another comes after it.
        self.value_references: list[ValueReference] = []
        self._value_queue: deque[ValueReference] = deque()
        self._implicit_reference_owners: deque[tuple[str, DocumentNode]] = deque()
        self._visited_ids: dict[str, set[int]] = defaultdict(set)
        self._reference_queue: list[tuple[str, DocumentNode, str, str]] = []  # Arguments for `_follow_reference`.
        self._ref_targets: dict[int, DocumentNode] = {}
        if self.version:
            self._visit_object("root", document.data, document, (), "")
        self._complete_visit()
        self._declared_ids = {kind: set(visited_ids) for kind, visited_ids in self._visited_ids.items()}
        for kind, parent, key, base_uri in self._reference_queue:  # The queue grows as targets are visited.
            self._follow_reference(kind, parent, key, base_uri)
            self._complete_visit()

    def get_declared_kind(self, node: DocumentNode) -> str | None:
        """Return the kind that `node` has by its position in the root file, or None."""
        for kind, declared_ids in self._declared_ids.items():
            if id(node.value) in declared_ids:
                return kind
        return None

    def is_visited_as(self, kind: str, node: DocumentNode) -> bool:
        """Return whether `node` is an object of `kind`, by its position or as the target of a reference."""
        return id(node.value) in self._visited_ids[kind]

    def has_conflicting_kind(self, target: DocumentNode) -> bool:
        """Return whether `target`, which is not declared as the expected kind, is known to be something else."""
        is_section = target.pointer in SECTION_POINTERS and target.document is self.root.document
        return is_section or not isinstance(target.value, dict | bool) or self.get_declared_kind(target) is not None

    def is_scheme_reference(self, name: str) -> bool:
        """Return whether the security requirement key `name` is a URI reference, which 3.2 allows."""
        return self.version == "3.2" and bool(URI_REFERENCE_HINT.search(name)) and name not in self._security_schemes

    @cached_property
    def _security_schemes(self) -> dict[str, DocumentNode]:
        return {
            name: scheme
            for components in self.objects["components"]
            for name, scheme in components.get_map_items("securitySchemes").items()
        }

    def _visit_object(self, kind: str, value: Any, document: Document, pointer: Pointer, base_uri: str) -> None:
        """Record `value` as an object of `kind`, queue its references, and visit its children."""
        visited_ids = self._visited_ids[kind]
        if type(value) is not dict or id(value) in visited_ids:
            return
        visited_ids.add(id(value))
        node = DocumentNode(value, document, pointer)
        is_json_schema = self.has_json_schema and kind == "schema"
        if is_json_schema and not IDENTIFIER_KEYWORDS.isdisjoint(value):
            base_uri = self._resolver.register_names(node, base_uri)
            if node.get("$dynamicRef", str):  # Its initial target is resolved like that of a `$ref`.
                self._reference_queue.append((kind, node, "$dynamicRef", base_uri))
        if base_uri:
            self.base_uris[id(value)] = base_uri
        if "$ref" in value and kind != "root" and isinstance(value["$ref"], str):
            self._reference_queue.append((kind, node, "$ref", base_uri))
            if not is_json_schema and kind != "path-item":
                return  # The specification ignores the siblings of `$ref`.
        self.objects[kind].append(node)
        if kind in PATTERNED_FIELD_KINDS:
            for key, child in value.items():
                if not key.startswith("x-"):
                    self._visit_object(PATTERNED_FIELD_KINDS[kind], child, document, (*pointer, key), "")
            return
        fields = FIELDS.get(kind, {})
        plain_fields = PLAIN_SCHEMA_KEYWORDS if kind == "schema" else PLAIN_FIELDS
        for key, child in value.items():
            if type(child) is not dict and type(child) is not list:
                continue
            field = fields.get(key)
            if field is None:
                if key in plain_fields and (type(child) is dict or dict in map(type, child)):
                    self._value_queue += find_value_references(node.get_literal_child(key), node, kind, (key,))
            elif field.shape == ONE and type(child) is dict:
                self._visit_object(field.kind, child, document, (*pointer, key), base_uri)
            else:
                self._visit_collection(node.get_literal_child(key), node, kind, key, base_uri)
        if kind in IMPLICIT_REFERENCE_KINDS:
            self._implicit_reference_owners.append((kind, node))

    def _visit_collection(self, node: DocumentNode, owner: DocumentNode, kind: str, key: str, base_uri: str) -> None:
        """Visit the objects in `node`, the value of the field `key` of `owner`, an object of `kind`."""
        shape, item_kind = FIELDS[kind][key]
        collection, document, pointer = node
        if is_reference(collection):
            self._value_queue.append(ValueReference(node, owner, kind, (key,)))
        if type(collection) is dict and shape == MAP:
            for name, item in collection.items():
                self._visit_object(item_kind, item, document, (*pointer, name), base_uri)
        elif type(collection) is list and (shape == LIST or (kind, key) == ("schema", "items")):
            for index, item in enumerate(collection):
                self._visit_object(item_kind, item, document, (*pointer, index), base_uri)

    def _complete_visit(self) -> None:
        """Inline the value references of the visited objects, and then read the fields that can contain one."""
        if self._value_queue:
            self._follow_value_references()
        while self._implicit_reference_owners:
            self._enqueue_implicit_references(*self._implicit_reference_owners.popleft())

    def _follow_value_references(self) -> None:
        """Resolve the queued value references, visit their targets, and let `DocumentNode` read through them."""
        visited_ids = self._visited_ids[VALUE_KIND]
        references = []
        while self._value_queue:
            value_reference = self._value_queue.popleft()
            node, owner, kind, keys = value_reference
            if id(node.value) in visited_ids:
                continue
            visited_ids.add(id(node.value))
            target = self._resolve_value(node)
            references.append(Reference(VALUE_KIND, node, target))
            if not isinstance(target, DocumentNode):
                continue
            self.value_references.append(value_reference)
            if keys[0] in FIELDS.get(kind, ()):
                self._visit_collection(target, owner, kind, str(keys[0]), "")
            else:
                self._value_queue += find_value_references(target, owner, kind, keys)
        self.references += references
        for reference in references:
            inline_value(reference.parent, self._resolve_value)

    def _resolve_value(self, node: DocumentNode) -> DocumentNode | ResolutionError:
        target = self._resolver.resolve_value_reference(node.value["$ref"], node.document)
        if isinstance(target, DocumentNode):
            for kind, visited_ids in self._visited_ids.items():
                if kind != VALUE_KIND and id(target.value) in visited_ids:
                    return ResolutionError(f"refers to a whole {kind} object, which cannot replace this value")
        return target

    def _enqueue_implicit_references(self, kind: str, node: DocumentNode) -> None:
        if kind == "link" and node.get("operationRef", str) is not None:
            self._reference_queue.append(("operation", node, "operationRef", IMPLICIT_REFERENCE_BASE))
        elif kind in ("root", "operation") and self.version == "3.2":
            for requirement in node.get_list_items("security"):
                for name in filter(self.is_scheme_reference, requirement.value):
                    self._reference_queue.append(("security-scheme", requirement, name, IMPLICIT_REFERENCE_BASE))
        elif kind == "discriminator":
            for name, reference in (node.get("mapping", dict) or {}).items():
                if isinstance(reference, str):
                    self._reference_queue.append(("schema", node.get_child("mapping"), name, IMPLICIT_REFERENCE_BASE))
            if node.get("defaultMapping", str):
                self._reference_queue.append(("schema", node, "defaultMapping", IMPLICIT_REFERENCE_BASE))

    def _follow_reference(self, kind: str, parent: DocumentNode, key: str, base_uri: str) -> None:
        """Resolve and record the reference at `key` in `parent`, and visit its target as an object of `kind`."""
        text = _get_reference_text(parent, key)
        is_implicit = base_uri == IMPLICIT_REFERENCE_BASE
        if is_implicit:
            target = self._resolver.resolve_implicit_reference(text, parent.document)
        else:
            target = self._resolver.resolve_reference(text, parent.document, base_uri)
        reference = Reference(kind, parent, target, key)
        if key == "$ref" and not is_implicit:
            self.references.append(reference)
        else:
            self.implicit_references.append(reference)
        if not isinstance(target, DocumentNode) or (is_implicit and kind == "operation"):
            return
        if not self.is_visited_as(kind, target):
            self.untyped_references.append(reference)
            if self.has_conflicting_kind(target):  # Checks for the wrong kind would report false positives.
                return
            self._visit_object(kind, target.value, target.document, target.pointer, "")
        if key == "$ref" and isinstance(target.value, dict):
            self._ref_targets[id(parent.value)] = target


def _get_reference_text(parent: DocumentNode, key: str) -> str:
    """Return the reference at `key` in `parent`. In a security requirement, `key` itself is the reference."""
    value = parent.value[key]
    if isinstance(value, str):
        return value
    return key


def _parse_version(data: Any) -> str | None:
    """Return the major and minor OpenAPI version that `data` declares, or None if it is absent or not supported."""
    if not isinstance(data, dict):
        return None
    if "openapi" in data:
        match = VERSION.match(str(data["openapi"]))
        return match[1] if match else None
    if "swagger" in data:
        return "2.0"
    return None
