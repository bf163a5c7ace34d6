"""The members of a Kotlin class. A property is a getter, and also a field if it has a backing field."""

from collections.abc import Iterator

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.node_paths import has_token, select_first, select_nodes
from anchorgate.gates.lockstep.fields.type_readers.jvm_model import (
    Member,
    create_method_member,
    get_visibility,
    list_modifiers,
)
from anchorgate.gates.lockstep.languages.common.annotations import find_annotations
from anchorgate.parsers.source.source_file import filter_nodes_within

TYPE_PATH = "variable_declaration/1|user_type|nullable_type"


def list_members(evaluator: ConstantEvaluator, node: Node) -> list[Member]:
    members: list[Member] = []
    for parameter in select_nodes(node, "primary_constructor/class_parameters/class_parameter"):
        if has_token(parameter, "val") or has_token(parameter, "var"):
            members += _iter_property_members(evaluator, parameter, has_field=True)
    for declaration in select_nodes(node, "class_body/*"):
        # A type before the name is the receiver of an extension.
        if declaration.type == "property_declaration" and not select_first(declaration, "user_type|nullable_type"):
            has_field = not has_token(node, "interface") and _has_backing_field(evaluator, declaration)
            members += _iter_property_members(evaluator, declaration, has_field=has_field)
        elif declaration.type == "function_declaration":
            members += _iter_getters(evaluator, declaration)
    return members


def _create_member(evaluator: ConstantEvaluator, declaration: Node) -> Member:
    name = select_first(declaration, "variable_declaration/0|identifier") or declaration
    annotations = find_annotations(evaluator, declaration)
    for getter in select_nodes(declaration, "getter"):
        annotations |= find_annotations(evaluator, getter)
    visibility = get_visibility(list_modifiers(evaluator, declaration), "public")
    type_node = select_first(declaration, TYPE_PATH)
    if type_node is not None and type_node.type == "nullable_type":
        type_node = select_first(type_node, "0")
    return Member(evaluator, "getter", evaluator.source.get_name(name), name, type_node, annotations, visibility)


def _iter_property_members(evaluator: ConstantEvaluator, declaration: Node, *, has_field: bool) -> Iterator[Member]:
    getter = _create_member(evaluator, declaration)
    if has_field:
        yield getter._replace(kind="field", visibility="private", is_transient="Transient" in getter.annotations)
    yield getter


def _has_backing_field(evaluator: ConstantEvaluator, declaration: Node) -> bool:
    if select_first(declaration, "property_delegate") or "abstract" in list_modifiers(evaluator, declaration):
        return False
    uses_field = filter_nodes_within(evaluator.source.find_occurrences("field"), declaration)
    return has_token(declaration, "=") or bool(uses_field) or not select_first(declaration, "getter/function_body")


def _iter_getters(evaluator: ConstantEvaluator, declaration: Node) -> Iterator[Member]:
    method = _create_member(evaluator, declaration)
    body = select_first(declaration, "function_body")
    has_inferred_type = method.type_node is None and body is not None and has_token(body, "=")
    returns_value = has_inferred_type or method.type_node is not None
    if returns_value and not select_first(declaration, "function_value_parameters/0"):
        is_boolean = has_inferred_type or evaluator.get_text(method.type_node or declaration) == "Boolean"
        yield create_method_member(method, is_boolean=is_boolean, parameter_count=0)
