"""Decides whether a body is checked, and against which variant of its policy."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from anchorgate.core.logins import normalize_login
from anchorgate.gates.body.anchor_matching import AnchorMatcher
from anchorgate.gates.body.markdown.line_builder import Line
from anchorgate.gates.body.metadata import BodyMetadata
from anchorgate.gates.body.outline import Outline, OutlineOptions
from anchorgate.gates.body.policy import Anchor, BodyPolicy

# The entire body that GitHub, GitLab or git writes for a revert.
GENERATED_REVERT = r"Reverts [\w.-]+/[\w.-]+#\d+|This reverts (?:commit [0-9a-f]{40,64}\.?|merge request !\d+)"
# Backport and release workflows share this account with coding agents, so it cannot be in `skip-authors`.
WORKFLOW_BOT = "github-actions[bot]"
PULL_REQUEST = r"(?:(?:pr|pull request|merge request) )?(?:[\w./-]*[#!]\d+|https://\S+)"
# The first line of the bodies that the common revert, backport and release workflows write.
WORKFLOW_OPENINGS = (
    rf"(?:this )?reverts (?:commit [0-9a-f]{{7,64}}|{PULL_REQUEST})",
    rf"(?:this is an? )?(?:automat(?:ed|ic) )?(?:backport|cherry[- ]pick)(?: of| [0-9a-f]{{7,64}} from) {PULL_REQUEST}"
    r"(?: (?:to|on|onto|into|done by) \S+(?: branch)?)?",
    r"this will backport the following commits from \S+ to \S+",
    r"automated backport to \S+ triggered by .*",
    r"(?::robot:|🤖) i have created a release .*",
    r"this pr was opened by the changesets release github action\..*",
)


def get_skip_reason(policy: BodyPolicy, metadata: BodyMetadata) -> str | None:
    """Return the `Report.skipped` key if `policy` exempts the body, or None. An unknown author is not exempt."""
    if not policy.enabled:
        return "disabled"
    logins = _get_logins(metadata)
    if _has_match(logins, policy.skip_authors):
        return "exempt_author"
    if _has_match(metadata.labels, policy.skip_labels):
        return "exempt_label"
    if not _has_match(metadata.labels, policy.only_labels):
        if policy.only_authors and logins and not _has_match(logins, policy.only_authors):
            return "exempt_author"
        if policy.only_labels and not policy.only_authors:
            return "exempt_label"
    if metadata.is_draft and policy.skip_drafts:
        return "draft"
    return None


def is_generated_body(lines: list[Line], metadata: BodyMetadata) -> bool:
    """Return whether `lines` are only the generated text of a revert, or a workflow's revert, backport or release."""
    own_lines = [line for line in lines if not line.is_appended]
    if _has_match(_get_logins(metadata), (WORKFLOW_BOT,)):
        first_text = next((line.text.lower() for line in own_lines if not line.is_explicit_heading), "")
        return bool(re.fullmatch(f"(?:{'|'.join(WORKFLOW_OPENINGS)})[.:]?", first_text))
    return len(own_lines) == 1 and bool(re.fullmatch(GENERATED_REVERT, own_lines[0].text))


def select_variant(policy: BodyPolicy, lines: list[Line], metadata: BodyMetadata) -> BodyPolicy:
    """Return the first variant whose heading, author or label matches, or `policy` if there is none."""
    for variant in policy.variants:
        if _has_match(_get_logins(metadata), variant.when_authors) or _has_match(metadata.labels, variant.when_labels):
            return variant
        if variant.when and has_heading(lines, variant.when):
            return variant
    return policy


def has_heading(lines: list[Line], name: str) -> bool:
    return has_any_anchor(lines, (Anchor("heading", name),))


def has_any_anchor(lines: list[Line], anchors: tuple[Anchor, ...]) -> bool:
    outline = Outline(lines, OutlineOptions(AnchorMatcher(anchors)))
    return bool(outline.matches_by_index)


def _get_logins(metadata: BodyMetadata) -> list[str]:
    """Return the author's login as a list, which is empty if the author is not known."""
    if not metadata.author:
        return []
    return [normalize_login(metadata.author)]


def _has_match(names: Sequence[str], patterns: tuple[str, ...]) -> bool:
    # Brackets are literal, as in `renovate[bot]`, and not a character class.
    escaped_patterns = (pattern.lower().replace("[", "[[]") for pattern in patterns)
    return any(fnmatchcase(name.lower(), pattern) for pattern in escaped_patterns for name in names)
