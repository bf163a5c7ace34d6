"""The part of import resolution that all languages share: qualified names, members and cycles."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import NamedTuple

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator, Definition
from anchorgate.gates.lockstep.evaluator.language_definition import Declaration
from anchorgate.gates.lockstep.evaluator.repository import Repository
from anchorgate.gates.lockstep.evaluator.scopes import NAME_SEPARATOR
from anchorgate.parsers.source.source_file import get_named_children, is_identifier

# Type references that `match_access` does not split. They may have qualifiers and type arguments.
TYPE_REFERENCE_TYPES = {
    "generic_type",
    "generic_name",
    "qualified_type",
    "scoped_type_identifier",
    "nested_identifier",
    "user_type",
}
MODULE_VALUE_NAME = ""  # The member that a module evaluates to, as with `module.exports = […]`.


class Module(NamedTuple):
    """A module, a package or a namespace."""

    name: str  # A path or a qualified name, as the language's resolver defines it.
    scope: Node | None = None  # Set if the module is a part of the file `name`.


Target = Definition | Module


class ImportResolver(ABC):
    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self.files = repository.files
        self._members: dict[tuple[Target, str], list[Target]] = {}

    @abstractmethod
    def is_import(self, evaluator: ConstantEvaluator, declaration: Declaration) -> bool:
        """Return whether `declaration` only stands for something that is defined elsewhere."""

    def resolve_import(self, evaluator: ConstantEvaluator, declaration: Declaration) -> list[Target]:
        """Return what `declaration`, for which `is_import` holds, stands for."""
        return self.resolve_undeclared(evaluator, declaration.name)

    @abstractmethod
    def resolve_undeclared(self, evaluator: ConstantEvaluator, name: Node) -> list[Target]:
        """Return what `name`, which no enclosing scope declares, refers to."""

    @abstractmethod
    def search_module(self, module: Module, name: str) -> list[Target]:
        """Return the member `name` of `module`. Callers use `find_member`, which caches it and stops cycles."""

    def search_definition(self, definition: Definition, name: str) -> list[Target]:
        """Return the member `name` of a class, an enum or a namespace."""
        evaluator, declaration = definition
        return self.follow_declarations(evaluator, evaluator.find_members([declaration], name))

    def get_file_module(self, evaluator: ConstantEvaluator) -> Module | None:
        """Return the module of a file, if the language lets a file export a name that it does not declare."""
        return None

    def find_reexports(self, evaluator: ConstantEvaluator, name: str) -> list[Definition]:
        """Return the definitions that the file of `evaluator` exports as `name`."""
        targets = self.find_path(filter(None, [self.get_file_module(evaluator)]), [name])
        return [target for target in targets if isinstance(target, Definition)]

    def find_definitions(self, evaluator: ConstantEvaluator, node: Node, names: Iterable[str]) -> list[Definition]:
        """Return the declarations that `node.names` refers to. There are none for an outside package."""
        targets = self.find_path(self.resolve(evaluator, node), names)
        modules = [target for target in targets if isinstance(target, Module)]
        targets += self.find_path(modules, [MODULE_VALUE_NAME])
        return [target for target in targets if isinstance(target, Definition)]

    def resolve(self, evaluator: ConstantEvaluator, node: Node) -> list[Target]:
        """Return what `node` refers to: a name, a member access or a type reference."""
        node = evaluator.unwrap(node)
        if declarations := evaluator.resolve(node):
            return self.follow_declarations(evaluator, declarations)
        access = evaluator.match_access(node)
        if access and access.is_dotted:
            return self.find_path(self.resolve(evaluator, access.receiver), [evaluator.get_simple_name(access.key)])
        if is_identifier(node):
            return self.resolve_undeclared(evaluator, node)
        if node.type not in TYPE_REFERENCE_TYPES:
            return []
        _, *member_names = NAME_SEPARATOR.split(re.sub(r"(::)?[<\[].*|\s", "", evaluator.get_text(node), flags=re.S))
        while children := get_named_children(node):
            node = children[0]
        return self.find_path(self.resolve(evaluator, node), member_names)

    def follow_declarations(self, evaluator: ConstantEvaluator, declarations: Iterable[Declaration]) -> list[Target]:
        """Return `declarations`, with each import replaced by what it stands for.

        The result is empty if one of the imports cannot be resolved, because that one may be in effect.
        """
        targets: list[Target] = []
        for declaration in declarations:
            definition = Definition(evaluator, declaration)
            if not self.is_import(evaluator, declaration):
                targets.append(definition)
                continue
            key = (definition, MODULE_VALUE_NAME)
            if key not in self._members:
                self._members[key] = []
                self._members[key] = self.resolve_import(evaluator, declaration)
            if not self._members[key]:
                return []
            targets += self._members[key]
        return list(dict.fromkeys(targets))

    def find_in_scope(self, evaluator: ConstantEvaluator, scope: Node, name: str) -> list[Target]:
        """Return what `scope` declares or imports as `name`."""
        return self.follow_declarations(evaluator, evaluator.get_declarations_by_scope(name).get(scope, []))

    def find_path(self, parents: Iterable[Target], names: Iterable[str]) -> list[Target]:
        """Return the members of `parents` that the qualified name `names` leads to."""
        targets = list(parents)
        for name in names:
            targets = [member for parent in targets for member in self.find_member(parent, name)]
        return list(dict.fromkeys(targets))

    def find_member(self, parent: Target, name: str) -> list[Target]:
        key = (parent, name)
        if key not in self._members:
            self._members[key] = []  # The result for a circular import.
            if isinstance(parent, Module):
                self._members[key] = self.search_module(parent, name)
            else:
                self._members[key] = self.search_definition(parent, name)
        return self._members[key]
