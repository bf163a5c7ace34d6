"""Finds the references in other files through which a collection may be mutated."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.language_definition import Declaration
from anchorgate.gates.lockstep.evaluator.node_paths import select_first
from anchorgate.gates.lockstep.evaluator.use_filter import UseFilter, may_mutate
from anchorgate.parsers.source.source_file import is_identifier

if TYPE_CHECKING:
    from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator

DEFAULT_EXPORT = rb"export(?: default|s\s*=)\s*(\w+)"
# From a name in an import or an export to its new name.
ALIAS_PATHS = {
    **dict.fromkeys(("import_specifier", "export_specifier"), "^/alias"),
    "pair_pattern": "^/value",
    "dotted_name": "^/^/alias",
    "qualified_identifier": "^/^/identifier",
}


class ReferenceQuery(NamedTuple):
    evaluator: "ConstantEvaluator"
    declaration: Declaration
    nesting_depth: int  # As `get_nesting_depth` returns it.


def find_external_references(query: ReferenceQuery) -> Iterator[tuple["ConstantEvaluator", Node]]:
    """Yield the references to the declaration in the other files of the production code that may mutate it."""
    evaluator, declaration, _ = query
    if not evaluator.repository.finds_external_mutations:
        return
    syntax = evaluator.definition.mutation_syntax
    is_local = declaration.scope != evaluator.source.root and not evaluator.is_container(declaration.scope)
    if is_local or not syntax.suffixes or not syntax.is_shared(evaluator, declaration):
        return
    name = evaluator.source.get_name(declaration.name)
    pending = [(path, name) for path in _find_paths(query, name)]
    pending += _find_default_imports(query)
    pending += _find_renamed_exports(query, evaluator, name)
    use_filter = _create_use_filter(query)
    visited = set()
    while pending:
        path, name = pending.pop()
        if (path, name) in visited or path == evaluator.source.path:
            continue
        visited.add((path, name))
        is_candidate = may_mutate(use_filter, evaluator.repository.files.read_bytes(path), name.encode())
        if not is_candidate or (owner := evaluator.repository.load_evaluator(path)) is None:
            continue
        pending += _find_renamed_exports(query, owner, name)
        for occurrence in filter(is_identifier, owner.source.find_occurrences(name)):
            reference = owner.find_reference(occurrence)
            if not owner.find_declaration(occurrence) and _is_matching_reference(query, owner, reference):
                yield owner, reference


def _find_paths(query: ReferenceQuery, name: str) -> list[str]:
    """Return the files that contain `name` and can refer to the declaration."""
    evaluator = query.evaluator
    files, syntax = evaluator.repository.files, evaluator.definition.mutation_syntax
    directory = None
    if syntax.is_private_to_directory(name):
        directory = os.path.dirname(evaluator.source.path)
    paths = files.find_by_word(name, syntax.suffixes, directory)
    if container_name := _get_container_name(query):
        return [path for path in paths if container_name.encode() in files.read_bytes(path)]
    return paths


def _find_renamed_exports(query: ReferenceQuery, owner: "ConstantEvaluator", name: str) -> Iterator[tuple[str, str]]:
    """Yield each file and name by which the imports and exports of `owner` make `name` available."""
    for alias in _list_aliases(owner, name):
        alias_name = owner.get_text(alias)
        yield owner.source.path, alias_name
        if (alias.parent or alias).type == "export_specifier" or owner.source.path.endswith("__init__.py"):
            yield from ((path, alias_name) for path in _find_paths(query, alias_name))


@lru_cache(maxsize=256)
def _list_aliases(evaluator: "ConstantEvaluator", name: str) -> list[Node]:
    aliases = []
    for occurrence in evaluator.source.find_occurrences(name):
        alias = select_first(occurrence, ALIAS_PATHS.get((occurrence.parent or occurrence).type))
        if alias is not None and alias != occurrence and is_identifier(alias):
            aliases.append(alias)
    return aliases


@lru_cache(maxsize=256)
def _list_default_exports(content: bytes) -> list[bytes]:
    return re.findall(DEFAULT_EXPORT, content)


def _find_default_imports(query: ReferenceQuery) -> Iterator[tuple[str, str]]:
    """Yield each file that may import the declaration as a JavaScript default export, with the name that it uses."""
    evaluator, declaration, _ = query
    name = evaluator.get_text(declaration.name).encode()
    if is_identifier(declaration.name) and name not in _list_default_exports(evaluator.source.content):
        return
    directory, file_name = os.path.split(evaluator.source.path)
    stem = file_name.partition(".")[0]
    module_word = os.path.basename(directory) if stem == "index" else stem
    pattern = rb"(?:import|const|let|var)\s+(\w+)[^;\n]{0,200}?\b%b\b" % re.escape(module_word.encode())
    for path in _find_paths(query, module_word):
        for match in re.finditer(pattern, evaluator.repository.files.read_bytes(path)):
            yield path, match[1].decode()


def _create_use_filter(query: ReferenceQuery) -> UseFilter:
    evaluator, declaration, nesting_depth = query
    syntax = evaluator.definition.mutation_syntax
    is_variable_collection = nesting_depth > 0 and not evaluator.is_container(declaration.value)
    return UseFilter(
        frozenset(syntax.mutating_methods),
        tuple(syntax.mutating_functions),
        needs_import=syntax.needs_import and not _get_container_name(query),
        can_be_aliased=is_variable_collection and not syntax.copies_on_assignment,
        has_nested_collections=nesting_depth > 1,
    )


def _is_matching_reference(query: ReferenceQuery, owner: "ConstantEvaluator", reference: Node) -> bool:
    if owner.definition.imports_module is not None:
        return any(definition.declaration == query.declaration for definition in owner.find_definitions(reference))
    # Without imports, a name is global: `Container::NAME`, or `NAME` in another fragment of the container.
    if owner.resolve(reference):
        return False
    if access := owner.match_access(reference):
        qualifiers = [owner.get_simple_name(access.receiver)]
        if not owner.resolve_self(access.receiver):
            return qualifiers == [_get_container_name(query)]
    return _get_container_name(query) in (None, *owner.get_qualified_name(reference)[:-1])


def _get_container_name(query: ReferenceQuery) -> str | None:
    evaluator, declaration, _ = query
    name = select_first(declaration.scope, "name")
    if name is None:
        return None
    return evaluator.get_simple_name(name)
