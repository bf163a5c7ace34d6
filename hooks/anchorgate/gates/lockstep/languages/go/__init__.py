"""The Go language definition."""

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.language_definition import (
    Call,
    ComparisonSyntax,
    LanguageDefinition,
    MembershipCall,
    MutationSyntax,
    ScopeSyntax,
)
from anchorgate.gates.lockstep.evaluator.node_paths import (
    create_operand_path,
    get_only_child,
    select_first,
    select_nodes,
)
from anchorgate.gates.lockstep.evaluator.values import (
    Collection,
    Entry,
    Unknown,
    Value,
    create_enum_entry,
    create_list,
    create_mapping,
    get_integer,
    merge_collections,
    project_entries,
)
from anchorgate.gates.lockstep.languages.common import calls, collections, literals, operators
from anchorgate.gates.lockstep.languages.common.calls import apply_to_argument, map_call_names
from anchorgate.gates.lockstep.languages.go import constants, package
from anchorgate.parsers.source.source_file import get_field, get_named_children


def _evaluate_composite_literal(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Evaluate `Type{…}`. Its keys are values in a map, indexes in a slice or an array, and field names in a struct."""
    elements = select_nodes(get_field(node, "body") or node, "*")
    type_kind = _resolve_underlying_type(evaluator, get_field(node, "type") or node).type
    if "array" in type_kind or type_kind == "slice_type":
        return _evaluate_array(evaluator, elements)
    keys = [key for element in elements for key in select_nodes(element, "key/0")]
    if not keys or type_kind == "map_type":
        return collections.evaluate_items(evaluator, elements, node)
    is_struct = type_kind == "struct_type" or all(_is_undeclared_identifier(evaluator, key) for key in keys)
    if not is_struct:
        return collections.evaluate_items(evaluator, elements, node)
    fields = []
    for key in keys:
        value = evaluator.evaluate(select_first(key, "^/^/value"), key)
        fields.append(create_enum_entry(literals.create_name_constant(evaluator, key), value))
    return create_mapping("object", fields)


def _evaluate_array(evaluator: ConstantEvaluator, elements: list[Node]) -> Collection:
    """Return the list of `elements`, which can also be looked up by index. An element may state its index."""
    items = create_list(evaluator.evaluate(select_first(element, "value|.")) for element in elements)
    entries_by_index: dict[object, Entry] = {}
    index: int | None = -1
    for element, entry in zip(elements, items.entries, strict=True):
        if key := select_first(element, "key"):
            index = get_integer(evaluator.evaluate(key))
        elif index is not None:
            index += 1
        if index is not None:
            entries_by_index[index] = entry
    return items._replace(entries_by_key=entries_by_index)


def _resolve_underlying_type(evaluator: ConstantEvaluator, type_node: Node) -> Node:
    """Return the definition of the named type `type_node` if this file declares it; otherwise `type_node`."""
    declarations = evaluator.resolve(type_node)
    if not declarations:
        return type_node
    return select_first(declarations[0].value, "type") or type_node


def _is_undeclared_identifier(evaluator: ConstantEvaluator, node: Node) -> bool:
    return node.type == "identifier" and not evaluator.resolve(node)


def _evaluate_call(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Evaluate a call, or a type conversion such as `Status("open")`, which has the same syntax."""
    value = evaluator.evaluate_reference(node)
    arguments = select_nodes(node, "arguments/*")
    if not isinstance(value, Unknown) or len(arguments) != 1:
        return value
    definitions = evaluator.find_definitions(get_field(node, "function") or node)
    if any(definition.declaration.name.type == "type_identifier" for definition in definitions):
        return evaluator.evaluate(arguments[0])
    return value


def _evaluate_append(evaluator: ConstantEvaluator, call: Call) -> Value:
    original_items = calls.evaluate_first_argument(evaluator, call)
    appended_items = collections.evaluate_items(evaluator, call.arguments[1:], call.node)
    return merge_collections((original_items, appended_items), call.node)


def _find_map_lookup_values(evaluator: ConstantEvaluator, node: Node) -> list[Value] | None:
    """Return the keys of the map if `node` is the key of a membership test, or None if it is not a subscript."""
    access = evaluator.match_access(node.parent)
    if access is None or access.key != node or access.is_dotted or node.parent is None:
        return None
    if not _is_membership_test(evaluator, node.parent):
        return []
    collection = evaluator.evaluate(access.receiver)
    if isinstance(collection, Collection) and collection.kind != "map":
        return []
    return [project_entries(collection, "keys", access.receiver)]


def _is_membership_test(evaluator: ConstantEvaluator, lookup: Node) -> bool:
    """Return whether `lookup` is used as in `if allowed[action]` or `_, ok := allowed[action]`."""
    parent = evaluator.find_outermost_wrapper(lookup).parent or lookup
    if parent.type in ("if_statement", "unary_expression") or evaluator.get_operator(parent) in ("&&", "||"):
        return True
    if parent.type != "expression_list":
        return False
    return len(get_named_children(parent)) == 1 and len(select_nodes(parent, "^/left/*")) == 2


DEFINITION = LanguageDefinition(
    node_evaluators={
        "interpreted_string_literal": literals.create_string_evaluator(),
        "raw_string_literal": literals.create_string_evaluator(str),
        **dict.fromkeys(("int_literal", "float_literal"), literals.evaluate_number_or_octal),
        **dict.fromkeys(("true", "false", "nil"), literals.evaluate_keyword),
        **dict.fromkeys(("composite_literal", "literal_value"), _evaluate_composite_literal),
        **dict.fromkeys(("type_spec", "type_alias", "type_identifier"), package.evaluate_type),
        "identifier": constants.evaluate_identifier,
        "call_expression": _evaluate_call,
        "unary_expression": operators.evaluate_signed_number,
        "binary_expression": operators.evaluate_scalar_operation,
    },
    call_evaluators={
        **map_call_names(apply_to_argument(calls.create_string_converter()), "string"),
        **map_call_names(
            apply_to_argument(calls.keep_value), "slices.Clone maps.Clone slices.Collect slices.Sorted int int32 int64"
        ),
        **map_call_names(calls.evaluate_list_call, "sets.New sets.NewString mapset.NewSet"),
        "maps.Keys": apply_to_argument(calls.list_keys),
        "slices.Concat": calls.merge_arguments,
        "append": _evaluate_append,
    },
    wrapper_paths={
        "parenthesized_expression": "0",
        "literal_element": "0",
        "slice_expression": get_only_child,
        "unary_expression": create_operand_path("*"),
    },
    member_access_paths={"selector_expression": ("operand", "field")},
    subscript_paths={"index_expression": ("operand", "index")},
    call_paths={"call_expression": ("function", "arguments/*")},
    imports_module="go",
    function_body_types={"block", "statement_list", "return_statement", "expression_list"},
    scope_syntax=ScopeSyntax(
        declaration_paths={
            "const_spec": ("name", "name"),
            "var_spec": ("name", "value/*"),
            "short_var_declaration": ("left/*", "right/*"),
            "range_clause": ("left/*", None),
            **dict.fromkeys(("parameter_declaration", "variadic_parameter_declaration"), ("name", None)),
            **dict.fromkeys(("type_spec", "type_alias", "function_declaration", "method_declaration"), ("name", ".")),
        },
        find_declaration=constants.find_declaration,
        function_types={"function_declaration", "method_declaration", "func_literal"},
        block_types={
            "block",
            "if_statement",
            "for_statement",
            "expression_switch_statement",
            "expression_case",
            "function_type",
            "method_elem",
        },
        receiver_type_path="receiver/0/type/type_identifier|receiver/0/type",
    ),
    mutation_syntax=MutationSyntax(
        suffixes=(".go",),
        is_shared=lambda evaluator, declaration: declaration.name.type != "type_identifier",
        is_assignable=lambda evaluator, declaration: (declaration.name.parent or declaration.name).type == "var_spec",
        is_private_to_directory=lambda name: not name[:1].isupper(),
        assignments={"assignment_statement": "left/*", "inc_statement": "0", "dec_statement": "0"},
        mutating_methods={"Add", "Insert", "Append", "Delete", "Remove", "Clear"},
        mutating_functions={"delete", "clear", "copy", "maps.Copy", "maps.Insert", "maps.DeleteFunc"},
        mutating_expressions={"unary_expression": create_operand_path("&")},
    ),
    comparison_syntax=ComparisonSyntax(
        switches={"expression_switch_statement": ("value", "expression_case/value/*")},
        equality_calls={"strings.EqualFold"},
        membership_calls={
            "slices.Contains": MembershipCall(),
            "slices.Index": MembershipCall(),
            "lo.Contains": MembershipCall(),
            ".Has": MembershipCall(),
            ".Contains": MembershipCall(),
        },
        normalizing_calls={"string", "strings.ToLower", "strings.ToUpper", "strings.TrimSpace"},
        pattern_calls={"strings.HasPrefix", "strings.HasSuffix", "strings.Contains", ".MatchString"},
        find_custom_comparisons=_find_map_lookup_values,
    ),
    evaluate_symbol=package.evaluate_method,
)
