"""The PHP language definition."""

from collections.abc import Iterator

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.language_definition import (
    Call,
    ComparisonSyntax,
    Declaration,
    LanguageDefinition,
    MembershipCall,
    MutationSyntax,
    ScopeSyntax,
)
from anchorgate.gates.lockstep.evaluator.node_paths import get_only_child, select_first, select_nodes
from anchorgate.gates.lockstep.evaluator.scopes import NameResolver
from anchorgate.gates.lockstep.evaluator.values import (
    Collection,
    Constant,
    Unknown,
    Value,
    merge_collections,
    project_entries,
)
from anchorgate.gates.lockstep.languages.common import calls, collections, literals, operators
from anchorgate.gates.lockstep.languages.common.calls import apply_to_argument, apply_to_receiver
from anchorgate.gates.lockstep.languages.common.enums import (
    create_enum,
    create_serializer_error,
    evaluate_class_constants,
    has_modifier,
    mark_custom_serializer,
)
from anchorgate.parsers.source.source_file import filter_nodes_within, get_named_children, is_identifier

CLASS_TYPES = ("class_declaration", "interface_declaration", "trait_declaration")
METHOD_CALL_TYPES = ("member_call_expression", "nullsafe_member_call_expression")


def _find_declaration(resolver: NameResolver, name: Node) -> Declaration | None:
    """Return the declaration that `name` introduces, if any."""
    if name.type == "string_content":
        return _find_define_declaration(resolver, name)
    declaration = resolver.find_declaration_in_table(name)
    if declaration is None or declaration.is_member or declaration.scope == resolver.source.root:
        return declaration
    occurrences = filter_nodes_within(resolver.source.find_occurrences(resolver.get_text(name)), declaration.scope)
    first_use = next(filter(is_identifier, occurrences), name)
    # After `global $x` or `use (&$x)`, an assignment mutates the outer variable and declares nothing.
    if (select_first(first_use, "^/^") or first_use).type in ("global_declaration", "by_ref"):
        return None
    return declaration


def _find_define_declaration(resolver: NameResolver, name: Node) -> Declaration | None:
    """Return a global declaration if `name` is the content of the string in `define("NAME", value)`."""
    call = resolver.find_call_with_argument(select_first(name, "^/^") or name)
    if call is None or call.name != "define" or len(call.arguments) < 2:
        return None
    if not filter_nodes_within([name], call.arguments[0]):
        return None
    return Declaration(name, resolver.source.root, call.arguments[1])


def _evaluate_enum(evaluator: ConstantEvaluator, node: Node) -> Value:
    return create_enum(evaluator, _iter_enum_cases(evaluator, node))


def _iter_enum_cases(evaluator: ConstantEvaluator, node: Node) -> Iterator[tuple[Node, Value]]:
    """Yield the name and the backing value of each case. A case of a pure enum evaluates to its name."""
    for case in select_nodes(node, "body/enum_case"):
        name = select_first(case, "name") or case
        if expression := select_first(case, "value"):
            yield name, evaluator.evaluate(expression)
        else:
            yield name, literals.create_name_constant(evaluator, name)


def _evaluate_serialized_enum(evaluator: ConstantEvaluator, declaration: Declaration) -> Value | None:
    """Return the enum with unknown values if its `jsonSerialize` does not return `$this->value`; otherwise None."""
    if declaration.value is None or declaration.value.type != "enum_declaration":
        return None
    for method in evaluator.find_members([declaration], "jsonSerialize"):
        return_expression = method.value and evaluator.find_return_expression(method.value)
        if return_expression is None or evaluator.get_text(return_expression) != "$this->value":
            error = create_serializer_error(evaluator, declaration.name, method.name)
            return mark_custom_serializer(evaluator.evaluate_declarations([declaration]), error)
    return None


def _evaluate_class(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Return the constants of the class `node`.

    Private constants are included only in a subclass of `Enum`, as in the enum libraries that predate PHP 8.1.
    """
    base_clause = select_first(node, "base_clause")
    if base_clause is not None and not evaluator.get_text(base_clause).endswith("Enum"):
        return Unknown(base_clause, "may add constants from another file")
    names = []
    for declaration in select_nodes(node, "body/const_declaration"):
        if base_clause is not None or not has_modifier(evaluator, declaration, "visibility_modifier", "private"):
            names += select_nodes(declaration, "const_element/0")
    return evaluate_class_constants(evaluator, node, names)


def _evaluate_binary_expression(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Evaluate a binary operation. `+` on arrays is a union by key, so it is evaluated only for two maps."""
    operands = get_named_children(node)
    left, right = evaluator.evaluate(operands[0]), evaluator.evaluate(operands[-1])
    operator = evaluator.get_operator(node)
    if operator == ".":
        return operators.concatenate_strings(left, right, node)
    if operator == "+" and all(isinstance(value, Collection) and value.kind == "map" for value in (left, right)):
        return merge_collections((right, left), node)
    return operators.evaluate_scalar_operation(evaluator, node)


def _evaluate_array_column(evaluator: ConstantEvaluator, call: Call) -> Value:
    """Evaluate `array_column(Status::cases(), 'value')`."""
    property_name = None
    if len(call.arguments) == 2 and isinstance(column := evaluator.evaluate(call.arguments[1]), Constant):
        property_name = column.value
    return calls.project_property(calls.evaluate_first_argument(evaluator, call), property_name, call)


def _find_isset_values(evaluator: ConstantEvaluator, node: Node) -> list[Value] | None:
    """Return the keys of `$table` if `node` is the key in `isset($table[$key])`, or None if it is not a subscript."""
    access = evaluator.match_access(node.parent)
    if access is None or access.is_dotted or access.key != node or node.parent is None:
        return None
    call = evaluator.find_call_with_argument(evaluator.find_outermost_wrapper(node.parent))
    if call is None or call.name != "isset":
        return []
    return [project_entries(evaluator.evaluate(access.receiver), "keys", access.receiver)]


def _unwrap_string_cast(cast: Node) -> Node | None:
    cast_type = get_named_children(cast)[0]
    if b"string" not in (cast_type.text or b""):
        return None
    return select_first(cast, "value")


def _get_assigned_variable(assignment: Node) -> Node | None:
    """Return the name of the target of `assignment` if the target is a plain variable."""
    if get_named_children(assignment)[0].type != "variable_name":
        return None
    return select_first(assignment, "0/0")


DEFINITION = LanguageDefinition(
    node_evaluators={
        "string": literals.create_string_evaluator(literals.decode_single_quoted),
        "encapsed_string": literals.create_string_evaluator(),
        **dict.fromkeys(("integer", "float"), literals.evaluate_number_or_octal),
        **dict.fromkeys(("boolean", "null"), literals.evaluate_keyword),
        **dict.fromkeys(CLASS_TYPES, _evaluate_class),
        "array_creation_expression": collections.evaluate_literal,
        "unary_op_expression": operators.evaluate_signed_number,
        "binary_expression": _evaluate_binary_expression,
        "enum_declaration": _evaluate_enum,
    },
    call_evaluators={
        "array_merge": calls.merge_arguments,
        "array_keys": apply_to_argument(calls.list_keys),
        "array_values": apply_to_argument(calls.list_values),
        "array_unique": apply_to_argument(calls.keep_value),
        "array_column": _evaluate_array_column,
        ".cases": apply_to_receiver(calls.list_values),
        ".value": apply_to_receiver(calls.get_raw_value),
        ".name": apply_to_receiver(calls.get_member_name),
    },
    wrapper_paths={
        **dict.fromkeys(("parenthesized_expression", "variable_name"), "0"),
        **dict.fromkeys(("argument", "qualified_name"), "-1"),
        "array_element_initializer": get_only_child,
        "cast_expression": _unwrap_string_cast,
    },
    member_access_paths={
        **dict.fromkeys(
            ("member_access_expression", "nullsafe_member_access_expression", *METHOD_CALL_TYPES), ("object", "name")
        ),
        "scoped_property_access_expression": ("scope", "name/0"),
        "scoped_call_expression": ("scope", "name"),
        "class_constant_access_expression": ("0", "1"),
    },
    subscript_paths={"subscript_expression": ("0", "-1")},
    call_paths={
        "function_call_expression": ("function", "arguments/*"),
        **dict.fromkeys((*METHOD_CALL_TYPES, "scoped_call_expression"), (".", "arguments/*")),
    },
    function_body_types={"compound_statement", "return_statement"},
    scope_syntax=ScopeSyntax(
        declaration_paths={
            "const_element": ("0", "1"),
            "property_element": ("name/0", "default_value"),
            "assignment_expression": (_get_assigned_variable, "right"),
            "static_variable_declaration": ("name/0", "value"),
            **dict.fromkeys(
                (*CLASS_TYPES, "enum_declaration", "function_definition", "method_declaration"), ("name", ".")
            ),
            **dict.fromkeys(("simple_parameter", "variadic_parameter"), ("name/0", None)),
            "enum_case": ("name", None),
        },
        find_declaration=_find_declaration,
        function_types={"function_definition", "method_declaration", "anonymous_function", "arrow_function"},
        container_types={*CLASS_TYPES, "enum_declaration"},
        self_names={"self", "static", "$this"},
        package_path="namespace_definition/name",
        is_member_visible=lambda resolver, member, node: False,
    ),
    mutation_syntax=MutationSyntax(
        suffixes=(".php",),
        is_shared=lambda evaluator, declaration: declaration.is_member,
        assignments=dict.fromkeys(("assignment_expression", "augmented_assignment_expression"), "left"),
        mutating_functions={"array_push", "array_unshift", "array_pop", "array_shift", "array_splice", "array_walk"},
        mutating_expressions={"by_ref": "0", "reference_assignment_expression": "right"},
        deletions={"unset_statement": "*"},
        copies_on_assignment=True,
    ),
    comparison_syntax=ComparisonSyntax(
        switches={
            "switch_statement": ("condition", "body/case_statement/value"),
            "match_expression": ("condition", "body/match_conditional_expression/conditional_expressions/*"),
        },
        equality_calls={"strcmp", "strcasecmp"},
        membership_calls={
            **dict.fromkeys(("in_array", "array_search"), MembershipCall(0, 1, "values")),
            "array_key_exists": MembershipCall(0, 1, "keys"),
        },
        normalizing_calls={"strtolower", "strtoupper", "mb_strtolower", "trim", ".value"},
        pattern_calls={"str_starts_with", "str_ends_with", "str_contains", "preg_match", "strpos"},
        find_custom_comparisons=_find_isset_values,
    ),
    evaluate_symbol=_evaluate_serialized_enum,
)
