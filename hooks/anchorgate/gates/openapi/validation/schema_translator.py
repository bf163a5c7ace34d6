"""Translates a spec's Schema Objects to one self-contained JSON Schema 2020-12, which both libraries read alike.

A malformed keyword is omitted, because the structure check reports it.
"""

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any

from anchorgate.gates.openapi.validation.assertion_keywords import translate_assertions
from anchorgate.gates.openapi.validation.composition import get_alternatives
from anchorgate.gates.openapi.validation.meta_schemas import is_unknown_dialect
from anchorgate.gates.openapi.validation.one_way_properties import OneWayProperties
from anchorgate.gates.openapi.validation.regex import search_pattern
from anchorgate.parsers.data.references import DocumentNode
from anchorgate.parsers.json_schema.json_types import is_nullable
from anchorgate.parsers.openapi.spec import Spec

# Marks a schema that accepts more than its source does, such as one with an unresolved `$ref`.
INEXACT_KEYWORD = "x-inexact"
INEXACT_SCHEMA = {INEXACT_KEYWORD: True}
NULL_SCHEMA = {"type": "null"}
DEFINITION_PREFIX = "#/$defs/"
ALTERNATIVE_KEYWORDS = ("oneOf", "anyOf")
LIST_KEYWORDS = {"allOf", "prefixItems", *ALTERNATIVE_KEYWORDS}
MAP_KEYWORDS = {"properties", "dependentSchemas"}
SINGLE_KEYWORDS = {
    *("items", "contains", "unevaluatedItems", "additionalProperties", "unevaluatedProperties", "propertyNames"),
    *("not", "if", "then", "else"),
}
STRUCTURAL_KEYWORDS = {*LIST_KEYWORDS, *MAP_KEYWORDS, *SINGLE_KEYWORDS, "$ref", "$dynamicRef", "patternProperties"}

Schema = dict[str, Any]
# The outermost schema that has each `$dynamicAnchor`, on the path to a schema.
DynamicScope = dict[str, DocumentNode]


class SchemaTranslator:
    """Translates the schemas of `spec`, for instances in which only the keys `instance_keys` occur."""

    def __init__(self, spec: Spec, instance_keys: Collection[str]) -> None:
        self.definitions: dict[str, Schema | bool] = {}
        self._spec = spec
        self._default_dialect = spec.root.value.get("jsonSchemaDialect")
        self._instance_keys = instance_keys
        self._names: dict[object, str] = {}
        self._queue: list[tuple[str, DocumentNode, DynamicScope, bool]] = []
        self._matches_by_pattern: dict[str, dict[str, bool | None]] = {}
        self._alternative_ids: dict[int, set[int]] = {}

    def translate_schema(self, schema: DocumentNode) -> str:
        """Add `schema` and the schemas that it references to `definitions`, and return its name."""
        name = self._enqueue_definition(schema, {})
        while self._queue:
            queued_name, node, scope, omit_alternatives = self._queue.pop()
            self.definitions[queued_name] = self._translate_node(node, scope, omit_alternatives=omit_alternatives)
        return name

    def _enqueue_definition(self, node: DocumentNode, scope: DynamicScope, *, omit_alternatives: bool = False) -> str:
        key = (id(node.value), omit_alternatives, *(id(anchor.value) for anchor in scope.values()))
        if key not in self._names:
            self._names[key] = str(len(self._names))
            self._queue.append((self._names[key], node, scope, omit_alternatives))
        return self._names[key]

    def _create_reference(self, target: DocumentNode | None, scope: DynamicScope) -> Schema:
        if target is None:
            return INEXACT_SCHEMA
        return {"$ref": DEFINITION_PREFIX + self._enqueue_definition(target, scope)}

    def _translate_node(self, node: DocumentNode, scope: DynamicScope, *, omit_alternatives: bool = False) -> Any:
        source = node.value
        if type(source) is bool:
            return source
        if type(source) is not dict or is_unknown_dialect(source.get("$schema", self._default_dialect)):
            return INEXACT_SCHEMA
        if self._spec.dynamic_anchors:
            resource = self._spec.base_uris.get(id(source), node.document.path)
            scope = self._spec.dynamic_anchors.get(resource, {}) | scope
        if "$ref" in source and not self._spec.has_json_schema:  # Its siblings are ignored.
            schema = self._create_reference(self._get_target(node, "$ref"), scope)
        else:
            schema = translate_assertions(node)
            if not STRUCTURAL_KEYWORDS.isdisjoint(source):
                self._add_subschemas(schema, node, scope, omit_alternatives)
            if "required" in schema:
                self._remove_one_way_properties(schema, node)
        if is_nullable(source, self._spec.version):
            return {"if": NULL_SCHEMA, "else": schema}
        return schema

    def _add_subschemas(self, schema: Schema, node: DocumentNode, scope: DynamicScope, omit_alternatives: bool) -> None:
        for keyword in node.value:
            if keyword in SINGLE_KEYWORDS:
                schema[keyword] = self._translate_node(node.get_child(keyword), scope)
            elif keyword in MAP_KEYWORDS:
                schema[keyword] = self._translate_map(node, keyword, scope)
            elif keyword in ALTERNATIVE_KEYWORDS and omit_alternatives:
                schema[INEXACT_KEYWORD] = True
            elif keyword in LIST_KEYWORDS and _has_items(node, keyword):
                items = node.get_child(keyword).iter_children()
                schema[keyword] = [self._translate_item(item, node, keyword, scope) for item in items]
        conjuncts = list(self._translate_references(node, scope))
        if "discriminator" in node.value and "oneOf" in schema:  # It selects one of several matching alternatives.
            conjuncts.append({"anyOf": schema.pop("oneOf")})
        if conjuncts:
            schema["allOf"] = [*conjuncts, *schema.get("allOf", ())]
        if "patternProperties" in node.value:
            self._expand_pattern_properties(schema, node, scope)
        if not isinstance(node.get_value("properties", {}), dict):
            schema.pop("additionalProperties", None)
            schema[INEXACT_KEYWORD] = True

    def _translate_map(self, node: DocumentNode, keyword: str, scope: DynamicScope) -> Schema:
        names = [name for name in node.get(keyword, dict) or () if name in self._instance_keys]
        mapping = node.get_child(keyword)
        # An inlined map can contain itself, and only a reference can express that.
        is_inlined = mapping.value is not node.value[keyword]
        translate = self._create_reference if is_inlined else self._translate_node
        return {name: translate(mapping.get_child(name), scope) for name in names}

    def _translate_item(self, item: DocumentNode, parent: DocumentNode, keyword: str, scope: DynamicScope) -> Any:
        base = self._spec.get_ref_target(item.value)
        if keyword == "allOf" and base and id(parent.value) in self._get_alternative_ids(base):
            # A subtype is one of the alternatives of its base, so the others need not be tried.
            return {"$ref": DEFINITION_PREFIX + self._enqueue_definition(base, scope, omit_alternatives=True)}
        if type(parent.value[keyword]) is not list:  # An inlined list can contain itself.
            return self._create_reference(item, scope)
        return self._translate_node(item, scope)

    def _get_alternative_ids(self, schema: DocumentNode) -> set[int]:
        if id(schema.value) not in self._alternative_ids:
            alternatives = filter(None, map(self._spec.resolve_node, get_alternatives(schema)))
            self._alternative_ids[id(schema.value)] = {id(alternative.value) for alternative in alternatives}
        return self._alternative_ids[id(schema.value)]

    def _translate_references(self, node: DocumentNode, scope: DynamicScope) -> Iterator[Schema]:
        if "$ref" in node.value:
            yield self._create_reference(self._get_target(node, "$ref"), scope)
        if reference := node.get("$dynamicRef", str):
            target = self._get_target(node, "$dynamicRef")
            anchor = reference.partition("#")[2]
            if target and isinstance(target.value, dict) and target.value.get("$dynamicAnchor") == anchor:
                target = scope.get(anchor, target)
            yield self._create_reference(target, scope)

    def _get_target(self, node: DocumentNode, keyword: str) -> DocumentNode | None:
        if keyword == "$ref" and (target := self._spec.get_ref_target(node.value)):
            return target
        return self._other_targets.get((id(node.value), keyword))

    @cached_property
    def _other_targets(self) -> dict[tuple[int, str], DocumentNode]:
        """The targets that `Spec.get_ref_target` omits: boolean schemas, and those of `$dynamicRef`."""
        return {
            (id(reference.parent.value), reference.key): reference.target
            for reference in (*self._spec.references, *self._spec.implicit_references)
            if isinstance(reference.target, DocumentNode)
            and (reference.key == "$dynamicRef" or isinstance(reference.target.value, bool))
        }

    def _expand_pattern_properties(self, schema: Schema, node: DocumentNode, scope: DynamicScope) -> None:
        """List each matching key under `properties`, so that neither library runs a backtracking engine."""
        properties = schema.setdefault("properties", {})
        for pattern in node.get("patternProperties", dict) or ():
            reference = self._create_reference(node.get_child("patternProperties").get_child(pattern), scope)
            for key, is_match in self._match_instance_keys(pattern).items():
                properties[key] = {"allOf": [properties.get(key, True), reference if is_match else INEXACT_SCHEMA]}

    def _match_instance_keys(self, pattern: str) -> dict[str, bool | None]:
        """Return the keys that `pattern` matches or may match, with the result of `search_pattern`."""
        if pattern not in self._matches_by_pattern:
            results = ((key, search_pattern(pattern, key)) for key in self._instance_keys)
            self._matches_by_pattern[pattern] = {key: is_match for key, is_match in results if is_match is not False}
        return self._matches_by_pattern[pattern]

    def _remove_one_way_properties(self, schema: Schema, node: DocumentNode) -> None:
        """A read-only or write-only property is required in only one direction, and an instance may be for either."""
        required = [name for name in schema["required"] if not self._one_way_properties.can_be_one_way(name, node)]
        if required != schema["required"]:
            schema.update(INEXACT_SCHEMA, required=required)

    @cached_property
    def _one_way_properties(self) -> OneWayProperties:
        return OneWayProperties(self._spec)


def _has_items(node: DocumentNode, keyword: str) -> bool:
    items = node.get(keyword, list)
    return bool(items)
