"""Classifies each candidate as a ticket reference or not, by the text that surrounds it."""

import re
from collections.abc import Iterable, Iterator

from anchorgate.gates.refs import vocabulary
from anchorgate.gates.refs.candidates import Candidate
from anchorgate.gates.refs.context import CandidateContext
from anchorgate.gates.refs.file_evidence import FileEvidence
from anchorgate.gates.refs.hash_numbers import find_repository_prefix, is_hash_ticket
from anchorgate.gates.refs.tracker_keys import is_key_ticket
from anchorgate.gates.refs.tracker_urls import JOURNAL_VOLUME, is_tracker_url

FULL_WIDTH_NUMBER_SIGN = "\uff03"
# Few runs need all of these patterns, so `re` compiles each on first use.
NUMBER_CONTINUATION = r"\.\d|,\d{3}\b|%"
PATH_CONTINUATION = r"[\w-]*(?:/[a-z]+)*\.[a-z]{1,4}\b|/(?:head|merge)\b"
CODE_PREFIX = r"(?:[.>$`?&]|::|\w[(/])\Z"
CODE_SUFFIX = r"[;(]|[./]\w|::|\s*[=\[]"
PLACEHOLDER_PROJECT = (
    r"(?i)(?:^|/)(?:owner|org|user(?:name)?|my-?org|foo)/(?:repo(?:sitory)?|my-?repo|project|bar)[#!/]"
)
PLACEHOLDER_NUMBER = r"(?<!\d)123(?:4|45|456)?\Z"
EXAMPLE_INTRODUCTION = r"(?i)\b(?:e\.?g\.?|example|such as|like|format)[,:]? (?:[`'\"(]|[`'\"]\w+ )?\Z"


def iter_references(candidates: Iterable[Candidate], content: bytes, *, has_custom_keys: bool) -> Iterator[Candidate]:
    """Yield the markers and ticket references among `candidates`. Of two overlapping references, the first is kept."""
    evidence = FileEvidence(content)
    previous_end = 0
    for candidate in candidates:
        if candidate.kind == "marker":
            yield candidate
            continue
        if candidate.start < previous_end:
            continue
        prefix: str | None = ""
        is_configured = candidate.kind == "custom" or (candidate.kind == "key" and has_custom_keys)
        if not is_configured:
            prefix = _find_reference_prefix(candidate, CandidateContext(candidate, content), evidence)
        if prefix is None:
            continue
        previous_end = candidate.end
        text = candidate.text
        if candidate.kind == "url":
            text = text.rstrip(".,;:*/")
        reference = Candidate(candidate.start - len(prefix), candidate.end, candidate.kind, prefix + text)
        if not _is_placeholder(reference, content):
            yield reference


def _is_placeholder(reference: Candidate, content: bytes) -> bool:
    """Return whether `reference` only shows the form of a reference."""
    if re.search(PLACEHOLDER_PROJECT, reference.text):
        return True
    if not re.search(PLACEHOLDER_NUMBER, reference.text):
        return False
    return re.search(EXAMPLE_INTRODUCTION, CandidateContext(reference, content).before) is not None


def _find_reference_prefix(candidate: Candidate, context: CandidateContext, evidence: FileEvidence) -> str | None:
    """Return the host or repository name that precedes the reference, `""` if it has none, or None if it is not one."""
    kind, text = candidate.kind, candidate.text.replace(FULL_WIDTH_NUMBER_SIGN, "#")
    if kind == "url":
        return _find_tracker_host(text, context)
    if re.match(NUMBER_CONTINUATION, context.after):
        return None
    if kind == "bang":
        return _find_merge_request_project(context)
    if kind == "hash" and re.match(r"\w", context.before[-1:], re.ASCII):
        return find_repository_prefix(text, context)
    if _is_unprefixed_ticket(candidate._replace(text=text), context, evidence):
        return ""
    return None


def _find_tracker_host(url: str, context: CandidateContext) -> str | None:
    """Return the part of the host that `url` lacks, or None if `url` is not that of a ticket."""
    host = ""
    if url.startswith("."):
        host = context.attached_name
    if is_tracker_url(host + url):
        return host
    return None


def _find_merge_request_project(context: CandidateContext) -> str | None:
    """Return the project of `group/project!N`, `""` for `see !N`, or None for any other `!N`."""
    project = context.attached_name
    if project.count("/") == 1:
        return project
    if not project and context.previous_word in vocabulary.CITATION_WORDS:
        return ""
    return None


def _is_unprefixed_ticket(candidate: Candidate, context: CandidateContext, evidence: FileEvidence) -> bool:
    if candidate.kind == "hash":
        return is_hash_ticket(candidate.text, context, evidence)
    if candidate.kind == "key":
        return is_key_ticket(candidate.text, context, evidence)
    if "#" in candidate.text:
        return True
    if candidate.text.endswith((")", "]")) or re.search(r"[_=]", candidate.text):
        return _is_code_like_ticket(context)
    if _is_part_of_name(candidate.text, context):
        return False
    return candidate.kind == "tracker_prefix" or _is_keyword_ticket(candidate.text, context)


def _is_code_like_ticket(context: CandidateContext) -> bool:
    """Return whether `issue(N)`, `issue[N]`, `issue_N` or `issue=N` is cited or used as a tag, and is not code."""
    if re.search(CODE_PREFIX, context.before) or re.match(CODE_SUFFIX, context.after):
        return False
    if context.previous_word in vocabulary.WEAK_CITATION_WORDS or context.has_nearby_word(vocabulary.DEFECT_WORDS):
        return True
    return context.starts_comment and re.match(r"\s*(?:[-:.]|\*/|\Z)", context.after) is not None


def _is_part_of_name(text: str, context: CandidateContext) -> bool:
    """Return whether `text` is part of an identifier or a file name, as in `issue-12.rs`."""
    is_code = context.before.endswith(("::", "@")) or context.after.startswith("(")
    return (is_code and text.isalnum()) or re.match(PATH_CONTINUATION, context.after) is not None


def _is_keyword_ticket(text: str, context: CandidateContext) -> bool:
    """Return whether `text`, a keyword and a number such as `issue N`, refers to a ticket."""
    keyword = text.rstrip("0123456789")  # With its separator.
    number = text[len(keyword) :]
    tracker_name = keyword[:-1].lower()
    is_date = re.match(r"-\d\d-\d", context.after)
    is_journal_issue = re.search(JOURNAL_VOLUME, context.before)
    # A short number is part of a variable name if it has no separator, and a version if it follows a tracker's name.
    follows_tracker_name = tracker_name in vocabulary.TRACKER_NAMES and keyword.endswith(" ")
    is_name = len(number) < 3 and (keyword.isalpha() or follows_tracker_name)
    if is_date or is_journal_issue or is_name or number.startswith("0"):
        return False
    # With a hyphen it is a name, as in "a copy of pr-30", unless it starts the comment or is cited.
    is_cited = context.previous_word in vocabulary.WEAK_CITATION_WORDS
    names_tracker = tracker_name in vocabulary.TRACKER_NAMES or context.previous_word in vocabulary.TRACKER_WORDS
    is_introduced = context.starts_comment or names_tracker or (is_cited and context.previous_word != "of")
    if keyword.endswith("-") and not is_introduced:
        return False
    if is_cited:
        return True
    is_quantity = re.match(r" (?:[a-z]+ )?[a-z]+s\b", context.after) is not None
    is_verb = keyword == "issues " or (keyword == "issue " and context.previous_word in vocabulary.WORDS_BEFORE_VERB)
    if is_verb and (is_quantity or len(number) < 3):
        return False
    if len(number) > 1:
        return True
    # One digit often numbers a list item, as in "Issue 1: too slow", but not after these keywords.
    return keyword.lower() in ("pr ", "pull request ", "ticket ", "epic ") and not is_quantity
