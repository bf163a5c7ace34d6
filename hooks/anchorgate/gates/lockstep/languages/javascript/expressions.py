"""Evaluators for JavaScript and TypeScript expressions and types."""

import os

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.language_definition import Call, NodeEvaluator
from anchorgate.gates.lockstep.evaluator.node_paths import has_token, select_first, select_nodes
from anchorgate.gates.lockstep.evaluator.text_search import TextSearch, find_hits
from anchorgate.gates.lockstep.evaluator.values import (
    Collection,
    Constant,
    Entry,
    Unknown,
    Value,
    compute_next_ordinal,
    create_enum_entry,
    create_list,
    create_mapping,
    create_single_entry_mapping,
    flatten_values,
    get_integer,
    get_member,
    merge_collections,
    project_entries,
)
from anchorgate.gates.lockstep.languages.common import calls, literals, operators
from anchorgate.gates.lockstep.languages.common.calls import apply_to_argument, apply_to_receiver, map_call_names
from anchorgate.gates.lockstep.languages.common.enums import evaluate_class_constants
from anchorgate.gates.lockstep.languages.javascript import schemas
from anchorgate.gates.lockstep.languages.javascript.declarations import SUFFIXES
from anchorgate.parsers.source.source_file import get_field, get_named_children, is_identifier, iter_ancestors

PLAIN_FUNCTION_TYPES = ("function_declaration", "function_expression", "arrow_function")
ZOD_CLASS_FACTORIES = ("Z.class", "createZodDto")
AUGMENTATION_SEARCH = TextSearch(SUFFIXES, (b"declare module",), rb"enum\s+(\w+)")
CATCH_ALL_TYPES = ("(string&{})", "string&{}", "(string&Record<never,never>)")


def _evaluate_array(evaluator: ConstantEvaluator, node: Node) -> Value:
    return merge_collections((_evaluate_element(evaluator, element) for element in get_named_children(node)), node)


def _evaluate_element(evaluator: ConstantEvaluator, element: Node) -> Value:
    """Return the list of items that `element`, which may be a spread, adds to an array or a tuple type."""
    if element.type not in ("spread_element", "rest_type"):
        return create_list([evaluator.evaluate(element)])
    items = evaluator.evaluate(get_named_children(element)[0])
    if isinstance(items, Collection) and items.kind != "list":
        return Unknown(element)
    return items


def _evaluate_object(evaluator: ConstantEvaluator, node: Node) -> Value:
    return merge_collections((_evaluate_property(evaluator, child) for child in get_named_children(node)), node)


def _evaluate_property(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Return the entries that the property or spread `node` adds to an object."""
    if node.type == "spread_element":
        return evaluator.evaluate(get_named_children(node)[0])
    key = evaluate_key(evaluator, get_field(node, "key", "name") or node)
    value = evaluator.evaluate(get_field(node, "value", "type") or node)
    return create_single_entry_mapping(key, value, "object", node)


def evaluate_key(evaluator: ConstantEvaluator, name: Node) -> Value:
    """Evaluate a property key. An integer key is a string at run time, so the result has both forms."""
    if is_identifier(name):
        return Constant(evaluator.get_text(name), name)
    expression = name
    if name.type == "computed_property_name":
        expression = get_named_children(name)[0]
    key = evaluator.evaluate(expression)
    number = get_integer(key)
    if number is None:
        return key
    return Constant(str(number), name, ordinal=number)


def _evaluate_enum(evaluator: ConstantEvaluator, node: Node) -> Value:
    if augmentation := _find_augmentation(evaluator, get_field(node, "name") or node):
        return Unknown(augmentation, "adds members to the enum from another file")
    entries: list[Entry] = []
    values_by_name: dict[str, Value] = {}
    value: Value | None = None
    for member in select_nodes(node, "body/*"):
        key = evaluate_key(evaluator, get_field(member, "name") or member)
        if not isinstance(key, Constant):
            return Unknown(member)
        if member.type == "enum_assignment":
            value = evaluator.evaluate_with_variables(values_by_name, get_field(member, "value"), member)
        else:
            value = compute_next_ordinal(value, member)
        entries.append(create_enum_entry(key, value))
        values_by_name[str(key.value)] = value
    return create_mapping("object", entries)


def _find_augmentation(evaluator: ConstantEvaluator, name: Node) -> Node | None:
    """Return the enum in a `declare module` block that merges with the exported enum `name`."""
    is_exported = (select_first(name, "^/^") or name).type == "export_statement"
    if not is_exported or not evaluator.repository.finds_external_mutations:
        return None
    stem = os.path.basename(evaluator.source.path).partition(".")[0]
    for owner, other_name, _ in find_hits(evaluator, AUGMENTATION_SEARCH, evaluator.get_text(name)):
        modules = (ancestor for ancestor in iter_ancestors(other_name) if ancestor.type == "module")
        specifier = select_first(next(modules, None), "name/string_fragment")
        if specifier is not None and owner.get_text(specifier).rpartition("/")[2].partition(".")[0] == stem:
            return other_name.parent
    return None


def _evaluate_class(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Return the static fields of the class `node`, or the zod schema that it is derived from."""
    base_call = evaluator.match_call(select_first(node, "class_heritage/extends_clause/value|class_heritage/0"))
    if base_call and evaluator.get_call_keys(base_call)[0] in ZOD_CLASS_FACTORIES:
        return calls.evaluate_first_argument(evaluator, base_call)
    if select_first(node, "class_heritage"):
        return Unknown(get_field(node, "name") or node, "inherits members")
    names = []
    for member in select_nodes(node, "body/*"):
        if "field" in member.type and has_token(member, "static"):
            names += select_nodes(member, "property|name")
    return evaluate_class_constants(evaluator, node, names)


def _evaluate_union_type(evaluator: ConstantEvaluator, node: Node) -> Value:
    listed_types = (
        alternative
        for alternative in _list_alternatives(node)
        if "".join(evaluator.get_text(alternative).split()) not in CATCH_ALL_TYPES
    )
    return flatten_values(map(evaluator.evaluate, listed_types), node)


def _list_alternatives(union: Node) -> list[Node]:
    alternatives = []
    stack = [union]  # A long union is nested too deeply for recursion.
    while stack:
        type_node = stack.pop()
        if type_node.type == "union_type":
            stack += reversed(get_named_children(type_node))
        else:
            alternatives.append(type_node)
    return alternatives


def _evaluate_template_type(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Evaluate a template literal type. `${Status}` is the union of the values of the enum `Status`."""
    substitutions = select_nodes(node, "template_type/0")
    if len(substitutions) == 1 and len(get_named_children(node)) == 1:
        return evaluator.evaluate(substitutions[0])
    return literals.create_string_evaluator()(evaluator, node)


def _evaluate_indexed_type(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Evaluate `(typeof X)[number]`, `(typeof X)[keyof typeof X]` or `X["key"]`."""
    object_type, index_type = get_named_children(node)
    if evaluator.get_text(index_type) in ("number", f"keyof {evaluator.get_text(object_type).strip('()')}"):
        return project_entries(evaluator.evaluate(object_type), "values", object_type)
    key = evaluator.evaluate(index_type)
    if not isinstance(key, Constant):
        return Unknown(node)
    return _evaluate_property_type(evaluator, object_type, key.value, set())


def _evaluate_property_type(evaluator: ConstantEvaluator, object_type: Node, key: object, visited: set[Node]) -> Value:
    """Evaluate `object_type[key]`, which distributes over a union. `visited` collects the unions followed."""
    for owner, declaration in evaluator.find_definitions(object_type):
        if members := owner.find_members([declaration], str(key)):
            return owner.evaluate_declarations(members)
        union = declaration.value
        if union is not None and union.type == "union_type" and union not in visited:
            visited.add(union)
            values = (_evaluate_property_type(owner, node, key, visited) for node in _list_alternatives(union))
            return flatten_values(values, object_type)
    return get_member(evaluator.evaluate(object_type), key) or Unknown(object_type.parent or object_type)


def _evaluate_keyof(evaluator: ConstantEvaluator, node: Node) -> Value:
    return project_entries(evaluator.evaluate(select_first(node, "0"), node), "keys", node)


def _evaluate_generic_type(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Evaluate `Exclude`, `Extract`, or a generic type that has the same values as its argument."""
    name = evaluator.get_simple_name(node)
    arguments = [evaluator.evaluate(argument) for argument in select_nodes(node, "type_arguments/*")]
    if name in ("infer", "NonNullable", "Readonly", "Array", "ReadonlyArray") and len(arguments) == 1:
        return arguments[0]
    if name not in ("Exclude", "Extract") or len(arguments) != 2:
        return Unknown(node)
    left, right = (flatten_values([argument], node) for argument in arguments)
    difference = operators.subtract_collection(left, right, node)
    if name == "Exclude":
        return difference
    return operators.subtract_collection(left, difference, node)


def _evaluate_assignment(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Evaluate the inner assignment in `const STATES = exports.STATES = […]`. Other assignments are `Unknown`."""
    receiver = select_first(node, "left/object") or node
    if evaluator.resolve_self(receiver) != evaluator.source.root:
        return Unknown(node)
    return evaluator.evaluate(get_field(node, "right"))


def _evaluate_call(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Evaluate a call of a library function, or of a repository function that only returns one expression."""
    value = evaluator.evaluate_reference(node)
    callee = get_field(node, "function") or node
    # A call inside such a function is not followed, so recursion cannot occur.
    if not isinstance(value, Unknown) or callee.type != "identifier" or evaluator.has_variables():
        return value
    definitions = evaluator.find_definitions(callee)
    if len(definitions) != 1:
        return value
    owner, declaration = definitions[0]
    function = declaration.value
    if function is None or function.type not in PLAIN_FUNCTION_TYPES or has_token(function, "async"):
        return value
    names = [owner.get_text(name) for name in select_nodes(function, "parameters/*/pattern|parameters/*|parameter")]
    arguments = select_nodes(node, "arguments/*")
    if not names or len(names) != len(arguments) or not all(map(str.isidentifier, names)):
        return value
    variables = dict(zip(names, map(evaluator.evaluate, arguments), strict=True))
    result = owner.evaluate_with_variables(variables, owner.find_return_expression(function))
    if isinstance(result, Unknown):
        return value
    return result


def _evaluate_array_callback(evaluator: ConstantEvaluator, call: Call) -> Value:
    """Evaluate `items.map(item => …)` or `items.filter(item => …)`, whose callback is one expression."""
    function = next(iter(call.arguments), call.node)
    parameter = select_first(function, "parameter|parameters/0/pattern|parameters/identifier")
    if parameter is None or not is_identifier(parameter) or evaluator.has_variables():
        return Unknown(call.node)
    items, result = calls.evaluate_receiver(evaluator, call), evaluator.find_return_expression(function)
    if not isinstance(items, Collection) or items.kind != "list" or items.later_addition or result is None:
        return Unknown(call.node)
    name = evaluator.get_text(parameter)
    if call.name == "map":
        return create_list(evaluator.evaluate_with_variables({name: item}, result) for _, item in items.entries)
    return _filter_items(evaluator, items, name, result)


def _filter_items(evaluator: ConstantEvaluator, items: Collection, name: str, condition: Node) -> Value:
    """Return the `items` for which `condition`, a strict comparison, holds with the variable `name` as the item."""
    operator = evaluator.get_operator(condition)
    selected_items = []
    for _, item in items.entries:
        operands = (evaluator.evaluate_with_variables({name: item}, node) for node in get_named_children(condition))
        scalars = [operand.value for operand in operands if isinstance(operand, Constant)]
        if operator not in ("===", "!==") or len(scalars) != 2:
            return Unknown(condition)
        if (scalars[0] == scalars[1]) == (operator == "==="):
            selected_items.append(item)
    return create_list(selected_items)


def _evaluate_pg_enum(evaluator: ConstantEvaluator, call: Call) -> Value:
    """Evaluate Drizzle's `pgEnum(name, values)`."""
    if len(call.arguments) < 2:
        return Unknown(call.node)
    return evaluator.evaluate(call.arguments[1])


NODE_EVALUATORS: dict[str, NodeEvaluator] = {
    **dict.fromkeys(("string", "template_string"), literals.create_string_evaluator()),
    **dict.fromkeys(("true", "false", "null", "undefined"), literals.evaluate_keyword),
    **dict.fromkeys(("array", "tuple_type"), _evaluate_array),
    **dict.fromkeys(("object", "object_type"), _evaluate_object),
    **dict.fromkeys(("class", "class_declaration", "abstract_class_declaration"), _evaluate_class),
    "number": literals.evaluate_number_or_octal,
    "unary_expression": operators.evaluate_signed_number,
    "binary_expression": operators.evaluate_scalar_operation,
    "assignment_expression": _evaluate_assignment,
    "call_expression": _evaluate_call,
    "enum_declaration": _evaluate_enum,
    "union_type": _evaluate_union_type,
    "template_literal_type": _evaluate_template_type,
    "lookup_type": _evaluate_indexed_type,
    "generic_type": _evaluate_generic_type,
    "index_type_query": _evaluate_keyof,
}
CALL_EVALUATORS = {
    **map_call_names(apply_to_argument(calls.keep_value), "Object.freeze Object.seal Set Array.from"),
    **map_call_names(apply_to_argument(calls.convert_to_map), "Map Object.fromEntries"),
    **schemas.CALL_EVALUATORS,
    **map_call_names(calls.evaluate_receiver, ".sort .toSorted"),
    **map_call_names(calls.evaluate_list_call, "Array.of"),
    "require": lambda evaluator, call: evaluator.evaluate_imported(call.node) or Unknown(call.node),
    **map_call_names(_evaluate_array_callback, ".map .filter"),
    "pgEnum": _evaluate_pg_enum,
    "Object.assign": calls.merge_arguments,
    ".concat": calls.extend_receiver,
    ".keys": apply_to_receiver(calls.list_keys),
    ".values": apply_to_receiver(calls.list_values),
    ".slice": apply_to_receiver(calls.keep_value),
    "Object.keys": apply_to_argument(calls.list_keys),
    "Object.values": apply_to_argument(calls.list_values),
}
