"""Scans a file's bytes for text that resembles a ticket reference. Most files have none and are never parsed."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import re2

from anchorgate.core.patterns import compile_lazily
from anchorgate.gates.refs.config import RefsSettings
from anchorgate.gates.refs.vocabulary import NON_TRACKER_KEYS

# "custom" is a match of `refs.patterns`.
CandidateKind = Literal["url", "marker", "tracker_prefix", "keyword", "key", "hash", "bang", "custom"]

MARKER = "ticket-ref-ok"
NEXT_LINE_MARKER = f"{MARKER}-next-line"
SPACE = r"(?:[ \t]|\xc2\xa0)"
NUMBER_SIGN = r"(?:#|\xef\xbc\x83)"  # ASCII or full-width.
# What may separate a word from its number.
SEPARATOR = rf"(?::`| ?:|-|\xef\xbc\x9a)?{SPACE}{{0,2}}(?:{NUMBER_SIGN}{SPACE}?)?"
PATTERN_BY_KIND: dict[CandidateKind, str] = {
    # Every URL is matched in full, so that no part of it matches another kind.
    "url": r"""(?:https?://|\.(?:com|org|net|io|dev|app)/)[^\s<>"'`)\]}|\x80-\xff]+""",
    "marker": rf"(?i:{NEXT_LINE_MARKER}|{MARKER})\b",
    "tracker_prefix": (
        rf"\b(?:(?i:(?:gh|bpo|crbug|rhbz){SEPARATOR}|(?:mr|merge request) ?!|rdar://(?:problem/)?|crbug/)"
        r"|b/[1-9][0-9]{6})[0-9]+\b"
    ),
    "keyword": (
        r"\b(?:(?i:(?:issue|pr|pull[ -]request|merge[ -]request|ticket|bug(?: ?fix| report|id|zilla)?|hotfix"
        r"|defect|jira|trac|redmine|mantis|epic|user story|work item|discussion)s?"
        rf"(?:[ -]n(?:[or]\.?|\xc2[\xb0\xba])| num(?:ber)?| id)?){SEPARATOR}"
        r"|(?:MR|BZ|GitHub|GitLab) |(?i:pull #|(?:see|fixes|closes|resolves) # )|issues/|pull/)[0-9]+\b"
        r"|\b(?i:issue|pr|ticket|bug) ?(?:\([1-9][0-9]{2,6}\)|\[[1-9][0-9]{2,6}\])"
        r"|\b(?i:issue|ticket|bug)[_=][1-9][0-9]{2,6}\b"
    ),
    "key": r"\b[A-Z][A-Z0-9]{1,9}-[0-9]+\b",
    "hash": rf"{NUMBER_SIGN}[1-9][0-9]{{0,6}}\b",
    "bang": r"![1-9][0-9]{1,6}\b",
}
URL_WITH_NUMBER = compile_lazily(r"[/=?eRtT-]\d|/(?:issues/I|tktview)")
MAX_TEXT_BYTES = 500


class Candidate(NamedTuple):
    start: int
    end: int
    kind: CandidateKind
    text: str  # Truncated to `MAX_TEXT_BYTES`.


def _compile_candidate_pattern() -> re2._Regexp:
    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1  # Makes every byte a valid character.
    return re2.compile("|".join(f"({pattern})" for pattern in PATTERN_BY_KIND.values()).encode(), options)


CANDIDATE_PATTERN = _compile_candidate_pattern()
KIND_BY_GROUP = dict(enumerate(PATTERN_BY_KIND, 1))


class CandidateScanner:
    """Iterates lazily over the candidates in `content`, in source order, so that the caller can skip ahead."""

    def __init__(self, content: bytes, settings: RefsSettings) -> None:
        self._content = content
        self._settings = settings
        self._min_offset = 0

    def __iter__(self) -> Iterator[Candidate]:
        custom_spans = self._settings.find_custom_matches(self._content)
        if not custom_spans:
            return self._iter_builtin_candidates()
        from heapq import merge  # noqa: PLC0415

        return merge(self._iter_builtin_candidates(), self._iter_custom_candidates(custom_spans))

    def skip_to(self, offset: int) -> None:
        """Omit the remaining candidates that start before `offset`."""
        self._min_offset = max(self._min_offset, offset)

    def _iter_builtin_candidates(self) -> Iterator[Candidate]:
        end = 0
        while match := CANDIDATE_PATTERN.search(self._content, max(end, self._min_offset)):
            start, end = match.span()
            candidate = self._create_candidate(start, end, KIND_BY_GROUP[match.lastindex])
            if candidate.kind == "url" and not URL_WITH_NUMBER.search(candidate.text):
                continue
            if candidate.kind == "key" and not _can_be_tracker_key(candidate.text, self._settings.keys):
                continue
            yield candidate

    def _iter_custom_candidates(self, spans: list[tuple[int, int]]) -> Iterator[Candidate]:
        for start, end in spans:
            if start >= self._min_offset:
                yield self._create_candidate(start, end, "custom")

    def _create_candidate(self, start: int, end: int, kind: CandidateKind) -> Candidate:
        text = self._content[start : min(end, start + MAX_TEXT_BYTES)].decode(errors="replace")
        return Candidate(start, end, kind, text)


def _can_be_tracker_key(text: str, custom_keys: tuple[str, ...] | None) -> bool:
    """Return whether `text`, of the form `KEY-N`, has one of `custom_keys` or, if that is None, a plausible key."""
    key, _, number = text.partition("-")
    if custom_keys is not None:
        return key in custom_keys
    letters = key.rstrip("0123456789")
    return len(letters) > 1 and letters not in NON_TRACKER_KEYS and not number.startswith("0")
