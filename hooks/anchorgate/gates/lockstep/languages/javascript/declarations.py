"""Declarations and scoping rules of JavaScript and TypeScript."""

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.language_definition import Declaration, ScopeSyntax
from anchorgate.gates.lockstep.evaluator.node_paths import has_token, select_first, select_nodes
from anchorgate.gates.lockstep.evaluator.scopes import NameResolver
from anchorgate.parsers.source.source_file import get_field, is_identifier, iter_ancestors

SUFFIXES = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")
FUNCTION_TYPES = {
    "function_declaration",
    "generator_function_declaration",
    "method_definition",
    "function_expression",
    "generator_function",
    "arrow_function",
}
CONTAINER_TYPES = {
    "class",
    "class_declaration",
    "abstract_class_declaration",
    "enum_declaration",
    "internal_module",
    "interface_declaration",
}
BLOCK_TYPES = {"program", "statement_block", "switch_body", "for_statement", "for_in_statement", "catch_clause"}
MEMBER_BODY_TYPES = {"class_body", "enum_body", "interface_body", "object", "object_type"}
PATTERN_TYPES = {
    "object_pattern",
    "array_pattern",
    "rest_pattern",
    "pair_pattern",
    "assignment_pattern",
    "object_assignment_pattern",
    "required_parameter",
    "optional_parameter",
}
VALUE_DECLARATION_TYPES = {
    "variable_declarator",
    "field_definition",
    "public_field_definition",
    "enum_assignment",
    "pair",
    "property_signature",
}
EXPORT_OBJECTS = ("exports", "module.exports")
IMPORT_TYPES = {"import_specifier", "import_clause", "namespace_import", "import_require_clause"}


def find_declaration(resolver: NameResolver, name: Node) -> Declaration | None:
    """Return the declaration that `name` introduces, or None if `name` is only a reference."""
    parent = name.parent
    if parent is None or not is_identifier(name):
        return None
    if parent.type == "member_expression":
        return _find_assigned_member(resolver, name, parent)
    if parent.type in IMPORT_TYPES:
        if get_field(parent, "alias") not in (None, name):
            return None
        return Declaration(name, resolver.source.root, None)
    if get_field(parent, "name", "property", "key") != name:
        return _find_pattern_declaration(name)
    if parent.type in VALUE_DECLARATION_TYPES:
        return _create_declaration(resolver, name, parent, _get_declared_value(parent))
    if parent.type == "type_alias_declaration":
        value = get_field(parent, "value")
        # `type State = z.infer<typeof State>` is derived from the constant of the same name.
        if value is None or f"typeof {resolver.get_text(name)}" in resolver.get_text(value):
            return None
        return _create_declaration(resolver, name, parent, value)
    if parent.type == "internal_module" and _is_helper_namespace(resolver, parent, name):
        return None
    if parent.type in FUNCTION_TYPES or parent.type in CONTAINER_TYPES:
        return _create_declaration(resolver, name, parent, parent)
    return None


def is_exported_value(resolver: NameResolver, declaration: Declaration) -> bool:
    """Return whether `declaration` is mutable at run time, and an `export` or `exports` statement may expose it."""
    if declaration.name.type == "type_identifier" and not resolver.is_container(declaration.value):
        return False
    if declaration.value is not None and resolver.source.content.startswith(b"z.", declaration.value.start_byte):
        return False  # A zod schema is immutable.
    if not declaration.is_member and _is_frozen_literal(resolver, declaration.value):
        return False
    for name in (declaration.name, *resolver.source.find_occurrences(resolver.get_text(declaration.name))):
        *_, statement, _ = name, *iter_ancestors(name)
        is_used_in_function = any(scope.type in FUNCTION_TYPES for scope in resolver.list_enclosing_scopes(name))
        is_export = resolver.source.content.startswith((b"export", b"module.exports"), statement.start_byte)
        if declaration.is_member or (is_export and (name == declaration.name or not is_used_in_function)):
            return True
    return False


def _is_frozen_literal(resolver: NameResolver, value: Node | None) -> bool:
    """Return whether `value` is `Object.freeze` of an array or an object literal that has only scalar literals."""
    call = resolver.match_call(value and resolver.unwrap(value))
    if call is None or resolver.get_call_keys(call)[0] != "Object.freeze" or len(call.arguments) != 1:
        return False
    literal = resolver.unwrap(call.arguments[0])
    items = (get_field(item, "value") or item for item in select_nodes(literal, "*"))
    return literal.type in ("array", "object") and all(item.type in ("string", "number") for item in items)


def _get_declared_value(declarator: Node) -> Node | None:
    """Return the initializer of `declarator`, or the type of a signature, a decorated field or a union field."""
    annotation = get_field(declarator, "type")
    if declarator.type == "property_signature":
        return annotation
    is_instance_field = declarator.type == "public_field_definition" and not has_token(declarator, "static")
    if is_instance_field and select_first(declarator, "decorator") and select_first(annotation, "type_identifier"):
        return annotation  # The field of a DTO or an entity.
    if declarator.type != "variable_declarator" and select_first(annotation, "union_type/literal_type"):
        return annotation
    return get_field(declarator, "value")


def _create_declaration(resolver: NameResolver, name: Node, declarator: Node, value: Node | None) -> Declaration:
    """Declare `name` in the scope of `declarator`. The properties of an exported object belong to the module."""
    if declarator.parent is not None and declarator.parent.type == "variable_declaration":  # `var` is hoisted.
        scope = _find_ancestor(declarator, FUNCTION_TYPES)
    else:
        scope = _find_ancestor(declarator, BLOCK_TYPES | MEMBER_BODY_TYPES)
    if scope.parent is not None and scope.parent.type in CONTAINER_TYPES:
        return Declaration(name, scope.parent, value, is_member=True)
    if scope.type == "object" and _is_exported(resolver, scope) and not _is_same_name(resolver, name, value):
        return Declaration(name, resolver.source.root, value, is_member=True)
    return Declaration(name, scope, value, is_member=scope.type in MEMBER_BODY_TYPES)


def _is_helper_namespace(resolver: NameResolver, namespace: Node, name: Node) -> bool:
    """Return whether `namespace` merges with an enum or a type called `name`, and exports only functions."""
    occurrences = resolver.source.find_occurrences(resolver.get_text(name))
    parent_types = ((occurrence.parent or occurrence).type for occurrence in occurrences)
    if {"enum_declaration", "type_alias_declaration"}.isdisjoint(parent_types):
        return False
    exports = select_nodes(namespace, "body/export_statement/declaration")
    return all(export.type in FUNCTION_TYPES for export in exports)


def _is_exported(resolver: NameResolver, object_literal: Node) -> bool:
    parent = resolver.find_outermost_wrapper(object_literal).parent or object_literal
    if parent.type == "export_statement":
        return True
    target = get_field(parent, "left")
    return target is not None and resolver.get_text(target) in EXPORT_OBJECTS


def _is_same_name(resolver: NameResolver, name: Node, node: Node | None) -> bool:
    return node is not None and is_identifier(node) and resolver.get_text(node) == resolver.get_text(name)


def _find_assigned_member(resolver: NameResolver, name: Node, target: Node) -> Declaration | None:
    """Return a member declaration if `target` is set by `exports.name = …`, or `this.name = …` in a constructor."""
    assignment, receiver = target.parent, get_field(target, "object")
    if assignment is None or receiver is None or receiver == name or assignment.type != "assignment_expression":
        return None
    value = get_field(assignment, "right")
    if value is None or value == target:
        return None
    if resolver.get_text(receiver) in EXPORT_OBJECTS:
        # `exports.X = X` and `const X = exports.X = …` export a variable that is already declared.
        if _is_same_name(resolver, name, value) or _is_same_name(resolver, name, select_first(assignment, "^/name")):
            return None
        return Declaration(name, resolver.source.root, value, is_member=True)
    class_node = resolver.resolve_self(receiver)
    method_name = get_field(_find_ancestor(target, FUNCTION_TYPES), "name")
    if class_node is None or method_name is None or resolver.get_text(method_name) != "constructor":
        return None
    return Declaration(name, class_node, value, is_member=True)


def _find_pattern_declaration(name: Node) -> Declaration | None:
    """Return a declaration without a value if `name` is a parameter, or a destructured, loop or `catch` variable."""
    node = name
    while (parent := node.parent) is not None and parent.type in PATTERN_TYPES:
        if node in (get_field(parent, "right"), get_field(parent, "key")):
            return None
        if parent.type.endswith("parameter") and node != get_field(parent, "pattern"):
            return None
        node = parent
    if parent is None:
        return None
    if parent.type == "formal_parameters" or get_field(parent, "parameter") == node:
        return Declaration(name, _find_ancestor(node, FUNCTION_TYPES | {"catch_clause"}), None)
    if parent.type in ("variable_declarator", "for_in_statement") and get_field(parent, "name", "left") == node:
        return Declaration(name, _find_ancestor(node, BLOCK_TYPES), None)
    return None


def _find_ancestor(node: Node, types: set[str]) -> Node:
    """Return the nearest ancestor of `node` whose type is in `types`, or the root if there is none."""
    ancestors = list(iter_ancestors(node))
    return next((ancestor for ancestor in ancestors if ancestor.type in types), ancestors[-1])


SCOPE_SYNTAX = ScopeSyntax(
    declaration_paths={"variable_declarator": ("name", "value")},
    find_declaration=find_declaration,
    function_types=FUNCTION_TYPES,
    block_types=BLOCK_TYPES,
    container_types=CONTAINER_TYPES,
    self_names={"this", "this.constructor"},
    module_names=set(EXPORT_OBJECTS),
    has_closed_types=False,
    is_member_visible=lambda resolver, member, node: member.scope.type in ("enum_declaration", "internal_module"),
)
