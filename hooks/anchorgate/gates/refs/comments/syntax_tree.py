"""Finds comments and docstrings in a tree-sitter syntax tree, and detects where the tree is unreliable."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

from anchorgate.gates.refs.comments.grammar_workarounds import is_quoted, mask_false_comments
from anchorgate.gates.refs.comments.lexer import INDENT
from anchorgate.gates.refs.comments.node_finder import NodeFinder
from anchorgate.gates.refs.comments.partial_parse import PartialParseTask
from anchorgate.parsers.line_index import Span
from anchorgate.parsers.source.languages import Language
from anchorgate.parsers.source.parser import find_matching_nodes

if TYPE_CHECKING:
    from tree_sitter import Node

DOCSTRING_QUERY = "(expression_statement [(string) (concatenated_string) (parenthesized_expression)])"
DOCSTRING_PART_TYPES = (
    "string",
    "string_content",
    "escape_sequence",
    "concatenated_string",
    "parenthesized_expression",
)
STRING_TYPES = ("line_string_literal", "multi_line_string_literal")
LITERAL_NODE_TYPE = "string|literal|heredoc|scalar|regex|_text|uninterpreted|quoted_content"
# A comment node that is a child of one of these may be part of a string.
UNRELIABLE_PARENT_TYPES = ("ERROR", "preproc_def", "preproc_function_def")
# A C macro, an `#else` branch in C#, and the HTML around PHP code.
UNPARSED_TYPES = ("preproc_arg", "preproc_else", "text")


class SyntaxTree:
    """Starts parsing `content` at once, up to at least the end of the line that contains `max_offset`."""

    def __init__(self, content: bytes, language: Language, path: str, max_offset: int) -> None:
        self._content = content
        self._language = language
        self._parse_task = PartialParseTask(mask_false_comments(content, language), language, path, max_offset)

    def find_comment(self, offset: int) -> Span | None:
        """Return the comment or docstring that contains `offset`."""
        node_path = self._node_finder.find_path(offset)
        for parent, node in pairwise(node_path[-4:]):
            if node.type in self._language.comment_node_types and not self._is_inside_string(node, parent):
                return Span(*node.byte_range)
        if self._language.has_docstrings:
            return _find_docstring(node_path)
        return None

    def needs_lexer(self, offset: int) -> bool:
        """Return whether `find_comment` can be wrong at `offset`."""
        if self._root.has_error or self._language.has_unreliable_tree or self._language.has_docstring_attributes:
            return True
        node_path = self._node_finder.find_path(offset)
        # The Kotlin grammar can omit the rest of a file from the tree without reporting an error.
        if len(node_path) == 1 or node_path[-1].type in UNPARSED_TYPES:
            return True
        is_comment_node = any(node.type in self._language.comment_node_types for node in node_path[-3:])
        return is_comment_node and self.find_comment(offset) is None

    def is_in_literal(self, offset: int, previous_comment: Span) -> bool:
        """Return whether `offset` is in a literal, unless an apostrophe in `previous_comment` opened that literal."""
        for parent, node in pairwise(self._node_finder.find_path(offset)[-3:]):
            # During error recovery, a parser can label any text as string content.
            is_recovery_artifact = parent.is_error and self._content[node.start_byte - 1] not in b"\"'`[\n"
            if re.search(LITERAL_NODE_TYPE, node.type) and not is_recovery_artifact:
                return not previous_comment.start <= node.start_byte < previous_comment.end
        return False

    def iter_possible_comments(self) -> Iterator[Span]:
        """Yield spans that cover every result of `find_comment`."""
        patterns = [f"({node_type})" for node_type in self._language.comment_node_types]
        if self._language.has_docstrings:
            patterns.append(DOCSTRING_QUERY)
        return (Span(*node.byte_range) for node in find_matching_nodes(self._root, self._language, patterns))

    @cached_property
    def _root(self) -> "Node":
        return self._parse_task.wait_for_root()

    @cached_property
    def _node_finder(self) -> NodeFinder:
        return NodeFinder(self._root)

    def _is_inside_string(self, comment: "Node", parent: "Node") -> bool:
        """Return whether `comment` may be string content that the grammar misparsed, as it starts like a comment."""
        if parent.type in STRING_TYPES:
            ends_interpolation = comment.next_sibling is not None and comment.next_sibling.type == ")"
            return not ends_interpolation
        start = comment.start_byte
        if not self._language.has_unreliable_tree:
            return parent.type in UNRELIABLE_PARENT_TYPES and is_quoted(self._content, start)
        if INDENT.fullmatch(self._content, start - comment.start_point.column, start):
            return False
        # The lexer must confirm a doubtful comment that follows code on its line.
        return self._root.has_error or self._content[start - 1] not in b" \t" or is_quoted(self._content, start)


def _find_docstring(node_path: list["Node"]) -> Span | None:
    """Return the statement at the end of `node_path` if it is only a string, which has no use except documentation."""
    is_in_string = False
    for node in reversed(node_path):
        if node.type == "string":
            is_in_string = True
        elif node.type not in DOCSTRING_PART_TYPES:
            if is_in_string and node.type == "expression_statement" and node.child_count == 1:
                return Span(*node.byte_range)
            break
    return None
