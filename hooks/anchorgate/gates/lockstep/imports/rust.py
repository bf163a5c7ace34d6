"""Rust's modules and `use` declarations. A module is a file's path with its root node or an inline `mod` item."""

import os
import tomllib
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator, Definition
from anchorgate.gates.lockstep.evaluator.language_definition import Declaration
from anchorgate.gates.lockstep.evaluator.node_paths import select_first, select_nodes
from anchorgate.gates.lockstep.evaluator.values import get_string
from anchorgate.gates.lockstep.imports.resolver import MODULE_VALUE_NAME, ImportResolver, Module, Target
from anchorgate.gates.lockstep.languages.rust.attributes import parse_attributes
from anchorgate.parsers.source.source_file import get_field, iter_ancestors

WILDCARD = "*"
PATH_KEYWORDS = ("crate", "super", "self")
DIRECTORY_FILE_NAMES = ("mod.rs", "lib.rs", "main.rs")  # Their submodules are in their own directory.
MANIFEST_NAME = "Cargo.toml"


class Use(NamedTuple):
    name: str  # The name that it introduces, or `WILDCARD`.
    path: list[str]


class Resolver(ImportResolver):
    def is_import(self, evaluator: ConstantEvaluator, declaration: Declaration) -> bool:
        """Return whether `declaration` is `mod name;`, or an `impl` block of a type from another file."""
        item = declaration.value
        return item is not None and (item.type == "impl_item" or (item.type == "mod_item" and not _get_body(item)))

    def resolve_import(self, evaluator: ConstantEvaluator, declaration: Declaration) -> list[Target]:
        if declaration.value is None or declaration.value.type != "mod_item":
            return self.resolve_undeclared(evaluator, declaration.name)
        directory = _get_module_directory(evaluator.source.path)
        *inline_modules, name = evaluator.get_qualified_name(declaration.name)
        base_path = os.path.join(directory, *inline_modules, name)
        paths = [f"{base_path}.rs", os.path.join(base_path, "mod.rs")]
        if custom_path := get_string(evaluator.evaluate(parse_attributes(evaluator, declaration.value).get("path"))):
            paths = [os.path.normpath(os.path.join(os.path.dirname(evaluator.source.path), custom_path))]
        return self._load_modules(paths)

    def resolve(self, evaluator: ConstantEvaluator, node: Node) -> list[Target]:
        if node.type in PATH_KEYWORDS:
            return self.resolve_undeclared(evaluator, node)
        return super().resolve(evaluator, node)

    def get_file_module(self, evaluator: ConstantEvaluator) -> Module:
        return Module(evaluator.source.path, evaluator.source.root)

    def resolve_undeclared(self, evaluator: ConstantEvaluator, name: Node) -> list[Target]:
        text = evaluator.source.get_name(name)
        module = _get_enclosing_module(evaluator, name)
        for block in iter_ancestors(name):
            if block.type == "block" and (targets := self._search_uses(evaluator, module, block, text)):
                return targets
        return self._search_uses(evaluator, module, _get_body(module.scope), text) or self._resolve_path(module, [text])

    def search_definition(self, definition: Definition, name: str) -> list[Target]:
        evaluator, declaration = definition
        if declaration.value is not None and declaration.value.type == "mod_item":
            return self.find_member(Module(evaluator.source.path, declaration.value), name)
        return super().search_definition(definition, name)

    def search_module(self, module: Module, name: str) -> list[Target]:
        evaluator = self.repository.load_evaluator(module.name)
        if evaluator is None or module.scope is None or name == MODULE_VALUE_NAME:
            return []
        if name == "self":
            return [module]
        if name == "super":
            return self._find_parent(evaluator, module)
        if name == "crate":
            return self.find_path(self._find_parent(evaluator, module), [name]) or [module]
        declared_targets = self.find_in_scope(evaluator, module.scope, name)
        return declared_targets or self._search_uses(evaluator, module, _get_body(module.scope), name)

    def _search_uses(self, evaluator: ConstantEvaluator, module: Module, body: Node | None, name: str) -> list[Target]:
        """Return what the `use` declarations in `body` import as `name`. An explicit import shadows a wildcard."""
        if body is None or name in PATH_KEYWORDS:
            return []
        uses = _index_uses(evaluator, body)
        paths = uses.get(name) or [[*path, name] for path in uses.get(WILDCARD, [])]
        return list(dict.fromkeys(target for path in paths for target in self._resolve_path(module, path)))

    def _resolve_path(self, module: Module, path: list[str]) -> list[Target]:
        first_name, *member_names = path
        return self.find_path(self.find_member(module, first_name) or self._find_crate(first_name), member_names)

    def _find_parent(self, evaluator: ConstantEvaluator, module: Module) -> list[Target]:
        """Return the module that declares `module`. The list is empty for the root of a crate."""
        if module.scope is not None and module.scope.type == "mod_item":
            return [_get_enclosing_module(evaluator, module.scope)]
        if os.path.basename(module.name) in ("lib.rs", "main.rs"):
            return []
        directory, name = os.path.split(_get_module_directory(module.name))
        paths = [f"{directory}.rs", *(os.path.join(directory, file_name) for file_name in DIRECTORY_FILE_NAMES)]
        for parent in filter(None, map(self.repository.load_evaluator, paths)):
            if parent.source.root in parent.get_declarations_by_scope(name):
                return [Module(parent.source.path, parent.source.root)]
        return []

    def _find_crate(self, name: str) -> list[Target]:
        return self._load_modules(self._library_paths.get(name, []))

    def _load_modules(self, paths: list[str]) -> list[Target]:
        evaluators = filter(None, map(self.repository.load_evaluator, paths))
        return [Module(evaluator.source.path, evaluator.source.root) for evaluator in evaluators]

    @cached_property
    def _library_paths(self) -> dict[str, list[str]]:
        """The root files of the repository's library crates, by crate name."""
        paths_by_name: dict[str, list[str]] = {}
        for manifest_path in self.files.find_by_name(MANIFEST_NAME):
            try:
                manifest: dict[str, Any] = tomllib.loads(self.files.read_bytes(manifest_path).decode())
                library = {"name": manifest["package"]["name"], "path": "src/lib.rs", **manifest.get("lib", {})}
                path = os.path.normpath(os.path.join(os.path.dirname(manifest_path), library["path"]))
            except (ValueError, KeyError, TypeError):  # A workspace's manifest, or an invalid one.
                continue
            paths_by_name.setdefault(str(library["name"]).replace("-", "_"), []).append(path)
        return paths_by_name


def _get_body(scope: Node | None) -> Node | None:
    if scope is not None and scope.type == "mod_item":
        return get_field(scope, "body")
    return scope


def _get_module_directory(path: str) -> str:
    """Return the directory that contains the submodules of the file `path`."""
    if os.path.basename(path) in DIRECTORY_FILE_NAMES:
        return os.path.dirname(path)
    return path.removesuffix(".rs")


def _get_enclosing_module(evaluator: ConstantEvaluator, node: Node) -> Module:
    inline_modules = (ancestor for ancestor in iter_ancestors(node) if ancestor.type == "mod_item")
    return Module(evaluator.source.path, next(inline_modules, evaluator.source.root))


@lru_cache(maxsize=256)
def _index_uses(evaluator: ConstantEvaluator, body: Node) -> dict[str, list[list[str]]]:
    """Return the paths that the `use` declarations in `body` import, by the name that they introduce."""
    paths_by_name: dict[str, list[list[str]]] = {}
    for tree in select_nodes(body, "use_declaration/argument"):
        for use in _flatten_use_tree(evaluator, tree, []):
            if use.path:
                paths_by_name.setdefault(use.name, []).append(use.path)
    return paths_by_name


def _flatten_use_tree(evaluator: ConstantEvaluator, tree: Node, prefix: list[str]) -> Iterator[Use]:
    if tree.type in ("use_list", "scoped_use_list"):
        path = prefix + _split_path(evaluator, get_field(tree, "path"))
        for child in select_nodes(get_field(tree, "list") or tree, "*"):
            yield from _flatten_use_tree(evaluator, child, path)
    elif tree.type == "use_wildcard":
        yield Use(WILDCARD, prefix + _split_path(evaluator, select_first(tree, "0")))
    else:
        segments = _split_path(evaluator, get_field(tree, "path") if tree.type == "use_as_clause" else tree)
        path = prefix if segments == ["self"] else prefix + segments
        names = path + _split_path(evaluator, get_field(tree, "alias"))
        yield Use(names[-1] if names else WILDCARD, path)


def _split_path(evaluator: ConstantEvaluator, path: Node | None) -> list[str]:
    if path is None:
        return []
    return [segment.removeprefix("r#") for segment in evaluator.get_text(path).replace("::", " ").split()]
