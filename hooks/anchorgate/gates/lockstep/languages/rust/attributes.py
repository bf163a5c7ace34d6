"""Reads the `#[…]` attributes of a Rust item."""

from collections.abc import Iterator

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.node_paths import select_nodes

# Maps a path such as `serde.rename.serialize` to its value, or to its last identifier if it has no value.
Attributes = dict[str, Node]


def parse_attributes(evaluator: ConstantEvaluator, item: Node) -> Attributes:
    """Return the attributes of all `#[…]` items that precede `item`."""
    return dict(iter_attributes(evaluator, item))


def iter_attributes(evaluator: ConstantEvaluator, item: Node) -> Iterator[tuple[str, Node]]:
    """Yield the entries of `Attributes`, including each occurrence of a repeated path."""
    sibling = item.prev_named_sibling
    while sibling is not None and (sibling.is_extra or sibling.type == "attribute_item"):
        for attribute in select_nodes(sibling, "attribute"):
            yield from _flatten_attribute(evaluator, attribute.children, "")
        sibling = sibling.prev_named_sibling


def _flatten_attribute(evaluator: ConstantEvaluator, tokens: list[Node], prefix: str) -> Iterator[tuple[str, Node]]:
    """Convert nested attribute `tokens` to dotted paths that start with `prefix`. `cfg_attr(…)` adds no prefix."""
    tokens = [token for token in tokens if not token.is_extra]
    for index, token in enumerate(tokens):
        if token.type not in ("identifier", "default", "as"):
            continue
        path = prefix + evaluator.get_text(token)
        match tokens[index + 1 : index + 3]:
            case [arguments, *_] if arguments.type == "token_tree":
                nested_prefix = "" if path == "cfg_attr" else f"{path}."
                yield from _flatten_attribute(evaluator, arguments.children, nested_prefix)
            case [operator, value] if operator.type == "=":
                yield path, value
            case _:
                yield path, token
