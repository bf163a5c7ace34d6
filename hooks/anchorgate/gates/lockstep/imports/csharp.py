"""C#'s namespaces and `using` directives."""

from functools import cached_property

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.node_paths import has_token, select_first, select_nodes
from anchorgate.gates.lockstep.imports.namespaces import Imports, NamespaceResolver
from anchorgate.parsers.source.source_file import get_field, iter_ancestors


class Resolver(NamespaceResolver):
    suffixes = (".cs",)

    def get_imports(self, evaluator: ConstantEvaluator, name: Node) -> Imports:
        """The enclosing types, whose other parts may be in other files, and namespaces shadow the directives."""
        directives = list(self._global_directives)
        for ancestor in iter_ancestors(name):
            directives += ((evaluator, directive) for directive in select_nodes(ancestor, "using_directive"))
        paths_by_name, wildcard_paths = {}, []
        for owner, directive in directives:
            path = owner.get_text(select_first(directive, "-1") or directive).removeprefix("global::").split(".")
            if alias := get_field(directive, "name"):
                paths_by_name[owner.get_text(alias)] = path
            else:
                wildcard_paths.append(path)
        qualifiers = evaluator.get_qualified_name(name)[:-1]
        enclosing_groups = [[qualifiers[:length]] for length in range(len(qualifiers), -1, -1)]
        return Imports(paths_by_name, [*enclosing_groups, wildcard_paths])

    @cached_property
    def _global_directives(self) -> list[tuple[ConstantEvaluator, Node]]:
        directives = []
        for path in self.files.find_by_word("global", self.suffixes):
            if b"global using" in self.files.read_bytes(path) and (owner := self.repository.load_evaluator(path)):
                nodes = select_nodes(owner.source.root, "using_directive")
                directives += [(owner, node) for node in nodes if has_token(node, "global")]
        return directives
