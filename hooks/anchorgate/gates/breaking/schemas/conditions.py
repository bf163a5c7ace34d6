"""Compares the keywords for which inclusion is not determined in general, such as `not` and `if`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from anchorgate.gates.breaking.comparison import Change, Pair
from anchorgate.gates.breaking.schemas.keywords import create_change
from anchorgate.gates.breaking.schemas.variant import Variant
from anchorgate.parsers.data.references import DocumentNode
from anchorgate.parsers.json_schema.json_types import to_hashable

if TYPE_CHECKING:
    from anchorgate.gates.breaking.schemas.comparer import SchemaComparer

# Each keyword, with the siblings that are part of the same condition.
CONDITION_KEYWORDS = {
    "not": (),
    "if": ("then", "else"),
    "contains": ("minContains", "maxContains"),
    "unevaluatedItems": (),
    "dependentRequired": (),
    "dependentSchemas": (),
    "dependencies": (),
    "$dynamicRef": (),
}
MAP_KEYWORDS = frozenset({"dependentRequired", "dependentSchemas", "dependencies"})

Condition = dict[str, DocumentNode]


def compare_conditions(comparer: "SchemaComparer", variants: Pair[Variant]) -> Iterator[Change]:
    """Report each condition of the target that no condition of the source is proved to imply."""
    for keyword in filter(variants.target.find_node, CONDITION_KEYWORDS):
        source_conditions = list(_iter_conditions(variants.source, keyword))
        for condition in _iter_conditions(variants.target, keyword):
            pairs = (variants.create_pair(source_condition, condition) for source_condition in source_conditions)
            if any(_is_implied(comparer, keyword, conditions) for conditions in pairs):
                continue
            nodes = variants.create_pair(variants.source.find_node(keyword), next(iter(condition.values())))
            message = f"{keyword} was edited, and its effect cannot be determined"
            yield create_change(variants, nodes, "warning", keyword, message)


def _iter_conditions(variant: Variant, keyword: str) -> Iterator[Condition]:
    for parent in variant.conjuncts:
        if type(parent.value) is not dict or keyword not in parent.value:
            continue
        node = parent.get_child(keyword)
        if keyword in MAP_KEYWORDS and type(node.value) is dict:
            yield from ({name: node.get_child(name)} for name in node.value)
        else:
            yield {key: parent.get_child(key) for key in (keyword, *CONDITION_KEYWORDS[keyword]) if key in parent.value}


def _is_implied(comparer: "SchemaComparer", keyword: str, conditions: Pair[Condition]) -> bool:
    if conditions.old.keys() != conditions.new.keys():
        return False
    for key in conditions.old:
        nodes = Pair(conditions.old[key], conditions.new[key], conditions.is_sent)
        if type(nodes.old.value) is list and type(nodes.new.value) is list:  # The names that another one requires.
            is_implied = set(map(to_hashable, nodes.target.value)) <= set(map(to_hashable, nodes.source.value))
        elif type(nodes.old.value) is not dict or type(nodes.new.value) is not dict:
            is_implied = to_hashable(nodes.old.value) == to_hashable(nodes.new.value)
        elif keyword == "not" and "enum" in nodes.target.value:  # The target may exclude fewer values.
            is_implied = comparer.is_compatible(Pair([nodes.old], [nodes.new], not nodes.is_sent))
        else:
            is_implied = comparer.is_equivalent(nodes.old, nodes.new)
        if not is_implied:
            return False
    return True
