"""The Swift language definition."""

from collections.abc import Iterator

from tree_sitter import Node

from anchorgate.core.patterns import compile_lazily
from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.language_definition import (
    ComparisonSyntax,
    Declaration,
    LanguageDefinition,
    MembershipCall,
    MutationSyntax,
    ScopeSyntax,
)
from anchorgate.gates.lockstep.evaluator.node_paths import (
    create_operand_path,
    get_only_child,
    has_token,
    select_first,
    select_nodes,
)
from anchorgate.gates.lockstep.evaluator.returns import find_member_result
from anchorgate.gates.lockstep.evaluator.text_search import TextSearch, find_hits
from anchorgate.gates.lockstep.evaluator.values import Constant, Unknown, Value, compute_next_ordinal
from anchorgate.gates.lockstep.languages.common import calls, collections, literals, operators
from anchorgate.gates.lockstep.languages.common.calls import apply_to_argument, apply_to_receiver, map_call_names
from anchorgate.gates.lockstep.languages.common.enums import (
    CUSTOM_SERIALIZER_REASON,
    create_enum,
    create_serializer_error,
    evaluate_class_constants,
    evaluate_unqualified_member,
    has_modifier,
    is_visible_outside_class,
    mark_custom_serializer,
    select_in_fragments,
)
from anchorgate.parsers.source.source_file import get_named_children

COMPARISON_TYPES = ("equality_expression", "infix_expression")
LOWER_PRECEDENCE_TYPES = ("conjunction_expression", "disjunction_expression", "ternary_expression")
NUMERIC_TYPE_PREFIXES = ("Int", "UInt", "Double", "Float", "CGFloat")
ENCODER_PATTERN = compile_lazily(r"func\s+encode\s*\([^)]*Encoder")
EXTENSION_SEARCH = TextSearch((".swift",), (b"Encoder",), rb"extension\s+(?:\w+\.)*(\w+)")
RAW_VALUE_ENCODING_PATTERN = compile_lazily(r"rawValue(\s*\)|\.encode)")


def _evaluate_type(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Return the cases of the type `node` if it is an enum, and otherwise its non-private static constants."""
    if select_first(node, "body/enum_entry"):
        return create_enum(evaluator, _iter_enum_cases(evaluator, node))
    names = []
    for declaration in select_in_fragments(evaluator, node, "body/property_declaration"):
        is_static = has_modifier(evaluator, declaration, "modifiers", "static")
        if is_static and not has_modifier(evaluator, declaration, "modifiers", "private"):
            names += select_nodes(declaration, "pattern/bound_identifier")
    return evaluate_class_constants(evaluator, node, names)


def _iter_enum_cases(evaluator: ConstantEvaluator, node: Node) -> Iterator[tuple[Node, Value]]:
    """Yield the name and the raw value of each case of the enum `node`."""
    supertypes = [evaluator.get_simple_name(supertype) for supertype in select_nodes(node, "inheritance_specifier")]
    raw_type = next(iter(supertypes), "")
    is_numeric = raw_type.startswith(NUMERIC_TYPE_PREFIXES)
    raw_value_properties = evaluator.get_declarations_by_scope("rawValue").get(node, [])
    has_custom_raw_value = raw_value_properties or (
        "RawRepresentable" in supertypes and raw_type != "String" and not is_numeric
    )
    value: Value | None = None
    for entry in select_nodes(node, "body/enum_entry"):
        for name in select_nodes(entry, "name"):
            next_type = (name.next_sibling or name).type
            if next_type == "=":
                value = evaluator.evaluate(name.next_named_sibling, entry)
            elif has_custom_raw_value:
                value = _evaluate_raw_value(evaluator, node, name, raw_value_properties)
                is_catch_all = evaluator.get_text(name.next_sibling or name) == "(String)"
                if is_catch_all and isinstance(value, Unknown):
                    continue
            elif next_type == "enum_type_parameters":
                value = Unknown(entry, "has associated data, so it is not serialized as a single value")
            elif is_numeric:
                value = compute_next_ordinal(value, name)
            else:
                value = literals.create_name_constant(evaluator, name)
            yield name, value


def _evaluate_raw_value(evaluator: ConstantEvaluator, enum: Node, name: Node, properties: list[Declaration]) -> Value:
    """Return the literal that a computed `rawValue`, the only one of `properties`, has for the case `name`."""
    body = select_first(properties[0].value, "computed_getter/statements|statements") if properties else None
    result = body and find_member_result(evaluator, body, "self", evaluator.source.get_name(name))
    value = evaluator.evaluate(result, name)
    if isinstance(value, Constant):
        return value
    return Unknown(select_first(enum, "name") or enum, CUSTOM_SERIALIZER_REASON)


def _evaluate_serialized_enum(evaluator: ConstantEvaluator, declaration: Declaration) -> Value | None:
    """Return the enum with unknown values if its `encode(to:)` writes anything but `rawValue`; otherwise None."""
    if select_first(declaration.value, "body/enum_entry") is None:
        return None
    methods = [(evaluator, method.value or method.name) for method in evaluator.find_members([declaration], "encode")]
    for owner, name, _ in find_hits(evaluator, EXTENSION_SEARCH, evaluator.source.get_name(declaration.name)):
        if owner is not evaluator:
            methods += [(owner, method) for method in select_nodes(name, "^/^/body/function_declaration")]
    for owner, method in methods:
        method_text = owner.get_text(method)
        if ENCODER_PATTERN.search(method_text) and not RAW_VALUE_ENCODING_PATTERN.search(method_text):
            error = create_serializer_error(evaluator, declaration.name, method)
            return mark_custom_serializer(evaluator.evaluate_declarations([declaration]), error)
    return None


def _evaluate_prefix_expression(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Evaluate an implicit member such as `.open`, or a signed number, in an expression or a pattern."""
    if node.children[0].type == ".":
        return evaluate_unqualified_member(evaluator, get_named_children(node)[0])
    return operators.evaluate_signed_number(evaluator, node)


def _evaluate_raw_string(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Evaluate `#"…"#`. One with an escape sequence or several lines is `Unknown`."""
    text = evaluator.get_text(node)
    if "\\#" in text or "\n" in text:
        return Unknown(node)
    return Constant(text.strip("#")[1:-1], node)


def _evaluate_dictionary(evaluator: ConstantEvaluator, node: Node) -> Value:
    return collections.evaluate_alternating_pairs(evaluator, get_named_children(node), node)


def _evaluate_call(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Evaluate a call. `Status(rawValue: "open")` evaluates to its argument."""
    label_nodes = select_nodes(node, "call_suffix/value_arguments/value_argument/name")
    if [evaluator.get_text(label) for label in label_nodes] == ["rawValue"]:
        return evaluator.evaluate(select_first(node, "call_suffix/value_arguments/0"), node)
    return evaluator.evaluate_reference(node)


def _find_compared_values(evaluator: ConstantEvaluator, node: Node) -> list[Value] | None:
    return _find_if_case_values(evaluator, node) or _find_equality_values(evaluator, node)


def _find_if_case_values(evaluator: ConstantEvaluator, node: Node) -> list[Value] | None:
    """Return the value of the pattern if `node` is the subject in `if case .open = state`."""
    equals_token = node.prev_sibling
    if equals_token is None or equals_token.type != "=" or not has_token(node.parent or node, "case"):
        return None
    pattern = equals_token.prev_sibling or equals_token
    pattern_prefix = pattern.prev_sibling or equals_token
    if pattern_prefix.type == "value_binding_pattern":
        return None
    if pattern_prefix.type == ".":
        return [evaluate_unqualified_member(evaluator, pattern)]
    return [evaluator.evaluate(pattern)]


def _find_equality_values(evaluator: ConstantEvaluator, node: Node) -> list[Value] | None:
    """Return the value of the other operand if `node` is an operand of `==` or `!=`.

    The grammar may parse `a == b || c` as `a == (b || c)`, so operands are matched by source order, not by nesting.
    """
    for other_index, own_index in ((0, -1), (-1, 0)):
        operand = node
        while (
            (parent := operand.parent) is not None
            and parent.type in LOWER_PRECEDENCE_TYPES
            and get_named_children(parent)[other_index] == operand
        ):
            operand = parent
        if parent is None or parent.type not in COMPARISON_TYPES or get_named_children(parent)[own_index] != operand:
            continue
        if evaluator.get_operator(parent) in ("==", "!="):
            other_operand = get_named_children(parent)[other_index]
            while other_operand.type in LOWER_PRECEDENCE_TYPES:
                other_operand = get_named_children(other_operand)[own_index]
            return [evaluator.evaluate(other_operand)]
    return None


def _is_subscript(node: Node) -> bool:
    """Return whether the `call_expression` `node` is `receiver[key]`; the grammar uses one node type for both."""
    arguments = select_first(node, "call_suffix/value_arguments")
    return arguments is not None and has_token(arguments, "[")


def _get_subscript_receiver(node: Node) -> Node | None:
    if not _is_subscript(node):
        return None
    return get_named_children(node)[0]


def _get_callee(node: Node) -> Node | None:
    if _is_subscript(node):
        return None
    return get_named_children(node)[0]


def _unwrap_pattern(pattern: Node) -> Node | None:
    """Return the only child of `pattern`, unless `pattern` is a member such as `.open`."""
    if has_token(pattern, "."):
        return None
    return get_only_child(pattern)


def _is_catch_all_pattern(evaluator: ConstantEvaluator, pattern: Node) -> bool:
    return pattern.child_count > 0 and pattern.children[0].type == "value_binding_pattern"


DEFINITION = LanguageDefinition(
    node_evaluators={
        "line_string_literal": literals.create_string_evaluator(),
        "raw_string_literal": _evaluate_raw_string,
        **dict.fromkeys(
            ("integer_literal", "real_literal", "hex_literal", "oct_literal", "bin_literal"), literals.evaluate_number
        ),
        **dict.fromkeys(("boolean_literal", "nil_literal", "nil"), literals.evaluate_keyword),
        **dict.fromkeys(("prefix_expression", "pattern"), _evaluate_prefix_expression),
        **dict.fromkeys(("array_literal", "tuple_expression"), collections.evaluate_literal),
        "dictionary_literal": _evaluate_dictionary,
        "computed_property": lambda evaluator, node: evaluator.evaluate(evaluator.find_return_expression(node), node),
        "additive_expression": operators.evaluate_binary_operation,
        "bitwise_operation": operators.evaluate_scalar_operation,
        "call_expression": _evaluate_call,
        "class_declaration": _evaluate_type,
    },
    call_evaluators={
        **map_call_names(apply_to_argument(calls.list_members), "Set Array"),
        **map_call_names(apply_to_receiver(calls.list_values), ".allCases .values"),
        ".keys": apply_to_receiver(calls.list_keys),
        ".sorted": apply_to_receiver(calls.list_members),
        ".rawValue": apply_to_receiver(calls.get_raw_value),
        ".union": calls.extend_receiver,
        ".map": calls.evaluate_projection,
    },
    wrapper_paths={
        **dict.fromkeys(("as_expression", "directly_assignable_expression"), "0"),
        "tuple_expression": get_only_child,
        "value_argument": "value",
        "postfix_expression": create_operand_path("bang"),
        # The grammar parses `!allowed.contains(x)` as `(!allowed.contains)(x)`.
        "prefix_expression": create_operand_path("bang"),
    },
    member_access_paths={"navigation_expression": ("0", "suffix/suffix")},
    subscript_paths={"call_expression": (_get_subscript_receiver, "1/0/0")},
    call_paths={
        "call_expression": (_get_callee, "call_suffix/lambda_literal|call_suffix/value_arguments/*"),
        "constructor_expression": ("0", "constructor_suffix/value_arguments/*"),
    },
    function_body_types={"function_body", "statements", "control_transfer_statement", "computed_getter"},
    scope_syntax=ScopeSyntax(
        declaration_paths={
            "property_declaration": ("pattern/bound_identifier", "value|computed_value"),
            "class_declaration": ("user_type/-1|name", "."),
            "function_declaration": ("simple_identifier", "."),
            "init_declaration": ("name", "."),
            "enum_entry": ("name", None),
            **dict.fromkeys(("parameter", "lambda_parameter"), (lambda node: select_first(node, "name"), None)),
            "for_statement": ("item/bound_identifier", None),
        },
        function_types={"function_declaration", "init_declaration", "lambda_literal"},
        block_types={"statements", "for_statement"},
        container_types={"class_declaration", "protocol_declaration"},
        reopenable_types={"class_declaration"},
        self_names={"self", "Self"},
    ),
    mutation_syntax=MutationSyntax(
        suffixes=(".swift",),
        is_shared=is_visible_outside_class,
        assignments={"assignment": "target"},
        mutating_methods={
            "append",
            "insert",
            "update",
            "updateValue",
            "merge",
            "formUnion",
            "formIntersection",
            "subtract",
            "remove",
            "removeAll",
            "removeFirst",
            "removeLast",
            "removeValue",
            "popLast",
            "replaceSubrange",
        },
        mutating_expressions={"prefix_expression": create_operand_path("&")},
        copies_on_assignment=True,
    ),
    comparison_syntax=ComparisonSyntax(
        switches={"switch_statement": ("expr", "switch_entry/switch_pattern/0")},
        compound_patterns={"pattern": _unwrap_pattern},
        is_catch_all=_is_catch_all_pattern,
        equality_calls={".elementsEqual", ".caseInsensitiveCompare"},
        membership_calls={".contains": MembershipCall()},
        normalizing_calls={".lowercased", ".uppercased", ".trimmingCharacters", ".rawValue"},
        pattern_calls={".hasPrefix", ".hasSuffix", ".contains"},
        find_custom_comparisons=_find_compared_values,
    ),
    evaluate_symbol=_evaluate_serialized_enum,
)
