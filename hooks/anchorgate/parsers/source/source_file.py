"""A source file with a lazily built syntax tree, and functions that navigate the tree."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from anchorgate.core.errors import CannotCheck
from anchorgate.core.findings import Location
from anchorgate.core.patterns import compile_lazily
from anchorgate.parsers.line_index import LineIndex
from anchorgate.parsers.source.languages import Language

if TYPE_CHECKING:
    from tree_sitter import Node

    from anchorgate.parsers.source.parser import ParseTask

WORD = compile_lazily(rb"[\w\x80-\xff]+")
IDENTIFIER_TYPES = {
    "name",
    "constant",
    "instance_variable",
    "class_variable",
    "global_variable",
    "implicit_parameter",
    "iota",
}
MIN_INDEXED_SEARCH_COUNT = 100  # After this many searches, indexing every word is faster than scanning.
MAX_DEPTH = 512


class SourceFile:
    def __init__(self, path: str, content: bytes, language: Language) -> None:
        self.path = path
        self.content = content
        self.language = language
        self._line_index = LineIndex(content)
        self._parse_task: ParseTask | None = None
        self._occurrences_by_name: dict[str, list[Node]] = {}

    @cached_property
    def root(self) -> "Node":
        return self.start_parsing().wait_for_root()

    def start_parsing(self) -> "ParseTask":
        """Start the parser in the background, unless it has already started."""
        from anchorgate.parsers.source.parser import ParseTask  # noqa: PLC0415

        if self._parse_task is None:
            self._parse_task = ParseTask(self.content, self.language, self.path)
        return self._parse_task

    def get_text(self, node: "Node") -> str:
        return self.content[node.start_byte : node.end_byte].decode(errors="replace")

    def get_location(self, node: "Node") -> Location:
        return Location(self.path, *self._line_index.get_position(node.start_byte))

    def find_node_at(self, start: int, end: int) -> "Node":
        """Return the smallest node that spans the byte offsets `start` to `end`."""
        return self.root.descendant_for_byte_range(start, end) or self.root

    def get_name(self, node: "Node") -> str:
        """Return the identifier `node` without Swift's and Kotlin's backticks, Ruby's colon or Rust's `r#`."""
        return self.get_text(node).strip("`:").removeprefix("r#")

    def find_occurrences(self, name: str) -> list["Node"]:
        """Return the tokens whose name is `name`, in source order."""
        if name not in self._occurrences_by_name:
            self._occurrences_by_name[name] = self._search_tokens(name)
        return self._occurrences_by_name[name]

    def require_safe_depth(self, node: "Node") -> "Node":
        """Return `node`, or raise `CannotCheck` if it is deeper than `MAX_DEPTH`.

        Each access to `Node.parent` descends from the root, so walking up from a very deep node would take minutes.
        """
        ancestor: Node | None = self.root
        for _ in range(MAX_DEPTH):
            if ancestor is None or ancestor == node:
                return node
            ancestor = ancestor.child_with_descendant(node)
        raise CannotCheck(f"syntax tree depth exceeds the limit of {MAX_DEPTH} levels", self.path)

    def _search_tokens(self, name: str) -> list["Node"]:
        """Search the bytes, which is much faster than walking the tree in Python."""
        word = WORD.search(name.encode(errors="replace"))
        if word is None:
            return []
        tokens = dict.fromkeys(self.find_node_at(start, start + 1) for start in self._find_word_offsets(word[0]))
        # Comparing the length first avoids decoding a long comment.
        max_token_bytes = 4 * len(name) + 2
        return [
            self.require_safe_depth(token)
            for token in tokens
            if token.end_byte - token.start_byte <= max_token_bytes and self.get_name(token) == name
        ]

    def _find_word_offsets(self, word: bytes) -> Iterator[int]:
        if len(self._occurrences_by_name) >= MIN_INDEXED_SEARCH_COUNT:
            yield from self._offsets_by_word.get(word, ())
            return
        start = -1
        while (start := self.content.find(word, start + 1)) >= 0:
            end = start + len(word)
            if not WORD.match(self.content[start - 1 : start]) and not WORD.match(self.content[end : end + 1]):
                yield start

    @cached_property
    def _offsets_by_word(self) -> dict[bytes, list[int]]:
        offsets_by_word = defaultdict(list)
        for match in WORD.finditer(self.content):
            offsets_by_word[match[0]].append(match.start())
        return offsets_by_word


def is_identifier(node: "Node") -> bool:
    """Return whether `node` is an unqualified name."""
    if node.type in IDENTIFIER_TYPES:
        return True
    return node.type.endswith(("identifier", "identifier_pattern")) and "scoped" not in node.type


def has_syntax_error(node: "Node") -> bool:
    """Return whether `node` contains a syntax error. A missing implicit token, such as a semicolon, is not one."""
    if not node.has_error:
        return False
    stack = [node]
    while stack:
        descendant = stack.pop()
        if descendant.is_error or descendant.is_missing:
            return True
        stack += (child for child in descendant.children if child.has_error)
    return False


def contains(outer: "Node", inner: "Node") -> bool:
    """Return whether the byte range of `outer` includes that of `inner`."""
    return outer.start_byte <= inner.start_byte and inner.end_byte <= outer.end_byte


def filter_nodes_within(nodes: list["Node"], enclosing_node: "Node") -> list["Node"]:
    """Return the `nodes` that start inside `enclosing_node`. `nodes` must be in source order."""
    start, end = (bisect_left(nodes, offset, key=lambda node: node.start_byte) for offset in enclosing_node.byte_range)
    return nodes[start:end]


def iter_ancestors(node: "Node") -> Iterator["Node"]:
    """Yield the ancestors of `node`, from its parent to the root."""
    while (parent := node.parent) is not None:
        yield parent
        node = parent


def get_named_children(node: "Node") -> list["Node"]:
    """Return the children of `node`, except punctuation and comments."""
    return [child for child in node.named_children if not child.is_extra or child.is_error]


def get_field(node: "Node", *field_names: str) -> "Node | None":
    """Return the child in the first of `field_names` that `node` has."""
    for field_name in field_names:
        child = node.child_by_field_name(field_name)
        if child is not None:
            return child
    return None
