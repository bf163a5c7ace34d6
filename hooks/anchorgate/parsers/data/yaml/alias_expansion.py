"""The exact length that a YAML file's aliases expand to."""

from contextlib import suppress

from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import Node, ScalarNode

from anchorgate.parsers.data.result import MAX_ALIASED_CHARACTER_COUNT, AliasLimitError, DepthLimitError
from anchorgate.parsers.data.yaml.nodes import AliasNode, compose_documents, get_child_nodes


def measure_aliases(text: str) -> None:
    """Raise `DepthLimitError` for a recursive alias, or `AliasLimitError` past `MAX_ALIASED_CHARACTER_COUNT`."""
    lengths_by_id: dict[int, int] = {}

    def measure_node(node: Node) -> int:
        if isinstance(node, AliasNode) and node.target:
            if id(node.target) not in lengths_by_id:  # The alias is inside its own anchor.
                raise DepthLimitError
            return lengths_by_id[id(node.target)]
        length = len(node.value) if isinstance(node, ScalarNode) else sum(map(measure_node, get_child_nodes(node)))
        if length > len(text) + MAX_ALIASED_CHARACTER_COUNT:
            raise AliasLimitError(MAX_ALIASED_CHARACTER_COUNT, "characters")
        lengths_by_id[id(node)] = length
        return length

    with suppress(YAMLError, ValueError, AssertionError):  # The loader reports a syntax error.
        for root in compose_documents(text):
            measure_node(root)
