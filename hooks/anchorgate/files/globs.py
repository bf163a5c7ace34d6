"""Path patterns in the config."""

import os
from collections.abc import Sequence
from fnmatch import fnmatchcase

from anchorgate.files.paths import is_within

NEGATION_PREFIX = "!"


def match_patterns(path: str, patterns: Sequence[str], root: str) -> bool:
    """Return whether `patterns` select `path`. A list of only `!pattern` entries selects every other path."""
    result = evaluate_patterns(path, patterns, root)
    if result is None:
        return bool(patterns) and all(map(is_negated, patterns))
    return result


def evaluate_patterns(path: str, patterns: Sequence[str], root: str, *, at_any_depth: bool = False) -> bool | None:
    """Return True if the last entry that matches `path` is a `pattern`, False if a `!pattern`, and None if none does.

    With `at_any_depth`, a pattern without an inner slash matches in every directory, as in `.gitignore`.
    """
    for entry in reversed(patterns):
        pattern = entry.removeprefix(NEGATION_PREFIX)
        if at_any_depth and "/" not in pattern.rstrip("/"):
            pattern = f"**/{pattern}"
        if match_path(path, pattern, root):
            return not is_negated(entry)
    return None


def is_negated(pattern: str) -> bool:
    return pattern.startswith(NEGATION_PREFIX)


def match_path(path: str, pattern: str, root: str) -> bool:
    """Return whether `pattern`, relative to `root`, matches `path` or one of its parent directories.

    `*` matches within one path segment, and `**` matches any number of segments.
    """
    if not is_within(path, root):
        return False
    segments = path[len(root) :].strip(os.sep).split(os.sep)
    matched_counts = {0}  # The numbers of leading segments that the pattern so far can match.
    for segment_pattern in pattern.split("/"):
        if segment_pattern == "**":
            matched_counts = set(range(min(matched_counts), len(segments) + 1))
        elif segment_pattern not in ("", "."):
            matched_counts = {
                count + 1
                for count in matched_counts
                if count < len(segments) and _match_segment(segments[count], segment_pattern)
            }
        if not matched_counts:
            return False
    return True


def _match_segment(segment: str, pattern: str) -> bool:
    # Web frameworks have directory names such as `[id]`, which must match themselves.
    return segment == pattern or fnmatchcase(segment, pattern)
