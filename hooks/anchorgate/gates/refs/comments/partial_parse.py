"""Parses only a prefix of a file. A prefix that is valid by itself has the same comments as in the complete file."""

from typing import TYPE_CHECKING

from anchorgate.core.patterns import compile_lazily
from anchorgate.parsers.source.languages import Language
from anchorgate.parsers.source.parser import ParseTask

if TYPE_CHECKING:
    from tree_sitter import Node

UNINDENTED_STATEMENT = compile_lazily(rb"\n(?<!\\\n)(?=[A-Za-z])")


class PartialParseTask:
    """Parses `content` up to the first unindented statement after `max_offset`, if `language` supports that."""

    def __init__(self, content: bytes, language: Language, path: str, max_offset: int) -> None:
        self._content = content
        self._language = language
        self._path = path
        self._prefix_length = len(content)
        if language.supports_partial_parse and (statement := UNINDENTED_STATEMENT.search(content, max_offset)):
            self._prefix_length = statement.end()
        self._prefix_task = ParseTask(content[: self._prefix_length], language, path)

    def wait_for_root(self) -> "Node":
        """Return the tree of the prefix, or of the complete file if the prefix has a syntax error."""
        root = self._prefix_task.wait_for_root()
        if root.has_error and self._prefix_length < len(self._content):
            return ParseTask(self._content, self._language, self._path).wait_for_root()
        return root
