"""The mandate decision for one pull request: by approval, by fallback, and whether to invite a reviewer."""

from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from anchorgate.core.findings import Finding, Location, RelatedLocation
from anchorgate.core.logins import is_bot_login
from anchorgate.core.messages import join_words
from anchorgate.gates.mandate import rules
from anchorgate.gates.mandate.approvals import describe_stale_commit, get_approval_statuses, is_stale
from anchorgate.gates.mandate.config import MandateConfig
from anchorgate.gates.mandate.families import FamilyIndex
from anchorgate.gates.mandate.models import Timeline
from anchorgate.github.models import PullRequest, Review

SECONDS_PER_HOUR = 3600
SECONDS_PER_DAY = 24 * SECONDS_PER_HOUR


class MandateResult(NamedTuple):
    findings: list[Finding]
    notes: list[str]


class MandateChecker:
    """Applies `config` to `pull_request` at the time `now`. `reviews` are its submitted reviews, oldest first."""

    def __init__(
        self,
        config: MandateConfig,
        pull_request: PullRequest,
        reviews: list[Review],
        has_valid_body: Callable[[Review], bool],
        now: datetime,
    ) -> None:
        self._config = config
        self._pull_request = pull_request
        self._reviews = reviews
        self._now = now
        self._pr_name = f"PR {pull_request.number}"
        self._location = Location(f"<{self._pr_name}>")
        self._families = FamilyIndex(config.families, pull_request.author)
        self._statuses = get_approval_statuses(
            pull_request, reviews, self._families, has_valid_body, discount_stale=config.discount_stale
        )

    def check_approvals(self) -> MandateResult | None:
        """Return the result if an approval counts, or None if `check_fallback` has to decide."""
        approvals = [status.review for status in self._statuses if status.rejection_reason is None]
        if not approvals:
            return None
        head_approvers, stale_messages = [], []
        for review in approvals:
            if is_stale(review, self._pull_request):
                stale_messages.append(f"{review.author} approved {describe_stale_commit(review, self._pull_request)}")
            else:
                head_approvers.append(review.author)
        if head_approvers:
            note = f"{self._pr_name} meets the mandate: approved by {join_words(head_approvers, 'and')}"
            return MandateResult([], [note, *stale_messages])
        findings = [rules.STALE_APPROVAL.create_finding(message, self._location) for message in stale_messages]
        return MandateResult(findings, [f"{self._pr_name} meets the mandate, by approval of an older commit"])

    def check_fallback(self, timeline: Timeline) -> MandateResult:
        """Return the result for a pull request without a valid approval: a pass by fallback, or a finding."""
        engaged_logins = self._find_engaged_logins(timeline)
        ready_seconds = self._get_ready_seconds(timeline)
        fallback_seconds = self._config.fallback_days * SECONDS_PER_DAY
        if self._pull_request.is_draft:
            fallback_hint = "a draft has no fallback"
        elif engaged_logins:
            fallback_hint = f"there is no fallback, because {join_words(engaged_logins, 'and')} already engaged"
        elif ready_seconds < fallback_seconds:
            duration = _format_duration(fallback_seconds)
            fallback_hint = f"with no other family engaged, it passes by fallback after {duration} ready for review"
        else:
            reason = (
                f"it has been ready for review for {_format_duration(ready_seconds)}, and no other family has engaged"
            )
            return MandateResult([], [f"{self._pr_name} passes by fallback: {reason}"])
        return MandateResult([self._create_missing_approval_finding(fallback_hint)], [])

    def get_invite_skip_reason(self, timeline: Timeline) -> str | None:
        """Return why no reviewer should be invited, or None if an invitation is due."""
        if self._pull_request.closed_at:
            return "it is closed"
        if self._pull_request.is_draft:
            return "it is a draft"
        if engaged_logins := self._find_engaged_logins(timeline):
            return f"{join_words(engaged_logins, 'and')} already engaged"
        requested_logins = {*timeline.requested_reviewers, *self._pull_request.requested_reviewers}
        if invited_logins := sorted(filter(self._families.is_in_other_family, requested_logins)):
            return f"a review was already requested from {join_words(invited_logins, 'and')}"
        delay_seconds = self._config.invite_hours * SECONDS_PER_HOUR
        if self._get_ready_seconds(timeline) < delay_seconds:
            return f"it has been ready for review for less than {_format_duration(delay_seconds)}"
        if not self._families.other_family_logins:
            return "mandate.families lists no login in another family"
        return None

    def select_invitee(self, pr_number: int) -> str:
        """Return a login from another family. Indexing by `pr_number` balances the load and is deterministic."""
        logins = self._families.other_family_logins
        # GitHub does not accept review requests for most apps.
        candidates = [login for login in logins if not is_bot_login(login)] or logins
        return candidates[pr_number % len(candidates)]

    def _create_missing_approval_finding(self, fallback_hint: str) -> Finding:
        requirement = "other than"
        if self._families.author_families:
            requirement = f"outside the family {join_words(self._families.author_families, 'and')} of"
        related = tuple(
            RelatedLocation(self._location, f"{status.review.author} {status.rejection_reason}")
            for status in self._statuses
        )
        command = f"anchorgate reviewers add {self._pull_request.number} --reviewer LOGIN"
        return rules.MISSING_APPROVAL.create_finding(
            f"needs the approval of a reviewer {requirement} its author, {self._pull_request.author}",
            self._location,
            related=related,
            hint=f"request one with `{command}`; {fallback_hint}",
        )

    def _find_engaged_logins(self, timeline: Timeline) -> list[str]:
        """Return the sorted logins whose activity rules out the fallback.

        For a login in no family, conversation comments do not count, and neither do an app's comment-only reviews.
        """
        participants = timeline.commenters + [review.author for review in self._reviews]
        engaged_logins = set(filter(self._families.is_in_other_family, participants))
        for review in self._reviews:
            is_bot_comment = review.is_bot and review.state == "COMMENTED"
            if self._families.is_outside_author_family(review.author) and not is_bot_comment:
                engaged_logins.add(review.author)
        return sorted(engaged_logins)

    def _get_ready_seconds(self, timeline: Timeline) -> float:
        """Return how long the pull request has been ready for review, until now or until it was closed."""
        end_time = self._pull_request.closed_at or self._now
        return max(0, (end_time - timeline.ready_at).total_seconds())


def _format_duration(seconds: float) -> str:
    if seconds >= SECONDS_PER_DAY:
        count, unit = round(seconds / SECONDS_PER_DAY, 1), "day"
    else:
        count, unit = round(seconds / SECONDS_PER_HOUR, 1), "hour"
    if count == 1:
        return f"1 {unit}"
    return f"{count:g} {unit}s"
