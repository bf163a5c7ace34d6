"""The members of a Java class or record, including the getters that Lombok generates."""

import os
import re
from collections.abc import Iterator, Mapping

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.node_paths import select_first, select_nodes
from anchorgate.gates.lockstep.fields.model import UnreadableError
from anchorgate.gates.lockstep.fields.type_readers.jvm_model import (
    Member,
    create_method_member,
    get_visibility,
    list_modifiers,
)
from anchorgate.gates.lockstep.languages.common.annotations import Annotation, find_annotations

FLUENT_CONFIG_PATTERN = re.compile(rb"(?mi)^\s*lombok\.accessors\.fluent\s*=\s*true")
ACCESS_LEVEL_PATTERN = re.compile(r"\b(?:NONE|PRIVATE|PROTECTED|PACKAGE|MODULE)\b")


def list_members(evaluator: ConstantEvaluator, node: Node) -> list[Member]:
    members = []
    for component in select_nodes(node, "parameters/*"):
        field = _create_member(evaluator, component, select_first(component, "name|variable_declarator/name"))
        members += [field._replace(visibility="private"), field._replace(kind="getter", visibility="public")]
    method_names = {evaluator.get_text(name).lower() for name in select_nodes(node, "body/method_declaration/name")}
    class_annotations = find_annotations(evaluator, node)
    for declaration in select_nodes(node, "body/*"):
        modifiers = list_modifiers(evaluator, declaration)
        if declaration.type == "constructor_declaration" or "@JsonCreator" in modifiers:
            members += _iter_parameters(evaluator, declaration)
        elif "static" in modifiers:
            continue
        elif declaration.type == "method_declaration":
            members += _iter_accessors(evaluator, declaration, node)
        elif declaration.type == "field_declaration":
            for name in select_nodes(declaration, "declarator/name"):
                field = _create_member(evaluator, declaration, name)
                members += [field, *_iter_lombok_getters(field, class_annotations, method_names)]
    return members


def _create_member(evaluator: ConstantEvaluator, declaration: Node, name: Node | None) -> Member:
    name, modifiers = name or declaration, list_modifiers(evaluator, declaration)
    return Member(
        evaluator,
        "field",
        evaluator.get_text(name),
        name,
        select_first(declaration, "type"),
        find_annotations(evaluator, declaration),
        get_visibility(modifiers, ""),
        is_transient="transient" in modifiers,
    )


def _iter_parameters(evaluator: ConstantEvaluator, constructor: Node) -> Iterator[Member]:
    for parameter in select_nodes(constructor, "parameters/formal_parameter"):
        member = _create_member(evaluator, parameter, select_first(parameter, "name"))
        if "JsonProperty" in member.annotations:
            yield member._replace(kind="parameter")


def _iter_accessors(evaluator: ConstantEvaluator, declaration: Node, parent: Node) -> Iterator[Member]:
    method = _create_member(evaluator, declaration, select_first(declaration, "name"))
    parameter_count = len(select_nodes(declaration, "parameters/*"))
    return_type = evaluator.get_simple_name(method.type_node or declaration)
    if parameter_count > 1 or (parameter_count == 0 and return_type == "void"):
        return
    if parent.type == "interface_declaration":
        method = method._replace(visibility=method.visibility or "public")
    components = select_nodes(parent, "parameters/*/name")
    if parameter_count == 0 and method.name in map(evaluator.get_text, components):
        yield method._replace(kind="getter")
    else:
        yield create_method_member(method, is_boolean=return_type.lower() == "boolean", parameter_count=parameter_count)


def _iter_lombok_getters(
    field: Member, class_annotations: Mapping[str, Annotation], method_names: set[str]
) -> Iterator[Member]:
    evaluator = field.evaluator
    annotations = {**class_annotations, **field.annotations}
    has_class_getters = not class_annotations.keys().isdisjoint(("Data", "Value"))
    if ("Getter" not in annotations and not has_class_getters) or field.name.startswith("$"):
        return
    getter, accessors = annotations.get("Getter"), annotations.get("Accessors")
    if b"lombok" not in evaluator.source.content:
        return
    if accessors is not None and "prefix" in accessors.arguments:
        raise UnreadableError(accessors.node, "renames the getters")
    is_boolean = evaluator.get_text(field.type_node or field.node) == "boolean"
    method_name = _get_getter_name(field.name, is_boolean=is_boolean)
    if _is_fluent(evaluator, accessors):
        method_name = field.name
    if method_name.lower() in method_names:
        return
    is_restricted = getter is not None and ACCESS_LEVEL_PATTERN.search(evaluator.get_text(getter.node))
    method = field._replace(name=method_name, annotations={}, is_transient=False, visibility="public")
    method = create_method_member(method, is_boolean=is_boolean, parameter_count=0)
    # Only some versions of Lombok copy Jackson's annotations to the accessors, which merges the two properties.
    is_optional = method.name != field.name and not field.annotations.keys().isdisjoint(("JsonProperty", "JsonIgnore"))
    if not is_restricted:
        yield method._replace(is_optional=is_optional)


def _get_getter_name(field_name: str, *, is_boolean: bool) -> str:
    if is_boolean and re.match(r"is[^a-z]", field_name):
        return field_name
    return ("is" if is_boolean else "get") + field_name[0].upper() + field_name[1:]


def _is_fluent(evaluator: ConstantEvaluator, accessors: Annotation | None) -> bool:
    if accessors is not None and "fluent" in accessors.arguments:
        return evaluator.get_text(accessors.arguments["fluent"]) == "true"
    files = evaluator.repository.files
    ancestors = files.list_ancestors(evaluator.source.path) if files.find_by_name("lombok.config") else []
    return any(
        FLUENT_CONFIG_PATTERN.search(files.read_bytes(os.path.join(path, "lombok.config"))) for path in ancestors
    )
