"""The mandate gate: requires an approval from outside the model family of a pull request's author."""

from datetime import UTC, datetime

from anchorgate.config.model import Config
from anchorgate.config.severity import apply_severities
from anchorgate.core.errors import CannotCheck
from anchorgate.core.report import Report
from anchorgate.gates.body.metadata import BodyMetadata
from anchorgate.gates.body.runner import load_body_checker
from anchorgate.gates.mandate.check import MandateChecker
from anchorgate.gates.mandate.config import parse_config
from anchorgate.gates.mandate.fetch import fetch_pull_request, fetch_timeline
from anchorgate.gates.mandate.models import Timeline
from anchorgate.github.client import GitHubClient
from anchorgate.github.models import Review
from anchorgate.github.reviewers import change_reviewers


def check_mandate(
    client: GitHubClient, pr_number: int, config: Config, *, review_config: Config | None = None, invite: bool = False
) -> Report:
    """Check the approvals of one pull request, and with `invite` request a reviewer if one is due.

    An approval counts only if its body passes the `[review]` policy of `review_config` (default: `config`).
    """
    mandate_config = parse_config(config)
    if mandate_config is None:
        raise CannotCheck("the config has no [mandate] table; add one whose `families` maps each family to its logins")
    body_checker = load_body_checker(review_config or config, "review")
    now = datetime.now(UTC)
    pull_request, reviews = fetch_pull_request(client, pr_number, now)
    if mandate_config.discount_stale and pull_request.head_sha is None:
        raise CannotCheck("the GitHub API response has no head.sha, which mandate.discount-stale needs")

    def has_valid_body(review: Review) -> bool:
        metadata = BodyMetadata(review.author, pull_request.labels, pull_request.is_draft, "APPROVED")
        body_report = body_checker.check_body(review.body, f"<review by {review.author}>", metadata)
        return all(body.ok for body in body_report.bodies)

    checker = MandateChecker(mandate_config, pull_request, reviews, has_valid_body, now)
    timeline = None
    result = checker.check_approvals()
    if result is None:
        opened_at = pull_request.opened_at or now  # A pull request of unknown age cannot pass by fallback.
        # The real timeline can only rule out a fallback or an invitation, so it is fetched only if one is due.
        timeline = Timeline(opened_at, [], [])
        is_fallback_due = not checker.check_fallback(timeline).findings
        if is_fallback_due or (invite and not checker.get_invite_skip_reason(timeline)):
            timeline = fetch_timeline(client, pr_number, opened_at)
        result = checker.check_fallback(timeline)
    report = Report()
    report.checked["mandates"] += 1
    report.findings += apply_severities(result.findings, config)
    report.notes += result.notes
    if invite and timeline:
        with report.catch_errors():
            report.notes.append(_invite_reviewer(client, pr_number, checker, timeline))
    return report


def _invite_reviewer(client: GitHubClient, pr_number: int, checker: MandateChecker, timeline: Timeline) -> str:
    """Request a reviewer if one is due, and return a note that says what was done."""
    if skip_reason := checker.get_invite_skip_reason(timeline):
        return f"invited nobody to PR {pr_number}: {skip_reason}"
    invitee = checker.select_invitee(pr_number)
    change_reviewers(client, pr_number, "add", [invitee], [])
    return f"invited {invitee} to review PR {pr_number}"
