"""Go's packages. A module's name is the package's directory."""

import os
import re
from functools import cached_property

from tree_sitter import Node

from anchorgate.core.patterns import compile_lazily
from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator, Definition
from anchorgate.gates.lockstep.evaluator.language_definition import Declaration
from anchorgate.gates.lockstep.evaluator.node_paths import select_nodes
from anchorgate.gates.lockstep.imports.resolver import MODULE_VALUE_NAME, ImportResolver, Module, Target
from anchorgate.gates.lockstep.languages.go.package_files import get_package_name, list_package_paths
from anchorgate.parsers.source.source_file import get_field

MODULE_PATH_PATTERN = compile_lazily(rb'^[ \t]*module\s+"?([^\s"]+)', re.MULTILINE)
IMPORT_SPEC_PATHS = ("import_declaration/import_spec", "import_declaration/import_spec_list/import_spec")


class Resolver(ImportResolver):
    def is_import(self, evaluator: ConstantEvaluator, declaration: Declaration) -> bool:
        """Return whether `declaration` is the first use, in a `const` spec, of a type from another file."""
        return declaration.name.type == "type_identifier" and declaration.value == declaration.name

    def resolve_undeclared(self, evaluator: ConstantEvaluator, name: Node) -> list[Target]:
        text = evaluator.get_text(name)
        packages: list[Target] = [Module(os.path.dirname(evaluator.source.path))]
        for spec in (spec for path in IMPORT_SPEC_PATHS for spec in select_nodes(evaluator.source.root, path)):
            import_path = evaluator.get_text(get_field(spec, "path") or spec).strip('"`')
            directory = self._find_directory(import_path)
            if directory is None:
                continue
            alias = get_field(spec, "name")
            if alias is not None and alias.type == "dot":
                packages.append(Module(directory))
            elif text == (evaluator.get_text(alias) if alias else self._get_package_name(directory)):
                return [Module(directory)]
        return self.find_path(packages, [text])

    def search_module(self, module: Module, name: str) -> list[Target]:
        if name == MODULE_VALUE_NAME:
            return []
        definitions: list[Target] = []
        paths = list_package_paths(self.files, module.name, name)
        for evaluator in filter(None, map(self.repository.load_evaluator, paths)):
            for declaration in evaluator.get_declarations_by_scope(name).get(evaluator.source.root, []):
                is_method = declaration.value is not None and declaration.value.type == "method_declaration"
                if not is_method and not self.is_import(evaluator, declaration):
                    definitions.append(Definition(evaluator, declaration))
        return definitions

    def _get_package_name(self, directory: str) -> str | None:
        paths = list_package_paths(self.files, directory, "package")
        return next((get_package_name(self.files.read_bytes(path)) for path in paths), None)

    def _find_directory(self, import_path: str) -> str | None:
        """Return the directory of `import_path` in the repository's module with the longest matching path."""
        segments = import_path.split("/")
        for length in range(len(segments), 0, -1):
            if directory := self._module_directories.get("/".join(segments[:length])):
                return os.path.join(directory, *segments[length:])
        return None

    @cached_property
    def _module_directories(self) -> dict[str, str]:
        directories: dict[str, str] = {}
        for path in sorted(self.files.find_by_name("go.mod"), key=len):
            if match := MODULE_PATH_PATTERN.search(self.files.read_bytes(path)):
                directories.setdefault(match[1].decode(errors="replace"), os.path.dirname(path))
        return directories
