"""Formatting of values, lists, paths and errors in messages."""

import os
from collections.abc import Iterable

from anchorgate.core.errors import CannotCheck

MAX_VALUE_LENGTH = 80
MIN_SUGGESTION_SIMILARITY = 0.7


def format_value(value: object) -> str:
    """Return `value` as JSON, so that `"1"` and `1` differ, truncated to `MAX_VALUE_LENGTH` characters."""
    import json  # noqa: PLC0415

    text = json.dumps(value, ensure_ascii=False, default=str)
    if len(text) > MAX_VALUE_LENGTH:
        return text[:MAX_VALUE_LENGTH] + "…"
    return text


def format_count(count: int, singular: str, plural: str | None = None) -> str:
    """Return "1 file" or "1,200 files". `plural` defaults to `singular` with an "s"."""
    if count == 1:
        return f"1 {singular}"
    return f"{count:,} {plural or singular + 's'}"


def join_words(words: Iterable[str], conjunction: str = "or") -> str:
    """Return "a, b or c". `words` must not be empty."""
    *leading_words, last_word = words
    if not leading_words:
        return last_word
    return f"{', '.join(leading_words)} {conjunction} {last_word}"


def find_closest_match(word: str, candidates: Iterable[str]) -> str | None:
    """Return the candidate that is most similar to `word`, ignoring case, or None if none is similar."""
    import difflib  # noqa: PLC0415

    candidates_by_lower_case = {candidate.lower(): candidate for candidate in candidates}
    matches = difflib.get_close_matches(word.lower(), candidates_by_lower_case, n=1, cutoff=MIN_SUGGESTION_SIMILARITY)
    if not matches:
        return None
    return candidates_by_lower_case[matches[0]]


def format_suggestion(word: str, candidates: Iterable[str]) -> str:
    """Return a "did you mean" suffix for a message, or "" if no candidate is similar to `word`."""
    if match := find_closest_match(word, candidates):
        return f"; did you mean {format_value(match)}?"
    return ""


def add_article(noun: str) -> str:
    """Return `noun` with its indefinite article."""
    if noun[0] in "aeiou":
        return f"an {noun}"
    return f"a {noun}"


def format_path(path: str, directory: str | None = None) -> str:
    """Return `path` relative to `directory` (default: the working directory), with forward slashes.

    A name that is not an absolute path, such as `-` or `<PR body>`, is returned unchanged.
    """
    if not os.path.isabs(path):
        return path
    directory = directory or os.getcwd()
    # Paths are already normalized, and `relpath` takes as long as formatting the rest of a finding.
    if path.startswith(directory + os.sep):
        return path[len(directory) + 1 :].replace(os.sep, "/")
    try:
        return os.path.relpath(path, directory).replace(os.sep, "/")
    except ValueError:  # The path is on another Windows drive.
        return path


def format_error(error: CannotCheck) -> str:
    """Return the message of `error`, prefixed with its relative path and its line if it has them."""
    return error.format_with_path(error.path and format_path(error.path))
