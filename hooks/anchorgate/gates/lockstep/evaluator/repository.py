"""The source files of one run, each with its evaluator."""

from importlib import import_module
from typing import TYPE_CHECKING

from tree_sitter import Node

from anchorgate.core.findings import Location
from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.source_cache import SourceCache
from anchorgate.parsers.source.source_file import SourceFile, iter_ancestors

if TYPE_CHECKING:
    from anchorgate.gates.lockstep.imports.resolver import ImportResolver


class Repository:
    """Creates each file's evaluator once. A value may hold nodes of any file, which `get_owner` identifies."""

    def __init__(self, files: SourceCache, *, finds_external_mutations: bool = True) -> None:
        self.files = files
        self.finds_external_mutations = finds_external_mutations
        self._evaluators_by_path: dict[str, ConstantEvaluator] = {}
        self._evaluators_by_root: dict[Node, ConstantEvaluator] = {}
        self._import_resolvers: dict[str, ImportResolver] = {}

    def get_evaluator(self, source: SourceFile) -> ConstantEvaluator:
        """Return the evaluator of `source`, whose language must have an `evaluator_module`."""
        if source.path not in self._evaluators_by_path:
            module = import_module(f"anchorgate.gates.lockstep.languages.{source.language.evaluator_module}")
            evaluator = ConstantEvaluator(module.DEFINITION.preprocess_source(source), module.DEFINITION, self)
            self._evaluators_by_root[evaluator.source.root] = evaluator
            self._evaluators_by_path[source.path] = evaluator
        return self._evaluators_by_path[source.path]

    def load_evaluator(self, path: str) -> ConstantEvaluator | None:
        """Return the evaluator of `path`, or None unless it is a repository file in a supported language."""
        if path in self._evaluators_by_path:
            return self._evaluators_by_path[path]
        if not self.files.has_file(path):
            return None
        source = self.files.get(path)
        if source is None or source.language.evaluator_module is None:
            return None
        return self.get_evaluator(source)

    def get_import_resolver(self, module_name: str) -> "ImportResolver":
        """Return the resolver that the module `module_name` of the `imports` package defines."""
        if module_name not in self._import_resolvers:
            module = import_module(f"anchorgate.gates.lockstep.imports.{module_name}")
            self._import_resolvers[module_name] = module.Resolver(self)
        return self._import_resolvers[module_name]

    def get_owner(self, node: Node) -> ConstantEvaluator:
        """Return the evaluator of the file that contains `node`."""
        *_, root = node, *iter_ancestors(node)
        return self._evaluators_by_root[root]

    def get_location(self, node: Node) -> Location:
        return self.get_owner(node).source.get_location(node)

    def reset(self) -> None:
        """Discard all cached results. An interrupted evaluation leaves them inconsistent."""
        self._evaluators_by_path.clear()
        self._import_resolvers.clear()
