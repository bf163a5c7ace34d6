"""Evaluators for Python expressions and type annotations."""

import ast
import re
import warnings

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.language_definition import Call, NodeEvaluator
from anchorgate.gates.lockstep.evaluator.node_paths import select_first, select_nodes
from anchorgate.gates.lockstep.evaluator.values import (
    Collection,
    Constant,
    Unknown,
    Value,
    convert_pairs_to_map,
    create_enum_entry,
    create_list,
    create_mapping,
    create_single_entry_mapping,
    flatten_values,
    get_entries,
    get_iteration_values,
    merge_collections,
)
from anchorgate.gates.lockstep.languages.common import calls, collections, literals, operators
from anchorgate.gates.lockstep.languages.common.calls import apply_to_argument, apply_to_receiver, map_call_names
from anchorgate.gates.lockstep.languages.python.classes import evaluate_class
from anchorgate.parsers.source.source_file import get_field, get_named_children

UNION_GENERICS = {"Literal", "Union", "Optional"}
TRANSPARENT_GENERICS = {
    "Annotated",
    "Required",
    "NotRequired",
    "ClassVar",
    "Final",
    "Mapped",
    "list",
    "List",
    "set",
    "Set",
}


def _evaluate_string(evaluator: ConstantEvaluator, node: Node) -> Value:
    try:
        with warnings.catch_warnings(action="ignore"):  # Do not print a warning for an invalid escape sequence.
            value = ast.literal_eval(f"({evaluator.get_text(node)})")
    except (ValueError, SyntaxError, MemoryError):  # An f-string, or an expression that is nested too deeply.
        return Unknown(node)
    if not isinstance(value, str):
        return Unknown(node, "is not a JSON value")
    if _is_forward_reference(evaluator, node):
        return _evaluate_forward_reference(evaluator, node, value)
    return literals.create_string_constant(value, node)


def _is_forward_reference(evaluator: ConstantEvaluator, string: Node) -> bool:
    """Return whether `string` stands for a type, as in `status: "Status"` or `Optional["Status"]`."""
    generic_name = select_first(string, "^/^/^/identifier") if select_first(string, "^/^/^/type_parameter") else None
    is_literal = generic_name is not None and evaluator.get_text(generic_name) == "Literal"
    return (string.parent or string).type == "type" and not is_literal


def _evaluate_forward_reference(evaluator: ConstantEvaluator, node: Node, annotation: str) -> Value:
    """Evaluate the quoted type `annotation` if it has one name besides `None` and the known generic types."""
    names = set(re.findall(r"[\w.]+", annotation)) - {"None", "Optional", *TRANSPARENT_GENERICS}
    if len(names) == 1 and (
        declarations := evaluator.get_declarations_by_scope(names.pop()).get(evaluator.source.root)
    ):
        return evaluator.evaluate_declarations(declarations)
    return Unknown(node, "is a quoted type that cannot be resolved")


def _evaluate_dict_call(evaluator: ConstantEvaluator, call: Call) -> Value:
    return merge_collections((_evaluate_dict_argument(evaluator, argument) for argument in call.arguments), call.node)


def _evaluate_dict_argument(evaluator: ConstantEvaluator, argument: Node) -> Value:
    """Return the entries that `argument` adds: it is `key=value`, `**mapping`, a mapping or a list of pairs."""
    if argument.type == "keyword_argument":
        key = literals.create_name_constant(evaluator, get_named_children(argument)[0])
        return create_single_entry_mapping(key, evaluator.evaluate(get_field(argument, "value")), "map", argument)
    expression = argument
    if argument.type == "dictionary_splat":
        expression = get_named_children(argument)[0]
    return convert_pairs_to_map(evaluator.evaluate(expression), argument)


def _evaluate_functional_enum(evaluator: ConstantEvaluator, call: Call) -> Value:
    """Evaluate `Enum("State", names)`, where `names` is a string, a list of names, a list of pairs or a mapping."""
    keywords = {evaluator.get_text(name) for name in select_nodes(call.node, "arguments/keyword_argument/name")}
    if len(call.arguments) < 2 or keywords - {"type", "module", "qualname"}:
        return Unknown(call.node)
    names = evaluator.evaluate(call.arguments[1])
    if isinstance(names, Constant):
        names = create_list(Constant(name, names.node) for name in str(names.value).replace(",", " ").split())
    if isinstance(values_by_name := convert_pairs_to_map(names, call.node), Collection):
        names = values_by_name
    entries = get_entries(names, call.node)
    if isinstance(entries, Unknown):
        return entries
    members = []
    for ordinal, (key, value) in enumerate(entries, start=1):
        if key is not None:
            members.append(create_enum_entry(key, value))
        elif not isinstance(value, Constant):
            return Unknown(call.node)
        elif call.name == "StrEnum":
            members.append(create_enum_entry(value, Constant(str(value.value).lower(), value.node)))
        else:
            members.append(create_enum_entry(value, Constant(ordinal, value.node)))
    return create_mapping("object", members)


def _evaluate_subscript(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Evaluate a generic type such as `Literal["a", "b"]`, or a lookup in a collection."""
    name = evaluator.get_simple_name(get_named_children(node)[0])
    arguments = select_nodes(node, "type_parameter/*|subscript")
    if name in UNION_GENERICS:
        return _evaluate_alternatives(evaluator, arguments, node)
    if name in TRANSPARENT_GENERICS:
        return evaluator.evaluate(next(iter(arguments), None), node)
    return evaluator.evaluate_reference(node)


def _evaluate_comprehension(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Evaluate `[member.value for member in State if …]`, or the same with `name` or the member itself."""
    body, *clauses = get_named_children(node)
    loop_variable = select_first(node, "for_in_clause/left")
    access = evaluator.match_access(body)
    item = access.receiver if access else body
    if loop_variable is None or evaluator.get_text(item) != evaluator.get_text(loop_variable):
        return Unknown(node)
    items = get_iteration_values(evaluator.evaluate(select_first(node, "for_in_clause/right"), node), node)
    for clause in clauses[1:]:
        items = _apply_condition(evaluator, items, select_first(clause, "comparison_operator") or clause, item)
    if access is None:
        return items
    return calls.project_property(items, evaluator.get_text(access.key), Call(node, None, "", []))


def _apply_condition(evaluator: ConstantEvaluator, items: Value, condition: Node, item: Node) -> Value:
    """Return the `items` that remain if `condition` is `item != value`, `item is not value` or `item not in values`."""
    operands = get_named_children(condition)
    is_exclusion = len(operands) == 2 and evaluator.get_operator(condition) in ("!=", "is not", "not in")
    if not is_exclusion or evaluator.get_text(operands[0]) != evaluator.get_text(item):
        return Unknown(condition)
    excluded_items = flatten_values([evaluator.evaluate(operands[1])], condition)
    # A member of a plain `Enum` does not equal its value.
    if _has_members(items) != _has_members(excluded_items):
        return Unknown(condition)
    return operators.subtract_collection(items, excluded_items, condition)


def _has_members(items: Value) -> bool:
    entries = items.entries if isinstance(items, Collection) else ()
    return any(isinstance(value, Constant) and value.member_name for _, value in entries)


def _evaluate_binary_operator(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Evaluate a binary operation. `|` with a `None` or `str` operand is a union of types."""
    operand_texts = map(evaluator.get_text, select_nodes(node, "none|identifier"))
    if evaluator.get_operator(node) == "|" and any(text in ("None", "str") for text in operand_texts):
        return _evaluate_union_type(evaluator, node)
    return operators.evaluate_binary_operation(evaluator, node)


def _evaluate_union_type(evaluator: ConstantEvaluator, node: Node) -> Value:
    return _evaluate_alternatives(evaluator, get_named_children(node), node)


def _evaluate_alternatives(evaluator: ConstantEvaluator, alternatives: list[Node], node: Node) -> Value:
    """Return the values of a union. Beside other values, `str` is a catch-all for the strings that are not listed."""
    listed_types = [alternative for alternative in alternatives if evaluator.get_text(alternative) != "str"]
    if all(evaluator.get_text(alternative) == "None" for alternative in listed_types):
        return Unknown(node, "lists no values")
    return flatten_values(map(evaluator.evaluate, listed_types), node)


def _evaluate_number(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Evaluate a number. In a `case` pattern, the grammar makes the minus sign a sibling of `node`."""
    value = literals.evaluate_number(evaluator, node)
    sign = node.prev_sibling
    is_negative = sign is not None and sign.type == "-" and (node.parent or node).type.endswith("_pattern")
    if is_negative and isinstance(value, Constant) and isinstance(value.value, int | float):
        return Constant(-value.value, node)
    return value


NODE_EVALUATORS: dict[str, NodeEvaluator] = {
    **dict.fromkeys(("string", "concatenated_string"), _evaluate_string),
    **dict.fromkeys(("integer", "float"), _evaluate_number),
    **dict.fromkeys(("true", "false", "none"), literals.evaluate_keyword),
    **dict.fromkeys(("list", "tuple", "set", "expression_list", "dictionary"), collections.evaluate_literal),
    **dict.fromkeys(("list_comprehension", "set_comprehension", "generator_expression"), _evaluate_comprehension),
    **dict.fromkeys(("subscript", "generic_type"), _evaluate_subscript),
    "keyword_argument": lambda evaluator, node: evaluator.evaluate(get_field(node, "value"), node),
    "unary_operator": operators.evaluate_signed_number,
    "binary_operator": _evaluate_binary_operator,
    "union_type": _evaluate_union_type,
    "class_definition": evaluate_class,
}
CALL_EVALUATORS = {
    **map_call_names(apply_to_argument(calls.list_members), "list tuple set frozenset sorted get_args typing.get_args"),
    **map_call_names(
        _evaluate_dict_call, "dict OrderedDict collections.OrderedDict MappingProxyType types.MappingProxyType"
    ),
    **map_call_names(_evaluate_functional_enum, "Enum IntEnum StrEnum enum.Enum enum.IntEnum enum.StrEnum"),
    **map_call_names(apply_to_receiver(calls.keep_value), ".copy"),
    **map_call_names(apply_to_receiver(calls.list_values), ".values .choices .__args__"),
    **map_call_names(apply_to_receiver(calls.list_keys), ".keys .names"),
    ".lower": apply_to_receiver(calls.create_string_converter(str.lower)),
    ".upper": apply_to_receiver(calls.create_string_converter(str.upper)),
    ".union": calls.extend_receiver,
    ".value": apply_to_receiver(calls.get_raw_value),
    ".name": apply_to_receiver(calls.get_member_name),
}
