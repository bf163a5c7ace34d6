"""The properties that System.Text.Json or Newtonsoft.Json writes for a C# class, record or struct."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.language_definition import Declaration
from anchorgate.gates.lockstep.evaluator.values import Unknown
from anchorgate.gates.lockstep.fields.model import (
    Field,
    NamingPolicy,
    convert_explicit_name,
    create_wildcard,
    evaluate_string,
    merge_directions,
)
from anchorgate.gates.lockstep.fields.type_readers.csharp_members import Member, TypePart, list_type_parts
from anchorgate.gates.lockstep.fields.type_readers.global_settings import (
    create_setting_search,
    iter_settings,
    select_policy,
)
from anchorgate.gates.lockstep.languages.csharp.serializers import NAMING_POLICY_PATTERN, get_naming_policy

CASE_CONVERTERS = {
    case: get_naming_policy(policy, is_newtonsoft=False)
    for case, policy in (("camel", "CamelCase"), ("snake", "SnakeCase"), ("kebab", "KebabCase"))
}
SYSTEM_POLICY_SEARCH = create_setting_search((".cs",), "PropertyNamingPolicy")
NEWTONSOFT_POLICY_SEARCH = create_setting_search((".cs",), "ContractResolver", "NamingStrategy")
INCLUDE_FIELDS_SEARCH = create_setting_search((".cs",), "IncludeFields")
IDENTITY_POLICY_PATTERN = re.compile(r"\b(?:null|Unspecified|DefaultContractResolver|DefaultNamingStrategy)\b")
RENAME_KEYS = {"JsonProperty": (0, "PropertyName", "propertyName"), "DataMember": ("Name",)}


class Selection(NamedTuple):
    """What a serializer does with one member."""

    rename: str | None
    is_read: bool
    is_written: bool


def read_fields(evaluator: ConstantEvaluator, declaration: Declaration) -> list[Field]:
    parts = list_type_parts(evaluator, declaration.name)
    is_newtonsoft = _is_newtonsoft_type(parts)
    policy = _find_policy(parts, is_newtonsoft=is_newtonsoft)
    select_member = _select_newtonsoft_member if is_newtonsoft else _select_system_member
    fields = [] if is_newtonsoft else list(_iter_discriminator(parts))
    for member in _merge_overrides(parts, inherits_attributes=is_newtonsoft):
        if "JsonExtensionData" in member.attributes:
            fields.append(create_wildcard(member.node))
        elif selection := select_member(member, parts):
            rename, is_read, is_written = selection
            field = Field(member.name if rename is None else rename, member.node, rename is not None, policy)
            fields += merge_directions(field if is_read else None, field if is_written else None)
    settings = iter_settings(evaluator, NEWTONSOFT_POLICY_SEARCH) if is_newtonsoft else ()
    if any(setting.value.endswith("CamelCasePropertyNamesContractResolver") for setting in settings):
        return list(map(convert_explicit_name, fields))
    return fields


def _is_newtonsoft_type(parts: list[TypePart]) -> bool:
    """Decide by the type's own files, or else by the repository."""
    contents = [part.evaluator.source.content for part in parts]
    if any(b"System.Text.Json" in content or b"JsonPropertyName" in content for content in contents):
        return False
    if any(re.search(rb"Newtonsoft\.Json|\[JsonProperty\b|\bDataContract\b", content) for content in contents):
        return True
    files = parts[0].evaluator.repository.files
    return bool(files.find_by_word("AddNewtonsoftJson", (".cs",))) or (
        bool(files.find_by_word("Newtonsoft", (".cs",))) and not files.find_by_word("System.Text.Json", (".cs",))
    )


def _merge_overrides(parts: list[TypePart], *, inherits_attributes: bool) -> list[Member]:
    members: dict[str, Member] = {}
    for member in (member for part in parts for member in part.members):
        derived = members.setdefault(member.name, member)
        if inherits_attributes and derived is not member:
            members[member.name] = derived._replace(attributes={**member.attributes, **derived.attributes})
    return list(members.values())


def _select_system_member(member: Member, parts: list[TypePart]) -> Selection | None:
    is_included = "JsonInclude" in member.attributes
    if member.is_field and not is_included:
        settings = iter_settings(parts[0].evaluator, INCLUDE_FIELDS_SEARCH)
        if not member.is_public or not any(setting.value == "true" for setting in settings):
            return None
    condition = re.search(r"Never|When\w+", member.get_attribute_text("JsonIgnore"))
    if not (member.is_public or is_included) or ("JsonIgnore" in member.attributes and condition is None):
        return None
    is_read = member.is_settable and (condition is None or condition[0] != "WhenReading")
    is_written = member.is_readable(is_included) and (condition is None or condition[0] != "WhenWriting")
    return Selection(member.read_argument("JsonPropertyName", (0, "name")), is_read, is_written)


def _select_newtonsoft_member(member: Member, parts: list[TypePart]) -> Selection | None:
    if not member.attributes.keys().isdisjoint(("JsonIgnore", "IgnoreDataMember", "NonSerialized")):
        return None
    has_contract = any("DataContract" in part.attributes for part in parts)
    names = ("JsonProperty", "DataMember") if has_contract else ("JsonProperty",)
    is_included = not member.attributes.keys().isdisjoint((*names, "JsonRequired"))
    is_opt_in = has_contract or "OptIn" in _get_object_options(parts)
    if not is_included and (is_opt_in or not member.is_public):
        return None
    renames = (member.read_argument(name, RENAME_KEYS[name]) for name in names)
    rename = next((rename for rename in renames if rename is not None), None)
    return Selection(rename, member.is_settable, member.is_readable(is_included))


def _get_object_options(parts: list[TypePart]) -> str:
    """Return the code of the nearest `[JsonObject]`, or ""."""
    owners = (part for part in parts if "JsonObject" in part.attributes)
    return next((part.evaluator.get_text(part.attributes["JsonObject"].node) for part in owners), "")


def _find_policy(parts: list[TypePart], *, is_newtonsoft: bool) -> NamingPolicy | None:
    evaluator, node = parts[0].evaluator, parts[0].node
    parse_policy = partial(_parse_policy, is_newtonsoft=is_newtonsoft)
    if is_newtonsoft and "typeof" in (options := _get_object_options(parts)):
        return NamingPolicy(parse_policy(options) or Unknown(node, "has a custom naming strategy"))
    settings = iter_settings(evaluator, NEWTONSOFT_POLICY_SEARCH if is_newtonsoft else SYSTEM_POLICY_SEARCH)
    naming_settings = (setting for setting in settings if not setting.value.endswith("DefaultContractResolver"))
    return select_policy(evaluator, node, naming_settings, parse_policy)


def _parse_policy(text: str, *, is_newtonsoft: bool) -> Callable[[str], str] | None:
    if NAMING_POLICY_PATTERN.search(text) or IDENTITY_POLICY_PATTERN.search(text):
        return get_naming_policy(text, is_newtonsoft=is_newtonsoft)
    return None


def _iter_discriminator(parts: list[TypePart]) -> Iterator[Field]:
    """The discriminator is written only if the caller serializes the value as its base type."""
    for evaluator, _, attributes, _ in parts:
        if "JsonDerivedType" in attributes:
            options = attributes["JsonPolymorphic"].arguments if "JsonPolymorphic" in attributes else {}
            name_node = options.get("TypeDiscriminatorPropertyName")
            name = "$type" if name_node is None else evaluate_string(evaluator, name_node)
            yield Field(name, attributes["JsonDerivedType"].node, is_renamed=True, is_optional=True)
