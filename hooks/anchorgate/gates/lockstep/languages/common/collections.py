"""Evaluators for list and map literals. An `Unknown` result is reported at `enclosing_node`."""

from collections.abc import Iterable

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.node_paths import select_first
from anchorgate.gates.lockstep.evaluator.values import (
    Unknown,
    Value,
    create_list,
    create_single_entry_mapping,
    get_iteration_values,
    merge_collections,
)
from anchorgate.parsers.source.source_file import get_named_children

SPREAD_TYPES = {"spread_element", "spread_expression", "splat_argument", "list_splat", "rest_type", "variadic_argument"}
MAP_SPREAD_TYPES = {"dictionary_splat", "hash_splat_argument", "variadic_unpacking"}
PAIR_TYPES = {"pair", "keyed_element", "array_element_initializer"}


def evaluate_items(evaluator: ConstantEvaluator, nodes: Iterable[Node], enclosing_node: Node) -> Value:
    """Return the list or map whose items, pairs and spreads are `nodes`."""
    return merge_collections((_evaluate_item(evaluator, node) for node in nodes), enclosing_node)


def evaluate_literal(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Return the list or map whose items are the named children of `node`."""
    return evaluate_items(evaluator, get_named_children(node), node)


def evaluate_pair(evaluator: ConstantEvaluator, key: Node, value: Node | None, enclosing_node: Node) -> Value:
    """Return the map `{key: value}`."""
    return create_single_entry_mapping(
        evaluator.evaluate(key), evaluator.evaluate(value, enclosing_node), "map", enclosing_node
    )


def evaluate_alternating_pairs(evaluator: ConstantEvaluator, nodes: list[Node], enclosing_node: Node) -> Value:
    """Return the map whose keys and values alternate in `nodes`."""
    if len(nodes) % 2 != 0:
        return Unknown(enclosing_node)
    pairs = zip(nodes[::2], nodes[1::2], strict=True)
    mappings = (evaluate_pair(evaluator, key, value, enclosing_node) for key, value in pairs)
    return merge_collections(mappings, enclosing_node)


def _evaluate_item(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Return a collection of the entries that the item `node` contributes."""
    node = evaluator.unwrap(node)
    children = get_named_children(node)
    if node.type in SPREAD_TYPES and children:
        return get_iteration_values(evaluator.evaluate(children[0]), node)
    if node.type in MAP_SPREAD_TYPES and children:
        return evaluator.evaluate(children[0])
    if node.type in PAIR_TYPES and children:
        return evaluate_pair(evaluator, children[0], select_first(node, "1"), node)
    return create_list([evaluator.evaluate(node)])
