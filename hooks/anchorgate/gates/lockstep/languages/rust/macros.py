"""Evaluates the Rust macros that build collections or compare values. Their arguments are unparsed token trees."""

from itertools import groupby, takewhile

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.language_definition import Declaration
from anchorgate.gates.lockstep.evaluator.node_paths import select_first
from anchorgate.gates.lockstep.evaluator.scopes import NameResolver
from anchorgate.gates.lockstep.evaluator.values import (
    UNDEFINED_NAME_REASON,
    Constant,
    Unknown,
    Value,
    create_list,
    create_single_entry_mapping,
    merge_collections,
)
from anchorgate.parsers.source.source_file import is_identifier

COLLECTION_MACROS = {
    "vec",
    "phf_set",
    "phf_map",
    "phf_ordered_set",
    "phf_ordered_map",
    "hashset",
    "hashmap",
    "btreemap",
}
TRANSPARENT_METHODS = {
    "to_string",
    "to_owned",
    "into",
    "as_str",
    "as_ref",
    "as_deref",
    "iter",
    "into_iter",
    "cloned",
    "copied",
    "collect",
    "trim",
    "to_lowercase",
    "to_uppercase",
}


def evaluate_invocation(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Evaluate the invocation `node` if its macro is in `COLLECTION_MACROS`."""
    arguments = select_first(node, "token_tree")
    macro_name = evaluator.get_simple_name(select_first(node, "macro") or node)
    if arguments is None or macro_name not in COLLECTION_MACROS:
        return Unknown(node, "is an unsupported macro")
    return _evaluate_collection(evaluator, arguments)


def find_lazy_static_declaration(resolver: NameResolver, name: Node) -> Declaration | None:
    """Return the declaration if `name` is in `static ref NAME: Type = …;`. Its value node is the `=` token."""
    keyword = name.prev_sibling
    if (name.parent or name).type != "token_tree" or keyword is None or resolver.get_text(keyword) != "ref":
        return None
    equals_token = next((token for token in _get_following_tokens(name) if token.type == "="), None)
    return Declaration(name, resolver.find_scope(name), equals_token)


def evaluate_initializer(evaluator: ConstantEvaluator, equals_token: Node) -> Value:
    """Evaluate the tokens between `equals_token` and the next `;`."""
    tokens = list(takewhile(lambda token: token.type != ";", _get_following_tokens(equals_token)))
    return _evaluate_tokens(evaluator, tokens, equals_token)


def find_compared_values(evaluator: ConstantEvaluator, node: Node) -> list[Value] | None:
    """Return the values that a macro compares `node` with, or None if `node` is not in a macro.

    The supported forms are `matches!(action, "a" | "b")`, and `action == "a"` in any macro.
    """
    token_tree = node.parent
    if token_tree is None or token_tree.type != "token_tree":
        return None
    is_matches_macro = _get_macro_name(evaluator, token_tree) == "matches"
    tokens: list[Node] = []
    if is_matches_macro or (node.next_sibling or node).type in (".", "==", "!="):
        tokens = _get_following_tokens(node)[:-1]  # Without the closing delimiter.
    while _is_transparent_call(evaluator, tokens[:3]):
        tokens = tokens[3:]
    if tokens and tokens[0].type == "," and is_matches_macro:
        pattern_tokens = list(takewhile(lambda token: evaluator.get_text(token) != "if", tokens[1:]))
        alternatives = _split_tokens(pattern_tokens, "|", ",")
        return [_evaluate_tokens(evaluator, alternative, token_tree) for alternative in alternatives]
    if tokens and tokens[0].type in ("==", "!="):
        right_operand = next(iter(_split_tokens(tokens[1:], "&&", "||", ",")), [])
        return [_evaluate_tokens(evaluator, right_operand, token_tree)]
    for previous_token in filter(None, (node.prev_sibling, token_tree.prev_sibling)):
        if evaluator.get_text(previous_token) in ("==", "!=", "contains", "contains_key"):
            return [Unknown(token_tree, "is an unsupported comparison inside a macro")]
    return []


def _get_macro_name(evaluator: ConstantEvaluator, token_tree: Node) -> str | None:
    """Return the name of the macro whose arguments are `token_tree`. A nested invocation is only `name ! (…)`."""
    name = select_first(token_tree, "^/macro")
    if name is None and token_tree.prev_sibling is not None:
        name = token_tree.prev_sibling.prev_sibling
    if name is None:
        return None
    return evaluator.get_simple_name(name)


def _evaluate_collection(evaluator: ConstantEvaluator, token_tree: Node) -> Value:
    """Evaluate the comma-separated items or `key => value` entries in `token_tree`."""
    tokens = [token for token in token_tree.children[1:-1] if not token.is_extra]
    entries = (_evaluate_entry(evaluator, entry_tokens, token_tree) for entry_tokens in _split_tokens(tokens, ","))
    return merge_collections(entries, token_tree)


def _evaluate_entry(evaluator: ConstantEvaluator, tokens: list[Node], token_tree: Node) -> Value:
    """Return a map of one entry if `tokens` is `key => value`, and otherwise a list of one item."""
    operands = _split_tokens(tokens, "=>")
    first_value = _evaluate_tokens(evaluator, next(iter(operands), []), token_tree)
    if len(operands) < 2:
        return create_list([first_value])
    second_value = _evaluate_tokens(evaluator, operands[1], token_tree)
    return create_single_entry_mapping(first_value, second_value, "map", token_tree)


def _evaluate_tokens(evaluator: ConstantEvaluator, tokens: list[Node], enclosing_node: Node) -> Value:
    """Evaluate `tokens` as one expression. An unsupported expression is `Unknown` at `enclosing_node`."""
    # A case conversion is transparent on the subject of a comparison, but it changes a value.
    while _is_transparent_call(evaluator, tokens[-3:]) and "case" not in evaluator.get_text(tokens[-2]):
        tokens = tokens[:-3]
    match [token.type for token in tokens]:
        case ["&", *_]:
            return _evaluate_tokens(evaluator, tokens[1:], enclosing_node)
        case ["token_tree"] if tokens[0].children[0].type != "{":
            return _evaluate_collection(evaluator, tokens[0])
        case ["identifier", "!", "token_tree"] if evaluator.get_text(tokens[0]) in COLLECTION_MACROS:
            return _evaluate_collection(evaluator, tokens[2])
        case [*_, "identifier", "token_tree"] if is_identifier(tokens[0]):
            callee = "".join(map(evaluator.get_text, tokens[:-1]))
            if callee in ("Some", "String::from", "HashSet::from", "Vec::from"):
                return _evaluate_tokens(evaluator, tokens[-1].children[1:-1], enclosing_node)
        case ["identifier", "::", "identifier"]:
            return _evaluate_path(evaluator, tokens[0], evaluator.get_text(tokens[2]))
        case ["-", "integer_literal"]:
            number = evaluator.evaluate(tokens[1])
            if isinstance(number, Constant) and isinstance(number.value, int):
                return number._replace(value=-number.value)
        case [_] if tokens[0].is_named:
            return evaluator.evaluate(tokens[0])
    return Unknown(enclosing_node)


def _evaluate_path(evaluator: ConstantEvaluator, qualifier: Node, name: str) -> Value:
    """Evaluate `qualifier::name`, where `qualifier` is a type, a module or `Self`."""
    if self_type := evaluator.resolve_self(qualifier):
        declarations = evaluator.get_declarations_by_scope(name).get(self_type, [])
    else:
        declarations = evaluator.find_members(evaluator.resolve(qualifier), name)
    if declarations:
        return evaluator.evaluate_declarations(declarations)
    return evaluator.evaluate_imported(qualifier, name) or Unknown(qualifier, UNDEFINED_NAME_REASON, name)


def _is_transparent_call(evaluator: ConstantEvaluator, tokens: list[Node]) -> bool:
    """Return whether `tokens` is `. method (…)` with a method in `TRANSPARENT_METHODS`."""
    return len(tokens) == 3 and tokens[0].type == "." and evaluator.get_text(tokens[1]) in TRANSPARENT_METHODS


def _get_following_tokens(token: Node) -> list[Node]:
    """Return the siblings after `token`, without comments."""
    siblings = (token.parent or token).children
    return [sibling for sibling in siblings if sibling.start_byte >= token.end_byte and not sibling.is_extra]


def _split_tokens(tokens: list[Node], *separators: str) -> list[list[Node]]:
    """Split `tokens` at `separators`, omitting empty groups."""
    groups = groupby(tokens, key=lambda token: token.type in separators)
    return [list(group) for is_separator, group in groups if not is_separator]
