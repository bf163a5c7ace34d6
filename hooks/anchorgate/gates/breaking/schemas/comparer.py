"""Builds the comparisons of schemas."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial

from anchorgate.core.errors import CannotCheck
from anchorgate.core.findings import Severity
from anchorgate.core.messages import join_words
from anchorgate.gates.breaking.comparison import Change, Comparison, Edge, Pair, Result, create_unresolved_change
from anchorgate.gates.breaking.schemas.branches import BranchMatcher
from anchorgate.gates.breaking.schemas.conditions import compare_conditions
from anchorgate.gates.breaking.schemas.constraints import compare_constraints, has_only_integers
from anchorgate.gates.breaking.schemas.enums import compare_values, is_subset_of_enum, report_unlisted_values
from anchorgate.gates.breaking.schemas.keywords import create_change, describe_edit, describe_nodes, find_nodes
from anchorgate.gates.breaking.schemas.objects import ObjectComparer
from anchorgate.gates.breaking.schemas.schema import Schema, SchemaIndex
from anchorgate.gates.breaking.schemas.variant import Variant
from anchorgate.gates.breaking.unchanged import UnchangedIndex
from anchorgate.parsers.data.references import DocumentNode
from anchorgate.parsers.json_schema.json_types import NULLABLE_KEYWORDS, TYPE_NAMES, to_hashable
from anchorgate.parsers.openapi.spec import Spec

MAX_COMPARISON_COUNT = 1_000_000
# Deeper unions are matched by similarity alone, so that a long chain of references cannot exhaust the stack.
MAX_TRIAL_DEPTH = 24
CONTAINER_TYPES = ("object", "array")


class SchemaComparer:
    """Compares the schemas of `old_spec` and `new_spec`, each pair once per direction."""

    def __init__(self, old_spec: Spec, new_spec: Spec) -> None:
        self.old_index = SchemaIndex(old_spec)
        self.new_index = SchemaIndex(new_spec)
        self._unchanged_index = UnchangedIndex(old_spec, new_spec)
        self._comparisons: dict[Hashable, Comparison] = {}
        self._compatible_comparisons: set[Comparison] = set()
        self._trial_depth = 0

    def get_index(self, variant: Variant) -> SchemaIndex:
        return self.old_index if variant.spec is self.old_index.spec else self.new_index

    def get_schema(self, nodes: Sequence[DocumentNode]) -> Schema:
        """Return the intersection of `nodes`, which are in either spec."""
        document = nodes[0].document
        is_old = self.old_index.spec.documents.get(document.path) is document
        return (self.old_index if is_old else self.new_index).get_schema(nodes)

    def is_unchanged(self, old_nodes: Sequence[DocumentNode], new_nodes: Sequence[DocumentNode]) -> bool:
        """Return whether the nodes, and all that they reference, are literally equal."""
        return len(old_nodes) == len(new_nodes) and all(
            self._unchanged_index.is_unchanged(old.value, new.value)
            for old, new in zip(old_nodes, new_nodes, strict=True)
        )

    def compare_nodes(self, nodes: Pair[list[DocumentNode]]) -> Iterator[Edge]:
        """Yield the comparison of the schemas at `nodes`, unless they are unchanged."""
        if not self.is_unchanged(nodes.old, nodes.new):
            yield Edge(self.compare_schemas(nodes.map_items(self.get_schema)), nodes.old[0], nodes.new[0])

    def compare_schemas(self, schemas: Pair[Schema]) -> Comparison:
        return self._get_comparison(schemas, partial(self._iter_schema_results, schemas))

    def compare_variants(self, variants: Pair[Variant], type_name: str) -> Comparison:
        """Return the comparison of the values of the type `type_name` that `variants` accept."""
        return self._get_comparison((variants, type_name), partial(self._iter_variant_results, variants, type_name))

    def is_compatible(self, nodes: Pair[list[DocumentNode]]) -> bool:
        return all(self.has_no_changes(edge.comparison) for edge in self.compare_nodes(nodes))

    def is_equivalent(self, old: DocumentNode, new: DocumentNode) -> bool:
        """Return whether each schema accepts all that clients could send for the other."""
        if self.is_unchanged([old], [new]):
            return True
        old_schema, new_schema = self.get_schema([old]), self.get_schema([new])
        pairs = (Pair(old_schema, new_schema, is_sent=True), Pair(new_schema, old_schema, is_sent=True))
        return all(self.has_no_changes(self.compare_schemas(schemas)) for schemas in pairs)

    def has_no_changes(self, comparison: Comparison) -> bool:
        """Return whether `comparison` and all that are nested in it are proved to have no change."""
        if self._trial_depth >= MAX_TRIAL_DEPTH:
            return False
        self._trial_depth += 1
        try:
            queue, visited = [comparison], {comparison}
            for current in queue:
                if current in self._compatible_comparisons:
                    continue
                for result in current.get_results():
                    if isinstance(result, Change):
                        return False
                    if result.comparison not in visited:
                        visited.add(result.comparison)
                        queue.append(result.comparison)
            self._compatible_comparisons |= visited
            return True
        finally:
            self._trial_depth -= 1

    def find_flag(self, variant: Variant, nodes: list[DocumentNode], keyword: str) -> DocumentNode | None:
        """Return the node that sets `keyword` to true in the property `nodes` of `variant`, even beside a `$ref`."""
        for node in (*nodes, *self.get_index(variant).get_schema(nodes).common.conjuncts):
            if type(node.value) is dict and node.value.get(keyword) is True:
                return node.get_child(keyword)
        return None

    def _get_comparison(self, key: Hashable, evaluate: Callable[[], Iterable[Result]]) -> Comparison:
        if key not in self._comparisons:
            if len(self._comparisons) >= MAX_COMPARISON_COUNT:
                message = f"comparing the schemas exceeds the limit of {MAX_COMPARISON_COUNT:,} pairs"
                raise CannotCheck(message, self.new_index.spec.root.document.path)
            self._comparisons[key] = Comparison(evaluate)
        return self._comparisons[key]

    def _iter_schema_results(self, schemas: Pair[Schema]) -> Iterator[Result]:
        old, new, is_sent = schemas
        if old.variants is None or new.variants is None:
            message = "cannot be compared, because its unions have too many combinations"
            yield Change("warning", "complexity", message, old.nodes[0], new.nodes[0])
            return
        references = old.unresolved_references | new.unresolved_references
        if old.unresolved_references.keys() != new.unresolved_references.keys():
            yield create_unresolved_change(old.nodes[0], new.nodes[0], list(references.values())[-1])
            return
        if missing_types := _find_missing_types(schemas):
            yield _report_type_change(schemas, missing_types)
            if schemas.source.types == TYPE_NAMES:
                return  # The other constraints of the target are part of the same edit.
        if is_sent:
            yield from _compare_defaults(schemas.map_items(lambda schema: schema.common))
        for type_name in sorted(schemas.old.types & schemas.new.types):
            old_variants = [variant for variant in old.variants if type_name in variant.types]
            new_variants = [variant for variant in new.variants if type_name in variant.types]
            yield from self._iter_type_results(Pair(old_variants, new_variants, is_sent), type_name)

    def _iter_type_results(self, variants: Pair[list[Variant]], type_name: str) -> Iterator[Result]:
        """Compare the values of the type `type_name`, which all `variants` accept."""
        if type_name == "null" and variants.old[0].spec.version != variants.new[0].spec.version:
            return  # Converters disagree on whether a nullable enum lists null.
        finite_sources, open_sources = [], []
        has_open_container = type_name in CONTAINER_TYPES and any(target.enum is None for target in variants.target)
        for source in variants.source:
            if has_open_container or source.get_values(type_name) is None:
                open_sources.append(source)
            else:
                finite_sources.append(source)
        yield from compare_values(variants.create_pair(finite_sources, variants.target), type_name)
        for source in finite_sources:
            if len(variants.target) == 1:
                yield from compare_conditions(self, variants.create_pair(source, variants.target[0]))
        if not open_sources:
            return
        if len(variants.source) == len(variants.target) == 1 and not open_sources[0].tag:
            yield Edge(self.compare_variants(variants.map_items(lambda items: items[0]), type_name))
        else:
            yield from BranchMatcher(self, variants, type_name).iter_results(open_sources)

    def _iter_variant_results(self, variants: Pair[Variant], type_name: str) -> Iterator[Result]:
        if variants.target.enum is not None:
            if not is_subset_of_enum(variants.source, type_name, variants.target.enum):
                yield from report_unlisted_values(variants, variants.target.enum)
            return
        yield from compare_constraints(variants, type_name, None)
        yield from compare_conditions(self, variants)
        if type_name == "object":
            yield from ObjectComparer(self, variants).iter_results()
        elif type_name == "array":
            yield from self._compare_items(variants)

    def _compare_items(self, variants: Pair[Variant]) -> Iterator[Result]:
        """Compare each position of a tuple, and then the remaining items."""
        tuples = (node for variant in (variants.old, variants.new) for node in _get_tuple_nodes(variant))
        position_count = max((len(node.value) for node in tuples), default=0) + 1
        max_counts = (node.value for node in variants.source.get_nodes("maxItems", int))
        for index in range(min([position_count, *max_counts])):
            nodes = variants.map_items(partial(_get_item_schemas, index=index))
            yield from self.compare_nodes(nodes)


def _get_tuple_nodes(variant: Variant) -> list[DocumentNode]:
    return [*variant.get_nodes("prefixItems", list), *variant.get_nodes("items", list)]


def _get_item_schemas(variant: Variant, index: int) -> list[DocumentNode]:
    """Return the schemas of the array item at `index`."""
    nodes = [node.get_child(index) for node in _get_tuple_nodes(variant) if index < len(node.value)]
    nodes = nodes or variant.get_nodes("items", dict, bool) or variant.get_nodes("additionalItems", dict, bool)
    return nodes or [variant.node._replace(value=True)]


def _find_missing_types(schemas: Pair[Schema]) -> frozenset[str]:
    """Return the types of the source's values that the target does not accept."""
    missing_types = schemas.source.types - schemas.target.types
    number_variants = (variant for variant in schemas.source.variants or () if "number" in variant.types)
    if "number" in missing_types and all(map(has_only_integers, number_variants)):
        return missing_types - {"number"}
    return missing_types


def _report_type_change(schemas: Pair[Schema], missing_types: frozenset[str]) -> Change:
    source = next(variant for variant in schemas.source.variants or () if variant.types & missing_types)
    keywords = ["type", "enum", "const"]
    if missing_types == {"null"}:
        keywords[:0] = NULLABLE_KEYWORDS.values()
    target = schemas.target.common
    source_node = next((branch.node for branch in source.branches), source.find_node(*keywords))
    nodes = schemas.create_pair(source_node, target.find_node("oneOf", "anyOf", *keywords))
    has_invalid_type = source.types == TYPE_NAMES and source.find_node("type") is not None
    is_uncertain = has_invalid_type or (not schemas.is_sent and _is_added_alternative(schemas, source))
    severity: Severity = "warning" if is_uncertain else "error"
    message = describe_edit("type", _format_types(schemas.old.types), _format_types(schemas.new.types))
    return create_change(schemas.create_pair(source, target), nodes, severity, "type", message)


def _is_added_alternative(schemas: Pair[Schema], variant: Variant) -> bool:
    """Return whether the new `variant` only extends a union or an untyped enum with another non-null type."""
    if not schemas.old.types <= schemas.new.types or "null" in schemas.new.types - schemas.old.types:
        return False
    if variant.branches:
        if "number" in variant.types - schemas.old.types and _has_lost_integer_branch(schemas):
            return False
        return any(old_variant.branches for old_variant in schemas.old.variants or ())
    return variant.enum is not None and not variant.find_node("type")


def _has_lost_integer_branch(schemas: Pair[Schema]) -> bool:
    """Return whether only the old schema has a variant that accepts integers and no other numbers."""
    old_types, new_types = (
        [variant.types & {"integer", "number"} for variant in schema.variants or ()]
        for schema in (schemas.old, schemas.new)
    )
    return {"integer"} in old_types and {"integer"} not in new_types


def _format_types(types: frozenset[str]) -> str:
    if types == TYPE_NAMES:
        return "any"
    if "number" in types:
        types -= {"integer"}
    return join_words(sorted(types, key=lambda name: (name == "null", name)) or ["none"])


def _compare_defaults(variants: Pair[Variant]) -> Iterator[Change]:
    """Report a changed or removed `default`. An added one only documents the existing behavior."""
    nodes = find_nodes(variants, "default")
    if nodes.old is None or nodes.old.value is None:
        return
    if nodes.new is None or to_hashable(nodes.old.value) != to_hashable(nodes.new.value):
        yield create_change(variants, nodes, "warning", "default", describe_nodes("default", nodes))
