"""The `BREAKING CHANGE` lines and the version change that accept an intended break."""

import re
from collections.abc import Iterable

from anchorgate.gates.breaking.operations.operation import normalize_path
from anchorgate.parsers.openapi.spec import Spec

# The separator includes a space, because a path can contain a colon. A squash merge turns lines into list items.
DECLARATION = r"(?im)^[ \t]*+(?:[-*][ \t]++)?BREAKING[ \t-]++CHANGE[ \t]*+:[ \t]*+(\S.*?):[ \t]++\S"
# A PR template's instructions and examples accept nothing.
HIDDEN_TEXT = r"(?ms)<!--.*?(?:-->|\Z)|^ {0,3}(```|~~~).*?(?:^ {0,3}\1|\Z)"
# A date such as 2024-06-01 has no major number.
MAJOR_VERSION = r"[vV]?(\d{1,18})(?![\d]|-\d)"


def parse_subjects(texts: Iterable[str]) -> frozenset[str]:
    """Return the normalized subjects of the `BREAKING CHANGE: SUBJECT: reason` lines in commit messages or bodies."""
    visible_texts = (re.sub(HIDDEN_TEXT, "", text.removeprefix("\ufeff")) for text in texts)
    return frozenset(normalize_subject(subject) for text in visible_texts for subject in re.findall(DECLARATION, text))


def normalize_subject(subject: str) -> str:
    """Return `subject` without backticks. For an operation, also ignore the method's case and parameter names."""
    first_word, *other_words = subject.replace("`", "").split() or [""]
    if not other_words:
        return first_word
    return " ".join([first_word.upper(), *map(normalize_path, other_words)])


def format_hint(subjects: Iterable[str]) -> str:
    lines = ", ".join(f"`BREAKING CHANGE: {subject}: <reason>`" for subject in subjects)
    return f"if this is intended, add to a commit message or the PR body: {lines}"


def has_major_version_increase(old_spec: Spec, new_spec: Spec) -> bool:
    old_major, new_major = _parse_major_version(old_spec), _parse_major_version(new_spec)
    return old_major is not None and new_major is not None and new_major > old_major


def _parse_major_version(spec: Spec) -> int | None:
    info = spec.root.get("info", dict) or {}
    match = re.match(MAJOR_VERSION, str(info.get("version")).strip())
    return int(match[1]) if match else None
