"""The fields of a Java or Kotlin class: its hierarchy, and the choice of a serializer."""

import re
from functools import lru_cache

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.language_definition import Declaration
from anchorgate.gates.lockstep.evaluator.node_paths import select_first
from anchorgate.gates.lockstep.fields.model import (
    NOT_AN_OBJECT_REASON,
    Field,
    UnreadableError,
    reject_custom_serializer,
    require_single_definition,
    require_valid_syntax,
)
from anchorgate.gates.lockstep.fields.type_readers import (
    jackson,
    java_members,
    jvm_field_serializers,
    kotlin_members,
)
from anchorgate.gates.lockstep.fields.type_readers.jvm_model import Hierarchy, JvmClass, list_modifiers
from anchorgate.gates.lockstep.languages.common.annotations import find_annotations, list_supertypes
from anchorgate.gates.lockstep.languages.common.jackson_strategies import to_kebab_case, to_snake_case
from anchorgate.gates.lockstep.languages.common.jvm_serializers import JVM_SUFFIXES, find_custom_serializer

CASE_CONVERTERS = {"snake": to_snake_case, "kebab": to_kebab_case}
CLASS_TYPES = ("class_declaration", "interface_declaration", "record_declaration")
PROPERTYLESS_TYPES = ("Any", "AutoCloseable", "Cloneable", "Closeable", "Comparable", "Object", "Serializable")
# The first library that a class or one of its supertypes imports is taken for its serializer.
LIBRARY_PATTERNS = {
    "kotlinx": rb"\bkotlinx\.serialization\.",
    "jackson": rb"\b(?:fasterxml|tools)\.jackson\.",
    "gson": rb"\bcom\.google\.gson\.",
    "moshi": rb"\bcom\.squareup\.moshi\.",
    "jsonb": rb"\b(?:jakarta|javax)\.json\.bind\.",
}


def read_fields(evaluator: ConstantEvaluator, declaration: Declaration) -> list[Field]:
    hierarchy = load_hierarchy(evaluator, declaration.value or declaration.name)
    library = _detect_library(hierarchy)
    if library == "jsonb":
        raise UnreadableError(declaration.name, "uses JSON-B, which is not supported")
    if library == "jackson":
        return jackson.read_fields(hierarchy, load_hierarchy)
    return jvm_field_serializers.READERS[library](hierarchy)


@lru_cache(maxsize=256)
def load_hierarchy(evaluator: ConstantEvaluator, node: Node) -> Hierarchy:
    """Return the class `node` and its supertypes, or raise `UnreadableError`."""
    if node.type not in CLASS_TYPES or not list_modifiers(evaluator, node).isdisjoint(("enum", "value")):
        raise UnreadableError(select_first(node, "name") or node, NOT_AN_OBJECT_REASON)
    require_valid_syntax(evaluator, node)
    reject_custom_serializer(evaluator, node, find_custom_serializer(evaluator, node))
    language = kotlin_members if evaluator.source.language.evaluator_module == "kotlin" else java_members
    members = language.list_members(evaluator, node)
    classes = {node: JvmClass(evaluator, node, find_annotations(evaluator, node), members)}
    outside_interfaces: dict[Node, None] = {}
    for reference in list_supertypes(node):
        definitions = evaluator.find_definitions(reference)
        if not definitions and evaluator.get_simple_name(reference) in PROPERTYLESS_TYPES:
            continue
        if not definitions and (reference.parent or node).type not in ("superclass", "constructor_invocation"):
            outside_interfaces[reference] = None
            continue
        supertypes = load_hierarchy(*require_single_definition(definitions, reference))
        classes |= {supertype.node: supertype for supertype in supertypes.classes}
        outside_interfaces |= dict.fromkeys(supertypes.outside_interfaces)
    return Hierarchy(list(classes.values()), list(outside_interfaces))


def _detect_library(hierarchy: Hierarchy) -> str:
    """Without an import, the serializer is Jackson, unless the repository uses only Gson."""
    for jvm_class in hierarchy.classes:
        for library, pattern in LIBRARY_PATTERNS.items():
            is_applicable = library != "kotlinx" or "Serializable" in jvm_class.annotations
            if is_applicable and re.search(pattern, jvm_class.evaluator.source.content):
                return library
    files = hierarchy.classes[0].evaluator.repository.files
    uses_jackson = any(files.find_by_word(word, JVM_SUFFIXES) for word in ("jackson", "springframework"))
    return "gson" if not uses_jackson and files.find_by_word("gson", JVM_SUFFIXES) else "jackson"
