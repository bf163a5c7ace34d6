"""Finds what replaces or configures the default serializer of a Java or Kotlin type, in any file."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, starmap

from tree_sitter import Node

from anchorgate.core.findings import Location
from anchorgate.core.patterns import compile_lazily
from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.node_paths import select_first, select_nodes
from anchorgate.gates.lockstep.evaluator.text_search import TextSearch, find_all_hits, find_hits, find_type_hits
from anchorgate.gates.lockstep.languages.common.annotations import find_annotations, list_supertypes
from anchorgate.gates.lockstep.languages.common.external_serializers import (
    find_any_enum_serializer,
    iter_field_annotations,
)
from anchorgate.gates.lockstep.source_cache import SourceCache
from anchorgate.parsers.source.source_file import iter_ancestors

JVM_SUFFIXES = (".java", ".kt")
SUPERTYPE_PARENT_TYPES = ("superclass", "super_interfaces", "delegation_specifier", "object_creation_expression")
MAX_TYPE_DEPTH = 7
SERIALIZER_ANNOTATION_PATTERN = compile_lazily(
    r"JsonAdapter|JsonbTypeAdapter|JsonbTypeSerializer|JsonSerialize\b.*\b(?:using|contentUsing|converter)\b"
    r"|Serializable\s*\(.*class|JsonClass.*generator\s*=",
    re.DOTALL,
)
# Lombok can forward the annotation to a getter, so it may be nested in another annotation.
JSON_VALUE_PATTERN = compile_lazily(r"@(?:\w+[.:])*JsonValue\b(?!\s*\(\s*(?:value\s*=\s*)?false)")
SERIALIZER_SEARCH = TextSearch(
    JVM_SUFFIXES,
    (b"Serializer", b"Adapter", b"MixIn", b"ToJson"),
    rb"(?:(?:Json|Std|StdScalar|Value|Jsonb|K)Serializer\s*<|(?:Type|Json|Jsonb)Adapter\s*<"
    rb"|(?:addSerializer|registerTypeAdapter|registerTypeHierarchyAdapter|addMixIn|setMixInAnnotations?)\s*\("
    rb"|@ToJson\s[^(){}]{0,200}\(\s*(?:final\s+|\w+\s*:)?)\s*(?:\w+\.)*(?!class\b)(\w+)",
)
FIELD_ANNOTATIONS = ("JsonSerialize", "JsonAdapter", "JsonbTypeAdapter", "JsonbTypeSerializer", "Serializable")
SERIALIZER_CLASS_SEARCH = TextSearch(
    JVM_SUFFIXES,
    (b"AdapterFactory", b"Adapter.Factory", b"Serializer<Enum"),
    rb"(?:class|object)\s+(\w+)[^{};]{0,200}(?:AdapterFactory|Adapter\.Factory|Serializer<Enum\b)",
)
REGISTRATION_SEARCH = TextSearch(
    JVM_SUFFIXES,
    (b"AdapterFactory", b"Moshi", b"addSerializer"),
    rb"\b(?:registerTypeAdapterFactory|addSerializer|addLast|add)\s*\(\s*(?:new\s+)?(\w+)",
)
NAMING_STRATEGY_SEARCH = TextSearch(JVM_SUFFIXES, (b"numNamingStrategy",), rb"\.\s*(\w*[eE]numNamingStrategy)\s*\(")
SPRING_CONFIG_NAMES = ("application.properties", "application.yml", "application.yaml")
JACKSON_3_SEARCH = TextSearch(JVM_SUFFIXES, (b"tools.jackson",), rb"import\s+tools\.jackson\.(databind)")
DISABLED_FEATURE_SEARCH = TextSearch(
    JVM_SUFFIXES, (b"WRITE_ENUMS",), rb"(?:disable|configure)\s*\([\w.]*\b(WRITE_ENUMS_\w+)"
)
ENABLED_FEATURE_SEARCH = TextSearch(
    JVM_SUFFIXES,
    (b"WRITE_ENUMS",),
    rb"(?:enable|configure|featuresToEnable)\s*\([\w\s.,]{0,400}?\b(WRITE_ENUMS_\w+)\b(?!\s*,\s*false)",
)


def find_custom_serializer(evaluator: ConstantEvaluator, declaration: Node) -> Node | None:
    """Return the annotation of the type `declaration`, or the code in any file, that gives it its own serializer."""
    for annotation in find_annotations(evaluator, declaration).values():
        if SERIALIZER_ANNOTATION_PATTERN.search(evaluator.get_text(annotation.node)):
            return annotation.node
    hits = find_type_hits(evaluator, SERIALIZER_SEARCH, select_first(declaration, "name") or declaration)
    # Moshi's `JsonAdapter<T>` is also the type of a variable that holds the default adapter.
    return next((hit.name for hit in hits if "Adapter<" not in hit.text or _is_in_supertype(hit.name)), None)


def find_enum_serializer(evaluator: ConstantEvaluator, enum: Node) -> Node | None:
    """Return what gives `enum`, one of its interfaces or a field of its type a serializer class."""
    for owner, annotation in iter_field_annotations(evaluator, enum, JVM_SUFFIXES, FIELD_ANNOTATIONS):
        if SERIALIZER_ANNOTATION_PATTERN.search(owner.get_text(annotation.node)):
            return annotation.node
    types = [(evaluator, enum), *iter_supertypes(evaluator, enum)]
    return next(filter(None, starmap(find_custom_serializer, types)), None)


def find_default_enum_serializer(evaluator: ConstantEvaluator) -> Node | None:
    """Return the code that replaces the serializer of all enums."""
    for hit in find_hits(evaluator, SERIALIZER_SEARCH, "Enum"):
        if "<" not in hit.text:  # A registration for `Enum.class`, and not a class that may be unused.
            return hit.name
    return find_any_enum_serializer(evaluator.repository, SERIALIZER_CLASS_SEARCH, REGISTRATION_SEARCH)


def find_mapper_naming_strategy(evaluator: ConstantEvaluator) -> Node | None:
    """Return the argument with which production code sets a Jackson mapper's enum naming strategy."""
    for hit in find_all_hits(evaluator.repository, NAMING_STRATEGY_SEARCH):
        if strategy := select_first(hit.name, "^/arguments/0|^/^/value_arguments/0"):
            return strategy
    return None


@lru_cache(maxsize=64)
def find_mapper_feature(evaluator: ConstantEvaluator, feature: str) -> Location | None:
    """Return where code or a Spring property enables the Jackson `feature`, such as `WRITE_ENUMS_TO_LOWERCASE`."""
    for owner, name, _ in find_hits(evaluator, ENABLED_FEATURE_SEARCH, feature):
        return owner.source.get_location(name)
    property_pattern = rb"(?im)^[\w. \t]*%b\s*[=:]\s*[\"']?(true|false)" % feature.encode().replace(b"_", b"[-_]?")
    for path, content in iter_spring_configs(evaluator.repository.files):
        if match := re.search(property_pattern, content):
            is_enabled = match[1].lower() == b"true"
            return Location(path, content.count(b"\n", 0, match.start()) + 1) if is_enabled else None
    if feature != "WRITE_ENUMS_USING_TO_STRING" or any(find_hits(evaluator, DISABLED_FEATURE_SEARCH, feature)):
        return None
    # Jackson 3, whose package is `tools.jackson`, enables it by default.
    hits = find_hits(evaluator, JACKSON_3_SEARCH, "databind")
    return next((owner.source.get_location(name) for owner, name, _ in hits), None)


def iter_spring_configs(files: SourceCache) -> Iterator[tuple[str, bytes]]:
    """Yield the path and the content of each Spring Boot configuration file, except those of tests."""
    for name in SPRING_CONFIG_NAMES:
        yield from ((path, files.read_bytes(path)) for path in files.find_by_name(name) if not files.is_test_path(path))


def has_json_value_annotation(evaluator: ConstantEvaluator, member: Node) -> bool:
    modifiers = select_nodes(member, "modifiers/*|getter/modifiers/*")
    return any(JSON_VALUE_PATTERN.search(evaluator.get_text(modifier)) for modifier in modifiers)


def find_inherited_json_value(evaluator: ConstantEvaluator, declaration: Node) -> Node | None:
    """Return the member with `@JsonValue` in a supertype of `declaration`. It may be in another file."""
    for owner, supertype in iter_supertypes(evaluator, declaration):
        for member in select_nodes(supertype, "body/*|class_body/*"):
            if has_json_value_annotation(owner, member):
                return member
    return None


def iter_supertypes(evaluator: ConstantEvaluator, declaration: Node) -> Iterator[tuple[ConstantEvaluator, Node]]:
    """Yield the direct and indirect supertypes of `declaration` that the repository defines."""
    pending_types = [(evaluator, declaration)]
    visited = {declaration}
    while pending_types:
        owner, node = pending_types.pop()
        for reference in list_supertypes(node):
            for supertype_owner, supertype in owner.find_definitions(reference):
                if supertype.value is not None and supertype.value not in visited:
                    visited.add(supertype.value)
                    pending_types.append((supertype_owner, supertype.value))
                    yield supertype_owner, supertype.value


def _is_in_supertype(name: Node) -> bool:
    return any(ancestor.type in SUPERTYPE_PARENT_TYPES for ancestor in islice(iter_ancestors(name), MAX_TYPE_DEPTH))
