"""Works around grammars that parse a string starting with `/*` as a comment and extend it over the following code."""

import re

from anchorgate.parsers.source.languages import Language

QUOTED_STRING = rb"""(?<!\w)'(?:\\.|[^'\\\n]){0,500}+'|"(?:\\.|[^"\\\n]){0,500}+"|`[^`\n]{0,500}+`"""
QUOTE_SEARCH_BYTES = 500  # On each side of an offset.


def mask_false_comments(content: bytes, language: Language) -> bytes:
    """Return `content` with `_` as the first byte of each false opening delimiter. Offsets are unchanged."""
    if language.false_comment_pattern is None:
        return content

    def mask_delimiter(match: re.Match[bytes]) -> bytes:
        if language.is_false_comment_pattern_exact or is_quoted(content, match.start(1)):
            return match[0].replace(match[1], b"_", 1)
        return match[0]

    return re.sub(language.false_comment_pattern, mask_delimiter, content)


def is_quoted(content: bytes, offset: int) -> bool:
    """Return whether `offset` is between a pair of quotes on its line."""
    window_start = max(offset - QUOTE_SEARCH_BYTES, 0)
    search_start = max(content.rfind(b"\n", window_start, offset), window_start)
    strings = re.compile(QUOTED_STRING).finditer(content, search_start, offset + QUOTE_SEARCH_BYTES)
    return any(string.start() < offset < string.end() for string in strings)
