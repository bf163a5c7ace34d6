"""The Java language definition."""

from collections.abc import Iterator, Mapping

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
from anchorgate.gates.lockstep.evaluator.node_paths import select_first, select_nodes
from anchorgate.gates.lockstep.evaluator.values import Collection, Unknown, Value, flatten_values
from anchorgate.gates.lockstep.languages.common import calls, collections, jvm_enums, literals, operators
from anchorgate.gates.lockstep.languages.common.calls import apply_to_argument, apply_to_receiver, map_call_names
from anchorgate.gates.lockstep.languages.common.enums import (
    evaluate_class_constants,
    has_modifier,
    is_assignable_field,
    is_visible_outside_class,
)
from anchorgate.gates.lockstep.languages.common.jvm_serializers import JVM_SUFFIXES

ENUM_FIELD_PATH = "body/enum_body_declarations/field_declaration"
CLASS_TYPES = ("class_declaration", "interface_declaration", "record_declaration", "annotation_type_declaration")


def _evaluate_enum_fields(
    evaluator: ConstantEvaluator, enum: Node, arguments: jvm_enums.Arguments, variables: Mapping[str, Value]
) -> dict[str, Value]:
    """Return the field values that the constructor of `enum` assigns for `arguments`, with `variables` in scope."""
    argument_values = [evaluator.evaluate(argument) for argument in arguments.values()]
    constructors = select_nodes(enum, "body/enum_body_declarations/constructor_declaration")
    if not constructors:  # Lombok generates a constructor whose parameters are the fields, in order.
        return dict(zip(_iter_uninitialized_field_names(evaluator, enum), argument_values, strict=False))
    overloads = [overload for overload in constructors if _can_accept_arguments(overload, len(argument_values))]
    if len(overloads) != 1:
        return {}
    [constructor] = overloads
    parameter_names = map(evaluator.get_text, select_nodes(constructor, "parameters/formal_parameter/name"))
    local_variables = {**variables, **dict(zip(parameter_names, argument_values, strict=False))}
    fields = {}
    for assignment in select_nodes(constructor, "body/expression_statement/assignment_expression"):
        name = evaluator.get_simple_name(select_first(assignment, "left") or assignment)
        fields[name] = evaluator.evaluate_with_variables(local_variables, select_first(assignment, "right"), assignment)
    return fields


def _iter_uninitialized_field_names(evaluator: ConstantEvaluator, enum: Node) -> Iterator[str]:
    """Yield the names of the instance fields of `enum` that have no initializer."""
    for field in select_nodes(enum, ENUM_FIELD_PATH):
        if has_modifier(evaluator, field, "modifiers", "static"):
            continue
        for declarator in select_nodes(field, "declarator"):
            if select_first(declarator, "value") is None:
                yield evaluator.get_text(declarator)


def _can_accept_arguments(constructor: Node, argument_count: int) -> bool:
    parameter_count = len(select_nodes(constructor, "parameters/formal_parameter"))
    if select_first(constructor, "parameters/spread_parameter") is not None:
        return argument_count >= parameter_count
    return argument_count == parameter_count


def _evaluate_class(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Return the non-private static fields of a class, or the constants of an interface."""
    fields = [
        field
        for field in select_nodes(node, "body/field_declaration")
        if has_modifier(evaluator, field, "modifiers", "static")
        and not has_modifier(evaluator, field, "modifiers", "private")
    ]
    fields += select_nodes(node, "body/constant_declaration")
    names = (name for field in fields for name in select_nodes(field, "declarator/name"))
    return evaluate_class_constants(evaluator, node, names)


def _evaluate_object_creation(evaluator: ConstantEvaluator, node: Node) -> Value:
    if select_first(node, "class_body"):
        return Unknown(node, "has an anonymous class body, which can add values at run time")
    return evaluator.evaluate_reference(node)


def _evaluate_list_factory(evaluator: ConstantEvaluator, call: Call) -> Value:
    """Evaluate a varargs factory such as `List.of`. A single array argument is expanded to its items."""
    if len(call.arguments) == 1:
        argument = evaluator.evaluate(call.arguments[0])
        if isinstance(argument, Collection):
            return flatten_values([argument], call.node)
    return calls.evaluate_list_call(evaluator, call)


def _evaluate_map_factory(evaluator: ConstantEvaluator, call: Call) -> Value:
    """Evaluate `Map.of(key, value, …)`."""
    return collections.evaluate_alternating_pairs(evaluator, call.arguments, call.node)


def _evaluate_collect(evaluator: ConstantEvaluator, call: Call) -> Value:
    """Evaluate `stream.collect(collector)` for a collector that builds a list or a set."""
    collector = evaluator.match_call(next(iter(call.arguments), None))
    if collector is None or not collector.name.endswith(("List", "Set")):
        return Unknown(call.node)
    return calls.evaluate_receiver(evaluator, call)


ENUM_EVALUATOR = jvm_enums.JvmEnumEvaluator(
    "body/enum_constant", (ENUM_FIELD_PATH, "body/enum_body_declarations/method_declaration"), _evaluate_enum_fields
)
DEFINITION = LanguageDefinition(
    node_evaluators={
        "string_literal": literals.require_single_line(literals.create_string_evaluator()),
        "character_literal": literals.evaluate_character,
        **{
            f"{base}_integer_literal": literals.evaluate_number_or_octal
            for base in ("decimal", "hex", "octal", "binary")
        },
        "decimal_floating_point_literal": literals.evaluate_number,
        **dict.fromkeys(("true", "false", "null_literal"), literals.evaluate_keyword),
        **dict.fromkeys(("array_initializer", "element_value_array_initializer"), collections.evaluate_literal),
        **dict.fromkeys(CLASS_TYPES, _evaluate_class),
        "unary_expression": operators.evaluate_signed_number,
        "binary_expression": operators.evaluate_scalar_operation,
        "object_creation_expression": _evaluate_object_creation,
        "enum_declaration": ENUM_EVALUATOR.evaluate_serialized_values,
    },
    call_evaluators={
        **jvm_enums.CALL_EVALUATORS,
        **map_call_names(
            _evaluate_list_factory, "List.of Set.of Stream.of EnumSet.of Arrays.asList Arrays.stream ImmutableList.of"
        ),
        **map_call_names(
            _evaluate_list_factory, "ImmutableSet.of Sets.newHashSet Lists.newArrayList Collections.singleton"
        ),
        **map_call_names(_evaluate_list_factory, "Collections.singletonList"),
        **map_call_names(_evaluate_map_factory, "Map.of ImmutableMap.of Collections.singletonMap"),
        **map_call_names(calls.evaluate_list_call, "Map.entry entry"),
        **map_call_names(calls.evaluate_map_call, "Map.ofEntries"),
        **map_call_names(
            apply_to_argument(calls.keep_value),
            "List.copyOf Set.copyOf Map.copyOf ImmutableSet.copyOf ImmutableList.copyOf",
        ),
        **{
            f"Collections.unmodifiable{kind}": apply_to_argument(calls.keep_value)
            for kind in ("List", "Set", "Map", "Collection")
        },
        **map_call_names(
            apply_to_argument(calls.list_members), "HashSet LinkedHashSet TreeSet ArrayList EnumSet.allOf"
        ),
        **map_call_names(apply_to_argument(calls.convert_to_map), "HashMap LinkedHashMap TreeMap"),
        **map_call_names(apply_to_receiver(calls.keep_value), ".stream .toList"),
        ".collect": _evaluate_collect,
        ".keySet": apply_to_receiver(calls.list_keys),
    },
    wrapper_paths={
        "parenthesized_expression": "0",
        "cast_expression": "value",
        "array_creation_expression": "value",
        "class_literal": "0",
    },
    member_access_paths={
        "field_access": ("object", "field"),
        "method_reference": ("0", "1"),
        "method_invocation": ("object", "name"),
    },
    subscript_paths={"array_access": ("array", "index")},
    call_paths={
        "method_invocation": ("object/^|name", "arguments/*"),
        "object_creation_expression": ("type", "arguments/*"),
    },
    imports_module="jvm",
    function_body_types={"block", "return_statement"},
    scope_syntax=ScopeSyntax(
        declaration_paths={
            "variable_declarator": ("name", "value"),
            **dict.fromkeys((*CLASS_TYPES, "enum_declaration", "enum_constant", "method_declaration"), ("name", ".")),
            **dict.fromkeys(("formal_parameter", "enhanced_for_statement"), ("name", None)),
            "lambda_expression": ("parameters/identifier|parameters", None),
        },
        function_types={"method_declaration", "constructor_declaration", "lambda_expression"},
        block_types={
            "block",
            "for_statement",
            "enhanced_for_statement",
            "switch_block",
            "enum_constant",
            "object_creation_expression",
        },
        container_types={*CLASS_TYPES, "enum_declaration"},
        self_names={"this"},
        package_path="package_declaration/-1",
    ),
    mutation_syntax=MutationSyntax(
        suffixes=JVM_SUFFIXES,
        is_shared=is_visible_outside_class,
        is_assignable=is_assignable_field,
        assignments={"assignment_expression": "left", "update_expression": "0"},
        mutating_methods={
            "add",
            "addAll",
            "addFirst",
            "addLast",
            "put",
            "putAll",
            "putIfAbsent",
            "set",
            "clear",
            "merge",
            "remove",
            "removeAll",
            "removeIf",
            "retainAll",
            "replace",
            "replaceAll",
            "compute",
            "computeIfAbsent",
        },
        view_methods={"keySet", "values", "entrySet"},
        mutating_functions={"Collections.addAll", "Collections.fill", "Collections.replaceAll", "Arrays.fill"},
    ),
    comparison_syntax=ComparisonSyntax(
        switches={"switch_expression": ("condition", "body/*/switch_label")},
        compound_patterns={"switch_label": "*"},
        is_catch_all=lambda evaluator, pattern: pattern.type == "guard",
        equality_calls={".equals", ".equalsIgnoreCase", ".contentEquals", "Objects.equals", "StringUtils.equals"},
        membership_calls={
            ".contains": MembershipCall(),
            "ArrayUtils.contains": MembershipCall(),
            ".containsKey": MembershipCall(take="keys"),
        },
        normalizing_calls={".toLowerCase", ".toUpperCase", ".trim", ".strip", ".toString"},
        pattern_calls={".startsWith", ".endsWith", ".contains", ".matches", ".matcher"},
    ),
    evaluate_symbol=ENUM_EVALUATOR.evaluate_for_each_member,
)
