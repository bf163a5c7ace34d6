"""Runs the tree-sitter Bash parser, with limits on the total cost of one command line."""

import re
import time

from tree_sitter import Parser

from anchorgate.agent_hook.shell.parser.nodes import ComplexityLimitError
from anchorgate.parsers.source.languages import LANGUAGE_BY_INTERPRETER
from anchorgate.parsers.source.parser import load_grammar
from anchorgate.parsers.source.source_file import SourceFile

BASH = LANGUAGE_BY_INTERPRETER["bash"]
CHUNK_SIZE = 1024
# A typical command parses in milliseconds, but the grammar takes quadratic time on some input.
SHELL_PARSE_TIMEOUT_SECONDS = 2
MAX_NODE_COUNT = 200_000
# The parser allocates kilobytes for each pipeline stage, before any node can be counted.
MAX_PIPE_COUNT = 50_000


class BashParser:
    """All `parse` calls of one instance share the CPU timeout and the node limit."""

    def __init__(self) -> None:
        self._parser = Parser(load_grammar(BASH))
        self._deadline = time.process_time() + SHELL_PARSE_TIMEOUT_SECONDS
        self._node_count = 0

    def parse(self, content: bytes) -> SourceFile:
        """Parse `content`. Raises `ComplexityLimitError` if a limit is exceeded."""

        def read_chunk(offset: int, _point: object) -> bytes:
            if self._has_timed_out():
                return b""  # Signals the end of input, which stops the parser.
            return content[offset : offset + CHUNK_SIZE]

        if content.count(b"|") > MAX_PIPE_COUNT:
            raise ComplexityLimitError(f"it has more than {MAX_PIPE_COUNT:,} pipe characters")
        source = SourceFile("", content, BASH)
        source.root = self._parser.parse(read_chunk).root_node
        self._node_count += source.root.descendant_count
        if self._has_timed_out() or self._node_count > MAX_NODE_COUNT:
            raise ComplexityLimitError(
                f"it exceeds the parser limit of {SHELL_PARSE_TIMEOUT_SECONDS} s or {MAX_NODE_COUNT:,} syntax nodes"
            )
        return source

    def reparse_pipes_as_semicolons(self, source: SourceFile) -> SourceFile:
        """Return `source` with the same content, and with a tree in which each pipe operator is a `;` node.

        After `a | b | c`, the grammar can misparse the next line as further arguments.
        """

        def replace_pipe(match: re.Match[bytes]) -> bytes:
            token = source.find_node_at(*match.span())
            if token.type in ("|", "|&") and token.parent is not None and token.parent.type == "pipeline":
                return b";".ljust(len(match[0]))
            return match[0]

        content = re.sub(rb"\|[|&]?", replace_pipe, source.content)
        if content != source.content:
            source.root = self.parse(content).root
        return source

    def _has_timed_out(self) -> bool:
        return time.process_time() >= self._deadline
