"""Finds the serializers that reach a Java, Kotlin or C# enum from outside: on a field, or registered for all enums."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator, Definition
from anchorgate.gates.lockstep.evaluator.node_paths import select_first
from anchorgate.gates.lockstep.evaluator.repository import Repository
from anchorgate.gates.lockstep.evaluator.text_search import TextSearch, find_all_hits, find_hits, may_refer_to
from anchorgate.gates.lockstep.languages.common.annotations import Annotation, find_annotations
from anchorgate.gates.lockstep.source_cache import SourceCache
from anchorgate.parsers.source.source_file import is_identifier, iter_ancestors

TYPE_NODE_PATTERN = r"(?:^|_)type(?:_|$)|^(?:generic_name|qualified_name|variable_declaration)$"
FIELD_NODE_PATTERN = r"(?:field|property|method)_declaration|parameter$"
# Matches the code of a serializer class that accepts any enum.
ANY_ENUM_PATTERN = r"\b[Ii]sEnum\b|<\s*Enum\b|\bEnum(?:\.|::)class|:\s*[\w.]*StringEnumConverter\b|typeof\(Enum\)"
COMPONENT_ANNOTATIONS = ("JsonComponent", "JacksonComponent")  # Spring Boot registers such a class.


def iter_field_annotations(
    evaluator: ConstantEvaluator, enum: Node, suffixes: tuple[str, ...], annotation_names: tuple[str, ...]
) -> Iterator[tuple[ConstantEvaluator, Annotation]]:
    """Yield the annotations with one of `annotation_names` on the fields, in any file, whose type is `enum`."""
    repository = evaluator.repository
    enum_name = select_first(enum, "name") or enum
    text = evaluator.source.get_name(enum_name)
    paths = _index_annotated_words(repository.files, suffixes, annotation_names).get(text, [])
    for owner in filter(None, map(repository.load_evaluator, paths)):
        for name in filter(is_identifier, owner.source.find_occurrences(text)):
            annotations = find_annotations(owner, _find_typed_field(owner, name) or name)
            if select_first(name, "^/type_modifiers"):  # Kotlin can annotate the use of a type.
                annotations |= find_annotations(owner, name.parent or name)
            matches = [annotations[key] for key in annotation_names if key in annotations]
            if matches and _may_name_type(owner, name, enum_name):
                yield from ((owner, annotation) for annotation in matches)


@lru_cache(maxsize=4)
def find_any_enum_serializer(
    repository: Repository, class_search: TextSearch, registration_search: TextSearch
) -> Node | None:
    """Return the name of a class from `class_search` that accepts any enum, and that production code registers."""
    for owner, name, _ in find_all_hits(repository, class_search):
        class_node = name.parent or name
        if not re.search(ANY_ENUM_PATTERN, owner.get_text(class_node)):
            continue
        is_component = not find_annotations(owner, class_node).keys().isdisjoint(COMPONENT_ANNOTATIONS)
        if is_component or any(find_hits(owner, registration_search, owner.get_text(name))):
            return name
    return None


def _may_name_type(evaluator: ConstantEvaluator, name: Node, type_name: Node) -> bool:
    """Extend `may_refer_to` to C#'s `Status Status { get; }`, where a property hides the name of its type."""
    declarations = evaluator.resolve(name)
    imports_module = evaluator.definition.imports_module
    if imports_module is None or not declarations or evaluator.is_container(declarations[0].value):
        return may_refer_to(evaluator, name, type_name)
    targets = evaluator.repository.get_import_resolver(imports_module).resolve_undeclared(evaluator, name)
    return any(isinstance(target, Definition) and target.declaration.name == type_name for target in targets)


def _find_typed_field(evaluator: ConstantEvaluator, name: Node) -> Node | None:
    """Return the field, property, getter or parameter whose type is `name`, or a generic type of only `name`."""
    type_nodes = [name, *takewhile(lambda node: re.search(TYPE_NODE_PATTERN, node.type), iter_ancestors(name))]
    field = type_nodes[-1].parent
    if field is None or not re.search(FIELD_NODE_PATTERN, field.type) or evaluator.find_declaration(name):
        return None
    if any("argument" in node.type and node.named_child_count > 1 for node in type_nodes):
        return None
    return field


@lru_cache(maxsize=4)
def _index_annotated_words(
    files: SourceCache, suffixes: tuple[str, ...], annotation_names: tuple[str, ...]
) -> dict[str, list[str]]:
    """Map each word between one of `annotation_names` and the end of its declaration to the files that have it."""
    pattern = rf"(?:{'|'.join(annotation_names)})\w*\s*\((?:[^;{{}}]|\{{[^{{}};]*\}})+"
    paths_by_word = defaultdict(list)
    keywords = [name.encode() for name in annotation_names]
    for path, content in files.read_production_files(suffixes).items():
        if any(keyword in content for keyword in keywords):
            declarations = re.findall(pattern, content.decode(errors="replace"))
            for word in set(re.findall(r"\w+", " ".join(declarations))):
                paths_by_word[word].append(path)
    return paths_by_word
