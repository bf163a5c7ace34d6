"""Jackson's properties. The field, getter, setter and constructor parameter of one name share their annotations."""

import re
from collections import defaultdict
from collections.abc import Iterator

from anchorgate.gates.lockstep.evaluator.node_paths import select_nodes
from anchorgate.gates.lockstep.fields.model import (
    OUTSIDE_TYPE_REASON,
    Direction,
    Field,
    NamingPolicy,
    UnreadableError,
    create_wildcard,
    evaluate_string,
    list_deserializer_fields,
    reject_custom_serializer,
    resolve_type,
)
from anchorgate.gates.lockstep.fields.type_readers.global_settings import create_setting_search, iter_settings
from anchorgate.gates.lockstep.fields.type_readers.jackson_naming import find_policy
from anchorgate.gates.lockstep.fields.type_readers.jvm_model import Hierarchy, HierarchyLoader, Member, list_strings
from anchorgate.gates.lockstep.languages.common.jvm_serializers import JVM_SUFFIXES

RENAME_ANNOTATIONS = ("JsonGetter", "JsonProperty", "JsonSetter")
# Each makes a member a property, whatever its visibility.
INCLUDING_ANNOTATIONS = {*RENAME_ANNOTATIONS, "JsonSerialize", "JsonView", "JsonFormat", "JsonTypeInfo"}
INCLUDING_ANNOTATIONS |= {"JsonRawValue", "JsonUnwrapped", "JsonBackReference", "JsonManagedReference"}
RESHAPING_ANNOTATION_PATTERN = re.compile(
    r"Json(?:Filter|Append)\b|JsonFormat\b.*\b(?:ARRAY|STRING)\b|JsonTypeInfo\b.*\bWRAPPER_"
    r"|JsonIdentityInfo\b(?!.*PropertyGenerator)",
    re.DOTALL,
)
TYPE_PROPERTIES = {"CLASS": "@class", "MINIMAL_CLASS": "@c", "NAME": "@type", "SIMPLE_NAME": "@type"}
VISIBILITIES = {
    "ANY": ("public", "protected", "", "private"),
    "NON_PRIVATE": ("public", "protected", ""),
    "PROTECTED_AND_PUBLIC": ("public", "protected"),
    "PUBLIC_ONLY": ("public",),
    "NONE": (),
}
VISIBILITY_SEARCH = create_setting_search(JVM_SUFFIXES, "setVisibility")
KIND_ORDER = ("getter", "field", "parameter", "setter")  # The first that has an annotation decides.


def read_fields(hierarchy: Hierarchy, load_hierarchy: HierarchyLoader) -> list[Field]:
    _reject_reshaping(hierarchy)
    policy = find_policy(hierarchy)
    fields = list(_iter_type_property(hierarchy))
    deserialization = hierarchy.classes[0].annotations.get("JsonDeserialize")
    if deserialization is not None and not deserialization.arguments.keys().isdisjoint(("using", "converter")):
        fields += list_deserializer_fields(deserialization.node)
    for members in _group_members(hierarchy):
        if any_getter := next((member for member in members if member.is_marked("JsonAnyGetter")), None):
            fields.append(create_wildcard(any_getter.node))
        elif unwrapped := next((member for member in members if member.is_marked("JsonUnwrapped")), None):
            fields += _iter_unwrapped_fields(unwrapped, load_hierarchy)
        elif field := _create_field(hierarchy, members, policy):
            fields.append(field)
            fields += (alias for member in members for alias in member.list_aliases("JsonAlias"))
    return _filter_listed_names(hierarchy, fields)


def _reject_reshaping(hierarchy: Hierarchy) -> None:
    """Raise `UnreadableError` unless the class is written as an object of its known properties."""
    if hierarchy.outside_interfaces:  # It may have default getters, or annotations.
        raise UnreadableError(hierarchy.outside_interfaces[0], OUTSIDE_TYPE_REASON)
    for evaluator, node, annotations, members in hierarchy.classes:
        for annotation in annotations.values():
            is_narrowed = annotation is annotations.get("JsonSerialize") and "as" in annotation.arguments
            if is_narrowed and evaluator.find_definitions(annotation.arguments["as"]):
                raise UnreadableError(annotation.node, "serializes it as another type")
            if RESHAPING_ANNOTATION_PATTERN.search(evaluator.get_text(annotation.node)):
                raise UnreadableError(annotation.node, "changes the properties that are written")
        json_value = next((member.node for member in members if member.is_marked("JsonValue")), None)
        reject_custom_serializer(evaluator, node, json_value)


def _group_members(hierarchy: Hierarchy) -> Iterator[list[Member]]:
    """Yield the members of each property that is not ignored, in order of precedence."""
    members_by_name = defaultdict(list)
    for member in (member for jvm_class in hierarchy.classes for member in jvm_class.members):
        name = member.name
        if member.kind == "parameter" and not _has_parameter_names(member):
            name = member.read_rename("JsonProperty") or name
        if not member.is_marked("JsonAnySetter"):
            members_by_name[name].append(member)
    for members in members_by_name.values():
        # An ignored member removes the whole property, unless another member names it explicitly.
        ignored_nodes = {member.node for member in members if member.is_marked("JsonIgnore")}
        ignored_kinds = {member.kind for member in members if member.node in ignored_nodes}
        remaining = [member for member in members if member.kind not in ignored_kinds]
        if not ignored_nodes or any(map(_is_explicit, remaining)):
            yield sorted(remaining, key=lambda member: KIND_ORDER.index(member.kind))


def _has_parameter_names(parameter: Member) -> bool:
    """Spring Boot and Jackson 3 read parameter names, which links a constructor's parameter to its getter."""
    files = parameter.evaluator.repository.files
    is_version_3 = b"tools.jackson" in parameter.evaluator.source.content
    return is_version_3 or any(
        files.find_by_word(word, JVM_SUFFIXES) for word in ("springframework", "ParameterNamesModule")
    )


def _is_explicit(member: Member) -> bool:
    return not INCLUDING_ANNOTATIONS.isdisjoint(member.annotations)


def _create_field(hierarchy: Hierarchy, members: list[Member], policy: NamingPolicy | None) -> Field | None:
    _reject_mapper_visibility(hierarchy, members)
    visible_members = [member for member in members if _is_explicit(member) or _is_visible(hierarchy, member)]
    if not visible_members:
        return None
    renames = (member.read_rename(*RENAME_ANNOTATIONS) for member in members)
    rename = next(filter(None, renames), None)
    direction = _get_direction(members, visible_members)
    is_optional = all(member.is_optional for member in visible_members)
    # A setter without a field or a getter is often a helper.
    is_optional |= all(member.kind == "setter" and not _is_explicit(member) for member in members)
    node = next((member.node for member in members if member.kind == "field"), visible_members[0].node)
    return Field(rename or members[0].name, node, rename is not None, policy, direction, is_optional)


def _reject_mapper_visibility(hierarchy: Hierarchy, members: list[Member]) -> None:
    """Raise `UnreadableError` if a mapper has its own visibility rules, and the property depends on them."""
    kinds = {member.kind for member in members if member.visibility != "none" and not member.is_transient}
    if len(kinds & {"field", "getter"}) != 1 or any(map(_is_explicit, members)):
        return
    settings = iter_settings(hierarchy.classes[0].evaluator, VISIBILITY_SEARCH)
    setting = next((setting for setting in settings if "PropertyAccessor" in setting.value), None)
    if setting is not None and not hierarchy.find_annotation("JsonAutoDetect"):
        reason = f"depends on a mapper's visibility rules ({setting.describe_location()})"
        raise UnreadableError(members[0].node, reason, "annotate it with @JsonProperty or @JsonIgnore")


def _is_visible(hierarchy: Hierarchy, member: Member) -> bool:
    if member.is_transient or member.visibility == "none":
        return False
    level = "ANY" if member.kind == "setter" else "PUBLIC_ONLY"
    if auto_detect := hierarchy.find_annotation("JsonAutoDetect"):
        owner, annotation = auto_detect
        key = f"{member.kind}Visibility"
        if member.kind == "getter" and owner.get_text(member.node).startswith("is"):
            key = "isGetterVisibility"
        if key in annotation.arguments:
            return member.visibility in VISIBILITIES.get(
                owner.get_simple_name(annotation.arguments[key]), VISIBILITIES[level]
            )
    return member.visibility in VISIBILITIES[level]


def _get_direction(members: list[Member], visible_members: list[Member]) -> Direction:
    annotation_text = "".join(member.get_annotation_text("JsonProperty") for member in members)
    is_written = any(member.kind in ("getter", "field") for member in visible_members)
    is_back_reference = any("JsonBackReference" in member.annotations for member in members)
    if "WRITE_ONLY" in annotation_text or is_back_reference or not is_written:
        return "input"
    is_computed = all(member.kind == "getter" and select_nodes(member.node, "^/body") for member in members)
    if "READ_ONLY" in annotation_text or (is_computed and not annotation_text):
        return "output"
    return "both"


def _iter_unwrapped_fields(member: Member, load_hierarchy: HierarchyLoader) -> Iterator[Field]:
    arguments = member.annotations["JsonUnwrapped"].arguments
    prefix, suffix = (
        evaluate_string(member.evaluator, arguments[key]) if key in arguments else "" for key in ("prefix", "suffix")
    )
    hierarchy = load_hierarchy(*resolve_type(member.evaluator, member.type_node or member.node))
    for field in read_fields(hierarchy, load_hierarchy):
        if prefix or suffix:
            yield field._replace(name=prefix + field.get_serialized_name() + suffix, is_renamed=True)
        else:
            yield field


def _iter_type_property(hierarchy: Hierarchy) -> Iterator[Field]:
    type_info = hierarchy.find_annotation("JsonTypeInfo")
    if type_info is None:
        return
    owner, (node, arguments) = type_info
    kind = owner.get_simple_name(arguments.get("use", node))
    if kind in ("NONE", "DEDUCTION") or "EXISTING_PROPERTY" in owner.get_text(node):
        return
    name = evaluate_string(owner, arguments["property"]) if "property" in arguments else TYPE_PROPERTIES.get(kind, "")
    yield Field(name, node, is_renamed=True)


def _filter_listed_names(hierarchy: Hierarchy, fields: list[Field]) -> list[Field]:
    """Apply `@JsonIncludeProperties` and `@JsonIgnoreProperties`, which list serialized names."""
    if (included_names := _read_listed_names(hierarchy, "JsonIncludeProperties")) is not None:
        fields = [field for field in fields if field.get_serialized_name() in included_names]
    ignored_names = _read_listed_names(hierarchy, "JsonIgnoreProperties")
    if not ignored_names or (ignore := hierarchy.find_annotation("JsonIgnoreProperties")) is None:
        return fields
    owner, annotation = ignore
    options = {key for key, value in annotation.arguments.items() if owner.get_text(value) == "true"}
    remaining_fields = []
    for field in fields:
        if field.get_serialized_name() not in ignored_names:
            remaining_fields.append(field)
        elif "allowGetters" in options:
            remaining_fields.append(field._replace(direction="output"))
        elif "allowSetters" in options:
            remaining_fields.append(field._replace(direction="input"))
    return remaining_fields


def _read_listed_names(hierarchy: Hierarchy, annotation_name: str) -> set[str] | None:
    if (listing := hierarchy.find_annotation(annotation_name)) is None:
        return None
    return set(list_strings(*listing))
