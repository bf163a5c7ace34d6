"""Checks one body. No finding quotes the body, because any line of it can contain a hidden anchor's name."""

from collections.abc import Iterator

from anchorgate.core.findings import BodyCheckResult, Finding, Location, Rejection
from anchorgate.gates.body import rules
from anchorgate.gates.body.anchor_checks import AnchorResult, check_anchor
from anchorgate.gates.body.blocking_tasks import has_blocking_task
from anchorgate.gates.body.body import Body
from anchorgate.gates.body.closing_keywords import iter_closing_references
from anchorgate.gates.body.content import join_content
from anchorgate.gates.body.filler import check_filler
from anchorgate.gates.body.outline import Outline
from anchorgate.gates.body.policy import Anchor, BodyPolicy
from anchorgate.gates.body.rejection import build_early_approval_rejection, build_rejection, get_ticket_anchor_name
from anchorgate.gates.body.template import Template
from anchorgate.gates.body.ticket_checks import check_closing_keywords, has_required_ticket


class BodyCheck:
    """The check of `body` against `policy`. Unless `reveal` is set, no output depends on which hidden anchors failed.

    `optional_anchors` may be absent or empty.
    """

    def __init__(
        self, body: Body, policy: BodyPolicy, template: Template, optional_anchors: set[Anchor], *, reveal: bool
    ) -> None:
        self._body = body
        self._policy = policy
        self._template = template
        self._optional_anchors = optional_anchors
        self._reveal = reveal
        self._outline = Outline(body.lines, template.outline_options)
        self._hidden_results = self._check_anchors(policy.hidden)
        self._has_hidden_failure = any(result.is_failure for result in self._hidden_results.values())
        if self._has_hidden_failure and not reveal:
            # A hidden anchor can end a visible anchor's section, so the visible findings could disclose its presence.
            self._outline = Outline(body.lines, template.outline_options._replace(ignored_anchors=policy.hidden))
        self._visible_results = self._check_anchors(policy.visible)

    def find_violations(self) -> list[Finding]:
        """Return the findings about the anchors' content and the closing keywords, at their default severities."""
        findings = [result.finding for result in self._visible_results.values() if result.finding]
        findings += check_closing_keywords(self._body, self._policy)
        # Filler is reported only if every anchor is valid, because it is then the only reason for a rejection.
        if not self._has_hidden_failure and not any(result.is_failure for result in self._visible_results.values()):
            findings += check_filler(self._outline, self._policy, self._template, self._body.path)
        if self._reveal:
            findings += self._iter_revealed_findings()
        return findings

    def decide(self, findings: list[Finding]) -> tuple[BodyCheckResult, list[Finding]]:
        """Return the result and all findings. `findings` are the violations at their configured severities."""
        body, policy = self._body, self._policy
        missing_names = [anchor.name for anchor, result in self._visible_results.items() if result.is_missing]
        if not has_required_ticket(body, policy, self._template):
            missing_names.append(get_ticket_anchor_name(policy))
        has_error = self._has_hidden_failure or any(finding.severity == "error" for finding in findings)
        if missing_names or has_error or self._template.is_unmodified(body.lines):
            rule, rejection = rules.BODY_TEMPLATE, build_rejection(policy, missing_names)
        # Reported only for an otherwise valid body, because it discloses that a hidden section was recognized.
        elif body.metadata.state == "APPROVED" and self._has_blocking_tasks():
            rule, rejection = rules.EARLY_APPROVAL, build_early_approval_rejection(policy)
        else:
            return self._build_result(None), findings
        return self._build_result(rejection), [rule.create_finding(rejection.message, Location(body.path)), *findings]

    def _check_anchors(self, anchors: tuple[Anchor, ...]) -> dict[Anchor, AnchorResult]:
        return {
            anchor: check_anchor(
                anchor,
                self._outline.find_occurrences(anchor),
                self._template,
                self._body.path,
                is_optional=anchor in self._optional_anchors,
            )
            for anchor in anchors
        }

    def _has_blocking_tasks(self) -> bool:
        blocking_anchors = (anchor for anchor in self._policy.anchors if anchor.blocks_approval)
        return any(
            has_blocking_task(join_content(self._outline.find_occurrences(anchor))) for anchor in blocking_anchors
        )

    def _iter_revealed_findings(self) -> Iterator[Finding]:
        """Yield the findings that `--reveal` adds: each missing anchor, and each hidden anchor's content finding."""
        for anchor, result in (self._visible_results | self._hidden_results).items():
            visibility = "hidden" if anchor in self._policy.hidden else "visible"
            if result.is_missing:
                message = f'the {visibility} {anchor.form} "{anchor.name}" is missing'
                yield rules.BODY_TEMPLATE.create_finding(message, Location(self._body.path))
            elif result.finding and anchor in self._policy.hidden:
                yield result.finding

    def _build_result(self, rejection: Rejection | None) -> BodyCheckResult:
        """Collect the parsed values. A rejected body gets no `texts`, because they quote it."""
        body, kind = self._body, self._policy.kind
        values = {}
        texts = {}
        for anchor, result in self._visible_results.items():
            key = anchor.name.strip("[]")
            if result.value is not None:
                values[key] = result.value
            if result.text and rejection is None:
                texts[key] = result.text
        closed_tickets = []
        if kind == "pr":
            references = iter_closing_references(body.lines, body.platform)
            closed_tickets = list(dict.fromkeys(ticket for _, ticket in references))
        return BodyCheckResult(kind, body.path, values, closed_tickets, rejection, texts)
