"""Compares enumerated values. A union of constants is the same as one `enum`."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from anchorgate.core.messages import format_value
from anchorgate.gates.breaking.comparison import Change, Pair
from anchorgate.gates.breaking.schemas.constraints import compare_constraints, find_integer_range
from anchorgate.gates.breaking.schemas.keywords import (
    create_change,
    create_overlap_change,
    describe_edit,
    describe_values,
    find_nodes,
)
from anchorgate.gates.breaking.schemas.variant import Variant
from anchorgate.parsers.data.references import DocumentNode
from anchorgate.parsers.json_schema.json_types import to_hashable

ENUM_KEYWORDS = ("enum", "const")


class ValueIndex:
    """Finds the `variants` that may accept a value. `listing` has those with an enum, by the keys of their values."""

    def __init__(self, variants: list[Variant]) -> None:
        self._open_variants = [variant for variant in variants if variant.enum is None]
        self.listing: dict[object, list[Variant]] = {}
        for variant in variants:
            for key in variant.enum or ():
                self.listing.setdefault(key, []).append(variant)

    def list_candidates(self, key: object) -> list[Variant]:
        return [*self.listing.get(key, ()), *self._open_variants]


def compare_values(variants: Pair[list[Variant]], type_name: str) -> Iterator[Change]:
    """Check each value of the type `type_name` in the source variants, which must be finite, against the targets."""
    sources, targets = ValueIndex(variants.source), ValueIndex(variants.target)
    for source in variants.source:
        values_by_target: dict[Variant | None, list[Any]] = defaultdict(list)
        for key, value in (source.get_values(type_name) or {}).items():
            candidates = targets.list_candidates(key)
            if len(candidates) > 1:
                pairs = (variants.create_pair(source, target) for target in candidates)
                accepting = [pair.target for pair in pairs if not compare_constraints(pair, type_name, [value])]
                candidates = accepting or candidates[:1]
            if variants.is_sent and _has_overlap(candidates) and not _has_overlap(sources.list_candidates(key)):
                yield create_overlap_change(source, candidates[-1])
            values_by_target[next(iter(candidates), None)].append(value)
        for target, values in values_by_target.items():
            if target:
                yield from compare_constraints(variants.create_pair(source, target), type_name, values)
            else:
                yield from report_unlisted_values(variants.create_pair(source, variants.target[0]), targets.listing)


def is_subset_of_enum(variant: Variant, type_name: str, enum: dict[object, Any]) -> bool:
    """Return whether `enum` lists every value of the type `type_name` that `variant` accepts."""
    if variant.enum is not None:
        return variant.enum.keys() <= enum.keys()
    integers = find_integer_range(variant) if type_name == "integer" else None
    return integers is not None and all(to_hashable(value) in enum for value in integers)


def report_unlisted_values(variants: Pair[Variant], listed_keys: dict[object, Any]) -> Iterator[Change]:
    """Report that the source allows values other than `listed_keys`, to which the target is restricted."""
    if not variants.is_sent and (_is_extensible(variants.old) or _is_extensible(variants.new)):
        return
    nodes = find_nodes(variants, *ENUM_KEYWORDS)
    if variants.source.enum is None:
        texts = nodes.map_items(lambda node: format_value(node.value) if node else None)
        keyword = "const" if _is_const(nodes.target) else "enum"
        message = describe_edit(keyword, texts.old, texts.new)
    else:
        values = [value for key, value in variants.source.enum.items() if key not in listed_keys]
        message = describe_values("enum value", values, "removed" if variants.is_sent else "added")
        # A replaced value is one edit in both directions, so only a pure addition is located at its item.
        if nodes.source and (variants.is_sent or listed_keys.keys() <= variants.source.enum.keys()):
            nodes = variants.create_pair(_find_item(nodes.source, values[0]), nodes.target)
    topic = "enum"
    if variants.is_sent and variants.new.branches and variants.source.enum is not None:
        topic = message  # Each branch of a union is a separate edit.
        if _is_const(nodes.new):
            nodes = Pair(nodes.old, variants.new.branches[0].parent, is_sent=True)
    yield create_change(variants, nodes, variants.constraint_severity, topic, message)


def _has_overlap(variants: list[Variant]) -> bool:
    return any(variant.is_exclusive_with(other) for variant, other in combinations(variants, 2))


def _is_const(node: DocumentNode | None) -> bool:
    return node is not None and node.pointer[-1:] == ("const",)


def _find_item(enum: DocumentNode, value: Any) -> DocumentNode:
    if not _is_const(enum) and type(enum.value) is list and value in enum.value:
        return enum.get_child(enum.value.index(value))
    return enum


def _is_extensible(variant: Variant) -> bool:
    return any(node.value for node in variant.get_nodes("x-extensible-enum"))
