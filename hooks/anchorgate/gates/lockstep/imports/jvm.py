"""The imports of Java and Kotlin, which can refer to each other's declarations."""

import os
from collections.abc import Iterable
from functools import lru_cache

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator, Definition
from anchorgate.gates.lockstep.evaluator.node_paths import select_nodes
from anchorgate.gates.lockstep.imports.namespaces import Imports, NamespaceResolver
from anchorgate.parsers.source.source_file import get_named_children


class Resolver(NamespaceResolver):
    suffixes = (".java", ".kt")

    def get_imports(self, evaluator: ConstantEvaluator, name: Node) -> Imports:
        return _parse_imports(evaluator)

    def list_candidate_paths(self, name: str) -> list[str]:
        """A Java type that other files use is in a file of its name, so only Kotlin files are searched."""
        return [*self.files.find_by_name(f"{name}.java"), *self.files.find_by_word(name, (".kt",))]

    def find_definitions(self, evaluator: ConstantEvaluator, node: Node, names: Iterable[str]) -> list[Definition]:
        """If several build modules or source sets define the name, return the definitions nearest to the file."""
        definitions = super().find_definitions(evaluator, node, names)

        def get_shared_length(definition: Definition) -> int:
            return len(os.path.commonpath([evaluator.source.path, definition.evaluator.source.path]))

        max_length = max(map(get_shared_length, definitions), default=0)
        return [definition for definition in definitions if get_shared_length(definition) == max_length]


@lru_cache(maxsize=256)
def _parse_imports(evaluator: ConstantEvaluator) -> Imports:
    paths_by_name, wildcard_paths = {}, []
    for statement in select_nodes(evaluator.source.root, "import_declaration|import"):
        children = get_named_children(statement)
        if not children:
            continue
        path = evaluator.get_text(children[0]).replace("`", "").replace(".", " ").split()
        if any(child.type in ("asterisk", "*") for child in statement.children):
            wildcard_paths.append(path)
        else:
            paths_by_name[evaluator.get_simple_name(children[-1])] = path
    return Imports(paths_by_name, [[evaluator.get_package_path()], wildcard_paths])
