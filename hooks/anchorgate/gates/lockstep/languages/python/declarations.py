"""Declarations and scoping rules of Python."""

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.language_definition import Declaration, ScopeSyntax
from anchorgate.gates.lockstep.evaluator.node_paths import select_nodes
from anchorgate.gates.lockstep.evaluator.scopes import NameResolver
from anchorgate.parsers.source.source_file import filter_nodes_within, get_field, get_named_children, is_identifier

FUNCTION_TYPES = {"function_definition", "lambda"}
COMPREHENSION_TYPES = {"list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression"}
PATTERN_TYPES = {"pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern", "dictionary_splat_pattern"}


def find_declaration(resolver: NameResolver, name: Node) -> Declaration | None:
    """Return the declaration that `name` introduces, or None if `name` is only a reference."""
    if not is_identifier(name):
        return None
    target = name
    while (parent := target.parent) is not None and parent.type in PATTERN_TYPES:
        target = parent
    if parent is None:
        return None
    match parent.type:
        case "assignment" if get_field(parent, "left") == target:
            return _find_assignment_declaration(resolver, name, parent)
        case "attribute" if get_field(parent, "attribute") == name:
            return _find_instance_attribute(resolver, name, parent)
        case "class_definition" | "function_definition" if get_field(parent, "name") == name:
            return _create_declaration(resolver, name, parent, statement=parent)
        case "type" if (alias := parent.parent) is not None and alias.type == "type_alias_statement":
            alias_children = get_named_children(alias)
            if alias_children[0] == parent:
                return _create_declaration(resolver, name, alias_children[-1])
        case "default_parameter" | "typed_default_parameter" | "named_expression":
            if get_field(parent, "name") == target:
                return _create_declaration(resolver, name, _get_literal_annotation(resolver, parent))
        case "parameters" | "lambda_parameters" | "typed_parameter":
            return _create_declaration(resolver, name, _get_literal_annotation(resolver, parent))
        case "for_statement" | "for_in_clause" if get_field(parent, "left") == target:
            return _create_declaration(resolver, name, None)
        case "aliased_import" | "as_pattern_target":
            return _create_declaration(resolver, name, None)
        case "dotted_name" if _is_imported(parent) and name.start_byte == parent.start_byte:
            return _create_declaration(resolver, name, None)
    return None


def is_member_visible(resolver: NameResolver, member: Declaration, node: Node) -> bool:
    """Return whether `node` is in a later statement of the class body of `member`, and not inside a method."""
    definition_end = (member.value or member.name).end_byte
    return resolver.find_scope(node) == member.scope and node.start_byte >= definition_end


def _find_assignment_declaration(resolver: NameResolver, name: Node, assignment: Node) -> Declaration | None:
    """Return the declaration of `name`, which is the target of `assignment` or a part of the target."""
    is_unpacked = get_field(assignment, "left") != name
    has_value = get_field(assignment, "right") is not None
    if not is_unpacked and resolver.find_scope(name).type == "class_definition":
        # A field evaluates to its `Literal` annotation, unless that lists one value and the field has a default.
        annotation = _get_literal_annotation(resolver, assignment)
        if annotation is not None and (not has_value or "," in resolver.get_text(annotation)):
            return _create_declaration(resolver, name, annotation)
    if not has_value:
        return None
    if is_unpacked:
        return _create_declaration(resolver, name, _get_unpacked_value(name))
    value = _find_choices_argument(resolver, assignment) or _get_assigned_value(assignment)
    return _create_declaration(resolver, name, value)


def _get_literal_annotation(resolver: NameResolver, node: Node) -> Node | None:
    """Return the annotation of the field or parameter `node` if it contains a `Literal` type."""
    annotation = get_field(node, "type")
    if annotation is None or "Literal[" not in resolver.get_text(annotation):
        return None
    return annotation


def _find_choices_argument(resolver: NameResolver, assignment: Node) -> Node | None:
    """Return the `choices=` argument if `assignment` defines a Django model field."""
    for argument in select_nodes(assignment, "right/arguments/keyword_argument"):
        if resolver.get_text(get_named_children(argument)[0]) == "choices":
            return argument
    return None


def _get_assigned_value(assignment: Node) -> Node | None:
    """Return the rightmost expression of `assignment`, which may be chained."""
    value = get_field(assignment, "right")
    if value is not None and value.type == "assignment":
        return _get_assigned_value(value)
    return value


def _get_unpacked_value(name: Node) -> Node | None:
    """Return the expression assigned to `name` in `OPEN, CLOSED = "open", "closed"`."""
    names = select_nodes(name, "^/*")
    values = select_nodes(name, "^/^/expression_list/*|^/^/tuple/*")
    if len(names) != len(values) or any("splat" in node.type for node in (*names, *values)):
        return None
    return values[names.index(name)]


def _is_imported(dotted_name: Node) -> bool:
    statement = dotted_name.parent
    if statement is None or statement.type not in ("import_statement", "import_from_statement"):
        return False
    return get_field(statement, "module_name") != dotted_name


def _find_instance_attribute(resolver: NameResolver, name: Node, target: Node) -> Declaration | None:
    """Return a member declaration if `target` is assigned by `self.name = …` in `__init__`."""
    assignment = target.parent
    if assignment is None or assignment.type != "assignment" or get_field(assignment, "left") != target:
        return None
    class_node = resolver.resolve_self(get_named_children(target)[0])
    method_name = get_field(resolver.find_scope(target), "name")
    if class_node is None or method_name is None or resolver.get_text(method_name) != "__init__":
        return None
    return Declaration(name, class_node, _get_assigned_value(assignment), is_member=True)


def _create_declaration(
    resolver: NameResolver, name: Node, value: Node | None, statement: Node | None = None
) -> Declaration:
    """Declare `name` in the scope that encloses `statement`, which defaults to `name`."""
    scope = resolver.find_scope(statement or name)
    if scope.type == "function_definition":
        scope = _find_binding_scope(resolver, name, scope)
    return Declaration(name, scope, value, is_member=scope.type == "class_definition")


def _find_binding_scope(resolver: NameResolver, name: Node, function: Node) -> Node:
    """Return `function`, or the outer scope that a `global` or `nonlocal` statement in it selects for `name`."""
    for occurrence in filter_nodes_within(resolver.source.find_occurrences(resolver.get_text(name)), function):
        statement_type = (occurrence.parent or occurrence).type
        if statement_type == "global_statement" and resolver.find_scope(occurrence) == function:
            return resolver.source.root
        if statement_type == "nonlocal_statement" and resolver.find_scope(occurrence) == function:
            return resolver.find_scope(function)
    return function


SCOPE_SYNTAX = ScopeSyntax(
    declaration_paths={"assignment": ("left", "right")},
    find_declaration=find_declaration,
    function_types=FUNCTION_TYPES,
    block_types=COMPREHENSION_TYPES,
    container_types={"class_definition"},
    self_names={"self", "cls", "self.__class__", "type(self)"},
    has_closed_types=False,
    is_member_visible=is_member_visible,
)
