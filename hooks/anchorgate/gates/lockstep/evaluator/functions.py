"""Evaluates a function that a binding names: to what it returns, or to the strings that it decodes."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.comparisons import evaluate_pattern
from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.node_paths import select_nodes
from anchorgate.gates.lockstep.evaluator.returns import iter_results
from anchorgate.gates.lockstep.evaluator.values import (
    SYNTAX_ERROR_REASON,
    Collection,
    Constant,
    Unknown,
    Value,
    create_list,
    flatten_values,
    get_entries,
    get_string,
)
from anchorgate.parsers.source.source_file import get_named_children, has_syntax_error

DECODER_NAME_PATTERN = r"(?i)unmarshal|decode|deserialize|parse|from|init$"


def evaluate_function(evaluator: ConstantEvaluator, function: Node, name: Node) -> Value:
    """Return the values of `function`, whose name node is `name`.

    A decoder has one switch on strings, and produces enum members. Its values are the strings.
    """
    if has_syntax_error(function):
        return Unknown(name, SYNTAX_ERROR_REASON)
    results = [value for result in iter_results(evaluator, function) for value in _list_values(evaluator, result)]
    if len(results) == 1 and isinstance(results[0], Collection):
        return results[0]
    if _is_decoder(evaluator.get_text(name), results) and (cases := list_decoded_cases(evaluator, function)):
        return create_list(value for _, value in cases)
    if not results:
        return Unknown(name, "returns no value")
    if any(isinstance(result, Collection) for result in results):
        return Unknown(name, "returns one of several collections")
    return flatten_values(map(_mark_empty_string, results), name)


def list_decoded_cases(evaluator: ConstantEvaluator, function: Node) -> list[tuple[Node, Value]]:
    """Return each pattern and its value if `function` has exactly one switch, and that is on strings."""
    switches = list(_iter_switches(evaluator, function))
    if len(switches) != 1:
        return []
    _, patterns_path = evaluator.definition.comparison_syntax.switches[switches[0].type]
    patterns = select_nodes(switches[0], patterns_path)
    cases = [(pattern, value) for pattern in patterns for value in evaluate_pattern(evaluator, pattern)]
    if not any(_is_plain_string(value) for _, value in cases):
        return []
    return [(pattern, _mark_empty_string(value)) for pattern, value in cases]


def _list_values(evaluator: ConstantEvaluator, result: Node) -> list[Value]:
    """Return the value of `result`, or each value of the table if it is `table[parameter]`."""
    access = evaluator.match_access(evaluator.unwrap(result))
    keys = evaluator.resolve(access.key) if access and not access.is_dotted else []
    if access is None or not keys or keys[0].scope.type not in evaluator.scope_syntax.function_types or keys[0].value:
        return [evaluator.evaluate(result)]
    entries = get_entries(evaluator.evaluate(access.receiver), result)
    return [entries] if isinstance(entries, Unknown) else [entry.value for entry in entries]


def _iter_switches(evaluator: ConstantEvaluator, node: Node) -> Iterator[Node]:
    if node.type in evaluator.definition.comparison_syntax.switches:
        yield node
    for child in get_named_children(node):
        yield from _iter_switches(evaluator, child)


def _is_decoder(function_name: str, results: list[Value]) -> bool:
    """A decoder returns enum members, or has the name of one that assigns them, such as `UnmarshalJSON`."""
    if any(not isinstance(result, Collection) and result.member_name for result in results):
        return True
    return re.match(DECODER_NAME_PATTERN, function_name) is not None and not any(map(_is_plain_string, results))


def _is_plain_string(value: Value) -> bool:
    """Return whether `value` is a string and not an enum member."""
    return isinstance(value, Constant) and isinstance(value.value, str) and value.member_name is None


def _mark_empty_string(value: Value) -> Value:
    """In a mapping function, `""` usually stands for a missing value."""
    if isinstance(value, Constant) and get_string(value) == "":
        return value._replace(is_optional=True)
    return value
