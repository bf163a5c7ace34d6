"""The instance members of a C# type, from all its partial declarations and base classes."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator, Definition
from anchorgate.gates.lockstep.evaluator.node_paths import select_first, select_nodes
from anchorgate.gates.lockstep.fields.model import (
    NOT_AN_OBJECT_REASON,
    OUTSIDE_TYPE_REASON,
    UnreadableError,
    evaluate_string,
    reject_custom_serializer,
    require_valid_syntax,
)
from anchorgate.gates.lockstep.imports.namespaces import GLOBAL_NAMESPACE
from anchorgate.gates.lockstep.languages.common.annotations import Annotation, find_annotations, list_supertypes
from anchorgate.gates.lockstep.languages.csharp.serializers import find_converter_class

TYPE_DECLARATIONS = ("class_declaration", "record_declaration", "struct_declaration", "interface_declaration")
INTERFACE_NAME_PATTERN = re.compile(r"I(?!Enumerable|Collection|List|Dictionary|ReadOnly|Serializable)[A-Z]|[Oo]bject$")


class Member(NamedTuple):
    name: str
    node: Node
    attributes: Mapping[str, tuple[ConstantEvaluator, Annotation]]
    is_public: bool
    is_field: bool = False
    is_settable: bool = True
    has_getter: bool = True
    has_restricted_getter: bool = False

    def is_readable(self, is_included: bool) -> bool:
        """An attribute that includes the member also gives access to a getter that is not public."""
        return self.has_getter and (is_included or not self.has_restricted_getter)

    def get_attribute_text(self, name: str) -> str:
        if name not in self.attributes:
            return ""
        evaluator, attribute = self.attributes[name]
        return evaluator.get_text(attribute.node)

    def read_argument(self, attribute_name: str, keys: tuple[str | int, ...]) -> str | None:
        if attribute_name not in self.attributes:
            return None
        evaluator, (_, arguments) = self.attributes[attribute_name]
        return next((evaluate_string(evaluator, arguments[key]) for key in keys if key in arguments), None)


class TypePart(NamedTuple):
    evaluator: ConstantEvaluator
    node: Node
    attributes: Mapping[str, Annotation]
    members: list[Member]


def list_type_parts(evaluator: ConstantEvaluator, reference: Node) -> list[TypePart]:
    """Return the declarations of the type that `reference` names, followed by those of its base classes."""
    parts = [_read_part(*declaration) for declaration in _find_declarations(evaluator, reference)]
    if not parts:
        raise UnreadableError(reference, OUTSIDE_TYPE_REASON)
    if len(parts) > 1 and not all("partial" in _list_modifiers(part.evaluator, part.node) for part in parts):
        raise UnreadableError(reference, "is defined more than once")
    base_parts: dict[Node, TypePart] = {}
    for owner, node, *_ in parts:
        for base in _iter_bases(owner, node):
            base_parts |= {part.node: part for part in list_type_parts(owner, base)}
    return [*parts, *base_parts.values()]


def _find_declarations(evaluator: ConstantEvaluator, reference: Node) -> list[tuple[ConstantEvaluator, Node]]:
    """Return the declarations that have as many type parameters as `reference`, from every file if it is partial."""
    definitions = evaluator.find_definitions(reference)
    if any("partial" in _list_modifiers(owner, declaration.value) for owner, declaration in definitions):
        owner, declaration = definitions[0]
        path = owner.get_package_path() + owner.get_qualified_name(declaration.name)
        targets = evaluator.repository.get_import_resolver("csharp").find_path([GLOBAL_NAMESPACE], path)
        definitions = list(dict.fromkeys([*definitions, *(item for item in targets if isinstance(item, Definition))]))
    arity = len(select_nodes(reference, "type_argument_list/*|name/type_argument_list/*"))
    if select_first(reference, "^/name") == reference:
        arity = len(select_nodes(reference, "^/type_parameter_list/*"))
    return [
        (owner, node)
        for owner, declaration in definitions
        for node in owner.list_fragments(declaration.value or declaration.name)
        if len(select_nodes(node, "type_parameter_list/*")) == arity
    ]


def _iter_bases(evaluator: ConstantEvaluator, node: Node) -> Iterator[Node]:
    """Yield the base class of `node`, or the bases of an interface. An outside interface is known by its name."""
    for supertype in list_supertypes(node):
        reference = select_first(supertype, "type") or supertype
        declarations = _find_declarations(evaluator, reference)
        if declarations:
            if declarations[0][1].type != "interface_declaration" or node.type == "interface_declaration":
                yield reference
        elif reference.type != "argument_list" and not INTERFACE_NAME_PATTERN.match(
            evaluator.get_simple_name(reference)
        ):
            yield reference


def _read_part(evaluator: ConstantEvaluator, node: Node) -> TypePart:
    if node.type not in TYPE_DECLARATIONS:
        raise UnreadableError(select_first(node, "name") or node, NOT_AN_OBJECT_REASON)
    require_valid_syntax(evaluator, node)
    attributes = find_annotations(evaluator, node)
    converter = attributes["JsonConverter"].node if "JsonConverter" in attributes else None
    reject_custom_serializer(evaluator, node, converter or find_converter_class(evaluator, node))
    if "JsonObject" in attributes and ".Fields" in evaluator.get_text(attributes["JsonObject"].node):
        raise UnreadableError(attributes["JsonObject"].node, "serializes the compiler's backing fields")
    members = [
        member for declaration in select_nodes(node, "body/*") for member in _iter_members(evaluator, declaration, node)
    ]
    if node.type == "record_declaration":
        members += (_read_parameter(evaluator, item) for item in select_nodes(node, "parameter_list/parameter"))
    return TypePart(evaluator, node, attributes, members)


def _iter_members(evaluator: ConstantEvaluator, declaration: Node, parent: Node) -> Iterator[Member]:
    if declaration.type in ("preproc_else", "preproc_elif"):
        raise UnreadableError(declaration, "selects members at compile time")
    if declaration.type == "preproc_if":
        for child in select_nodes(declaration, "*"):
            yield from _iter_members(evaluator, child, parent)
    modifiers = _list_modifiers(evaluator, declaration)
    if not modifiers.isdisjoint(("static", "const")) or select_first(declaration, "explicit_interface_specifier"):
        return
    is_public = "public" in modifiers or parent.type == "interface_declaration"
    if declaration.type == "field_declaration":
        for name in select_nodes(declaration, "variable_declaration/variable_declarator/name"):
            yield _create_member(evaluator, declaration, name, is_public=is_public)._replace(is_field=True)
    elif declaration.type == "property_declaration":
        member = _create_member(evaluator, declaration, select_first(declaration, "name"), is_public=is_public)
        accessors = select_nodes(declaration, "accessors/accessor_declaration")
        getter = next((node for node in accessors if any(child.type == "get" for child in node.children)), None)
        # A constructor can set a property that has only an automatic getter.
        is_computed = not accessors or (accessors == [getter] and select_first(getter, "body") is not None)
        yield member._replace(
            is_settable=not is_computed,
            has_getter=getter is not None or not accessors,
            has_restricted_getter=bool(_list_modifiers(evaluator, getter)),
        )


def _read_parameter(evaluator: ConstantEvaluator, parameter: Node) -> Member:
    """An attribute of a record's parameter applies to the property only if it has the target `property:`."""
    member = _create_member(evaluator, parameter, select_first(parameter, "name"), is_public=True)
    attributes = {
        name: (owner, attribute)
        for name, (owner, attribute) in member.attributes.items()
        if re.match(r"\[\s*property\s*:", evaluator.get_text(attribute.node.parent or parameter))
    }
    return member._replace(attributes=attributes)


def _create_member(evaluator: ConstantEvaluator, declaration: Node, name: Node | None, *, is_public: bool) -> Member:
    name = name or declaration
    attributes = {key: (evaluator, attribute) for key, attribute in find_annotations(evaluator, declaration).items()}
    return Member(evaluator.get_text(name).removeprefix("@"), name, attributes, is_public)


def _list_modifiers(evaluator: ConstantEvaluator, declaration: Node | None) -> set[str]:
    return set(map(evaluator.get_text, select_nodes(declaration, "modifier"))) if declaration else set()
