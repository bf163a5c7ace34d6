"""Gson, Moshi and kotlinx.serialization, which serialize a class's fields and never call its getters."""

import re
from collections.abc import Callable, Iterator

from anchorgate.gates.lockstep.evaluator.node_paths import select_first
from anchorgate.gates.lockstep.fields.model import (
    Field,
    NamingPolicy,
    convert_explicit_name,
    evaluate_string,
    merge_directions,
)
from anchorgate.gates.lockstep.fields.type_readers.global_settings import (
    create_setting_search,
    iter_settings,
    select_policy,
)
from anchorgate.gates.lockstep.fields.type_readers.jvm_model import Hierarchy, JvmClass, Member, list_modifiers
from anchorgate.gates.lockstep.languages.common.jvm_serializers import JVM_SUFFIXES

GSON_POLICY_SEARCH = create_setting_search(JVM_SUFFIXES, "setFieldNamingPolicy", "setFieldNamingStrategy")
GSON_EXPOSE_SEARCH = create_setting_search(JVM_SUFFIXES, "excludeFieldsWithoutExposeAnnotation")
KOTLINX_POLICY_SEARCH = create_setting_search((".kt",), "namingStrategy")
GSON_BOUNDARY_PATTERN = re.compile(r"(?<=.)(?=[A-Z])")
KOTLINX_BOUNDARY_PATTERN = re.compile(r"(?<=[^A-Z_])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
GSON_POLICIES: dict[str, Callable[[str], str]] = {
    "IDENTITY": str,
    "UPPER_CAMEL_CASE": lambda name: re.sub(r"[A-Za-z]", lambda letter: letter[0].upper(), name, count=1),
    "LOWER_CASE_WITH_UNDERSCORES": lambda name: GSON_BOUNDARY_PATTERN.sub("_", name).lower(),
    "UPPER_CASE_WITH_UNDERSCORES": lambda name: GSON_BOUNDARY_PATTERN.sub("_", name).upper(),
    "LOWER_CASE_WITH_DASHES": lambda name: GSON_BOUNDARY_PATTERN.sub("-", name).lower(),
    "LOWER_CASE_WITH_DOTS": lambda name: GSON_BOUNDARY_PATTERN.sub(".", name).lower(),
}
KOTLINX_POLICIES: dict[str, Callable[[str], str]] = {
    "SnakeCase": lambda name: KOTLINX_BOUNDARY_PATTERN.sub("_", name).lower(),
    "KebabCase": lambda name: KOTLINX_BOUNDARY_PATTERN.sub("-", name).lower(),
}


def _read_gson_fields(hierarchy: Hierarchy) -> list[Field]:
    evaluator, node, *_ = hierarchy.classes[0]
    settings = iter_settings(evaluator, GSON_POLICY_SEARCH)
    policy = select_policy(evaluator, node, settings, lambda name: GSON_POLICIES.get(name.rpartition(".")[2]))
    members = list(_iter_fields(hierarchy.classes))
    has_exposed_fields = any("Expose" in member.annotations for member in members)
    is_opt_in = has_exposed_fields and any(iter_settings(evaluator, GSON_EXPOSE_SEARCH))
    fields = []
    for member in members:
        field = _create_field(member, "SerializedName", policy)
        if not is_opt_in:
            fields += [field, *member.list_aliases("SerializedName", "alternate")]
        elif exposure := "".join(member.get_annotation_text("Expose").split()):
            is_read, is_written = (not re.search(rf"\b{key}=false", exposure) for key in ("deserialize", "serialize"))
            fields += merge_directions(field if is_read else None, field if is_written else None)
    return fields


def _read_moshi_fields(hierarchy: Hierarchy) -> list[Field]:
    members = _iter_fields(hierarchy.classes)
    members = (member for member in members if not re.search(r"ignore\s*=\s*true", member.get_annotation_text("Json")))
    return [_create_field(member, "Json", None) for member in members]


def _read_kotlinx_fields(hierarchy: Hierarchy) -> list[Field]:
    """A naming strategy also converts explicit names. A sealed supertype adds a discriminator if it is the caller's."""
    evaluator, node, *_ = hierarchy.classes[0]
    classes = [jvm_class for jvm_class in hierarchy.classes if "Serializable" in jvm_class.annotations]
    settings = iter_settings(evaluator, KOTLINX_POLICY_SEARCH)
    policy = select_policy(evaluator, node, settings, lambda name: KOTLINX_POLICIES.get(name.rpartition(".")[2]))
    fields = [convert_explicit_name(_create_field(member, "SerialName", policy)) for member in _iter_fields(classes)]
    fields += (alias for member in _iter_fields(classes) for alias in member.list_aliases("JsonNames"))
    if any("sealed" in list_modifiers(jvm_class.evaluator, jvm_class.node) for jvm_class in classes):
        name = "type"
        if discriminator := hierarchy.find_annotation("JsonClassDiscriminator"):
            owner, annotation = discriminator
            name = evaluate_string(owner, next(iter(annotation.arguments.values()), annotation.node))
        fields.append(Field(name, select_first(node, "name") or node, is_renamed=True, is_optional=True))
    return fields


def _iter_fields(classes: list[JvmClass]) -> Iterator[Member]:
    members = (member for jvm_class in classes for member in jvm_class.members)
    return (member for member in members if member.kind == "field" and not member.is_transient)


def _create_field(member: Member, rename_annotation: str, policy: NamingPolicy | None) -> Field:
    rename = member.read_rename(rename_annotation)
    return Field(member.name if rename is None else rename, member.node, rename is not None, policy)


READERS = {"gson": _read_gson_fields, "moshi": _read_moshi_fields, "kotlinx": _read_kotlinx_fields}
