"""Evaluators for unary and binary operators."""

from collections.abc import Callable
from operator import add, lshift, mul, or_, sub

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.node_paths import select_first
from anchorgate.gates.lockstep.evaluator.values import (
    Collection,
    Constant,
    Unknown,
    Value,
    create_list,
    get_entries,
    get_integer,
    get_iteration_values,
    get_string,
    is_map,
    merge_collections,
)
from anchorgate.gates.lockstep.languages.common.literals import create_string_constant
from anchorgate.parsers.source.source_file import get_named_children

MAX_INTEGER_BITS = 128
ARITHMETIC_OPERATORS: dict[str, Callable[[int, int], int]] = {"+": add, "-": sub, "*": mul, "|": or_, "<<": lshift}


def evaluate_signed_number(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Evaluate unary `-` or `+` on a number."""
    operator = node.children[0].type
    operand = evaluator.evaluate(select_first(node, "-1"), node)
    if not isinstance(operand, Constant) or not isinstance(operand.value, int | float):
        return Unknown(node)
    if operator == "-":
        return Constant(-operand.value, node)
    if operator == "+":
        return Constant(operand.value, node)
    return Unknown(node)


def evaluate_scalar_operation(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Evaluate integer arithmetic, or `+` on strings."""
    operands = get_named_children(node)
    left, right = evaluator.evaluate(operands[0]), evaluator.evaluate(operands[-1])
    return _apply_scalar_operator(left, evaluator.get_operator(node), right, node)


def evaluate_binary_operation(evaluator: ConstantEvaluator, node: Node, *, allow_scalar_operand: bool = False) -> Value:
    """Evaluate a scalar operation, or `+`, `|` or `-` on collections.

    With `allow_scalar_operand`, the right operand of a collection may be a single item, as in Kotlin's `list + "a"`.
    """
    operands = get_named_children(node)
    operator = evaluator.get_operator(node)
    left, right = evaluator.evaluate(operands[0]), evaluator.evaluate(operands[-1])
    if not isinstance(left, Collection):
        return _apply_scalar_operator(left, operator, right, node)
    if allow_scalar_operand and isinstance(right, Constant):
        right = create_list([right])
    if operator == "-":
        return subtract_collection(left, right, node)
    if operator in ("+", "|"):
        return merge_collections((left, right), node)
    return Unknown(node)


def subtract_collection(collection: Value, excluded: Value, node: Node) -> Value:
    """Return the items of `collection` that are not in `excluded`. Every item of `excluded` must be a constant."""
    entries = get_entries(get_iteration_values(collection, node), node)
    excluded_entries = get_entries(get_iteration_values(excluded, node), node)
    if isinstance(entries, Unknown) or isinstance(excluded_entries, Unknown) or is_map(collection):
        return Unknown(node)
    excluded_values = set()
    for _, item in excluded_entries:
        if not isinstance(item, Constant):
            return Unknown(node)
        excluded_values.add(item.value)
    return create_list(
        item for _, item in entries if not (isinstance(item, Constant) and item.value in excluded_values)
    )


def concatenate_strings(left: Value, right: Value, node: Node) -> Value:
    left_text, right_text = get_string(left), get_string(right)
    if left_text is None or right_text is None:
        return Unknown(node)
    return create_string_constant(left_text + right_text, node)


def _apply_scalar_operator(left: Value, operator: str, right: Value, node: Node) -> Value:
    left_integer, right_integer = get_integer(left), get_integer(right)
    if left_integer is not None and right_integer is not None and operator in ARITHMETIC_OPERATORS:
        return _apply_integer_operator(left_integer, operator, right_integer, node)
    if operator == "+":
        return concatenate_strings(left, right, node)
    return Unknown(node)


def _apply_integer_operator(left: int, operator: str, right: int, node: Node) -> Value:
    if operator == "<<" and not 0 <= right <= MAX_INTEGER_BITS:
        return Unknown(node)
    result = ARITHMETIC_OPERATORS[operator](left, right)
    if result.bit_length() > MAX_INTEGER_BITS:
        return Unknown(node)
    return Constant(result, node)
