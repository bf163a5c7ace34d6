"""The values that Jackson, Gson, Moshi and kotlinx.serialization emit for the members of a Java or Kotlin enum."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from tree_sitter import Node

from anchorgate.core.findings import Location
from anchorgate.core.patterns import compile_lazily
from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.language_definition import Declaration
from anchorgate.gates.lockstep.evaluator.node_paths import NodePath, select_first, select_nodes
from anchorgate.gates.lockstep.evaluator.returns import find_member_result
from anchorgate.gates.lockstep.evaluator.values import (
    Constant,
    Unknown,
    Value,
)
from anchorgate.gates.lockstep.languages.common import calls
from anchorgate.gates.lockstep.languages.common.annotations import (
    Annotation,
    evaluate_rename,
    find_annotations,
    index_arguments,
)
from anchorgate.gates.lockstep.languages.common.calls import apply_to_argument, apply_to_receiver, map_call_names
from anchorgate.gates.lockstep.languages.common.enums import create_enum, create_member_mapping, create_serializer_error
from anchorgate.gates.lockstep.languages.common.external_serializers import iter_field_annotations
from anchorgate.gates.lockstep.languages.common.jackson_strategies import parse_strategy, to_bean_name
from anchorgate.gates.lockstep.languages.common.jvm_serializers import (
    JVM_SUFFIXES,
    find_default_enum_serializer,
    find_enum_serializer,
    find_inherited_json_value,
    find_mapper_feature,
    find_mapper_naming_strategy,
    has_json_value_annotation,
)
from anchorgate.gates.lockstep.languages.common.literals import create_name_constant
from anchorgate.parsers.source.source_file import contains

RENAME_ANNOTATIONS = ("JsonProperty", "SerializedName", "SerialName", "Json", "XmlEnumValue")
DECLARATION_NAME_PATH = "declarator/name|name|variable_declaration/0|identifier"
NUMERIC_SHAPE_PATTERN = compile_lazily(r"\b(?:NUMBER\w*|ARRAY)\b")
CALL_EVALUATORS = {
    **map_call_names(calls.create_case_evaluator(str.lower), ".toLowerCase .lowercase"),
    **map_call_names(calls.create_case_evaluator(str.upper), ".toUpperCase .uppercase"),
    ".values": apply_to_receiver(calls.list_values),
    "String.valueOf": apply_to_argument(calls.create_string_converter()),
    ".replace": calls.evaluate_replace,
    ".name": apply_to_receiver(calls.get_member_name),
    ".map": calls.evaluate_projection,
}

Arguments = Mapping[str | int, Node]
MemberEvaluator = Callable[[Node, int], Value]  # Takes a member and its ordinal.


class NameSettings(NamedTuple):
    """The location where each Jackson setting that changes an enum's names is enabled."""

    index_feature: Location | None = None
    to_string_feature: Location | None = None
    lowercase_feature: Location | None = None
    naming_strategy: Node | None = None  # The expression that names it.
    default_serializer: Node | None = None


class JvmEnumEvaluator(NamedTuple):
    """Evaluates the enums of one JVM language."""

    members_path: NodePath
    declaration_paths: tuple[NodePath, ...]  # From the enum to its fields and methods.
    # Returns the fields of one member, given the enum, the member's arguments and its built-in properties.
    evaluate_fields: Callable[[ConstantEvaluator, Node, Arguments, Mapping[str, Value]], dict[str, Value]]

    def evaluate_serialized_values(self, evaluator: ConstantEvaluator, enum: Node) -> Value:
        """Return the members of `enum` with their serialized values."""
        return create_enum(evaluator, self._iter_values(evaluator, enum, self._select_serializer(evaluator, enum)))

    def _select_serializer(self, evaluator: ConstantEvaluator, enum: Node) -> MemberEvaluator:
        """Apply Jackson's order of precedence: a serializer class, `@JsonValue`, the shape, and then the names."""
        annotations = find_annotations(evaluator, enum)
        if serializer := find_enum_serializer(evaluator, enum):
            if "ToStringSerializer" in evaluator.repository.get_owner(serializer).get_text(serializer):
                return partial(self._evaluate_method, evaluator, enum, "toString")
            return lambda member, ordinal: _create_serializer_error(evaluator, enum, serializer)
        if name := self._find_json_value(evaluator, enum):
            return partial(self._evaluate_for_member, evaluator, enum, name)
        field_shapes = iter_field_annotations(evaluator, enum, JVM_SUFFIXES, ("JsonFormat",))
        for owner, field_shape in field_shapes:
            if NUMERIC_SHAPE_PATTERN.search(owner.get_text(field_shape.node)):
                settings = NameSettings(index_feature=owner.source.get_location(field_shape.node))
                return partial(self._evaluate_name, evaluator, enum, settings)
        if shape := annotations.get("JsonFormat"):
            if NUMERIC_SHAPE_PATTERN.search(evaluator.get_text(shape.node)):
                return lambda member, ordinal: Constant(ordinal, _get_member_name(evaluator, member))
            if "OBJECT" in evaluator.get_text(shape.node):
                return lambda member, ordinal: _create_serializer_error(evaluator, enum, shape.node)
        return partial(self._evaluate_name, evaluator, enum, _find_name_settings(evaluator, annotations))

    def _evaluate_name(
        self, evaluator: ConstantEvaluator, enum: Node, settings: NameSettings, member: Node, ordinal: int
    ) -> Value:
        """Return the explicit name of `member`, or else its own name as `settings` convert it."""
        name = _get_member_name(evaluator, member)
        if settings.default_serializer:
            return _create_serializer_error(evaluator, enum, settings.default_serializer)
        if settings.index_feature and not settings.naming_strategy:
            return Constant(ordinal, name, setting=settings.index_feature)
        if new_name := evaluate_rename(evaluator, find_annotations(evaluator, member), RENAME_ANNOTATIONS):
            return new_name
        value: Value = create_name_constant(evaluator, name)
        if settings.naming_strategy:
            value = _apply_naming_strategy(evaluator, enum, name, settings.naming_strategy)
        elif settings.to_string_feature:
            value = self._evaluate_method(evaluator, enum, "toString", member, ordinal)
        if not isinstance(value, Constant):
            return value
        if settings.lowercase_feature:
            return value._replace(value=str(value.value).lower(), setting=settings.lowercase_feature)
        return value._replace(setting=value.setting or settings.to_string_feature)

    def _evaluate_method(
        self, evaluator: ConstantEvaluator, enum: Node, method_name: str, member: Node, ordinal: int
    ) -> Value:
        """Return the result of a method that defaults to the name of `member`, as `toString` does."""
        declarations_by_scope = evaluator.get_declarations_by_scope(method_name)
        if methods := declarations_by_scope.get(member) or declarations_by_scope.get(enum):
            return self._evaluate_for_member(evaluator, enum, methods[0].name, member, ordinal)
        return create_name_constant(evaluator, _get_member_name(evaluator, member))

    def evaluate_for_each_member(self, evaluator: ConstantEvaluator, declaration: Declaration) -> Value | None:
        """Return the value of `declaration` for each member if it is an instance field or method of an enum."""
        enum, name = declaration.scope, declaration.name
        members = select_nodes(enum, self.members_path)
        declaring_node = next((node for node in self._iter_declarations(enum) if contains(node, name)), None)
        if not members or declaring_node is None:
            return None
        if re.search(r"\bstatic\b", evaluator.get_text(select_first(declaring_node, "modifiers") or name)):
            return None
        evaluate_member = partial(self._evaluate_for_member, evaluator, enum, name)
        return create_member_mapping(evaluator, self._iter_values(evaluator, enum, evaluate_member))

    def _iter_values(
        self, evaluator: ConstantEvaluator, enum: Node, evaluate_member: MemberEvaluator
    ) -> Iterator[tuple[Node, Value]]:
        for ordinal, member in enumerate(select_nodes(enum, self.members_path)):
            yield _get_member_name(evaluator, member), evaluate_member(member, ordinal)

    def _iter_declarations(self, enum: Node) -> Iterator[Node]:
        for path in self.declaration_paths:
            yield from select_nodes(enum, path)

    def _find_json_value(self, evaluator: ConstantEvaluator, enum: Node) -> Node | None:
        """Return the name of the member of `enum`, or of an interface in any file, that has `@JsonValue`."""
        for node in self._iter_declarations(enum):
            if has_json_value_annotation(evaluator, node):
                return select_first(node, DECLARATION_NAME_PATH)
        name = select_first(find_inherited_json_value(evaluator, enum), DECLARATION_NAME_PATH)
        if name is None:
            return None
        text = evaluator.repository.get_owner(name).get_text(name)
        # Lombok generates the getter of a field.
        property_name = re.sub(r"^get(\w)", lambda match: match[1].lower(), text)
        for candidate in (text, property_name):
            if overrides := evaluator.get_declarations_by_scope(candidate).get(enum):
                return overrides[0].name
        return name

    def _evaluate_for_member(
        self, evaluator: ConstantEvaluator, enum: Node, name: Node, member: Node, ordinal: int
    ) -> Value:
        """Return the value of the field or method `name` for one `member` of `enum`."""
        member_name = _get_member_name(evaluator, member)
        fields: dict[str, Value] = {
            "name": create_name_constant(evaluator, member_name),
            "ordinal": Constant(ordinal, member_name),
        }
        arguments = index_arguments(evaluator, select_nodes(member, "arguments/*|value_arguments/*"))
        fields |= self.evaluate_fields(evaluator, enum, arguments, fields)
        owner = evaluator.repository.get_owner(name)
        name_text = owner.get_text(name)
        if overrides := evaluator.get_declarations_by_scope(name_text).get(member):  # In the member's own body.
            owner, declaration = evaluator, overrides[0]
        elif (inherited := owner.find_declaration(name)) is None:
            return fields.get(name_text, Unknown(name))
        elif name_text in fields and not owner.is_function(inherited):
            return fields[name_text]
        else:
            declaration = inherited
        expression = declaration.value
        if expression is not None and expression.type != "getter":
            expression = find_member_result(owner, expression, "this", evaluator.source.get_name(member_name))
        value = owner.evaluate_with_variables(fields, expression, name)
        if isinstance(value, Constant):
            return value._replace(node=member_name)
        return value


def _find_name_settings(evaluator: ConstantEvaluator, annotations: Mapping[str, Annotation]) -> NameSettings:
    """Return the settings for an enum with `annotations`. Jackson's do not reach one that kotlinx or Moshi writes."""
    if "Serializable" in annotations or "JsonClass" in annotations:
        return NameSettings()
    settings = NameSettings(
        index_feature=find_mapper_feature(evaluator, "WRITE_ENUMS_USING_INDEX"),
        to_string_feature=find_mapper_feature(evaluator, "WRITE_ENUMS_USING_TO_STRING"),
        lowercase_feature=find_mapper_feature(evaluator, "WRITE_ENUMS_TO_LOWERCASE"),
        naming_strategy=find_mapper_naming_strategy(evaluator),
        default_serializer=find_default_enum_serializer(evaluator),
    )
    if "JsonFormat" in annotations:  # The shape `STRING` overrides the mapper.
        settings = settings._replace(index_feature=None)
    if naming := annotations.get("EnumNaming"):
        settings = settings._replace(naming_strategy=next(iter(naming.arguments.values()), naming.node))
    return settings


def _apply_naming_strategy(evaluator: ConstantEvaluator, enum: Node, name: Node, strategy: Node) -> Value:
    """Return the member `name` as the expression `strategy`, in any file, converts it."""
    source = evaluator.repository.get_owner(strategy).source
    convert = parse_strategy(source.get_text(strategy))
    if convert is None:
        return _create_serializer_error(evaluator, enum, strategy)
    bean_name = to_bean_name(evaluator.source.get_name(name))
    return Constant(convert(bean_name), name, setting=source.get_location(strategy))


def _create_serializer_error(evaluator: ConstantEvaluator, enum: Node, serializer: Node) -> Unknown:
    name = select_first(enum, "name") or enum
    hint = f'bind a field of its members, as in symbol = "{evaluator.get_text(name)}.value"'
    return create_serializer_error(evaluator, name, serializer, hint)


def _get_member_name(evaluator: ConstantEvaluator, member: Node) -> Node:
    return evaluator.get_name_node(member) or member
