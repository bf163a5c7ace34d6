"""A spec's regular expressions, which are specified as ECMAScript but often written for other engines."""

import re
import warnings
from functools import cache
from typing import Any

from anchorgate.core.patterns import compile_lazily
from anchorgate.parsers.json_schema.library import validator_for

MAX_PATTERN_LENGTH = 1000
ASTRAL_CHARACTER = "[\U00010000-\U0010ffff]"
OTHER_WHITESPACE = "[^\\S \t\n\r\f]|\ufeff"
# ECMAScript's `\uXXXX`, except for a surrogate. An escaped backslash is matched only to skip it.
UNICODE_ESCAPE = r"\\\\|\\u(?![dD][89a-fA-F])([0-9a-fA-F]{4})"
# Python's messages for the syntax that every engine rejects.
UNIVERSAL_SYNTAX_ERROR = compile_lazily(
    r"unterminated character set|missing \), unterminated subpattern|unbalanced parenthesis|nothing to repeat"
    r"|min repeat greater than max repeat|bad escape \(end of pattern\)|bad character range [^\\]-[^\\]$"
)


def search_pattern(pattern: str, text: str) -> bool | None:
    """Return whether `pattern` matches in `text`, or None if RE2's result could differ from ECMAScript's.

    RE2 is used because it never backtracks.
    """
    # RE2 parses an empty class differently.
    if len(pattern) > MAX_PATTERN_LENGTH or "[]" in pattern or "[^]" in pattern:
        return None
    # ECMAScript has more whitespace characters, and may count an astral character as two.
    has_whitespace_class = "\\s" in pattern.lower()
    if re.search(ASTRAL_CHARACTER, pattern + text) or (has_whitespace_class and re.search(OTHER_WHITESPACE, text)):
        return None
    # Restricted to ASCII, a class such as \p{L} compiles much faster.
    compiled_pattern = _compile_with_re2(pattern, is_ascii=(pattern + text).isascii())
    if compiled_pattern is None:
        return None
    return compiled_pattern.search(text.encode()) is not None


def find_syntax_error(pattern: str) -> str | None:
    """Return an error message if every engine rejects `pattern`."""
    if _get_ecmascript_validator().is_valid(pattern):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            re.compile(pattern)
    except re.error as error:
        if UNIVERSAL_SYNTAX_ERROR.match(error.msg):
            return error.msg
    except (RecursionError, OverflowError, ValueError):
        pass
    return None


@cache
def _get_ecmascript_validator() -> Any:
    return validator_for({"format": "regex"}, validate_formats=True)


@cache
def _compile_with_re2(pattern: str, *, is_ascii: bool) -> Any:
    import re2  # noqa: PLC0415

    options = re2.Options()
    options.log_errors = False
    if is_ascii and "\\u" not in pattern:
        options.encoding = re2.Options.Encoding.LATIN1
    pattern = re.sub(UNICODE_ESCAPE, _translate_escape, pattern)
    try:
        return re2.compile(pattern.encode(), options)
    except re2.error:
        return None


def _translate_escape(escape: re.Match[str]) -> str:
    if escape[1]:
        return rf"\x{{{escape[1]}}}"
    return escape[0]
