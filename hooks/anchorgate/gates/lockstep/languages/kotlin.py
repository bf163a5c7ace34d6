"""The Kotlin language definition."""

import re
from collections.abc import Mapping
from functools import partial

from tree_sitter import Node

from anchorgate.core.errors import CannotCheck
from anchorgate.core.patterns import compile_lazily
from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.language_definition import (
    ComparisonSyntax,
    LanguageDefinition,
    MembershipCall,
    MutationSyntax,
    ScopeSyntax,
)
from anchorgate.gates.lockstep.evaluator.node_paths import (
    create_operand_path,
    create_path_after_token,
    select_first,
    select_nodes,
)
from anchorgate.gates.lockstep.evaluator.values import Unknown, Value
from anchorgate.gates.lockstep.languages.common import calls, collections, jvm_enums, literals, operators
from anchorgate.gates.lockstep.languages.common.calls import apply_to_receiver, map_call_names
from anchorgate.gates.lockstep.languages.common.enums import (
    evaluate_class_constants,
    has_modifier,
    is_assignable_field,
    is_visible_outside_class,
)
from anchorgate.gates.lockstep.languages.common.jvm_serializers import JVM_SUFFIXES
from anchorgate.parsers.source.source_file import SourceFile, get_named_children, has_syntax_error

CONSTRUCTOR_PARAMETER_PATH = "primary_constructor/class_parameters/class_parameter"
CLASS_TYPES = ("class_declaration", "object_declaration")
INTERPOLATION_PATTERN = compile_lazily(r"(?<!\\)\$[A-Za-z_]")  # The grammar parses `$name` as literal text.


def _evaluate_enum_fields(
    evaluator: ConstantEvaluator, enum: Node, arguments: jvm_enums.Arguments, variables: Mapping[str, Value]
) -> dict[str, Value]:
    """Return the value of each primary constructor parameter of `enum`, from `arguments` or from its default."""
    fields: dict[str, Value] = {}
    for index, parameter in enumerate(select_nodes(enum, CONSTRUCTOR_PARAMETER_PATH)):
        name = evaluator.get_text(select_first(parameter, "identifier") or parameter)
        argument = arguments.get(name) or arguments.get(index)
        expression = argument or select_first(parameter, create_path_after_token("="))
        fields[name] = evaluator.evaluate_with_variables(fields, expression, parameter)
    return fields


def _evaluate_class(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Return the entries of an enum, or the non-private properties of an object or of a class's companion object."""
    if select_first(node, "enum_class_body"):
        return ENUM_EVALUATOR.evaluate_serialized_values(evaluator, node)
    if node.type == "object_declaration":
        properties = select_nodes(node, "class_body/property_declaration")
    else:
        properties = select_nodes(node, "class_body/companion_object/class_body/property_declaration")
    names = []
    for declaration in properties:
        if not has_modifier(evaluator, declaration, "modifiers", "private"):
            names += select_nodes(declaration, "variable_declaration/0")
    return evaluate_class_constants(evaluator, node, names)


def _evaluate_string(evaluator: ConstantEvaluator, node: Node) -> Value:
    if INTERPOLATION_PATTERN.search(evaluator.get_text(node)):
        return Unknown(node)
    if "multiline" in node.type:  # A raw string has no escape sequences.
        evaluate_string = literals.create_string_evaluator(str)
    else:
        evaluate_string = literals.create_string_evaluator()
    return literals.require_single_line(evaluate_string)(evaluator, node)


def _evaluate_identifier(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Evaluate a name. The grammar also parses `true`, `false` and `null` as identifiers."""
    if evaluator.get_text(node) in ("true", "false", "null"):
        return literals.evaluate_keyword(evaluator, node)
    return evaluator.evaluate_reference(node)


def _evaluate_infix_expression(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Evaluate `key to value` as a two-item list."""
    if evaluator.get_operator(node) != "to":
        return Unknown(node)
    operands = get_named_children(node)[::2]  # The function name between them is a named child too.
    return collections.evaluate_items(evaluator, operands, node)


def _get_property_value(node: Node) -> Node | None:
    """Return the initializer, the delegate or the getter of the property declaration `node`."""
    return select_first(node, create_path_after_token("=")) or select_first(node, "property_delegate/0|getter")


def _unwrap_unary_expression(node: Node) -> Node | None:
    """Return the operand of `x!!`, or of a `!` that the grammar binds too tightly.

    The grammar parses `!allowed.contains(x)` as `(!allowed).contains(x)`.
    """
    if (node.parent or node).type in ("navigation_expression", "call_expression"):
        return select_first(node, create_operand_path("!!", "!"))
    return select_first(node, create_operand_path("!!"))


def _preprocess_source(source: SourceFile) -> SourceFile:
    """Return `source`, or a copy with the same offsets that works around a false syntax error."""
    _require_complete_parse(source)
    if not has_syntax_error(source.root):
        return source
    # The grammar requires a newline or a semicolon before the `}` of a nested class.
    content = bytearray(source.content)
    for match in re.finditer(rb"(?<=[^\s{;,]) \}", source.content):
        brace = source.find_node_at(match.end() - 1, match.end())
        if brace.type == "}" and (brace.parent or brace).type != "interpolation":
            content[match.start()] = ord(";")
    if content == source.content:
        return source
    patched_source = SourceFile(source.path, bytes(content), source.language)
    if has_syntax_error(patched_source.root):
        return source
    return patched_source


def _require_complete_parse(source: SourceFile) -> None:
    """Raise `CannotCheck` if the syntax tree ends before the code in `source` does.

    At some characters that are invalid in Kotlin, the parser discards the rest of the file and reports no error.
    """
    end_byte, line_number = 0, 1
    if source.root.children:
        last_node = source.root.children[-1]
        end_byte, line_number = last_node.end_byte, last_node.end_point.row + 1
    if source.content[end_byte:].strip(b"; \t\f\r\n"):
        raise CannotCheck(f"cannot parse the code after line {line_number}; fix the syntax error there", source.path)


ENUM_EVALUATOR = jvm_enums.JvmEnumEvaluator(
    "enum_class_body/enum_entry",
    (CONSTRUCTOR_PARAMETER_PATH, "enum_class_body/property_declaration", "enum_class_body/function_declaration"),
    _evaluate_enum_fields,
)
DEFINITION = LanguageDefinition(
    node_evaluators={
        **dict.fromkeys(("string_literal", "multiline_string_literal"), _evaluate_string),
        **dict.fromkeys(("number_literal", "float_literal"), literals.evaluate_number),
        **dict.fromkeys(CLASS_TYPES, _evaluate_class),
        "character_literal": literals.evaluate_character,
        "identifier": _evaluate_identifier,
        "collection_literal": collections.evaluate_literal,
        "unary_expression": operators.evaluate_signed_number,
        "binary_expression": partial(operators.evaluate_binary_operation, allow_scalar_operand=True),
        "infix_expression": _evaluate_infix_expression,
        "getter": lambda evaluator, node: evaluator.evaluate(evaluator.find_return_expression(node), node),
    },
    call_evaluators={
        **jvm_enums.CALL_EVALUATORS,
        **map_call_names(
            calls.evaluate_list_call,
            "listOf setOf arrayOf mutableListOf mutableSetOf arrayListOf hashSetOf linkedSetOf",
        ),
        **map_call_names(
            calls.evaluate_list_call, "sortedSetOf intArrayOf listOfNotNull emptyList emptySet Pair EnumSet.of"
        ),
        **map_call_names(calls.evaluate_map_call, "mapOf mutableMapOf hashMapOf linkedMapOf sortedMapOf"),
        **map_call_names(apply_to_receiver(calls.list_members), ".toSet .toList .toTypedArray .sorted .entries"),
        ".keys": apply_to_receiver(calls.list_keys),
        "lazy": calls.evaluate_lazy_call,
    },
    wrapper_paths={
        "parenthesized_expression": "0",
        "as_expression": "left",
        "value_argument": "-1",
        "annotated_lambda": "-1",
        "unary_expression": _unwrap_unary_expression,
    },
    member_access_paths={"navigation_expression": ("0", "1")},
    subscript_paths={"index_expression": ("0", "1")},
    call_paths={"call_expression": ("0", "value_arguments/*|annotated_lambda")},
    imports_module="jvm",
    function_body_types={"function_body", "block", "return_expression"},
    scope_syntax=ScopeSyntax(
        declaration_paths={
            "property_declaration": ("variable_declaration/0", _get_property_value),
            "when_subject": ("variable_declaration/0", create_path_after_token("=")),
            **dict.fromkeys((*CLASS_TYPES, "function_declaration"), ("name", ".")),
            **dict.fromkeys(("parameter", "class_parameter"), ("identifier", None)),
            "enum_entry": ("identifier", "."),
            **dict.fromkeys(
                ("for_statement", "lambda_parameters", "multi_variable_declaration"), ("variable_declaration/0", None)
            ),
        },
        function_types={"function_declaration", "lambda_literal", "anonymous_function", "secondary_constructor"},
        block_types={"block", "for_statement", "when_expression", "enum_entry", "object_literal"},
        container_types=set(CLASS_TYPES),
        self_names={"this"},
        package_path="package_header/-1",
    ),
    mutation_syntax=MutationSyntax(
        suffixes=JVM_SUFFIXES,
        is_shared=is_visible_outside_class,
        is_assignable=is_assignable_field,
        assignments={"assignment": "left"},
        mutating_methods={
            "add",
            "addAll",
            "put",
            "putAll",
            "putIfAbsent",
            "getOrPut",
            "set",
            "clear",
            "remove",
            "removeAll",
            "removeAt",
            "removeIf",
            "retainAll",
            "plusAssign",
            "minusAssign",
            "apply",
            "also",
        },
        view_methods={"keys", "values", "entries"},
        mutating_functions={
            "with",
            ".mapTo",
            ".mapNotNullTo",
            ".flatMapTo",
            ".filterTo",
            ".associateTo",
            ".toCollection",
        },
        augments_in_place=True,
    ),
    comparison_syntax=ComparisonSyntax(
        switches={"when_subject": ("-1", "^/when_entry/condition")},
        compound_patterns={"range_test": "0"},
        equality_calls={".equals", ".contentEquals"},
        membership_calls={".contains": MembershipCall(), ".containsKey": MembershipCall(take="keys")},
        normalizing_calls={
            ".lowercase",
            ".uppercase",
            ".toLowerCase",
            ".toUpperCase",
            ".trim",
            ".toString",
            ".orEmpty",
        },
        pattern_calls={".startsWith", ".endsWith", ".contains", ".matches"},
    ),
    preprocess_source=_preprocess_source,
    evaluate_symbol=ENUM_EVALUATOR.evaluate_for_each_member,
)
