"""The C# language definition."""

from tree_sitter import Node

from anchorgate.core.patterns import compile_lazily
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
    create_path_after_token,
    select_first,
    select_nodes,
)
from anchorgate.gates.lockstep.evaluator.values import (
    Collection,
    Constant,
    Unknown,
    Value,
    convert_pairs_to_map,
    get_integer,
    merge_collections,
)
from anchorgate.gates.lockstep.languages.common import calls, collections, literals, operators
from anchorgate.gates.lockstep.languages.common.calls import apply_to_argument, apply_to_receiver, map_call_names
from anchorgate.gates.lockstep.languages.common.enums import (
    evaluate_class_constants,
    has_modifier,
    is_assignable_field,
    is_visible_outside_class,
)
from anchorgate.gates.lockstep.languages.csharp.enums import evaluate_enum
from anchorgate.parsers.source.source_file import get_named_children

CLASS_TYPES = ("class_declaration", "struct_declaration", "record_declaration", "interface_declaration")
NAMESPACE_TYPES = ("namespace_declaration", "file_scoped_namespace_declaration")
COLLECTION_TYPE_PATTERN = compile_lazily(r"List|Set|Dictionary|Collection|Array")


def _evaluate_class(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Return the `const` and `static` fields of the class `node` that are public or internal."""
    if has_modifier(evaluator, node, "modifier", "partial"):
        return Unknown(node, "is partial, so other files may add constants")
    names = []
    for field in select_nodes(node, "body/field_declaration"):
        is_static = has_modifier(evaluator, field, "modifier", "const", "static")
        if is_static and has_modifier(evaluator, field, "modifier", "public", "internal"):
            names += select_nodes(field, "variable_declaration/variable_declarator/name")
    return evaluate_class_constants(evaluator, node, names)


def _evaluate_object_creation(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Evaluate `new List<string>(others) { … }`, ignoring a comparer or a capacity among the arguments."""
    type_node = select_first(node, "type")
    if type_node is not None and not COLLECTION_TYPE_PATTERN.search(evaluator.get_simple_name(type_node)):
        return Unknown(node)
    arguments = select_nodes(node, "argument_list/*")
    expressions = [argument for argument in arguments if "Comparer" not in evaluator.get_text(argument)]
    expressions += select_nodes(node, "initializer_expression")
    contents = [value for value in map(evaluator.evaluate, expressions) if get_integer(value) is None]
    maps = [convert_pairs_to_map(value, node) for value in contents]
    if all(isinstance(value, Collection) for value in maps):
        return merge_collections(maps, node)
    return merge_collections(contents, node)


def _evaluate_index_initializer(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Evaluate `["key"] = value` to the same two-item list as `{ "key", value }`."""
    key = select_first(node, "element_binding_expression/0")
    if key is None:
        return Unknown(node)
    return collections.evaluate_items(evaluator, (key, get_named_children(node)[-1]), node)


def _evaluate_nameof(evaluator: ConstantEvaluator, call: Call) -> Value:
    if not call.arguments:
        return Unknown(call.node)
    return Constant(evaluator.get_simple_name(call.arguments[0]), call.node)


DEFINITION = LanguageDefinition(
    node_evaluators={
        **dict.fromkeys(("string_literal", "interpolated_string_expression"), literals.create_string_evaluator()),
        "verbatim_string_literal": literals.create_string_evaluator(lambda text: text.replace('""', '"')),
        "raw_string_literal": literals.require_single_line(literals.create_string_evaluator(str)),
        "character_literal": literals.evaluate_character,
        **dict.fromkeys(("integer_literal", "real_literal"), literals.evaluate_number),
        **dict.fromkeys(("boolean_literal", "null_literal"), literals.evaluate_keyword),
        **dict.fromkeys(("initializer_expression", "collection_expression"), collections.evaluate_literal),
        **dict.fromkeys(
            ("object_creation_expression", "implicit_object_creation_expression"), _evaluate_object_creation
        ),
        **dict.fromkeys(CLASS_TYPES, _evaluate_class),
        "assignment_expression": _evaluate_index_initializer,
        "accessor_declaration": lambda evaluator, node: evaluator.evaluate(
            evaluator.find_return_expression(node), node
        ),
        "prefix_unary_expression": operators.evaluate_signed_number,
        "binary_expression": operators.evaluate_scalar_operation,
        "enum_declaration": evaluate_enum,
    },
    call_evaluators={
        **map_call_names(
            calls.evaluate_list_call,
            "ImmutableArray.Create ImmutableList.Create ImmutableHashSet.Create FrozenSet.Create",
        ),
        **map_call_names(
            apply_to_receiver(calls.keep_value), ".ToArray .ToList .AsReadOnly .ToImmutableArray .ToImmutableList"
        ),
        **map_call_names(calls.evaluate_receiver, ".ToHashSet .ToFrozenSet .ToImmutableHashSet"),
        **map_call_names(apply_to_receiver(calls.keep_value), ".ToFrozenDictionary .ToImmutableDictionary"),
        **map_call_names(calls.extend_receiver, ".Concat .Union .Append"),
        "Array.AsReadOnly": apply_to_argument(calls.keep_value),
        ".Keys": apply_to_receiver(calls.list_keys),
        ".Values": apply_to_receiver(calls.list_values),
        ".ToString": apply_to_receiver(calls.get_member_name),
        "nameof": _evaluate_nameof,
    },
    wrapper_paths={
        **dict.fromkeys(("parenthesized_expression", "arrow_expression_clause", "collection_element"), "0"),
        **dict.fromkeys(("array_creation_expression", "implicit_array_creation_expression"), "initializer_expression"),
        "expression_element": "0",
        "argument": "-1",
        "cast_expression": "value",
        "postfix_unary_expression": create_operand_path("!"),
    },
    member_access_paths={
        "member_access_expression": ("expression", "name"),
        "qualified_name": ("qualifier", "name"),
        "conditional_access_expression": (
            "condition",
            "member_binding_expression/name|invocation_expression/function/name",
        ),
    },
    subscript_paths={"element_access_expression": ("expression", "subscript/0")},
    call_paths={
        "invocation_expression": ("member_binding_expression/^/^|function", "arguments/*"),
        "conditional_access_expression": ("invocation_expression/^", "invocation_expression/arguments/*"),
    },
    imports_module="csharp",
    function_body_types={"block", "return_statement", "arrow_expression_clause"},
    scope_syntax=ScopeSyntax(
        declaration_paths={
            "variable_declarator": ("name", create_path_after_token("=")),
            "property_declaration": ("name", "value|accessors/accessor_declaration"),
            **dict.fromkeys((*CLASS_TYPES, "enum_declaration", "method_declaration"), ("name", ".")),
            "local_function_statement": ("name", "."),
            **dict.fromkeys(("parameter", "enum_member_declaration", "declaration_pattern"), ("name", None)),
            "foreach_statement": ("left", None),
            "lambda_expression": ("implicit_parameter", None),
        },
        function_types={
            "method_declaration",
            "constructor_declaration",
            "local_function_statement",
            "lambda_expression",
        },
        block_types={"block", "for_statement", "foreach_statement", "switch_body"},
        container_types={*CLASS_TYPES, *NAMESPACE_TYPES, "enum_declaration"},
        reopenable_types={*CLASS_TYPES, *NAMESPACE_TYPES},
        self_names={"this"},
    ),
    mutation_syntax=MutationSyntax(
        suffixes=(".cs",),
        is_shared=is_visible_outside_class,
        is_assignable=is_assignable_field,
        assignments={"assignment_expression": "left"},
        mutating_methods={
            "Add",
            "AddRange",
            "TryAdd",
            "Insert",
            "InsertRange",
            "Clear",
            "Remove",
            "RemoveAll",
            "RemoveAt",
            "RemoveWhere",
            "UnionWith",
            "ExceptWith",
            "IntersectWith",
            "SetValue",
        },
        mutating_expressions={"argument": create_operand_path("ref", "out")},
    ),
    comparison_syntax=ComparisonSyntax(
        switches={
            "switch_statement": ("value", "body/switch_section/*"),
            "switch_expression": ("0", "switch_expression_arm/0"),
            **dict.fromkeys(("is_pattern_expression", "is_expression"), ("0", "1")),
        },
        compound_patterns=dict.fromkeys(
            ("constant_pattern", "or_pattern", "and_pattern", "negated_pattern", "parenthesized_pattern"), "*"
        ),
        is_catch_all=lambda evaluator, pattern: pattern.type.endswith(
            ("statement", "block", "when_clause", "declaration_pattern", "var_pattern")
        ),
        equality_calls={".Equals", "string.Equals", "String.Equals", "Equals"},
        membership_calls={
            **dict.fromkeys((".Contains", ".IndexOf", "Array.IndexOf"), MembershipCall()),
            **dict.fromkeys((".ContainsKey", ".TryGetValue"), MembershipCall(take="keys")),
        },
        normalizing_calls={".ToLower", ".ToUpper", ".ToLowerInvariant", ".ToUpperInvariant", ".Trim", ".ToString"},
        pattern_calls={".StartsWith", ".EndsWith", ".Contains", ".IsMatch"},
    ),
)
