"""Reads the source side of a binding to code: `symbol`, `tested` or `query`, each optionally `within` a function."""

from collections.abc import Iterator, Sequence
from functools import partial

from tree_sitter import Node, Query, QueryCursor, QueryError

from anchorgate.core.errors import CannotCheck
from anchorgate.core.findings import RelatedLocation
from anchorgate.core.messages import MAX_VALUE_LENGTH
from anchorgate.gates.lockstep import rules
from anchorgate.gates.lockstep.case_conversion import convert_case
from anchorgate.gates.lockstep.config import Binding
from anchorgate.gates.lockstep.evaluator.comparisons import find_tested_values
from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.symbols import evaluate_symbol, find_function
from anchorgate.gates.lockstep.evaluator.values import (
    SYNTAX_ERROR_REASON,
    Collection,
    Constant,
    Unknown,
    Value,
    convert_pairs_to_map,
    flatten_values,
    get_entries,
    is_map,
)
from anchorgate.gates.lockstep.value_set import (
    TAKE_KEYS_HINT,
    BindingError,
    LocatedValue,
    ValueSet,
    create_stale_binding_error,
)
from anchorgate.parsers.source.languages import LANGUAGES
from anchorgate.parsers.source.parser import load_grammar
from anchorgate.parsers.source.source_file import has_syntax_error, is_identifier

STRING_CONTENT_SUFFIXES = ("_fragment", "_content", "_str_text")
SETTING_MESSAGE = 'this serializer setting determines the values; if it does not apply, set take = "names"'
LITERALS_HINT = "write the values as literals"
TAKE_NAMES_HINT = 'to compare the names of the members, set take = "names"'


def list_supported_languages() -> list[str]:
    """Return the sorted names of the languages that have an evaluator."""
    return sorted({language.name for language in LANGUAGES if language.evaluator_module})


def read_source_values(binding: Binding, evaluator: ConstantEvaluator, spec_values: Sequence[object] = ()) -> ValueSet:
    """Return the values that `binding` selects in the source of `evaluator`, or raise `BindingError`.

    `spec_values` decides what the source does not specify: whether enum members are serialized as names or as
    numbers, and whether `""` is a value.
    """
    get_location = evaluator.repository.get_location
    node, values = _evaluate_selector(binding, evaluator, spec_values)
    constants = [constant for value in values for constant in _extract_constants(binding, evaluator, value, node)]
    uses_ordinals = any(type(value) is int for value in spec_values)
    items = []
    for constant in constants:
        serialized_value = convert_case(constant.value, binding.case)
        if uses_ordinals and constant.ordinal is not None:
            serialized_value = constant.ordinal
        if not constant.is_optional or serialized_value in spec_values:
            items.append(LocatedValue(serialized_value, partial(get_location, constant.node)))
    if constants and not binding.symbol:
        node = constants[0].node
    settings = dict.fromkeys(constant.setting for constant in constants if constant.setting is not None)
    related = tuple(RelatedLocation(setting, SETTING_MESSAGE) for setting in settings)
    return ValueSet(_describe_selector(binding), items, partial(get_location, node), related=related)


def _describe_selector(binding: Binding) -> str:
    if binding.symbol:
        description = binding.symbol
    elif binding.tested:
        description = f"the tests of {binding.tested}"
    else:
        description = "the query's captures"
    if binding.within:
        return f"{description} in {binding.within}"
    return description


def _evaluate_selector(
    binding: Binding, evaluator: ConstantEvaluator, spec_values: Sequence[object]
) -> tuple[Node, list[Value]]:
    """Return the symbol's name node or the node that was searched, and the values that `binding` selects."""
    search_root = evaluator.source.root
    if binding.within:
        search_root = find_function(evaluator, binding.within)
    if binding.symbol:
        name, symbol_value = evaluate_symbol(evaluator, binding.symbol, search_root)
        return name, [symbol_value]
    if binding.tested:
        tested_values = find_tested_values(evaluator, binding.tested, search_root)
        values = [value for value in tested_values if not _is_presence_check(value, spec_values)]
        condition = f"tests {binding.tested}"
    else:
        values = list(_evaluate_captures(evaluator, binding.query or "", search_root))
        condition = "matches the query"
    if not values:
        message = f"nothing in {binding.within or binding.source} {condition}"
        raise create_stale_binding_error(message, evaluator.source.get_location(search_root))
    return search_root, values


def _is_presence_check(value: Value, spec_values: Sequence[object]) -> bool:
    """Return whether a comparison with `value` only tests for a missing value, as `action == ""` does."""
    if not isinstance(value, Constant):
        return False
    return value.value is None or (value.value == "" and "" not in spec_values)


def _evaluate_captures(evaluator: ConstantEvaluator, query_text: str, search_root: Node) -> Iterator[Value]:
    """Yield the value of each `@value` capture of the tree-sitter query `query_text`, in source order."""
    source = evaluator.source
    try:
        query = Query(load_grammar(source.language), query_text)
    except QueryError as error:
        message = f"the binding's query is not valid for {source.language.name}: {error}"
        raise CannotCheck(message, source.path) from None
    if has_syntax_error(search_root):
        yield Unknown(search_root, SYNTAX_ERROR_REASON)
    captures = QueryCursor(query).captures(search_root).get("value", [])
    for node in sorted(captures, key=lambda capture: capture.start_byte):
        source.require_safe_depth(node)
        if node.type.endswith(STRING_CONTENT_SUFFIXES):
            yield evaluator.evaluate(node.parent)
        elif _is_member_or_declared_name(evaluator, node):
            yield Constant(source.get_name(node), node)
        else:
            yield evaluator.evaluate(node)


def _is_member_or_declared_name(evaluator: ConstantEvaluator, node: Node) -> bool:
    if not is_identifier(node):
        return False
    is_member_name = "property" in node.type or evaluator.find_reference(node) != node
    return is_member_name or evaluator.find_declaration(node) is not None


def _extract_constants(binding: Binding, evaluator: ConstantEvaluator, value: Value, node: Node) -> list[Constant]:
    """Return the constants that the binding's `take` selects from `value`, or raise `BindingError`."""
    value = _flatten_choices(value, node)
    if not isinstance(value, Collection):
        return [_require_constant(binding, evaluator, value, LITERALS_HINT)]
    entries = get_entries(value, node)
    if isinstance(entries, Unknown):
        return [_require_constant(binding, evaluator, entries, LITERALS_HINT)]
    hint = LITERALS_HINT if value.kind == "list" else TAKE_KEYS_HINT
    constants = []
    for key, item in entries:
        if key is not None and binding.take != "values":
            item = key
        elif isinstance(item, Collection):
            item = Unknown(node, "contains collections, not scalar values")
        constants.append(_require_constant(binding, evaluator, item, hint))
    return constants


def _flatten_choices(value: Value, node: Node) -> Value:
    """Return the first item of each pair if `value` is a list of (value, label) pairs, otherwise `value` itself.

    In Django, a pair may instead be a group label and a list of such pairs.
    """
    if not isinstance(value, Collection) or value.kind != "list":
        return value
    pairs = convert_pairs_to_map(value, node)
    if not isinstance(pairs, Collection) or pairs.kind != "map":
        return value
    choices = []
    for key, label in pairs.entries:
        group = convert_pairs_to_map(label, node)
        if is_map(group):
            choices.append(group)
        elif key is not None:
            choices.append(key)
    return flatten_values(choices, node)


def _require_constant(
    binding: Binding, evaluator: ConstantEvaluator, value: Constant | Unknown, default_hint: str
) -> Constant:
    """Return `value`, or its member name under `take = "names"`. Raise `BindingError` if that is unknown."""
    if binding.take == "names" and value.member_name is not None:
        return Constant(value.member_name, value.node, is_optional=isinstance(value, Constant) and value.is_optional)
    if isinstance(value, Constant):
        return value
    hint = default_hint if value.member_name is None else TAKE_NAMES_HINT
    source = evaluator.repository.get_owner(value.node).source
    excerpt = source.get_text(value.node).partition("\n")[0][:MAX_VALUE_LENGTH].strip()
    message = f"cannot read {_describe_selector(binding)} without running the code: `{excerpt}` {value.reason}"
    location = source.get_location(value.node)
    raise BindingError(rules.UNREADABLE_VALUES.create_finding(message, location, hint=value.hint or hint))
