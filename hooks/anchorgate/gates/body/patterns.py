"""The RE2 expressions of `pattern` and `ticket-pattern`. RE2 takes linear time for any expression."""

from functools import cache
from typing import Any


def has_match(pattern: str, text: str) -> bool:
    """Return whether `pattern` matches in `text`. `^` and `$` match at each line."""
    return _compile_pattern(f"(?m){pattern}").search(text) is not None


def find_pattern_error(pattern: str) -> str | None:
    """Return a phrase that says why `pattern` is invalid, or None if it is valid."""
    import re2  # noqa: PLC0415

    try:
        _compile_pattern(pattern)
    except re2.error as error:
        return f"is not an RE2 expression: {error.args[0].decode(errors='replace')}"
    return None


@cache
def _compile_pattern(pattern: str) -> Any:
    import re2  # noqa: PLC0415

    options = re2.Options()
    options.log_errors = False
    return re2.compile(pattern, options)
