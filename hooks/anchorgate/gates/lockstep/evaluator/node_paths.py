"""Path expressions over a syntax tree, which let a language definition describe its syntax in tables.

A path is a function, or a string of steps joined by `/`, with `|` between alternatives that are tried in order. A step
is a field name, a child type, the index of a named child, `*` (all named children), `^` (the parent) or `.` (the node).
"""

from collections.abc import Callable
from functools import lru_cache

from tree_sitter import Node

from anchorgate.parsers.source.source_file import get_named_children

PathFunction = Callable[[Node], Node | None]
NodePath = str | PathFunction


@lru_cache(maxsize=512)  # Each member of a long enum may select the same children of the enum.
def select_nodes(node: Node, path: NodePath) -> list[Node]:
    """Return the nodes that `path` selects from `node`. The list is cached, so the caller must not mutate it."""
    if not isinstance(path, str):
        return _to_list(path(node))
    for alternative in path.split("|"):
        matches = [node]
        for step in alternative.split("/"):
            matches = [child for parent in matches for child in _select_step(parent, step)]
        if matches:
            return matches
    return []


def select_first(node: Node | None, path: NodePath | None) -> Node | None:
    """Return the first node that `path` selects from `node`, or None."""
    if node is None or path is None:
        return None
    return next(iter(select_nodes(node, path)), None)


def has_token(node: Node, token: str) -> bool:
    """Return whether a direct child of `node` has the type `token`."""
    return any(child.type == token for child in node.children)


def create_path_after_token(token: str) -> PathFunction:
    """Return the path to the first named child that follows `token`, such as `=`."""

    def find_child(node: Node) -> Node | None:
        start = next((child.end_byte for child in node.children if child.type == token), node.end_byte)
        return next((child for child in get_named_children(node) if child.start_byte >= start), None)

    return find_child


def create_operand_path(*tokens: str) -> PathFunction:
    """Return the path to the operand of a prefix or postfix operator in `tokens`."""

    def find_operand(node: Node) -> Node | None:
        operands = [child for child in get_named_children(node) if child.type not in tokens]
        if operands and any(has_token(node, token) for token in tokens):
            return operands[-1]
        return None

    return find_operand


def get_only_child(node: Node) -> Node | None:
    """Return the named child of `node` if it has exactly one."""
    children = get_named_children(node)
    if len(children) == 1:
        return children[0]
    return None


def _select_step(node: Node, step: str) -> list[Node]:
    if step == ".":
        return [node]
    if step == "^":
        return _to_list(node.parent)
    if step == "*":
        return get_named_children(node)
    if step.lstrip("-").isdigit():
        return get_named_children(node)[int(step) :][:1]
    field_children = [child for child in node.children_by_field_name(step) if child.type != ","]
    return field_children or [child for child in node.named_children if child.type == step]


def _to_list(node: Node | None) -> list[Node]:
    if node is None:
        return []
    return [node]
