"""Infers a body policy that requires only what its templates contain."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from anchorgate.gates.body.markdown.line_builder import Line
from anchorgate.gates.body.markdown.parser import parse_markdown
from anchorgate.gates.body.policy import BodyPolicy
from anchorgate.gates.body.policy_selection import has_heading
from anchorgate.gates.body.policy_validation import find_anchor_errors
from anchorgate.gates.body.template import Template
from anchorgate.init.anchor_inference import infer_anchors

BRACKETED_LABEL = re.compile(r"\[[A-Z][A-Z_ ]{1,40}\](?=: (?!https?:))")


class _Candidate(NamedTuple):
    """The policy that is inferred from one template, and that template's lines."""

    policy: BodyPolicy
    lines: list[Line]


def infer_policy(kind: str, texts_by_path: Mapping[str, str]) -> BodyPolicy:
    """Return a policy for the templates in `texts_by_path`.

    The default template is the first one that allows the largest number of the others to be variants.
    """
    candidates = [_build_candidate(kind, path, text) for path, text in texts_by_path.items()]
    policies = (default.policy._replace(variants=tuple(_infer_variants(default, candidates))) for default in candidates)
    return max(policies, key=lambda policy: len(policy.variants))


def _build_candidate(kind: str, path: str, text: str) -> _Candidate:
    lines = parse_markdown(text, BRACKETED_LABEL.findall(text), path)
    anchors = tuple(infer_anchors(lines, text.split("\n")))
    policy = BodyPolicy(kind, visible=anchors, hidden=(), resolves="optional", template=path)
    invalid_anchors = {anchor for anchor, _ in find_anchor_errors(policy, Template(policy, text))}
    return _Candidate(policy.remove_anchors(invalid_anchors), lines)


def _infer_variants(default: _Candidate, candidates: list[_Candidate]) -> Iterator[BodyPolicy]:
    """Yield the `candidates` that can be variants of `default`.

    A body selects the first variant whose `when` heading it has, so that heading must not be in a later template.
    """
    remaining_candidates = list(candidates)
    while match := _find_unique_heading(default, remaining_candidates):
        candidate, heading = match
        remaining_candidates.remove(candidate)
        yield candidate.policy._replace(when=heading)


def _find_unique_heading(default: _Candidate, candidates: list[_Candidate]) -> tuple[_Candidate, str] | None:
    """Return the first candidate, other than `default`, that has a heading of its own, and that heading."""
    for candidate in candidates:
        if candidate is default:
            continue
        for anchor in candidate.policy.visible:
            matching_candidates = [other for other in candidates if has_heading(other.lines, anchor.name)]
            if matching_candidates == [candidate]:
                return candidate, anchor.name
    return None
