"""Matches the branches of two unions by what they accept, whatever their names and order."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import cache, cached_property, partial
from heapq import nlargest
from itertools import chain
from typing import TYPE_CHECKING

from anchorgate.gates.breaking.comparison import Change, Edge, Pair, Result
from anchorgate.gates.breaking.schemas.constraints import NUMBER_TYPES
from anchorgate.gates.breaking.schemas.discriminators import TagComparer
from anchorgate.gates.breaking.schemas.keywords import create_overlap_change
from anchorgate.gates.breaking.schemas.ranges import find_covering_targets
from anchorgate.gates.breaking.schemas.variant import Variant
from anchorgate.parsers.data.references import DocumentNode
from anchorgate.parsers.json_schema.keywords import EXCLUSIVE_KEYWORDS

if TYPE_CHECKING:
    from anchorgate.gates.breaking.schemas.comparer import SchemaComparer

MAX_CANDIDATE_COUNT = 16
MIN_SIMILARITY = 0.5


class BranchMatcher:
    """Finds a target variant for each source variant, considering only values of the type `type_name`."""

    def __init__(self, comparer: "SchemaComparer", variants: Pair[list[Variant]], type_name: str) -> None:
        self._comparer = comparer
        self._variants = variants
        self._type_name = type_name
        self._get_constants = cache(self._find_constants)
        self._get_features = cache(self._find_features)
        self._tags = TagComparer(variants, self._get_constants)
        self._matches: dict[Variant, Variant] = {}
        self._targets_by_key: dict[Hashable, list[Variant]] = defaultdict(list)
        for target in variants.target:
            for key in self._iter_keys(target):
                self._targets_by_key[key].append(target)

    def iter_results(self, sources: list[Variant]) -> Iterator[Result]:
        """Match `sources`. The other source variants are enums, whose values the caller compares."""
        listed_keys = {key for source in set(self._variants.source).difference(sources) for key in source.enum or ()}
        sources = [part for source in sources for part in self._split_source(source)]
        covering_targets: dict[Variant, list[Variant]] = {}
        for source in sources:
            if target := self._find_accepting_target(source):
                self._matches[source] = target
            elif targets := self._find_covering_targets(source):
                self._matches[source] = targets[0]
                covering_targets[source] = targets
        sources = [source for source in sources if source not in covering_targets]
        unmatched_targets = dict.fromkeys(
            target for target in self._variants.target if listed_keys.isdisjoint(target.enum or ())
        )
        for target in chain(self._matches.values(), *covering_targets.values()):
            unmatched_targets.pop(target, None)
        for source in sorted(sources, key=lambda source: ("name", source.name) not in self._targets_by_key):
            if source not in self._matches and (target := self._find_edited_target(source, unmatched_targets)):
                self._matches[source] = target
                unmatched_targets.pop(target, None)
        for source in sources:
            target = self._matches.get(source)
            if tag_change := self._tags.compare_tags(source, target):
                yield tag_change
            if target:
                yield Edge(self._comparer.compare_variants(self._variants.create_pair(source, target), self._type_name))
            elif not tag_change:
                yield self._report_unmatched(source)
        if self._variants.is_sent:
            yield from self._find_new_overlaps()

    def _split_source(self, source: Variant) -> list[Variant]:
        """Return one variant for each value of a property, if the targets accept its values only together."""
        if self._type_name != "object" or self._tags.get_values(source):
            return [source]
        constants = self._get_constants(source)
        for name, targets_by_value in self._targets_by_constant.items():
            keys = constants.get(name)
            if not keys or not keys <= targets_by_value.keys():
                continue
            if not any(keys <= self._get_constants(target)[name] for target in targets_by_value[next(iter(keys))]):
                enum = self._comparer.get_schema(source.properties[name]).common.enum or {}
                return [source.restrict_property(name, value) for value in enum.values()]
        return [source]

    def _iter_keys(self, variant: Variant) -> Iterator[Hashable]:
        """Yield the keys that a variant probably shares with its other version, most reliable first."""
        yield from (("tag", value) for value in sorted(self._tags.get_values(variant)))
        if variant.name:
            yield "name", variant.name
        yield "features", self._get_features(variant)

    def _find_accepting_target(self, source: Variant) -> Variant | None:
        """Return the target that the discriminator selects, or else one that accepts every value of `source`."""
        for value in sorted(self._tags.get_values(source)):
            if targets := self._targets_by_key.get(("tag", value)):
                return max(targets, key=lambda target: self._get_similarity(source, target))
        likely_targets = (target for key in self._iter_keys(source) for target in self._targets_by_key.get(key, ()))
        for target in chain(likely_targets, self._iter_similar_targets(source, self._list_candidates(source))):
            comparison = self._comparer.compare_variants(self._variants.create_pair(source, target), self._type_name)
            if self._comparer.has_no_changes(comparison):
                return target
        return None

    def _find_covering_targets(self, source: Variant) -> list[Variant]:
        """Return the targets over which the numeric range of `source` is split, if they accept all its values."""
        if self._type_name not in NUMBER_TYPES:
            return []
        differs_only_in_bounds = partial(self._differs_only_in_bounds, source)
        return find_covering_targets(self._variants, source, self._type_name, differs_only_in_bounds)

    def _differs_only_in_bounds(self, source: Variant, target: Variant) -> bool:
        comparison = self._comparer.compare_variants(self._variants.create_pair(source, target), self._type_name)
        results = comparison.get_results()
        return all(isinstance(result, Change) and result.topic in EXCLUSIVE_KEYWORDS for result in results)

    def _list_candidates(self, variant: Variant) -> list[Variant]:
        """Return the targets, without most of those whose constant properties exclude `variant`."""
        for name, targets_by_value in self._targets_by_constant.items():
            if values := self._get_constants(variant).get(name):
                return list(dict.fromkeys(target for value in values for target in targets_by_value.get(value, ())))
        return self._variants.target

    @cached_property
    def _targets_by_constant(self) -> dict[str, dict[object, list[Variant]]]:
        """The targets by the name and values of each enum property that all have. The most selective is first."""
        targets = self._variants.target
        indexes: dict[str, dict[object, list[Variant]]] = {}
        for name in self._get_constants(targets[0]):
            if all(name in self._get_constants(target) for target in targets):
                indexes[name] = defaultdict(list)
                for target in targets:
                    for value in self._get_constants(target)[name]:
                        indexes[name][value].append(target)
        return dict(sorted(indexes.items(), key=lambda item: -len(item[1])))

    def _find_edited_target(self, source: Variant, unmatched_targets: Iterable[Variant]) -> Variant | None:
        """Return the target that is another version of `source`, or None if the branch was added or removed."""
        if targets := self._targets_by_key.get(("name", source.name)):
            return max(targets, key=lambda target: self._get_similarity(source, target))
        for target in self._iter_similar_targets(source, unmatched_targets):
            if self._type_name != "object" or self._is_same_branch(source, target):
                return target
        if len(self._variants.source) == len(self._variants.target) == 1:
            return self._variants.target[0]
        return None

    def _is_same_branch(self, source: Variant, target: Variant) -> bool:
        if self._has_disjoint_constants(source, target):
            return False
        shared_constants = self._get_constants(source).items() & self._get_constants(target).items()
        has_same_tag = any(len(values) == 1 for _, values in shared_constants)
        return has_same_tag or self._get_similarity(source, target) >= MIN_SIMILARITY

    def _iter_similar_targets(self, source: Variant, targets: Iterable[Variant]) -> Iterator[Variant]:
        yield from nlargest(MAX_CANDIDATE_COUNT, targets, key=lambda target: self._get_similarity(source, target))

    def _get_similarity(self, source: Variant, target: Variant) -> float:
        source_features, target_features = self._get_features(source), self._get_features(target)
        common_count = len(source_features & target_features)
        return common_count / (len(source_features) + len(target_features) - common_count)

    def _find_features(self, variant: Variant) -> frozenset[Hashable]:
        constants = ((name, values) for name, values in self._get_constants(variant).items())
        texts = (node.value for keyword in ("format", "pattern") for node in variant.get_nodes(keyword, str))
        return frozenset({None, *variant.properties, *((name,) for name in variant.required), *constants, *texts})

    def _find_constants(self, variant: Variant) -> dict[str, frozenset[object]]:
        """Return the allowed values of each property that has an enum."""
        index = self._comparer.get_index(variant)
        enums = {name: index.get_schema(nodes).common.enum for name, nodes in variant.properties.items()}
        return {name: frozenset(enum) for name, enum in enums.items() if enum}

    def _has_disjoint_constants(self, variant: Variant, other_variant: Variant) -> bool:
        other_constants = self._get_constants(other_variant)
        return any(
            name in other_constants and values.isdisjoint(other_constants[name])
            for name, values in self._get_constants(variant).items()
        )

    def _report_unmatched(self, source: Variant) -> Change:
        variants = self._variants
        nodes = variants.create_pair(source.branch_node, _get_union_node(variants.target[0]))
        name = source.name or f"of type {self._type_name}"
        if not variants.is_sent:
            message = f"branch {name} was added" if source.branches else "the schema matches no old branch"
            return Change("warning", "branch", message, nodes.old, nodes.new)
        message = f"branch {name} was removed" if source.branches else "no branch accepts the old schema"
        is_removal = bool(source.branches and variants.new[0].branches)
        return Change("error", f"branch {nodes.old.pointer}", message, nodes.old, nodes.new, is_removal=is_removal)

    def _find_new_overlaps(self) -> Iterator[Change]:
        """Report each branch of a `oneOf` that may start to accept another branch's values, which invalidates them."""
        old_by_new = {target: source for source, target in self._matches.items()}
        for variant in self._variants.new:
            if not variant.exclusive_members:
                continue
            old_variant = old_by_new.get(variant)
            was_exclusive = old_variant is not None and bool(old_variant.exclusive_members)
            if old_variant and was_exclusive and self._comparer.is_unchanged(old_variant.conjuncts, variant.conjuncts):
                continue
            for target in filter(old_by_new.__contains__, self._list_candidates(variant)):
                source = old_by_new[target]
                had_overlap = (
                    old_variant and old_variant.is_exclusive_with(source) and self._can_overlap(source, old_variant)
                )
                if variant.is_exclusive_with(target) and self._can_overlap(source, variant) and not had_overlap:
                    yield create_overlap_change(source, variant)
                    break

    def _can_overlap(self, source: Variant, other_variant: Variant) -> bool:
        """Return whether a value that a client builds from `source` may be valid for `other_variant`."""
        if self._type_name != "object":
            return True
        if not other_variant.required.keys() <= source.properties.keys() | source.required.keys():
            return False
        return not self._has_disjoint_constants(source, other_variant)


def _get_union_node(variant: Variant) -> DocumentNode:
    return next((branch.parent for branch in variant.branches), variant.node)
