"""Finds comments without a syntax tree, up to the first token whose meaning depends on the grammar."""

import re

from anchorgate.gates.refs.comments.span_list import SpanList
from anchorgate.parsers.line_index import Span


def scan_comments_strictly(content: bytes, strict_pattern: bytes, max_offset: int) -> SpanList | None:
    """Return the comments up to the end of the line that contains `max_offset`, or None if only a parser can tell.

    `strict_pattern` matches unambiguous code, and then a comment as the group `comment` if one follows.
    """
    line_end = content.find(b"\n", max_offset)
    if line_end < 0:
        line_end = len(content)
    comments = SpanList()
    for match in re.finditer(strict_pattern, content, re.DOTALL):
        if match.lastgroup == "comment":
            comments.add_span(Span(*match.span("comment")))
        elif match.end() < line_end:
            return None
        if match.end() >= line_end:
            break
    return comments
