"""One alternative of a schema: the subschemas that all apply to a value once each union has selected a branch."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from anchorgate.parsers.data.references import DocumentNode
from anchorgate.parsers.json_schema.json_types import (
    JSON_TYPES,
    TYPE_NAMES,
    get_declared_types,
    has_type,
    is_nullable,
    to_hashable,
)
from anchorgate.parsers.openapi.spec import Spec

# Authors often omit `type` where one of these keywords makes it obvious.
IMPLIED_TYPES = {
    "properties": "object",
    "required": "object",
    "additionalProperties": "object",
    "items": "array",
    "contentMediaType": "string",
    "contentEncoding": "string",
}
FINITE_TYPES: dict[str, list[Any]] = {"null": [None], "boolean": [True, False]}


class Tag(NamedTuple):
    """The `values` of the discriminator property `property_name` that select a variant."""

    property_name: str
    values: frozenset[str]
    node: DocumentNode  # The discriminator.


class Branch(NamedTuple):
    """The member `node` of the union `parent`, which is a `oneOf`, an `anyOf` or a discriminator with subtypes."""

    node: DocumentNode
    parent: DocumentNode
    name: str | None  # The name of the component that `node` references.
    is_exclusive: bool


class Variant:
    """The merged keywords of `conjuncts`, most specific first. `branches` are the selected members of unions."""

    def __init__(
        self, spec: Spec, conjuncts: Sequence[DocumentNode], branches: Sequence[Branch] = (), tag: Tag | None = None
    ) -> None:
        self.spec = spec
        self.conjuncts = conjuncts
        self.branches = branches
        self.tag = tag
        self._keywords: dict[str, list[DocumentNode]] = defaultdict(list)
        for conjunct in conjuncts:
            if type(conjunct.value) is dict:
                for keyword in conjunct.value:
                    self._keywords[keyword].append(conjunct)

    @property
    def node(self) -> DocumentNode:
        """The node at which a change to the variant as a whole is reported."""
        return self.conjuncts[0]

    @property
    def name(self) -> str | None:
        return next((branch.name for branch in self.branches), None)

    @property
    def branch_node(self) -> DocumentNode:
        """The innermost union member that was selected, or else `node`."""
        return next((branch.node for branch in self.branches), self.node)

    @cached_property
    def exclusive_members(self) -> dict[int, int]:
        """The id of the selected member of each `oneOf`, by the id of the union. A discriminator needs no test."""
        if self.tag:
            return {}
        branches = (branch for branch in self.branches if branch.is_exclusive)
        return {id(branch.parent.value): id(branch.node.value) for branch in branches}

    def is_exclusive_with(self, other: "Variant") -> bool:
        """Return whether a `oneOf` rejects a value that matches both this variant and `other`."""
        members = self.exclusive_members.items()
        return any(other.exclusive_members.get(union_id, member_id) != member_id for union_id, member_id in members)

    def get_nodes(self, keyword: str, *types: type) -> list[DocumentNode]:
        """Return the values of `keyword` in all conjuncts. If `types` are given, values of other types are ignored."""
        if keyword not in self._keywords:
            return []
        nodes = (parent.get_child(keyword) for parent in self._keywords[keyword])
        return [node for node in nodes if not types or type(node.value) in types]

    def find_node(self, *keywords: str) -> DocumentNode | None:
        """Return the first value of the first of `keywords` that is present."""
        for keyword in keywords:
            if keyword in self._keywords:
                return self._keywords[keyword][0].get_child(keyword)
        return None

    def find_counterpart(self, other_node: DocumentNode | None) -> DocumentNode:
        """Return the conjunct that would contain `other_node`, which is in the other version, or else `node`."""
        pointer = other_node.pointer if other_node else ()
        parents = [node for node in self.conjuncts if node.pointer and pointer[: len(node.pointer)] == node.pointer]
        return max(parents, key=lambda node: len(node.pointer), default=self.node)

    @cached_property
    def types(self) -> frozenset[str]:
        """The types of the accepted values. "number" implies "integer"."""
        types = self._declared_types
        if self.enum is None:
            return types
        enum_types = {_get_type_name(value) for value in self.enum.values()}
        if "number" in enum_types:
            enum_types.add("integer")
        # An explicitly nullable enum is commonly written without a null value.
        if self.get_nodes("type"):
            enum_types.add("null")
        return types & enum_types

    @cached_property
    def enum(self) -> dict[object, Any] | None:
        """The values that every `enum` and `const` allows, by hashable key. None if there is no such keyword."""
        value_lists = [node.value for node in self.get_nodes("enum", list)]
        value_lists += ([node.value] for node in self.get_nodes("const"))
        enums = [{to_hashable(value): value for value in values} for values in value_lists]
        if not enums:
            return None
        types = list(self._declared_types)
        if self._declared_types - {"null"} and not any(has_type(value, types) for value in enums[0].values()):
            return None  # The enum contradicts `type`, which the OpenAPI gate reports.
        return {key: value for key, value in enums[0].items() if all(key in enum for enum in enums)}

    def get_values(self, type_name: str) -> dict[object, Any] | None:
        """Return the accepted values of the type `type_name` by hashable key, or None if they are not finite."""
        if self.enum is not None:
            return {key: value for key, value in self.enum.items() if has_type(value, [type_name])}
        if type_name in FINITE_TYPES:
            return {to_hashable(value): value for value in FINITE_TYPES[type_name]}
        return None

    @cached_property
    def properties(self) -> dict[str, list[DocumentNode]]:
        """The subschemas of each declared property."""
        return self.merge_maps("properties")

    @cached_property
    def required(self) -> dict[str, DocumentNode]:
        """The node that makes each property required."""
        items = (item for node in self.get_nodes("required", list) for item in node.iter_children())
        return {item.value: item for item in items if type(item.value) is str}

    def restrict_property(self, name: str, value: Any) -> "Variant":
        """Return a copy in which the declared property `name` allows only `value`."""
        variant = Variant(self.spec, self.conjuncts, self.branches, self.tag)
        nodes = self.properties[name]
        variant.properties = self.properties | {name: [*nodes, nodes[0]._replace(value={"const": value})]}
        return variant

    def merge_maps(self, keyword: str) -> dict[str, list[DocumentNode]]:
        """Return the subschemas in the mappings at `keyword`, by key."""
        subschemas = defaultdict(list)
        for node in self.get_nodes(keyword, dict):
            for key in node.value:
                subschemas[key].append(node.get_child(key))
        return dict(subschemas)

    @cached_property
    def _declared_types(self) -> frozenset[str]:
        if any(conjunct.value is False for conjunct in self.conjuncts):
            return frozenset()
        type_sets = [self._parse_types(parent.value) for parent in self._keywords.get("type", ())]
        if any(type_sets):
            return TYPE_NAMES.intersection(*filter(None, type_sets))
        implied_types = {
            type_name for keyword, type_name in IMPLIED_TYPES.items() if self.get_nodes(keyword, dict, list, str)
        }
        return frozenset(implied_types) or TYPE_NAMES

    def _parse_types(self, schema: dict[str, Any]) -> set[str]:
        types = set(get_declared_types(schema))
        if schema["type"] == "file":
            types.add("string")
        if "number" in types:
            types.add("integer")
        if types and is_nullable(schema, self.spec.version):
            types.add("null")
        return types


def _get_type_name(value: object) -> str:
    if has_type(value, ["integer"]):
        return "integer"
    return JSON_TYPES.get(type(value), "null")
