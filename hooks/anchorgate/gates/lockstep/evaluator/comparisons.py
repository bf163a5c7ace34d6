"""Finds the values that an expression is compared with: in a switch, by equality or by membership."""

import re
from collections.abc import Iterator
from itertools import islice

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.language_definition import Call, Declaration, MembershipCall
from anchorgate.gates.lockstep.evaluator.node_paths import select_first, select_nodes
from anchorgate.gates.lockstep.evaluator.values import (
    SYNTAX_ERROR_REASON,
    Collection,
    Unknown,
    Value,
    get_iteration_values,
    project_entries,
)
from anchorgate.gates.lockstep.languages.common.enums import evaluate_unqualified_member
from anchorgate.parsers.source.source_file import (
    filter_nodes_within,
    get_named_children,
    has_syntax_error,
    is_identifier,
    iter_ancestors,
)

EQUALITY_OPERATORS = {"==", "===", "!=", "!==", "<>"}
MEMBERSHIP_OPERATORS = {"in", "!in"}
COALESCING_OPERATORS = {"??", "?:", "||", "or"}
INEXACT_OPERATORS = {"=~", "!~", "<", "<=", ">", ">="}
PATTERN_TEST_REASON = "tests for a pattern or a range, not for a value"
MAX_BYTES_PER_CHARACTER = 4


def find_tested_values(evaluator: ConstantEvaluator, tested: str, search_root: Node) -> Iterator[Value]:
    """Yield each value that the expression with the text `tested` is compared with in `search_root`."""
    search_name = _get_search_name(tested)
    for member in _find_invalid_members(evaluator, search_root):
        if search_name in evaluator.get_text(member):
            yield Unknown(member, SYNTAX_ERROR_REASON)
            return
    references = [(node, evaluator.resolve(node)) for node in _find_expressions(evaluator, tested, search_root)]
    visited = {declarations[0] for _, declarations in references if declarations}
    declaring_scopes = {declaration.scope for declaration in visited}
    for variable in _find_destructured_copies(evaluator, tested, search_root):
        yield from _find_variable_comparisons(evaluator, variable, visited)
    for node, declarations in references:
        if declarations and _is_shadowing_parameter(evaluator, declarations[0], declaring_scopes, search_root):
            continue
        yield from find_compared_values(evaluator, node, visited)


def _is_shadowing_parameter(
    evaluator: ConstantEvaluator, declaration: Declaration, declaring_scopes: set[Node], search_root: Node
) -> bool:
    """Return whether `declaration` is a callback's parameter that shadows a variable of `declaring_scopes`."""
    scope = declaration.scope
    if declaration.value is not None or scope == search_root or scope.type not in evaluator.scope_syntax.function_types:
        return False
    return not declaring_scopes.isdisjoint(evaluator.list_enclosing_scopes(scope))


def find_compared_values(evaluator: ConstantEvaluator, node: Node, visited: set[Declaration]) -> Iterator[Value]:
    """Yield the values that the expression `node` is compared with. `visited` collects the aliases followed."""
    syntax = evaluator.definition.comparison_syntax
    node = evaluator.find_outermost_wrapper(node)
    parent = node.parent
    if parent is None:
        return
    if syntax.find_custom_comparisons and (values := syntax.find_custom_comparisons(evaluator, node)) is not None:
        yield from values
        return
    for ancestor in (parent, parent.parent or parent):
        yield from _find_switch_comparisons(evaluator, node, ancestor)
    if call := evaluator.find_call_on_receiver(node) or evaluator.find_call_with_argument(node):
        yield from _find_call_comparisons(evaluator, node, call, visited)
    elif (alias := evaluator.find_alias(node)) and alias not in visited:
        yield from _find_variable_comparisons(evaluator, alias, visited)
    else:
        yield from _find_operator_comparisons(evaluator, node, parent, visited)


def evaluate_pattern(evaluator: ConstantEvaluator, pattern: Node) -> Iterator[Value]:
    """Yield the values that the switch pattern `pattern` matches. A catch-all pattern yields none."""
    syntax = evaluator.definition.comparison_syntax
    subpatterns_path = syntax.compound_patterns.get(pattern.type)
    if subpatterns_path and (subpatterns := select_nodes(pattern, subpatterns_path)):
        for subpattern in subpatterns:
            yield from evaluate_pattern(evaluator, subpattern)
        return
    if evaluator.get_text(pattern) in ("_", "default") or syntax.is_catch_all(evaluator, pattern):
        return
    value = evaluator.evaluate(pattern)
    if isinstance(value, Unknown) and is_identifier(pattern):
        value = evaluate_unqualified_member(evaluator, pattern)
    if isinstance(value, Collection):
        value = get_iteration_values(value, pattern)
    yield value


def evaluate_keys_or_items(evaluator: ConstantEvaluator, collection: Node) -> Value:
    """Return the keys of `collection`, or its items if it is a list."""
    return project_entries(evaluator.evaluate(collection), "keys", collection)


def _find_variable_comparisons(
    evaluator: ConstantEvaluator, variable: Declaration, visited: set[Declaration]
) -> Iterator[Value]:
    visited.add(variable)
    for reference in evaluator.find_references(variable):
        yield from find_compared_values(evaluator, reference, visited)


def _find_switch_comparisons(evaluator: ConstantEvaluator, node: Node, ancestor: Node) -> Iterator[Value]:
    """Yield the values of the patterns of `ancestor` if it is a switch whose subject is `node`."""
    switches = evaluator.definition.comparison_syntax.switches
    if ancestor.type not in switches:
        return
    subject_path, patterns_path = switches[ancestor.type]
    if node not in select_nodes(ancestor, subject_path):
        return
    for pattern in select_nodes(ancestor, patterns_path):
        yield from evaluate_pattern(evaluator, pattern)


def _find_operator_comparisons(
    evaluator: ConstantEvaluator, node: Node, parent: Node, visited: set[Declaration]
) -> Iterator[Value]:
    operands = get_named_children(parent)
    if len(operands) != 2:
        return
    left, right = operands
    operator = evaluator.get_operator(parent)
    if operator in EQUALITY_OPERATORS:
        yield evaluator.evaluate(right if left == node else left)
    elif operator in MEMBERSHIP_OPERATORS and left == node and parent.type.endswith("expression"):
        yield evaluate_keys_or_items(evaluator, right)
    elif operator in COALESCING_OPERATORS and left == node:
        yield from find_compared_values(evaluator, parent, visited)
    elif operator in INEXACT_OPERATORS and parent.type.startswith(("binary", "comparison")):
        yield Unknown(parent, PATTERN_TEST_REASON)


def _find_call_comparisons(
    evaluator: ConstantEvaluator, node: Node, call: Call, visited: set[Declaration]
) -> Iterator[Value]:
    syntax = evaluator.definition.comparison_syntax
    call_keys = evaluator.get_call_keys(call)
    call_key, operands = call_keys[0], call.arguments
    tables = (syntax.equality_calls, syntax.membership_calls, syntax.normalizing_calls, syntax.pattern_calls)
    # Unless a table lists it as `Receiver.function`, it is a method call, whose receiver is the first operand.
    if call.receiver is not None and not any(call_key in table for table in tables):
        call_key, operands = call_keys[-1], [call.receiver, *call.arguments]
    if node not in operands:
        return
    index = operands.index(node)
    membership = syntax.membership_calls.get(call_key)
    if call_key in syntax.normalizing_calls and index == 0:
        yield from find_compared_values(evaluator, call.node, visited)
    elif call_key in syntax.equality_calls and index in (0, 1) and len(operands) >= 2:
        yield evaluator.evaluate(operands[1 - index])
    elif membership and index == membership.item_index:
        yield _evaluate_membership(evaluator, call, operands, membership)
    elif call_key in syntax.pattern_calls:
        yield Unknown(call.node, PATTERN_TEST_REASON)


def _evaluate_membership(
    evaluator: ConstantEvaluator, call: Call, operands: list[Node], membership: MembershipCall
) -> Value:
    """Return the values for which the membership test `call` succeeds."""
    collection = call.node
    if membership.collection_index < len(operands):
        collection = operands[membership.collection_index]
    value = evaluator.evaluate(collection)
    if membership.take is None:
        return get_iteration_values(value, collection)
    return project_entries(value, membership.take, collection)


def _find_destructured_copies(evaluator: ConstantEvaluator, tested: str, search_root: Node) -> Iterator[Declaration]:
    """Yield the variables that copy `tested`, as `const { action } = req.body` copies `req.body.action`."""
    receiver_text, _, key = _normalize_expression(tested).rpartition(".")
    if not receiver_text:
        return
    for name in filter_nodes_within(evaluator.source.find_occurrences(key), search_root):
        for ancestor in islice(iter_ancestors(name), 2):
            if ancestor.type != "object_pattern":
                continue
            initializer = select_first(ancestor, "^/value")
            variable = evaluator.find_declaration(select_first(name, "^/value") or name)
            if initializer is None or variable is None:
                continue
            if _normalize_expression(evaluator.get_text(evaluator.unwrap(initializer))) == receiver_text:
                yield variable


def _find_invalid_members(evaluator: ConstantEvaluator, node: Node) -> Iterator[Node]:
    """Yield the members and top-level statements in `node` that contain a syntax error."""
    has_members = node.parent is None or evaluator.is_container(node) or evaluator.is_container(node.parent)
    if has_members and node.type not in evaluator.scope_syntax.function_types and not node.is_error:
        for child in filter(has_syntax_error, node.children):
            yield from _find_invalid_members(evaluator, child)
    elif has_syntax_error(node):
        yield node


def _get_search_name(tested: str) -> str:
    """Return the last name before any subscript or call: `body` for `body["kind"]`, `kind` for `self.kind`."""
    prefix = re.split(r"[\[(]", tested)[0]
    names: list[str] = re.findall(r"[@#]*[\w$]+", prefix) or [tested]
    return names[-1]


def _find_expressions(evaluator: ConstantEvaluator, tested: str, search_root: Node) -> Iterator[Node]:
    """Yield the expressions in `search_root` whose normalized text equals that of `tested`."""
    source = evaluator.source
    expected_text = _normalize_expression(tested)
    search_name = _get_search_name(tested)
    occurrences = source.find_occurrences(search_name) or source.find_occurrences(search_name.lstrip("$"))
    for name in filter(is_identifier, filter_nodes_within(occurrences, search_root)):
        parent = name.parent or name
        if parent.type == "token_tree":  # The arguments of a Rust macro are unparsed tokens.
            start = max(parent.start_byte, name.end_byte - MAX_BYTES_PER_CHARACTER * len(tested))
            if _has_trailing_expression(source.content[start : name.end_byte], expected_text):
                yield name
            continue
        node: Node | None = evaluator.find_reference(name)
        while node is not None and len(_normalize_expression(source.get_text(node))) < len(expected_text):
            node = node.parent
        if node is not None and _normalize_expression(source.get_text(node)) == expected_text:
            yield node


def _has_trailing_expression(content: bytes, expression: str) -> bool:
    """Return whether `content` ends with the whole of `expression`, ignoring whitespace around dots."""
    text = re.sub(r"\s*\.\s*", ".", content.decode(errors="replace"))
    return re.search(rf"(?<![\w.]){re.escape(expression)}$", text) is not None


def _normalize_expression(text: str) -> str:
    """Return `text` without whitespace, sigils and null-safety operators, and with double quotes."""
    return re.sub(r"[\s?!&$]", "", text).replace("'", '"')
