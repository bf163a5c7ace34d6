"""Finds comments without a syntax tree, in linear time and with little memory, from the patterns of a `Language`."""

import re
from bisect import bisect_left
from collections.abc import Callable
from functools import cache, cached_property
from typing import NamedTuple

from anchorgate.core.patterns import compile_lazily
from anchorgate.gates.refs.comments.embedded import detect_embedded_language
from anchorgate.gates.refs.comments.span_list import SpanList
from anchorgate.parsers.line_index import Span
from anchorgate.parsers.source.languages import Language

INDENT = compile_lazily(rb"[ \t]*+")
HEREDOC_TERMINATOR = rb"(?m)^[ \t]*+([\w.-]++)(?=[ \t]*+$|[;,)])"


class Regions(NamedTuple):
    comments: SpanList
    heredocs: SpanList
    embedded_code: dict[Span, Language]  # In source order.


class Lexer:
    """`is_in_literal` can reject a comment; its arguments are the comment's offset and the previous comment."""

    def __init__(self, content: bytes, language: Language, is_in_literal: Callable[[int, Span], bool]) -> None:
        self._content = content
        self._language = language
        self._is_in_literal = is_in_literal
        self._literal_patterns = language.literal_patterns
        self._token_pattern = _compile_token_pattern(language, self._literal_patterns)
        self._line_comment_end = re.compile(language.line_comment_end_pattern)
        self._allows_nesting = language.has_nested_comments
        self._regions = Regions(SpanList(), SpanList(), {})

    def scan_regions(self) -> Regions:
        """Scan the entire content. Call this only once."""
        heredocs = self._regions.heredocs
        position = 0
        while token := self._token_pattern.search(self._content, position):
            if position < heredocs.last.end and token.start() >= heredocs.last.start:
                position = heredocs.last.end
            else:
                position = self._consume_token(token)
        return self._regions

    def _consume_token(self, token: re.Match[bytes]) -> int:
        """Record `token`, and return the offset at which scanning continues."""
        match token.lastgroup:
            case "comment":
                return self._consume_comment(token)
            case "docstring":
                self._regions.comments.add_span(Span(*token.span()))
            case "heredoc":
                self._record_heredoc(token)
            case "embedded":
                if language := detect_embedded_language(self._language, token.groupdict().get("start_tag")):
                    self._regions.embedded_code[Span(*token.span("code"))] = language
                return max(token.end(), token.start() + 1)
            case group_name if group_name and token.end() == len(self._content) and token[0].endswith(b"\n"):
                # The literal is unterminated, so the text after its opening delimiter is read as code.
                index = int(group_name.removeprefix("literal"))
                self._literal_patterns = self._literal_patterns[:index] + self._literal_patterns[index + 1 :]
                self._token_pattern = _compile_token_pattern(self._language, self._literal_patterns)
                return token.start() + 1
        return token.end()

    def _consume_comment(self, token: re.Match[bytes]) -> int:
        comments = self._regions.comments
        if self._is_in_literal(token.start(), comments.last):
            return token.end()
        if closing_delimiter := dict(self._language.block_comment_delimiters).get(token[0]):
            end = self._find_block_comment_end(token, closing_delimiter)
        else:
            line_end = self._line_comment_end.search(self._content, token.end())
            end = line_end.start() if line_end else len(self._content)
        comments.add_span(Span(token.start(), end))
        return end

    def _find_block_comment_end(self, token: re.Match[bytes], closing_delimiter: bytes) -> int:
        if self._allows_nesting:
            depth = 1
            delimiters = re.compile(b"%b|%b" % (re.escape(token[0]), re.escape(closing_delimiter)))
            for delimiter in delimiters.finditer(self._content, token.end()):
                depth += -1 if delimiter[0] == closing_delimiter else 1
                if depth == 0:
                    return delimiter.end()
            self._allows_nesting = False  # Comments do not nest in every SQL dialect.
        delimiter_start = self._content.find(closing_delimiter, token.end())
        if delimiter_start < 0:
            return len(self._content)
        return delimiter_start + len(closing_delimiter)

    def _record_heredoc(self, token: re.Match[bytes]) -> None:
        """Record the body that `token` opens. The bodies of several heredocs on one line form one span."""
        heredocs = self._regions.heredocs
        follows_heredoc = token.start() < heredocs.last.start
        terminator_ends = self._terminator_ends_by_word.get(token["terminator"], [])
        index = bisect_left(terminator_ends, (heredocs.last.end if follows_heredoc else token.end()) + 1)
        if index == len(terminator_ends):
            return  # A shift operator, or an unterminated heredoc.
        start = heredocs.last.start if follows_heredoc else self._content.find(b"\n", token.end())
        heredocs.add_span(Span(start, terminator_ends[index]))

    @cached_property
    def _terminator_ends_by_word(self) -> dict[bytes, list[int]]:
        openings = re.finditer(self._language.heredoc_pattern or b"", self._content)
        ends_by_word: dict[bytes, list[int]] = {opening["terminator"]: [] for opening in openings}
        for match in re.finditer(HEREDOC_TERMINATOR, self._content):
            if match[1] in ends_by_word:
                ends_by_word[match[1]].append(match.end())
        return ends_by_word


@cache
def _compile_token_pattern(language: Language, literal_patterns: tuple[bytes, ...]) -> re.Pattern[bytes]:
    """At one offset the first alternative wins, so a literal pattern can exclude a comment delimiter."""
    opening_delimiters = (*dict(language.block_comment_delimiters), *language.line_comment_prefixes)
    pattern_by_group = {
        b"embedded": language.embedded_code_pattern,
        b"docstring": language.docstring_pattern,
        b"heredoc": language.heredoc_pattern,
        **{b"literal%d" % index: pattern for index, pattern in enumerate(literal_patterns)},
        b"comment": b"|".join(map(re.escape, opening_delimiters)),
    }
    # An empty group at the end names the alternative, and lets `re` reject the others by their first byte.
    alternatives = (b"(?:%b)(?P<%b>)" % (pattern, group) for group, pattern in pattern_by_group.items() if pattern)
    return re.compile(b"|".join(alternatives), re.DOTALL)
