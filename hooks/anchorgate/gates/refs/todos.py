"""Detects TODO comments and their continuation lines, in which a ticket reference is allowed."""

from collections.abc import Iterator
from itertools import islice

from anchorgate.core.patterns import compile_lazily
from anchorgate.gates.refs.comments.index import CommentIndex
from anchorgate.gates.refs.comments.lexer import INDENT
from anchorgate.parsers.line_index import Span

# In lower case the keywords are ordinary prose, unless they are written as a tag.
TODO_KEYWORD = compile_lazily(
    rb"(?<![\w/=.-])(?:TODO|FIXME|XXX|HACK)(?![\w@]|\.\w)"
    rb"|(?i:[@\\](?:todo|fixme)\b|\b(?:todo|fixme|hack) ?:|\b(?:todo|fixme)\()"
    rb"|(?i:^\W{0,40}(?:todo|fixme)\b(?![ -](?:list|item|app)s?\b))"
)
MAX_TODO_LINES = 200
WORD_CHARACTER = compile_lazily(rb"[\w\x80-\xff]")
DOC_TAG = compile_lazily(rb"[\s*/#]*+(?:@\w|:(?:param|returns?|raises)\b)")


class TodoIndex:
    """A TODO continues until an empty comment line, a documentation tag, or code."""

    def __init__(self, comments: CommentIndex) -> None:
        self._comments = comments
        self._is_todo_by_offset: dict[int, bool] = {}

    def is_in_todo(self, comment: Span, line: Span) -> bool:
        """Return whether the part of `comment` on `line` starts or continues a TODO."""
        visited_offsets = []
        is_todo = False
        for start, end in islice(self._iter_comment_lines_upward(comment, line), MAX_TODO_LINES):
            if start in self._is_todo_by_offset:
                is_todo = self._is_todo_by_offset[start]
                break
            visited_offsets.append(start)
            text = self._comments.content[start:end]
            is_todo = TODO_KEYWORD.search(text) is not None
            if is_todo or not WORD_CHARACTER.search(text) or DOC_TAG.match(text):
                break
        self._is_todo_by_offset.update(dict.fromkeys(visited_offsets, is_todo))
        return is_todo

    def _iter_comment_lines_upward(self, comment: Span, line: Span) -> Iterator[Span]:
        """Yield the part of `comment` on `line`, then the comment text of each previous line in the same block."""
        while True:
            yield Span(max(comment.start, line.start), min(comment.end, line.end))
            if line.start == 0:
                return
            previous_line = self._comments.lines.get_line_span(line.start - 1)
            if comment.start >= line.start:
                previous_comment = self._find_continued_comment(comment, line, previous_line)
                if previous_comment is None:
                    return
                comment = previous_comment
            line = previous_line

    def _find_continued_comment(self, comment: Span, line: Span, previous_line: Span) -> Span | None:
        """Return the comment on `previous_line` that `comment`, which starts on `line`, continues."""
        content = self._comments.content
        if not INDENT.fullmatch(content, line.start, comment.start):
            return None
        previous_text = content[previous_line.start : previous_line.end].rstrip()
        if not previous_text:
            return None
        previous_comment = self._comments.find_comment(previous_line.start + len(previous_text) - 1)
        if previous_comment is None or previous_comment.start < previous_line.start:
            return None
        # A trailing comment is continued only by a comment in the same column.
        is_aligned = previous_comment.start - previous_line.start == comment.start - line.start
        if is_aligned or INDENT.fullmatch(content, previous_line.start, previous_comment.start):
            return previous_comment
        return None
