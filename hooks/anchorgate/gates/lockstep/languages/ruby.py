"""The Ruby language definition. A symbol evaluates to a string, and a Rails `enum` to its labels."""

from functools import partial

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
from anchorgate.gates.lockstep.evaluator.node_paths import get_only_child, has_token, select_first, select_nodes
from anchorgate.gates.lockstep.evaluator.scopes import NameResolver
from anchorgate.gates.lockstep.evaluator.values import (
    Collection,
    Constant,
    Unknown,
    Value,
    create_enum_entry,
    create_mapping,
    create_single_entry_mapping,
    get_entries,
    get_integer,
    merge_collections,
)
from anchorgate.gates.lockstep.languages.common import calls, collections, literals, operators
from anchorgate.gates.lockstep.languages.common.calls import apply_to_argument, apply_to_receiver, map_call_names
from anchorgate.gates.lockstep.languages.common.enums import (
    create_serializer_error,
    evaluate_class_constants,
    mark_custom_serializer,
    select_in_fragments,
)
from anchorgate.parsers.source.source_file import filter_nodes_within, get_named_children

BLOCK_TYPES = {"block", "do_block", "lambda"}
SYMBOL_TYPES = ("simple_symbol", "hash_key_symbol")
CLASS_SCOPE_TYPES = ("class", "module", "program", "ERROR")


def _find_declaration(resolver: NameResolver, name: Node) -> Declaration | None:
    """Return the declaration that `name` introduces, if any. A Rails `enum` declares its attribute."""
    if name.type in SYMBOL_TYPES:
        if _find_enum_label_nodes(resolver, name) is None:
            return None
        return Declaration(name, _find_enclosing_class(resolver, name), name, is_member=True)
    declaration = resolver.find_declaration_in_table(name)
    if declaration is None or not (name.parent or name).type.endswith("assignment"):
        return declaration
    if name.type == "identifier":  # A block shares the local variables of its method.
        method_scope = next(scope for scope in resolver.list_enclosing_scopes(name) if scope.type not in BLOCK_TYPES)
        return declaration._replace(scope=method_scope)
    if name.type == "global_variable":
        return Declaration(name, resolver.source.root, declaration.value)
    class_scope = _find_enclosing_class(resolver, name)
    return Declaration(name, class_scope, declaration.value, is_member=class_scope != resolver.source.root)


def _find_enclosing_class(resolver: NameResolver, node: Node) -> Node:
    return next(scope for scope in resolver.list_enclosing_scopes(node) if scope.type in CLASS_SCOPE_TYPES)


def _find_enum_label_nodes(resolver: NameResolver, name: Node) -> list[Node] | None:
    """Return the arguments that list the labels of the attribute `name`, or None if `name` declares no enum.

    The supported forms are `enum status: …`, `enum :status, …` and `enumerize :status, in: …`.
    """
    argument = name
    if name.type != "simple_symbol":
        argument = name.parent or name
    call = resolver.find_call_with_argument(argument)
    if call is None or call.receiver is not None or call.name not in ("enum", "enumerize"):
        return None
    first_argument, *other_arguments = call.arguments
    if first_argument.type == "pair":
        if argument.type != "pair" or resolver.get_text(name).startswith("_"):  # `_prefix:` is an option.
            return None
        return select_nodes(argument, "value")
    if first_argument != name:
        return None
    if call.name == "enumerize":
        in_options = (option for option in other_arguments if resolver.get_text(option).startswith("in:"))
        return [value for option in in_options for value in select_nodes(option, "value")]
    if other_arguments and other_arguments[0].type != "pair":
        return other_arguments[:1]
    return other_arguments  # Without a list or a hash, every keyword is a label, even `default:`.


def _evaluate_rails_enum(evaluator: ConstantEvaluator, declaration: Declaration) -> Value | None:
    """Return the labels of a Rails enum with their stored integers, or None if `declaration` is not one."""
    if declaration.name.type not in SYMBOL_TYPES:
        return None
    label_nodes = _find_enum_label_nodes(evaluator, declaration.name)
    if not label_nodes:
        return None
    if label_nodes[0].type == "pair":
        labels = collections.evaluate_items(evaluator, label_nodes, declaration.name)
    else:
        labels = evaluator.evaluate(label_nodes[0])
    entries = get_entries(labels, label_nodes[0])
    if isinstance(entries, Unknown):
        return entries
    # enumerize stores the items of a list as strings.
    stores_indexes = evaluator.get_text(select_first(declaration.name, "^/^/method") or declaration.name) != "enumerize"
    members = []
    for index, (key, value) in enumerate(entries):
        label = key or value
        if isinstance(label, Unknown):
            return label
        if not isinstance(label, Constant):
            return Unknown(label_nodes[0])
        ordinal = index if key is None and stores_indexes else get_integer(value)
        members.append(create_enum_entry(label, label._replace(ordinal=ordinal)))
    enum = create_mapping("object", members)
    if reader := _find_attribute_reader(evaluator, declaration):
        return mark_custom_serializer(enum, create_serializer_error(evaluator, declaration.name, reader))
    return enum


def _find_attribute_reader(evaluator: ConstantEvaluator, attribute: Declaration) -> Node | None:
    """Return the name of a method that overrides the reader of `attribute`, which `as_json` calls."""
    names = evaluator.source.find_occurrences(evaluator.source.get_name(attribute.name))
    for name in filter_nodes_within(names, attribute.scope):
        method = name.parent or name
        is_method_name = method.type == "method" and select_first(method, "name") == name
        if is_method_name and evaluator.find_scope(method) == attribute.scope:
            return name
    return None


def _evaluate_string(evaluator: ConstantEvaluator, node: Node) -> Value:
    if evaluator.get_text(node).startswith(("'", "%q", ":'")):
        return literals.create_string_evaluator(literals.decode_single_quoted)(evaluator, node)
    return literals.create_string_evaluator()(evaluator, node)


def _evaluate_class(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Return the constants of the class or module `node`, including those added where it is reopened."""
    if superclass := select_first(node, "superclass"):
        return Unknown(superclass, "may add constants from another file")
    targets = select_in_fragments(evaluator, node, "body/assignment/left")
    return evaluate_class_constants(evaluator, node, (target for target in targets if target.type == "constant"))


def _require_list(value: Value, call: Call) -> Value:
    """Return `value`, or `Unknown` if it is a hash, which `call` would convert to key-value pairs."""
    if isinstance(value, Collection) and value.kind != "list":
        return Unknown(call.node)
    return value


def _evaluate_index_by(evaluator: ConstantEvaluator, call: Call) -> Value:
    """Evaluate `%w[open closed].index_by(&:itself)`, the idiom for a Rails enum that is stored as strings."""
    entries = get_entries(calls.evaluate_projection(evaluator, call), call.node)
    if isinstance(entries, Unknown):
        return entries
    mappings = (create_single_entry_mapping(item, item, "map", call.node) for _, item in entries)
    return merge_collections(mappings, call.node)


def _evaluate_element_reference(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Evaluate `Set[…]` as a collection literal, and any other `receiver[key]` as a lookup."""
    receiver, *items = get_named_children(node)
    if evaluator.get_text(receiver) == "Set":
        return collections.evaluate_items(evaluator, items, node)
    return evaluator.evaluate_reference(node)


def _get_left_operand(operator: str, node: Node) -> Node | None:
    """Return the left operand of `node` if its operator is `operator`."""
    if not has_token(node, operator):
        return None
    return select_first(node, "left")


def _is_catch_all_pattern(evaluator: ConstantEvaluator, pattern: Node) -> bool:
    return pattern.type == "identifier" and (pattern.parent or pattern).type == "in_clause"


DEFINITION = LanguageDefinition(
    node_evaluators={
        **dict.fromkeys(("string", "delimited_symbol", "bare_string", "bare_symbol"), _evaluate_string),
        **dict.fromkeys(SYMBOL_TYPES, literals.create_name_constant),
        **dict.fromkeys(("integer", "float"), literals.evaluate_number_or_octal),
        **dict.fromkeys(("true", "false", "nil"), literals.evaluate_keyword),
        **dict.fromkeys(("array", "string_array", "symbol_array", "hash"), collections.evaluate_literal),
        **dict.fromkeys(("class", "module"), _evaluate_class),
        "right_assignment_list": collections.evaluate_literal,
        "assignment": lambda evaluator, node: evaluator.evaluate(select_first(node, "right"), node),
        "element_reference": _evaluate_element_reference,
        "unary": operators.evaluate_signed_number,
        "binary": operators.evaluate_binary_operation,
    },
    call_evaluators={
        **map_call_names(apply_to_receiver(calls.keep_value), ".freeze .dup .uniq .compact"),
        **map_call_names(
            apply_to_receiver(calls.keep_value), ".with_indifferent_access .stringify_keys .symbolize_keys"
        ),
        **map_call_names(apply_to_receiver(_require_list), ".to_set .to_a .sort"),
        **map_call_names(apply_to_receiver(calls.create_string_converter()), ".to_s .to_sym"),
        **map_call_names(apply_to_argument(calls.keep_value), "Set.new Ractor.make_shareable"),
        **map_call_names(calls.extend_receiver, ".merge .union"),
        **map_call_names(calls.evaluate_projection, ".map .collect"),
        **map_call_names(_evaluate_index_by, ".index_by .index_with"),
        "T.let": calls.evaluate_first_argument,
        ".to_h": apply_to_receiver(calls.convert_to_map),
        ".keys": apply_to_receiver(calls.list_keys),
        ".values": apply_to_receiver(calls.list_values),
    },
    wrapper_paths={"parenthesized_statements": get_only_child, "scope_resolution": get_only_child},
    member_access_paths={"call": ("receiver", "method"), "scope_resolution": ("scope", "name")},
    subscript_paths={"element_reference": ("object", "1")},
    call_paths={"call": ("receiver/^|method", "block|arguments/*")},
    function_body_types={"body_statement", "return", "argument_list"},
    scope_syntax=ScopeSyntax(
        declaration_paths={
            "assignment": ("left", "right"),
            "operator_assignment": (partial(_get_left_operand, "||="), "right"),
            **dict.fromkeys(("class", "module"), ("name/name|name", ".")),
            **dict.fromkeys(("method", "singleton_method"), ("name", ".")),
            **dict.fromkeys(("method_parameters", "block_parameters", "lambda_parameters"), ("identifier", None)),
            **dict.fromkeys(("optional_parameter", "keyword_parameter", "splat_parameter"), ("name", None)),
            "left_assignment_list": ("*", None),
        },
        find_declaration=_find_declaration,
        function_types={"method", "singleton_method", *BLOCK_TYPES},
        container_types={"class", "module"},
        reopenable_types={"class", "module"},
        self_names={"self", "self.class"},
    ),
    mutation_syntax=MutationSyntax(
        suffixes=(".rb",),
        assignments={"assignment": "left", "operator_assignment": "left"},
        mutating_methods={
            "push",
            "append",
            "prepend",
            "unshift",
            "insert",
            "concat",
            "add",
            "add?",
            "store",
            "update",
            "fill",
            "pop",
            "shift",
            "delete",
            "delete_at",
            "delete_if",
            "keep_if",
            "clear",
            "replace",
            "subtract",
            "merge!",
            "map!",
            "collect!",
            "select!",
            "filter!",
            "reject!",
            "slice!",
            "except!",
            "reverse_merge!",
            "transform_keys!",
            "transform_values!",
            "deep_merge!",
            "tap",
        },
        mutating_expressions={"binary": partial(_get_left_operand, "<<")},
    ),
    comparison_syntax=ComparisonSyntax(
        switches={
            "case": ("value", "when/pattern"),
            "case_match": ("value", "clauses/pattern"),
            "test_pattern": ("value", "pattern"),
        },
        compound_patterns={
            **dict.fromkeys(("pattern", "alternative_pattern", "splat_argument", "parenthesized_pattern"), "*"),
            "as_pattern": "0",
        },
        is_catch_all=_is_catch_all_pattern,
        equality_calls={".eql?", ".equal?", ".casecmp?"},
        membership_calls={
            **dict.fromkeys((".include?", ".member?", ".exclude?"), MembershipCall()),
            **dict.fromkeys((".key?", ".has_key?"), MembershipCall(take="keys")),
            **dict.fromkeys((".in?", ".presence_in"), MembershipCall(item_index=0, collection_index=1)),
        },
        normalizing_calls={".to_s", ".to_sym", ".downcase", ".upcase", ".strip", ".presence"},
        pattern_calls={".start_with?", ".end_with?", ".include?", ".match?", ".match"},
    ),
    evaluate_symbol=_evaluate_rails_enum,
)
