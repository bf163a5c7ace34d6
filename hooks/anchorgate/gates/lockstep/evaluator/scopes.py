"""Resolves names to their declarations, and declarations to their references."""

import re
from collections import defaultdict
from collections.abc import Iterable

from tree_sitter import Node

from anchorgate.core.patterns import compile_lazily
from anchorgate.gates.lockstep.evaluator.language_definition import Declaration, LanguageDefinition, MemberAccess
from anchorgate.gates.lockstep.evaluator.node_paths import has_token, select_first, select_nodes
from anchorgate.gates.lockstep.evaluator.syntax_matcher import MAX_NAME_LENGTH, SyntaxMatcher
from anchorgate.parsers.source.source_file import (
    SourceFile,
    contains,
    filter_nodes_within,
    is_identifier,
    iter_ancestors,
)

NAME_SEPARATOR = compile_lazily(r"\.|::|\\")
MAX_DECLARED_NAME_DEPTH = 4  # The number of nodes from a name up to its declaration, including both.
PARAMETERS_PATH = "parameters/*|function_value_parameters/parameter|parameter"
PARAMETER_NAME_PATH = "name|pattern|identifier|."


class NameResolver(SyntaxMatcher):
    def __init__(self, source: SourceFile, definition: LanguageDefinition) -> None:
        super().__init__(source, definition)
        syntax = self.scope_syntax = definition.scope_syntax
        self._scope_types = {*syntax.function_types, *syntax.block_types, *syntax.container_types}
        self._qualifier_types = {*syntax.function_types, *syntax.container_types, "variable_declarator"}
        self._declarations_by_name: dict[str, dict[Node, list[Declaration]]] = {}
        self._declared_values: dict[Node, dict[Node, Node | None]] = {}
        self._references_by_name: dict[str, dict[Declaration | None, list[Node]]] = {}
        self._words: list[str] | None = None
        self._fragments_by_path: dict[tuple[str, ...], list[Node]] = {}

    def get_declarations_by_scope(self, name: str) -> dict[Node, list[Declaration]]:
        """Return every declaration of `name` in the file, grouped by scope."""
        if name not in self._declarations_by_name:
            declarations_by_scope = defaultdict(list)
            for node in self.source.find_occurrences(name):
                if declaration := self.find_declaration(node):
                    declarations_by_scope[declaration.scope].append(declaration)
            self._declarations_by_name[name] = {
                scope: self._prefer_variables(declarations) for scope, declarations in declarations_by_scope.items()
            }
        return self._declarations_by_name[name]

    def list_declarations(self, name: str) -> list[Declaration]:
        """Return the declarations of `name` in all scopes."""
        return [declaration for group in self.get_declarations_by_scope(name).values() for declaration in group]

    def list_words(self) -> list[str]:
        """Return the distinct words of the file, which include every declared name, in source order."""
        if self._words is None:
            self._words = list(dict.fromkeys(re.findall(r"\w+", self.source.content.decode(errors="replace"))))
        return self._words

    def _prefer_variables(self, declarations: list[Declaration]) -> list[Declaration]:
        """Drop the functions from `declarations` unless nothing remains. A field and its getter may share a name."""
        return [declaration for declaration in declarations if not self.is_function(declaration)] or declarations

    def find_declaration(self, name: Node) -> Declaration | None:
        """Return the declaration if the token `name` declares a name, or None if it is a reference."""
        if self.scope_syntax.find_declaration is not None:
            return self.scope_syntax.find_declaration(self, name)
        return self.find_declaration_in_table(name)

    def find_declaration_in_table(self, name: Node) -> Declaration | None:
        """Implement `find_declaration` with the `declaration_paths` table."""
        ancestor = name
        for _ in range(MAX_DECLARED_NAME_DEPTH):
            if ancestor.type in self.scope_syntax.declaration_paths and name in self._get_declared_values(ancestor):
                return self._create_declaration(name, ancestor)
            ancestor = ancestor.parent or ancestor
        return None

    def _create_declaration(self, name: Node, declaring_node: Node) -> Declaration | None:
        if self.get_primary_fragment(declaring_node) != declaring_node:
            return None
        value = self._get_declared_values(declaring_node)[name]
        # A function or a container is its own value, and its name belongs to the scope outside it.
        scope = self.find_scope(declaring_node if value == declaring_node else name)
        return Declaration(name, scope, value, self.is_container(scope))

    def is_function(self, declaration: Declaration) -> bool:
        return declaration.value is not None and declaration.value.type in self.scope_syntax.function_types

    def is_container(self, node: Node | None) -> bool:
        """Return whether `node` is a class, an enum or a namespace."""
        return node is not None and node.type in self.scope_syntax.container_types

    def find_scope(self, node: Node) -> Node:
        """Return the innermost scope that encloses `node`."""
        return self.list_enclosing_scopes(node)[0]

    def list_enclosing_scopes(self, node: Node) -> list[Node]:
        """Return the scopes that enclose `node`, from the innermost to the root."""
        scopes = (ancestor for ancestor in iter_ancestors(node) if ancestor.type in self._scope_types)
        return [*map(self.get_primary_fragment, scopes), self.source.root]

    def get_primary_fragment(self, container: Node) -> Node:
        """Return the fragment that represents all fragments of `container`."""
        return self.list_fragments(container)[0]

    def list_fragments(self, container: Node) -> list[Node]:
        """Return all nodes that declare `container`: a type and then its extensions, or each reopening of a class."""
        if container.type not in self.scope_syntax.reopenable_types:
            return [container]
        name = self.get_name_node(container)
        if name is None:
            return [container]
        path = tuple(self.get_qualified_name(name))
        if path not in self._fragments_by_path:
            self._fragments_by_path[path] = sorted(self._find_containers(path), key=_is_extension)
        return self._fragments_by_path[path] or [container]

    def _find_containers(self, path: tuple[str, ...]) -> list[Node]:
        """Return the containers whose qualified name is `path`."""
        containers = []
        for name in self.source.find_occurrences(path[-1]):
            if tuple(self.get_qualified_name(name)) != path:
                continue
            for ancestor in iter_ancestors(name):
                if self.is_container(ancestor) and self.get_name_node(ancestor) == name:
                    containers.append(ancestor)
        return containers

    def get_name_node(self, declaring_node: Node) -> Node | None:
        """Return the first name that `declaring_node` declares."""
        paths = self.scope_syntax.declaration_paths.get(declaring_node.type)
        if paths is None:
            return None
        return select_first(declaring_node, paths[0])

    def get_qualified_name(self, name: Node, start: Node | None = None) -> list[str]:
        """Return the names of the declarations around `name`, outermost first, followed by `name`.

        `start` is the innermost enclosing node to consider. It defaults to the parent of `name`.
        """
        ancestors: Iterable[Node] = iter_ancestors(name)
        if start is not None:
            ancestors = (start, *iter_ancestors(start))
        path = [self.source.get_name(name)]
        for ancestor in ancestors:
            if ancestor.type in self._qualifier_types:
                path = self._get_qualifiers(ancestor, name) + path
        return path

    def get_package_path(self) -> list[str]:
        """Return the segments of the package or namespace that spans the file."""
        name = select_first(self.source.root, self.scope_syntax.package_path)
        if name is None:
            return []
        return NAME_SEPARATOR.split(self.get_text(name).replace("`", ""))

    def _get_qualifiers(self, ancestor: Node, name: Node) -> list[str]:
        """Return the segments that `ancestor` contributes to the qualified name of `name`."""
        ancestor_name = self.get_name_node(ancestor) or select_first(ancestor, "name")
        if ancestor_name is None:
            return []
        qualifiers = NAME_SEPARATOR.split(self.source.get_name(ancestor_name))
        if contains(ancestor_name, name):
            qualifiers.pop()
        receiver_type = select_first(ancestor, self.scope_syntax.receiver_type_path)
        if receiver_type is not None:
            qualifiers.insert(0, self.get_text(receiver_type))
        return qualifiers

    def resolve_self(self, node: Node) -> Node | None:
        """Return the scope that `node` refers to if it is `this`, `self` or a name of the module."""
        if node.end_byte - node.start_byte > MAX_NAME_LENGTH:
            return None
        text = self.get_text(node)
        if text in self.scope_syntax.self_names:
            return next(filter(self.is_container, self.list_enclosing_scopes(node)), None)
        if text in self.scope_syntax.module_names:
            return self.source.root
        return None

    def find_members(self, parents: list[Declaration], name: str) -> list[Declaration]:
        """Return the declarations of the member `name` in those `parents` that are containers."""
        members: list[Declaration] = []
        for parent in parents:
            if parent.value is not None and self.is_container(parent.value):
                members += self.get_declarations_by_scope(name).get(parent.value, ())
        return members

    def resolve(self, node: Node) -> list[Declaration]:
        """Return the declarations that `node`, a name or a member access, refers to."""
        node = self.unwrap(node)
        if access := self.match_access(node):
            return self._resolve_member(access)
        if not is_identifier(node):
            return []
        declarations_by_scope = self.get_declarations_by_scope(self.source.get_name(node))
        if not declarations_by_scope:
            return []
        for scope in self.list_enclosing_scopes(node):
            declarations = declarations_by_scope.get(scope)
            if not declarations:
                continue
            if not declarations[0].is_member or self.scope_syntax.is_member_visible(self, declarations[0], node):
                return declarations
        return []

    def _resolve_member(self, access: MemberAccess) -> list[Declaration]:
        if not access.is_dotted:
            return []
        name = self.source.get_name(access.key)
        container = self.resolve_self(access.receiver)
        if container is not None:
            return self.get_declarations_by_scope(name).get(container, [])
        return self.find_members(self.resolve(access.receiver), name)

    def find_alias(self, value: Node) -> Declaration | None:
        """Return the variable whose initializer is exactly `value`."""
        parent = value.parent or value
        for ancestor in (parent, parent.parent or parent):
            paths = self.scope_syntax.declaration_paths.get(ancestor.type)
            if paths is None:
                continue
            for name in select_nodes(ancestor, paths[0]):
                declaration = self.find_declaration(name)
                if declaration and declaration.value == value:
                    return declaration
        return None

    def find_parameter(self, function: Declaration, key: str | int) -> Declaration | None:
        """Return the parameter of `function` that has the name or the index `key`."""
        if function.value is None or not self.is_function(function):
            return None
        parameters = select_nodes(function.value, PARAMETERS_PATH)
        names = [select_first(parameter, PARAMETER_NAME_PATH) or parameter for parameter in parameters]
        names = [name for name in names if self.get_text(name) not in self.scope_syntax.self_names]
        matches = (name for index, name in enumerate(names) if key in (index, self.get_text(name)))
        return next(map(self.find_declaration, matches), None)

    def find_references(self, declaration: Declaration, *, include_unresolved_members: bool = False) -> list[Node]:
        """Return the expressions that refer to `declaration`.

        With `include_unresolved_members`, `x.name` also refers to a member `name` if `x` cannot be resolved.
        """
        name = self.source.get_name(declaration.name)
        occurrences = self.source.find_occurrences(name)
        if not declaration.is_member and declaration.scope != self.source.root:
            return self._index_references(filter_nodes_within(occurrences, declaration.scope)).get(declaration, [])
        if name not in self._references_by_name:
            self._references_by_name[name] = self._index_references(occurrences)
        references = self._references_by_name[name].get(declaration, [])
        if include_unresolved_members and self.is_container(declaration.scope):
            return references + self._references_by_name[name].get(None, [])
        return references

    def _index_references(self, names: list[Node]) -> dict[Declaration | None, list[Node]]:
        """Group the references among `names` by declaration. The key of an unresolved member access is None."""
        references_by_target: dict[Declaration | None, list[Node]] = defaultdict(list)
        for name in names:
            if not is_identifier(name) or self.find_declaration(name):
                continue
            reference = self.find_reference(name)
            targets = self.resolve(reference)
            for target in targets:
                references_by_target[target].append(reference)
            if not targets and self.match_access(reference):
                references_by_target[None].append(reference)
        return references_by_target

    def _get_declared_values(self, declaring_node: Node) -> dict[Node, Node | None]:
        """Return the value node of each name that `declaring_node` declares."""
        if declaring_node not in self._declared_values:
            self._declared_values[declaring_node] = self._pair_names_with_values(declaring_node)
        return self._declared_values[declaring_node]

    def _pair_names_with_values(self, declaring_node: Node) -> dict[Node, Node | None]:
        names_path, values_path = self.scope_syntax.declaration_paths[declaring_node.type]
        names = select_nodes(declaring_node, names_path)
        if values_path is None:
            return dict.fromkeys(names)
        if values_path == ".":
            return dict.fromkeys(names, declaring_node)
        values = select_nodes(declaring_node, values_path)
        if len(names) != len(values):
            return dict.fromkeys(names)
        return dict(zip(names, values, strict=True))


def _is_extension(fragment: Node) -> bool:
    return has_token(fragment, "impl") or has_token(fragment, "extension")
