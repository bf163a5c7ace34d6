"""The Python language definition."""

from itertools import pairwise

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.comparisons import PATTERN_TEST_REASON
from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.language_definition import (
    ComparisonSyntax,
    Declaration,
    LanguageDefinition,
    MutationSyntax,
)
from anchorgate.gates.lockstep.evaluator.node_paths import has_token, select_first
from anchorgate.gates.lockstep.evaluator.values import Unknown, Value, get_iteration_values
from anchorgate.gates.lockstep.languages.python.declarations import SCOPE_SYNTAX
from anchorgate.gates.lockstep.languages.python.expressions import CALL_EVALUATORS, NODE_EVALUATORS
from anchorgate.gates.lockstep.languages.python.serializers import evaluate_serialized_enum
from anchorgate.parsers.source.source_file import get_named_children


def _find_compared_values(evaluator: ConstantEvaluator, node: Node) -> list[Value] | None:
    """Return the values that a comparison, which may be chained, tests `node` against; None if it is in none."""
    comparison = node.parent
    if comparison is None or comparison.type != "comparison_operator":
        return None
    values = []
    operands = get_named_children(comparison)
    operators = comparison.children_by_field_name("operators")
    for (left, right), operator in zip(pairwise(operands), operators, strict=False):
        if node not in (left, right):
            continue
        if operator.type in ("==", "!=", "is", "is not"):
            other_operand = right if node == left else left
            values.append(evaluator.evaluate(other_operand))
        elif operator.type in ("in", "not in") and node == left:
            values.append(get_iteration_values(evaluator.evaluate(right), right))
        else:  # An ordering, or a substring test such as `"a" in action`.
            values.append(Unknown(comparison, PATTERN_TEST_REASON))
    return values


def _is_capture_pattern(evaluator: ConstantEvaluator, pattern: Node) -> bool:
    return pattern.type == "dotted_name" and len(get_named_children(pattern)) == 1


def _unwrap_parenthesized_pattern(pattern: Node) -> Node | None:
    """Return `inner` for `(inner)`, which the grammar parses as a `tuple_pattern`, or None for a real tuple."""
    if has_token(pattern, ","):
        return None
    return select_first(pattern, "0")


def _is_variable(evaluator: ConstantEvaluator, declaration: Declaration) -> bool:
    """Return whether `declaration` is not a type alias such as `Literal[…]`."""
    return declaration.value is None or declaration.value.type not in ("subscript", "type")


DEFINITION = LanguageDefinition(
    node_evaluators=NODE_EVALUATORS,
    call_evaluators=CALL_EVALUATORS,
    scope_syntax=SCOPE_SYNTAX,
    wrapper_paths={"parenthesized_expression": "0", "type": "0"},
    member_access_paths={"attribute": ("object", "attribute"), "dotted_name": ("-2", "-1"), "member_type": ("0", "1")},
    subscript_paths={"subscript": ("value", "subscript")},
    call_paths={"call": ("function", "generator_expression|arguments/*")},
    imports_module="python",
    evaluate_symbol=evaluate_serialized_enum,
    function_body_types={"block", "return_statement"},
    mutation_syntax=MutationSyntax(
        suffixes=(".py",),
        needs_import=True,
        is_shared=_is_variable,
        is_assignable=lambda evaluator, declaration: not declaration.is_member,
        assignments={
            "assignment": "right/^/left",
            "augmented_assignment": "left",
            **dict.fromkeys(("pattern_list", "tuple_pattern", "list_pattern"), "*"),
        },
        mutating_methods={
            "append",
            "extend",
            "insert",
            "remove",
            "pop",
            "clear",
            "add",
            "discard",
            "update",
            "setdefault",
            "popitem",
            "difference_update",
            "intersection_update",
            "symmetric_difference_update",
            "__setitem__",
            "__delitem__",
        },
        mutating_functions={
            "setattr",
            "delattr",
            "extend_enum",
            "aenum.extend_enum",
            "insort",
            "bisect.insort",
            "list.append",
            "list.extend",
            "set.add",
            "set.update",
            "dict.update",
        },
        deletions={"delete_statement": "expression_list/*|*"},
        augments_in_place=True,
    ),
    comparison_syntax=ComparisonSyntax(
        switches={"match_statement": ("subject", "body/case_clause/case_pattern")},
        compound_patterns={
            "case_pattern": "*",
            "union_pattern": "*",
            "as_pattern": "0",
            "tuple_pattern": _unwrap_parenthesized_pattern,
        },
        is_catch_all=_is_capture_pattern,
        normalizing_calls={".lower", ".upper", ".casefold", ".strip", ".value", "str"},
        pattern_calls={".startswith", ".endswith", "re.match", "re.fullmatch", "re.search"},
        find_custom_comparisons=_find_compared_values,
    ),
)
