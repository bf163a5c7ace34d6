"""Lookup by qualified name, which Java, Kotlin and C# share. A module's name is a dotted package or namespace."""

import re
from abc import abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator, Definition
from anchorgate.gates.lockstep.evaluator.language_definition import Declaration
from anchorgate.gates.lockstep.evaluator.node_paths import select_first
from anchorgate.gates.lockstep.imports.resolver import MODULE_VALUE_NAME, ImportResolver, Module, Target
from anchorgate.gates.lockstep.languages.common.annotations import list_supertypes
from anchorgate.parsers.source.source_file import contains, iter_ancestors

GLOBAL_NAMESPACE = Module("")
DECLARATION_KEYWORDS = rb"class|interface|enum|record|struct|object|val|var|fun"


class Imports(NamedTuple):
    """The names that a file can use without a qualifier."""

    paths_by_name: dict[str, list[str]]
    # Groups of namespaces and types whose members are visible. An earlier group shadows a later one.
    wildcard_groups: list[list[list[str]]]


class NamespaceResolver(ImportResolver):
    suffixes: tuple[str, ...]

    @abstractmethod
    def get_imports(self, evaluator: ConstantEvaluator, name: Node) -> Imports:
        """Return the imports that are in effect at `name`."""

    def is_import(self, evaluator: ConstantEvaluator, declaration: Declaration) -> bool:
        return False

    def resolve_undeclared(self, evaluator: ConstantEvaluator, name: Node) -> list[Target]:
        text = evaluator.source.get_name(name)
        for container in filter(evaluator.is_container, evaluator.list_enclosing_scopes(name)):
            is_in_header = any(contains(supertype, name) for supertype in list_supertypes(container))
            if not is_in_header and (members := self._search_supertypes(evaluator, container, text)):
                return members
        imports = self.get_imports(evaluator, name)
        if text in imports.paths_by_name:
            return self.find_path([GLOBAL_NAMESPACE], imports.paths_by_name[text])
        for group in imports.wildcard_groups:
            targets = [target for path in group for target in self.find_path([GLOBAL_NAMESPACE], [*path, text])]
            definitions = [target for target in dict.fromkeys(targets) if isinstance(target, Definition)]
            if visible := [definition for definition in definitions if not _is_type_of_member(name, definition)]:
                return list(visible)
        return [Module(text)]

    def search_definition(self, definition: Definition, name: str) -> list[Target]:
        evaluator, declaration = definition
        members = super().search_definition(definition, name)
        if members or declaration.value is None or not evaluator.is_container(declaration.value):
            return members
        return self._search_supertypes(evaluator, declaration.value, name)

    def search_module(self, module: Module, name: str) -> list[Target]:
        """Return the top-level declarations of `name` in `module`, or else the nested namespace, which may be empty."""
        if name == MODULE_VALUE_NAME:
            return []
        path = [*filter(None, module.name.split(".")), name]
        definitions: list[Target] = []
        for evaluator in self._iter_declaring_files(path):
            for declaration in evaluator.list_declarations(name):
                if evaluator.get_package_path() + evaluator.get_qualified_name(declaration.name) == path:
                    definitions.append(Definition(evaluator, declaration))
        return definitions or [Module(".".join(path))]

    def list_candidate_paths(self, name: str) -> list[str]:
        """Return the files that may have a top-level declaration of `name`."""
        return self.files.find_by_word(name, self.suffixes)

    def _search_supertypes(self, evaluator: ConstantEvaluator, container: Node, name: str) -> list[Target]:
        supertypes = (target for node in list_supertypes(container) for target in self.resolve(evaluator, node))
        return self.find_path((target for target in supertypes if isinstance(target, Definition)), [name])

    def _iter_declaring_files(self, path: list[str]) -> Iterator[ConstantEvaluator]:
        """Yield the files whose bytes suggest that they declare the qualified name `path`."""
        *namespace, name = (re.escape(segment.encode()) for segment in path)
        patterns = [rb"\b(?:%b)\s+`?%b\b" % (DECLARATION_KEYWORDS, name)]
        if namespace:
            patterns.append(rb"\b(?:package|namespace)\s+[\w.`]*\b%b\b" % namespace[-1])
        for file_path in self.list_candidate_paths(path[-1]):
            content = self.files.read_bytes(file_path)
            is_match = all(re.search(pattern, content) for pattern in reversed(patterns))
            if is_match and (evaluator := self.repository.load_evaluator(file_path)):
                yield evaluator


def _is_type_of_member(name: Node, member: Definition) -> bool:
    """Return whether `name` is in the type of `member`, as the first word of C#'s `Status Status { get; }` is."""
    type_node = select_first(member.declaration.name, "^/type")
    return type_node is not None and type_node in (name, *iter_ancestors(name))
