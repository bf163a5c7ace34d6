"""The comments and docstrings of a source file, indexed by byte offset."""

from functools import cached_property
from heapq import merge

from anchorgate.gates.refs.comments.lexer import Lexer, Regions
from anchorgate.gates.refs.comments.span_list import SpanList
from anchorgate.gates.refs.comments.strict_scanner import scan_comments_strictly
from anchorgate.parsers.line_index import LineIndex, Span
from anchorgate.parsers.source.languages import Language

# A syntax tree takes up to 160 times the size of its source, so only the lexer reads a larger file.
MAX_PARSED_BYTES = 1 << 20


class CommentIndex:
    """Starts parsing `content` at once. Lookups are valid only up to the end of the line that contains `max_offset`.

    No syntax tree is built if the strict scanner can read that far. Otherwise the tree decides where it is reliable,
    and elsewhere a comment that either the tree or the lexer finds counts.
    """

    def __init__(self, content: bytes, language: Language, path: str, max_offset: int) -> None:
        self.content = content
        self.lines = LineIndex(content)
        self._language = language
        self._path = path
        self._tree = self._scanned_comments = None
        if language.strict_pattern:
            self._scanned_comments = scan_comments_strictly(content, language.strict_pattern, max_offset)
        if self._scanned_comments is None and _can_parse(content, language):
            from anchorgate.gates.refs.comments.syntax_tree import SyntaxTree  # noqa: PLC0415

            self._tree = SyntaxTree(content, language, path, max_offset)
        self._embedded_index_by_span: dict[Span, CommentIndex] = {}  # Only the latest, as lookups are in source order.

    def find_comment(self, offset: int) -> Span | None:
        """Return the comment or docstring that contains `offset`."""
        if self._tree is None:
            return self._find_lexed_comment(offset)
        comment = self._tree.find_comment(offset)
        if not self._tree.needs_lexer(offset):
            return comment
        # After a syntax error, a grammar can parse the body of a heredoc as code.
        if comment and not self._regions.heredocs.find_span(offset):
            return comment
        return self._find_lexed_comment(offset)

    def find_next_comment_offset(self, offset: int) -> int:
        """Return the first offset from `offset` on that may be in a comment. The first call queries the entire tree."""
        span = self._possible_comments.find_next_span(offset)
        if span is None:
            return len(self.content)
        return max(offset, span.start)

    @cached_property
    def _regions(self) -> Regions:
        if self._scanned_comments is not None:
            return Regions(self._scanned_comments, SpanList(), {})
        if self._tree is None or self._language.has_unreliable_tree:
            return Lexer(self.content, self._language, lambda *_: False).scan_regions()
        return Lexer(self.content, self._language, self._tree.is_in_literal).scan_regions()

    @cached_property
    def _embedded_spans(self) -> SpanList:
        return SpanList(self._regions.embedded_code)

    @cached_property
    def _possible_comments(self) -> SpanList:
        """Spans that together cover every comment and docstring, and possibly other text."""
        tree_spans = sorted(self._tree.iter_possible_comments()) if self._tree else []
        return SpanList(merge(self._regions.comments, self._embedded_spans, tree_spans))

    def _find_lexed_comment(self, offset: int) -> Span | None:
        if span := self._embedded_spans.find_span(offset):
            comment = self._get_embedded_index(span).find_comment(offset - span.start)
            return comment and comment.shift(span.start)
        return self._regions.comments.find_span(offset)

    def _get_embedded_index(self, span: Span) -> "CommentIndex":
        if span not in self._embedded_index_by_span:
            code = self.content[span.start : span.end]
            language = self._regions.embedded_code[span]
            self._embedded_index_by_span = {span: CommentIndex(code, language, self._path, len(code))}
        return self._embedded_index_by_span[span]


def _can_parse(content: bytes, language: Language) -> bool:
    if not language.comment_node_types or len(content) > MAX_PARSED_BYTES:
        return False
    return language.unsafe_bytes is None or language.unsafe_bytes not in content
