"""Finds the expressions that a function can return, and the switch arm that each belongs to."""

import re
from collections.abc import Iterator
from functools import lru_cache

from tree_sitter import Node

from anchorgate.core.patterns import compile_lazily
from anchorgate.gates.lockstep.evaluator.node_paths import select_first, select_nodes
from anchorgate.gates.lockstep.evaluator.scopes import NameResolver
from anchorgate.parsers.source.source_file import get_named_children, iter_ancestors

BODY_PATH = "body|function_body/0|-1"
IMPLICIT_RETURN_LANGUAGES = {"rust", "ruby", "swift"}
RETURN_TYPES = {"return_statement", "return_expression", "return", "control_transfer_statement", "yield_statement"}
BLOCK_TYPES = {"block", "statement_block", "compound_statement", "body_statement", "statements", "then", "else"}
# The path from an expression to the subexpressions that can be its value.
BRANCH_PATHS = {
    **dict.fromkeys(("expression_statement", "parenthesized_expression", "arrow_expression_clause"), ("0",)),
    **dict.fromkeys(("else_clause", "argument_list", "function_body", "computed_getter"), ("*",)),
    **dict.fromkeys(("if", "elsif", "unless", "conditional"), ("consequence", "alternative")),
    "ternary_expression": ("consequence|if_true", "alternative|if_false"),
    "conditional_expression": ("consequence|body|0", "alternative|2"),
    "if_expression": ("1", "2"),
    "match_expression": ("body/match_arm/value|body/*/return_expression",),
    "switch_expression": ("body/*/-1|switch_expression_arm/-1",),
    "when_expression": ("when_entry/-1",),
    "case": ("when/body", "else"),
    "switch_statement": ("switch_entry/statements",),
}
# Matches the start of an expression that ends the function without a value.
FAILURE_PATTERN = compile_lazily(
    rb"(?:throw|raise|Err|error|fatalError|panic|unreachable|todo|unimplemented"
    rb"|assert_never|assertNever|assertUnreachable|absurd)[\s(!]"
)
SUCCESS_FLAGS = ("nil", "true")  # The last of several results in Go.
# The paths from a switch arm to its patterns and to the subject of its switch.
ARM_PATHS = {
    "match_arm": ("pattern", "^/^/value"),
    "expression_case": ("value/*", "^/value"),
    "default_case": ("value", "^/value"),
    "switch_rule": ("switch_label/*", "^/^/condition"),
    "switch_block_statement_group": ("switch_label/*", "^/^/condition"),
    "when_entry": ("condition", "^/when_subject/-1"),
    "switch_entry": ("switch_pattern", "^/expr"),
}
CONDITIONAL_TYPE_PATTERN = compile_lazily(
    r"^(?:if|for|while|guard|try|catch|loop|ternary|conditional|type_switch|select)_"
)
MEMBER_PATTERN = compile_lazily(r"(?:let )?&?(?:\w*(?:::|\.))*(\w+)\s*(?:[({].*[)}])?", re.DOTALL)
CATCH_ALL = "_"


def iter_results(resolver: NameResolver, node: Node) -> Iterator[Node]:
    """Yield each expression that can be the value of `node`, a function or an expression."""
    if node.type not in resolver.scope_syntax.function_types:
        yield from _iter_results(resolver, node, is_result=True)
    elif body := select_first(node, BODY_PATH):
        has_implicit_return = resolver.source.language.name in IMPLICIT_RETURN_LANGUAGES
        yield from _iter_results(resolver, body, is_result=has_implicit_return or body.type not in BLOCK_TYPES)


def find_member_result(resolver: NameResolver, node: Node, subject: str, member_name: str) -> Node | None:
    """Return the result of `node` when the variable `subject` is the enum member `member_name`.

    Return None if the result depends on anything but one switch on `subject`.
    """
    results_by_member = _index_results(resolver, node, subject)
    return results_by_member.get(member_name) or results_by_member.get(CATCH_ALL)


def _iter_results(resolver: NameResolver, node: Node, *, is_result: bool) -> Iterator[Node]:
    if node.type in resolver.scope_syntax.function_types and not is_result:
        return
    if FAILURE_PATTERN.match(resolver.source.content, node.start_byte) and node.type not in BLOCK_TYPES:
        return
    children = get_named_children(node)
    results: list[Node] = []
    if node.type in RETURN_TYPES or (is_result and node.type in BLOCK_TYPES):
        results = children[-1:]
    elif is_result and node.type in BRANCH_PATHS:
        results = [branch for path in BRANCH_PATHS[node.type] for branch in select_nodes(node, path)]
        children = results
    elif is_result and node.type == "expression_list" and resolver.source.language.name == "go":
        if len(children) == 1 or resolver.get_text(children[-1]) in SUCCESS_FLAGS:
            yield children[0]
        return
    elif is_result:
        yield node
        return
    for child in children:
        yield from _iter_results(resolver, child, is_result=children is results or child in results)


@lru_cache(maxsize=64)
def _index_results(resolver: NameResolver, node: Node, subject: str) -> dict[str, Node]:
    """Return the result for each member name and for `CATCH_ALL`. It is empty if one has another condition."""
    results_by_member: dict[str, Node] = {}
    for result in iter_results(resolver, node):
        conditions = _list_conditions(result, node)
        if not conditions:
            results_by_member.setdefault(CATCH_ALL, result)
            break
        member_names = _list_arm_members(resolver, conditions[0], subject)
        if len(conditions) > 1 or not member_names:
            return {}
        for member_name in member_names:
            results_by_member.setdefault(member_name, result)
    return results_by_member


def _list_conditions(result: Node, root: Node) -> list[Node]:
    """Return the switch arms and the conditional statements between `result` and `root`."""
    conditions: list[Node] = []
    if result == root:
        return conditions
    for ancestor in iter_ancestors(result):
        if ancestor.type in ARM_PATHS or CONDITIONAL_TYPE_PATTERN.match(ancestor.type):
            conditions.append(ancestor)
        if ancestor == root:
            break
    return conditions


def _list_arm_members(resolver: NameResolver, arm: Node, subject: str) -> list[str]:
    """Return the member names that `arm` matches. There are none unless it is a plain arm of a switch on `subject`."""
    if arm.type not in ARM_PATHS:
        return []
    patterns_path, subject_path = ARM_PATHS[arm.type]
    subject_node = select_first(arm, subject_path)
    if subject_node is None or resolver.get_text(resolver.unwrap(subject_node)) != subject:
        return []
    patterns = list(select_nodes(arm, patterns_path))
    # In Java, an arm without statements falls through.
    while (previous := arm.prev_named_sibling) and (select_first(previous, "-1") or previous).type == "switch_label":
        arm = previous
        patterns += select_nodes(arm, patterns_path)
    texts = [text.strip() for pattern in patterns for text in resolver.get_text(pattern).split("|")]
    matches = [MEMBER_PATTERN.fullmatch(text) for text in texts or [CATCH_ALL]]
    if not all(matches):
        return []
    return [match[1] for match in matches if match]
