"""The Rust language definition."""

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.language_definition import (
    ComparisonSyntax,
    Declaration,
    LanguageDefinition,
    MembershipCall,
    MutationSyntax,
    ScopeSyntax,
)
from anchorgate.gates.lockstep.evaluator.node_paths import create_operand_path, select_first, select_nodes
from anchorgate.gates.lockstep.evaluator.scopes import NameResolver
from anchorgate.gates.lockstep.evaluator.values import Constant, Unknown, Value
from anchorgate.gates.lockstep.languages.common import calls, collections, literals, operators
from anchorgate.gates.lockstep.languages.common.calls import apply_to_argument, apply_to_receiver, map_call_names
from anchorgate.gates.lockstep.languages.common.enums import evaluate_class_constants, select_in_fragments
from anchorgate.gates.lockstep.languages.rust import macros
from anchorgate.gates.lockstep.languages.rust.enums import evaluate_enum, evaluate_enum_method


def _find_declaration(resolver: NameResolver, name: Node) -> Declaration | None:
    return resolver.find_declaration_in_table(name) or macros.find_lazy_static_declaration(resolver, name)


def _evaluate_identifier(evaluator: ConstantEvaluator, node: Node) -> Value:
    if evaluator.get_text(node) == "None":
        return Constant(None, node)
    return evaluator.evaluate_reference(node)


def _evaluate_pattern(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Evaluate `Some("open")` to its content, and a pattern such as `Shape::Circle(..)` to its variant."""
    variant = select_first(node, "type") or node
    if evaluator.get_text(variant) == "Some":
        return evaluator.evaluate(select_first(node, "1"), node)
    return evaluator.evaluate(variant)


def _evaluate_array(evaluator: ConstantEvaluator, node: Node) -> Value:
    if select_first(node, "length"):  # `[value; length]`.
        return Unknown(node)
    items = (child for child in select_nodes(node, "*") if child.type != "attribute_item")
    return collections.evaluate_items(evaluator, items, node)


def _evaluate_const_items(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Return the `const` items of a module, or of all `impl` blocks of a type."""
    return evaluate_class_constants(evaluator, node, select_in_fragments(evaluator, node, "body/const_item/name"))


def _evaluate_mutable_binding(evaluator: ConstantEvaluator, mut_keyword: Node) -> Value:
    return Unknown(mut_keyword.parent or mut_keyword, "is mutable, so its values may change")


def _unwrap_some_pattern(pattern: Node) -> Node | None:
    if not (pattern.text or b"").startswith(b"Some"):
        return None
    return select_first(pattern, "1")


def _is_catch_all_pattern(evaluator: ConstantEvaluator, pattern: Node) -> bool:
    text = evaluator.get_text(pattern)
    is_variable = pattern.type == "identifier" and not text[:1].isupper()
    return is_variable or text in ("Some(_)", "..")


DEFINITION = LanguageDefinition(
    node_evaluators={
        "string_literal": literals.create_string_evaluator(),
        "raw_string_literal": literals.create_string_evaluator(str),
        "char_literal": literals.evaluate_character,
        "boolean_literal": literals.evaluate_keyword,
        **dict.fromkeys(("integer_literal", "float_literal"), literals.evaluate_number),
        **dict.fromkeys(("unary_expression", "negative_literal"), operators.evaluate_signed_number),
        **dict.fromkeys(("array_expression", "tuple_expression"), _evaluate_array),
        **dict.fromkeys(("tuple_struct_pattern", "struct_pattern"), _evaluate_pattern),
        **dict.fromkeys(("mod_item", "struct_item", "impl_item"), _evaluate_const_items),
        "identifier": _evaluate_identifier,
        "binary_expression": operators.evaluate_scalar_operation,
        "enum_item": evaluate_enum,
        "macro_invocation": macros.evaluate_invocation,
        "mutable_specifier": _evaluate_mutable_binding,
        "=": macros.evaluate_initializer,
    },
    call_evaluators={
        **map_call_names(
            apply_to_argument(calls.keep_value),
            "Ok Some String.from Vec.from HashSet.from BTreeSet.from HashSet.from_iter",
        ),
        **map_call_names(
            apply_to_argument(calls.convert_to_map), "HashMap.from BTreeMap.from HashMap.from_iter IndexMap.from"
        ),
        **map_call_names(
            apply_to_receiver(calls.keep_value),
            ".into .to_owned .to_vec .clone .iter .into_iter .copied .cloned .collect",
        ),
        **map_call_names(apply_to_receiver(calls.create_string_converter()), ".to_string"),
        **map_call_names(calls.evaluate_lazy_call, "Lazy.new LazyLock.new"),
        ".keys": apply_to_receiver(calls.list_keys),
    },
    wrapper_paths={
        "parenthesized_expression": "0",
        "reference_expression": "value",
        "type_cast_expression": "value",
        "generic_function": "function",
        "unary_expression": create_operand_path("*"),
    },
    member_access_paths={
        **dict.fromkeys(("scoped_identifier", "scoped_type_identifier"), ("path", "name")),
        "field_expression": ("value", "field"),
    },
    subscript_paths={"index_expression": ("0", "1")},
    call_paths={"call_expression": ("function", "arguments/*")},
    imports_module="rust",
    function_body_types={"block", "return_expression", "expression_statement"},
    scope_syntax=ScopeSyntax(
        declaration_paths={
            **dict.fromkeys(("const_item", "static_item"), ("name", "mutable_specifier|value")),
            **dict.fromkeys(("enum_item", "mod_item", "struct_item", "function_item"), ("name", ".")),
            "impl_item": ("type/type|type", "."),
            "type_item": ("name", "type"),
            "enum_variant": ("name", None),
            "let_declaration": ("pattern", "mutable_specifier|value"),
            **dict.fromkeys(("parameter", "for_expression"), ("pattern", None)),
            **dict.fromkeys(("closure_parameters", "tuple_pattern"), ("identifier", None)),
        },
        find_declaration=_find_declaration,
        function_types={"function_item", "closure_expression", "function_signature_item"},
        block_types={"block", "for_expression", "match_arm"},
        container_types={"enum_item", "mod_item", "struct_item", "impl_item", "trait_item"},
        reopenable_types={"enum_item", "struct_item", "impl_item"},
        self_names={"Self", "self"},
        module_names={"crate"},
        is_member_visible=lambda resolver, member, node: member.scope.type == "mod_item",
    ),
    # Only a `mut` binding can be mutated, and the compiler warns about an unnecessary `mut`.
    mutation_syntax=MutationSyntax(copies_on_assignment=True),
    comparison_syntax=ComparisonSyntax(
        switches={
            "match_expression": ("value", "body/match_arm/pattern"),
            "let_condition": ("value", "pattern"),
        },
        compound_patterns={
            "match_pattern": lambda node: node.children[0],
            "or_pattern": "*",
            "captured_pattern": "1",
            "reference_pattern": "-1",
            "tuple_struct_pattern": _unwrap_some_pattern,
        },
        is_catch_all=_is_catch_all_pattern,
        equality_calls={".eq", ".ne", ".eq_ignore_ascii_case"},
        membership_calls={".contains": MembershipCall(), ".contains_key": MembershipCall(take="keys")},
        normalizing_calls={
            ".as_str",
            ".as_ref",
            ".as_deref",
            ".trim",
            ".to_lowercase",
            ".to_uppercase",
            ".to_string",
            ".clone",
            ".to_ascii_lowercase",
            ".to_ascii_uppercase",
        },
        pattern_calls={".starts_with", ".ends_with", ".contains", ".is_match", ".strip_prefix"},
        find_custom_comparisons=macros.find_compared_values,
    ),
    evaluate_symbol=evaluate_enum_method,
)
