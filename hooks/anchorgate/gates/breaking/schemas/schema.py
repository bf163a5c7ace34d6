"""Normalizes a schema to a union of variants, so that `$ref`, `allOf`, `nullable` and branch order do not matter."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from anchorgate.gates.breaking.names import NameIndex, get_position
from anchorgate.gates.breaking.schemas.variant import Branch, Tag, Variant
from anchorgate.parsers.data.references import DocumentNode
from anchorgate.parsers.json_schema.json_types import NULLABLE_KEYWORDS, is_nullable
from anchorgate.parsers.openapi.spec import Spec

UNION_KEYWORDS = ("oneOf", "anyOf")
UNION_SOURCE_KEYWORDS = frozenset({"discriminator", *UNION_KEYWORDS})
COMPOSITION_KEYWORDS = frozenset({"allOf", *UNION_KEYWORDS})
REFERENCE_KEYWORDS = frozenset({"$ref", "summary", "description"})
# Several unions in one `allOf` multiply. This limits the variants beyond one for each branch.
MAX_EXTRA_VARIANT_COUNT = 256


class Union(NamedTuple):
    """The `members` of the `oneOf`, `anyOf` or discriminator at `node`."""

    node: DocumentNode
    members: list[DocumentNode]
    discriminator: DocumentNode | None
    is_exclusive: bool = False


class SchemaIndex:
    """Creates the `Schema` objects of `spec`, one for each combination of subschemas."""

    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self.names = NameIndex(spec)
        self._schemas: dict[frozenset[Hashable], Schema] = {}
        self._unions: dict[int, list[Union]] = {}
        self._mapped_values: dict[int, dict[int, set[str]]] = {}

    def get_schema(self, nodes: Sequence[DocumentNode]) -> "Schema":
        """Return the schema that accepts what all `nodes` accept. `nodes` must not be empty."""
        targets = list(map(self._skip_references, nodes))
        key = frozenset(map(_get_identity, targets))
        if key not in self._schemas:
            self._schemas[key] = Schema(self, targets)
        return self._schemas[key]

    def collect_conjuncts(self, nodes: Sequence[DocumentNode]) -> list[DocumentNode]:
        """Return `nodes` and the schemas that they include through `allOf` and `$ref`."""
        conjuncts: dict[int, DocumentNode] = {}
        queue = list(nodes)
        for node in queue:
            node = self._skip_references(node)
            if id(node.value) in conjuncts:
                continue
            conjuncts[id(node.value)] = node
            if type(node.value) is not dict:
                continue
            if node.get("allOf", list):
                queue += node.get_child("allOf").iter_children()
            queue += filter(None, [self.spec.get_ref_target(node.value)])
        return list(conjuncts.values())

    def list_unions(self, schema: DocumentNode) -> list[Union]:
        """Return the unions that `schema` itself declares."""
        if type(schema.value) is not dict or UNION_SOURCE_KEYWORDS.isdisjoint(schema.value):
            return []
        if id(schema.value) not in self._unions:
            self._unions[id(schema.value)] = list(self._iter_unions(schema))
        return self._unions[id(schema.value)]

    def _iter_unions(self, schema: DocumentNode) -> Iterator[Union]:
        discriminator = schema.get_child("discriminator") if "discriminator" in schema.value else None
        keywords = [keyword for keyword in UNION_KEYWORDS if schema.get(keyword, list)]
        for keyword in keywords:
            node = schema.get_child(keyword)
            yield Union(node, list(node.iter_children()), discriminator, is_exclusive=keyword == "oneOf")
        if discriminator and not keywords:
            mapped_schemas = self._mapping_targets.get(id(discriminator.value), {}).values()
            members = {id(node.value): node for node in (*self._subtypes[id(schema.value)], *mapped_schemas, schema)}
            yield Union(discriminator, list(members.values()), discriminator)

    def create_branch(self, union: Union, member: DocumentNode) -> Branch:
        target = self.spec.get_ref_target(member.value) or member
        return Branch(member, union.node, self.names.get_name(target), union.is_exclusive)

    def create_tag(self, union: Union, member: DocumentNode) -> Tag | None:
        """Return the discriminator values that select `member`: those that map to it, or else its name."""
        discriminator = union.discriminator
        if discriminator is None:
            return None
        property_name = discriminator.value
        if isinstance(property_name, dict):
            property_name = property_name.get("propertyName")
        if not isinstance(property_name, str):
            return None
        values = self._get_mapped_values(discriminator).get(id(self._skip_references(member).value), set())
        is_base_schema = member.pointer == discriminator.pointer[:-1] and member.document is discriminator.document
        if not values and not is_base_schema:
            swagger_value = member.get("x-discriminator-value", str) if type(member.value) is dict else None
            values = set(filter(None, [swagger_value or self.create_branch(union, member).name]))
        return Tag(property_name, frozenset(values), discriminator)

    def _skip_references(self, node: DocumentNode) -> DocumentNode:
        """Follow `$ref` while it has no effective siblings. Before 3.1, its siblings are ignored."""
        visited_ids = set()
        while (target := self.spec.get_ref_target(node.value)) and id(node.value) not in visited_ids:
            if self.spec.has_json_schema and not REFERENCE_KEYWORDS.issuperset(node.value):
                break
            visited_ids.add(id(node.value))
            node = target
        return node

    def _get_mapped_values(self, discriminator: DocumentNode) -> dict[int, set[str]]:
        """Return the keys of the mapping of `discriminator`, by the id of their schema."""
        key = id(discriminator.value)
        if key not in self._mapped_values:
            values = self._mapped_values[key] = defaultdict(set)
            for value, target in self._mapping_targets.get(key, {}).items():
                values[id(self._skip_references(target).value)].add(value)
        return self._mapped_values[key]

    @cached_property
    def _mapping_targets(self) -> dict[int, dict[str, DocumentNode]]:
        """The resolved `mapping` of each discriminator, by its id."""
        targets: dict[int, dict[str, DocumentNode]] = defaultdict(dict)
        for _, parent, target, key in self.spec.implicit_references:
            if isinstance(target, DocumentNode):
                targets[id(parent.value)][key] = target
        discriminators = self.spec.objects["discriminator"]
        return {id(node.value): targets.get(id(node.value.get("mapping")), {}) for node in discriminators}

    @cached_property
    def _subtypes(self) -> dict[int, list[DocumentNode]]:
        """The components that include each schema through `allOf`, by its id."""
        subtypes = defaultdict(list)
        for node in filter(self.names.get_name, self.spec.get_schemas_with("allOf")):
            for conjunct in self.collect_conjuncts([node])[1:]:
                subtypes[id(conjunct.value)].append(node)
        return subtypes


class Schema:
    """The intersection of `nodes`."""

    def __init__(self, index: SchemaIndex, nodes: Sequence[DocumentNode]) -> None:
        self.index = index
        self.nodes = nodes

    @cached_property
    def common(self) -> Variant:
        """The keywords that apply to every variant."""
        return Variant(self.index.spec, self.index.collect_conjuncts(self.nodes))

    @cached_property
    def types(self) -> frozenset[str]:
        return frozenset().union(*(variant.types for variant in self.variants or ()))

    @cached_property
    def unresolved_references(self) -> dict[str, DocumentNode]:
        """The subschemas whose `$ref` has no target, by its text."""
        references = (node for variant in self.variants or () for node in variant.conjuncts if type(node.value) is dict)
        return {
            node.value["$ref"]: node
            for node in references
            if node.get("$ref", str) and not self.index.spec.resolve_node(node)
        }

    @cached_property
    def variants(self) -> list[Variant] | None:
        """The alternatives, or None if there are too many."""
        variants: list[Variant] = []
        null_variants: dict[int, Variant] = {}
        branch_ids: set[int] = set()
        stack = [self.common]
        while stack:
            variant = stack.pop()
            null_variants.update(self._iter_null_variants(variant))
            union = self._find_open_union(variant)
            if union is None:
                variants.append(variant)
                continue
            branch_ids.update(id(member.value) for member in union.members)
            stack += reversed(self._select_branches(variant, union))
            if len(variants) + len(stack) > len(branch_ids) + MAX_EXTRA_VARIANT_COUNT:
                return None
        return [*variants, *null_variants.values()]

    def _find_open_union(self, variant: Variant) -> Union | None:
        """Return a union of `variant` that has no selected branch yet."""
        closed_ids = {id(branch.parent.value) for branch in variant.branches}
        unions = (union for conjunct in variant.conjuncts for union in self.index.list_unions(conjunct))
        return next((union for union in unions if id(union.node.value) not in closed_ids), None)

    def _select_branches(self, variant: Variant, union: Union) -> list[Variant]:
        """Return `variant` combined with each member of `union`."""
        index = self.index
        variants = []
        for member in self._find_applicable_members(variant, union):
            conjuncts = index.collect_conjuncts([member, *variant.conjuncts])
            branches = [index.create_branch(union, member), *variant.branches]
            variants.append(Variant(index.spec, conjuncts, branches, variant.tag or index.create_tag(union, member)))
        return variants

    def _find_applicable_members(self, variant: Variant, union: Union) -> list[DocumentNode]:
        """Return the members of `union`, or only the subtype from which `variant` inherits the union."""
        members_by_id = {id(self.index.get_schema([member]).nodes[0].value): member for member in union.members}
        for conjunct in variant.conjuncts:
            is_parent = conjunct.document is union.node.document and conjunct.pointer == union.node.pointer[:-1]
            if not is_parent and type(conjunct.value) is dict and id(conjunct.value) in members_by_id:
                return [members_by_id[id(conjunct.value)]]
        return union.members

    def _iter_null_variants(self, variant: Variant) -> Iterator[tuple[int, Variant]]:
        """Yield a variant for each `nullable` that wraps other schemas, which is how 3.0 makes a `$ref` nullable."""
        spec = self.index.spec
        for node in variant.conjuncts:
            if type(node.value) is not dict or not is_nullable(node.value, spec.version):
                continue
            if "type" not in node.value or not COMPOSITION_KEYWORDS.isdisjoint(node.value):
                keyword = node.get_child(NULLABLE_KEYWORDS[spec.version or ""])
                yield id(node.value), Variant(spec, [keyword._replace(value={"type": "null"})])


def _get_identity(node: DocumentNode) -> Hashable:
    """Return a key for the schema `node`. Equal scalars have one id, so their position is part of it."""
    if type(node.value) is dict:
        return id(node.value)
    return id(node.value), get_position(node)
