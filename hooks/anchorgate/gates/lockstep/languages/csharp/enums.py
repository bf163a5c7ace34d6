"""Evaluates a C# enum to what its JSON converter writes."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from anchorgate.core.findings import Location
from anchorgate.core.patterns import compile_lazily
from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.node_paths import select_first, select_nodes
from anchorgate.gates.lockstep.evaluator.text_search import TextSearch, find_hits
from anchorgate.gates.lockstep.evaluator.values import Constant, Unknown, Value, compute_next_ordinal, get_integer
from anchorgate.gates.lockstep.languages.common.annotations import evaluate_rename, find_annotations
from anchorgate.gates.lockstep.languages.common.enums import create_enum, create_serializer_error
from anchorgate.gates.lockstep.languages.common.external_serializers import (
    find_any_enum_serializer,
    iter_field_annotations,
)
from anchorgate.gates.lockstep.languages.csharp.serializers import (
    NAMING_POLICY_PATTERN,
    find_converter_class,
    get_naming_policy,
)
from anchorgate.parsers.source.source_file import iter_ancestors

SYSTEM_CONVERTER = "JsonStringEnumConverter"
NEWTONSOFT_CONVERTER = "StringEnumConverter"
NUMBER_CONVERTER = "JsonNumberEnumConverter"
RENAME_ATTRIBUTES_BY_CONVERTER = {
    SYSTEM_CONVERTER: ("JsonStringEnumMemberName",),
    NEWTONSOFT_CONVERTER: ("EnumMember",),
    "JsonStringEnumMemberConverter": ("EnumMember", "JsonPropertyName"),
    NUMBER_CONVERTER: (),
}
ALL_RENAME_ATTRIBUTES = ("JsonStringEnumMemberName", "EnumMember", "JsonPropertyName")
CONVERTER_NAME_PATTERN = compile_lazily(rf"\b(?:{'|'.join(RENAME_ATTRIBUTES_BY_CONVERTER)})\b")
# Newtonsoft's older spellings of camel case.
CAMEL_CASE_FLAG_PATTERN = compile_lazily(r"(?:Converter\(|,|camelCaseText:)\s*true\b")
REGISTRATION_SEARCH = TextSearch((".cs",), (b"EnumConverter", b"EnumMemberConverter"), rb"new\s+(?:\w+\.)*(\w+)")
CONVERTER_CLASS_SEARCH = TextSearch(
    (".cs",), (b"Converter",), rb"class\s+(\w+)[^{};:]{0,200}:\s*[\w.]*(?:JsonConverter|StringEnumConverter)"
)
CUSTOM_REGISTRATION_SEARCH = REGISTRATION_SEARCH._replace(keywords=(b"Converters",))


class Converter(NamedTuple):
    name: str  # A key of `RENAME_ATTRIBUTES_BY_CONVERTER`.
    policy: str  # The name of the naming policy, or "".
    location: Location

    def get_naming_policy(self) -> Callable[[str], str]:
        return get_naming_policy(self.policy, is_newtonsoft=self.name == NEWTONSOFT_CONVERTER)


def evaluate_enum(evaluator: ConstantEvaluator, node: Node) -> Value:
    if else_branch := select_first(node, "body/preproc_else|body/preproc_elif"):
        return Unknown(else_branch, "selects members at compile time")
    return create_enum(evaluator, _iter_members(evaluator, node))


def _iter_members(evaluator: ConstantEvaluator, node: Node) -> Iterator[tuple[Node, Value]]:
    """Yield the name and the serialized value of each member of the enum `node`.

    Without a converter or a rename, the serializer's options select names or numbers, so the value has both.
    """
    converter = _select_converter(evaluator, node)
    rename_attributes: tuple[str, ...] = ALL_RENAME_ATTRIBUTES
    if isinstance(converter, Converter):
        rename_attributes = RENAME_ATTRIBUTES_BY_CONVERTER[converter.name]
    members = select_nodes(node, "body/enum_member_declaration")
    renames = [evaluate_rename(evaluator, find_annotations(evaluator, member), rename_attributes) for member in members]
    has_renames = any(renames)
    ordinals_by_name: dict[str, Value] = {}
    ordinal: Value | None = None
    for member, rename in zip(members, renames, strict=True):
        name = select_first(member, "name") or member
        if expression := select_first(member, "value"):
            ordinal = evaluator.evaluate_with_variables(ordinals_by_name, expression)
        else:
            ordinal = compute_next_ordinal(ordinal, name)
        member_name = evaluator.get_text(name).removeprefix("@")
        ordinals_by_name[member_name] = ordinal
        if isinstance(converter, Unknown):
            yield name, converter
        elif rename is not None:
            yield name, rename
        elif converter is None:
            yield name, Constant(member_name, name, ordinal=None if has_renames else get_integer(ordinal))
        elif converter.name == NUMBER_CONVERTER:
            yield name, ordinal
        else:
            yield name, Constant(converter.get_naming_policy()(member_name), name, setting=converter.location)


def _select_converter(evaluator: ConstantEvaluator, enum: Node) -> Converter | Unknown | None:
    """Return the converter of `enum`: `Unknown` for a custom one, and None if the repository does not determine it."""
    name = select_first(enum, "name") or enum
    property_converters = {}
    for owner, property_attribute in iter_field_annotations(evaluator, enum, (".cs",), ("JsonConverter",)):
        converter = _parse_converter(owner, property_attribute.node)
        if converter is None:
            return create_serializer_error(evaluator, name, property_attribute.node)
        property_converters[converter.name, converter.policy] = converter
    if len(property_converters) == 1:  # In both libraries, a property's converter has the highest precedence.
        return next(iter(property_converters.values()))
    return _select_type_converter(evaluator, enum, name)


def _select_type_converter(evaluator: ConstantEvaluator, enum: Node, name: Node) -> Converter | Unknown | None:
    """Return the converter from the attribute of `enum`, whose name node is `name`, or from the options."""
    attribute = find_annotations(evaluator, enum).get("JsonConverter")
    declared_converter = attribute and _parse_converter(evaluator, attribute.node)
    if attribute is not None and declared_converter is None:
        return create_serializer_error(evaluator, name, attribute.node)
    converter_class = find_converter_class(evaluator, enum)
    if converter_class is None and declared_converter is None:
        converter_class = find_any_enum_serializer(
            evaluator.repository, CONVERTER_CLASS_SEARCH, CUSTOM_REGISTRATION_SEARCH
        )
    if converter_class is not None:
        return create_serializer_error(evaluator, name, converter_class)
    registered_converter = _find_registered_converter(evaluator, evaluator.get_text(name))
    if declared_converter is None or registered_converter is None:
        return declared_converter or registered_converter
    # System.Text.Json prefers a converter in the options to the type's attribute. Newtonsoft does the reverse.
    if declared_converter.name == registered_converter.name == SYSTEM_CONVERTER:
        return registered_converter
    return declared_converter


def _find_registered_converter(evaluator: ConstantEvaluator, enum_name: str) -> Converter | None:
    """Return the converter that production code creates for the enum, unless it creates different ones."""
    converters = {}
    for converter_name in RENAME_ATTRIBUTES_BY_CONVERTER:
        for owner, name, _ in find_hits(evaluator, REGISTRATION_SEARCH, converter_name):
            creations = (node for node in iter_ancestors(name) if node.type == "object_creation_expression")
            type_argument = select_first(name, "^/type_argument_list/0")
            if type_argument is not None and owner.get_simple_name(type_argument) != enum_name:
                continue
            if converter := _parse_converter(owner, next(creations, name)):
                converters[converter.name, converter.policy] = converter
    if len(converters) != 1:
        return None
    return next(iter(converters.values()))


def _parse_converter(evaluator: ConstantEvaluator, node: Node) -> Converter | None:
    """Return the library converter that the attribute or `new` expression `node` names."""
    text = evaluator.get_text(node)
    name = CONVERTER_NAME_PATTERN.search(text)
    if name is None:
        return None
    location = evaluator.source.get_location(node)
    if policy := NAMING_POLICY_PATTERN.search(text):
        return Converter(name[0], policy[0], location)
    if name[0] == NEWTONSOFT_CONVERTER and CAMEL_CASE_FLAG_PATTERN.search(text):
        return Converter(name[0], "CamelCase", location)
    return Converter(name[0], "", location)
