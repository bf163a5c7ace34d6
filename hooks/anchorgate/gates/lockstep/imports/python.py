"""Python's imports. A module's name is its path without `.py` or `/__init__.py`."""

import os
import sys

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.language_definition import Declaration
from anchorgate.gates.lockstep.evaluator.node_paths import select_nodes
from anchorgate.gates.lockstep.evaluator.values import Collection, get_string
from anchorgate.gates.lockstep.imports.resolver import MODULE_VALUE_NAME, ImportResolver, Module, Target
from anchorgate.parsers.source.source_file import get_field

PACKAGE_FILE_NAME = "__init__.py"
PROJECT_FILE_NAMES = ("pyproject.toml", "setup.py", "setup.cfg")


class Resolver(ImportResolver):
    def is_import(self, evaluator: ConstantEvaluator, declaration: Declaration) -> bool:
        return (declaration.name.parent or declaration.name).type in ("dotted_name", "aliased_import")

    def resolve_import(self, evaluator: ConstantEvaluator, declaration: Declaration) -> list[Target]:
        clause = declaration.name.parent or declaration.name
        module_name = get_field(clause.parent or clause, "module_name")
        imported_name = _get_dotted_name(evaluator, get_field(clause, "name") or clause)
        if module_name is not None:
            modules = self._find_module(evaluator, _get_dotted_name(evaluator, module_name))
            # In a package's `__init__.py`, `from . import name` is the declaration that the search would find.
            return self.find_path(modules, [imported_name]) or _join_modules(modules, imported_name)
        if clause.type == "aliased_import":
            return self._find_module(evaluator, imported_name)
        return self._find_root_package(evaluator, imported_name.split("."))

    def get_file_module(self, evaluator: ConstantEvaluator) -> Module:
        return Module(evaluator.source.path.removesuffix(".py").removesuffix(f"{os.sep}__init__"))

    def resolve_undeclared(self, evaluator: ConstantEvaluator, name: Node) -> list[Target]:
        return self._search_wildcard_imports(evaluator, evaluator.get_text(name))

    def search_module(self, module: Module, name: str) -> list[Target]:
        if name == MODULE_VALUE_NAME:
            return []
        if evaluator := self._load_module(module):
            if evaluator.source.root in evaluator.get_declarations_by_scope(name):
                return self.find_in_scope(evaluator, evaluator.source.root, name)
            if targets := self._search_wildcard_imports(evaluator, name):
                return targets
        return _join_modules([module], name)

    def _search_wildcard_imports(self, evaluator: ConstantEvaluator, name: str) -> list[Target]:
        """Return `name` from the last `from module import *` that exports it."""
        for module_name in reversed(select_nodes(evaluator.source.root, "*/wildcard_import/^/module_name")):
            modules = self._find_module(evaluator, _get_dotted_name(evaluator, module_name))
            exporters = [module for module in modules if isinstance(module, Module) and self._is_exported(module, name)]
            targets = self.find_path(exporters, [name])
            if any(not isinstance(target, Module) or self._load_module(target) for target in targets):
                return targets
        return []

    def _is_exported(self, module: Module, name: str) -> bool:
        evaluator = self._load_module(module)
        if evaluator is None:
            return False
        declarations = evaluator.get_declarations_by_scope("__all__").get(evaluator.source.root)
        if declarations and isinstance(names := evaluator.evaluate_declarations(declarations), Collection):
            return any(get_string(entry.value) == name for entry in names.entries)
        return not name.startswith("_")

    def _load_module(self, module: Module) -> ConstantEvaluator | None:
        package = self.repository.load_evaluator(os.path.join(module.name, PACKAGE_FILE_NAME))
        return package or self.repository.load_evaluator(f"{module.name}.py")

    def _find_module(self, evaluator: ConstantEvaluator, dotted_name: str) -> list[Target]:
        """Return the module that `dotted_name`, which may be relative, names in the file of `evaluator`."""
        relative_name = dotted_name.lstrip(".")
        segments = relative_name.split(".")
        if relative_name == dotted_name:
            return _join_modules(self._find_root_package(evaluator, segments), *segments[1:])
        directory = evaluator.source.path
        for _ in range(len(dotted_name) - len(relative_name)):
            directory = os.path.dirname(directory)
        return _join_modules([Module(directory)], *filter(None, segments))

    def _find_root_package(self, evaluator: ConstantEvaluator, segments: list[str]) -> list[Target]:
        """Return the top-level package of the absolute module name `segments`, if the repository has that module.

        The import roots around the file take precedence over the repository's other projects.
        """
        if segments[0] in sys.stdlib_module_names:
            return []
        ancestors = self.files.list_ancestors(evaluator.source.path)
        roots = [path for path in ancestors if path == self.files.root or not self._is_package(path)]
        if packages := self._search_roots(roots, segments):
            return packages[:1]
        projects = (os.path.dirname(path) for name in PROJECT_FILE_NAMES for path in self.files.find_by_name(name))
        return self._search_roots(sorted(set(projects)), segments)

    def _search_roots(self, directories: list[str], segments: list[str]) -> list[Target]:
        packages: list[Target] = []
        for directory in directories:
            for root in (directory, os.path.join(directory, "src")):
                path = os.path.join(root, *segments)
                if self._is_package(path) or self.files.has_file(f"{path}.py") or self.files.has_directory(path):
                    packages.append(Module(os.path.join(root, segments[0])))
        return packages

    def _is_package(self, directory: str) -> bool:
        return self.files.has_file(os.path.join(directory, PACKAGE_FILE_NAME))


def _get_dotted_name(evaluator: ConstantEvaluator, node: Node) -> str:
    return "".join(evaluator.get_text(node).split())


def _join_modules(packages: list[Target], *names: str) -> list[Target]:
    """Return the submodule `names` of each of `packages`. It need not exist, and then has no definitions."""
    return [Module(os.path.join(package.name, *names)) for package in packages if isinstance(package, Module)]
