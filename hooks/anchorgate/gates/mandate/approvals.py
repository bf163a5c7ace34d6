"""Classification of reviews as valid or invalid approvals."""

from collections.abc import Callable
from typing import NamedTuple

from anchorgate.gates.mandate.families import FamilyIndex
from anchorgate.github.models import PullRequest, Review

DECISION_STATES = ("APPROVED", "CHANGES_REQUESTED", "DISMISSED")
SHORT_SHA_LENGTH = 7


class ApprovalStatus(NamedTuple):
    review: Review
    rejection_reason: str | None  # None if the review is an approval that counts.


def get_approval_statuses(
    pull_request: PullRequest,
    reviews: list[Review],
    families: FamilyIndex,
    has_valid_body: Callable[[Review], bool],
    *,
    discount_stale: bool,
) -> list[ApprovalStatus]:
    """Return the status of each reviewer's latest decision in `reviews`. A later comment does not replace it."""

    def get_rejection_reason(review: Review) -> str | None:
        if review.state == "DISMISSED":
            return "submitted a review that was dismissed"
        if review.state == "CHANGES_REQUESTED":
            return "requests changes"
        if families.is_author(review.author):
            return "approved, but is the author"
        if not families.is_outside_author_family(review.author):
            return "approved, but is in the author's family"
        if not has_valid_body(review):
            return "approved, but `anchorgate review-body --state approved` rejects the review body"
        if discount_stale and is_stale(review, pull_request):
            return f"approved {describe_stale_commit(review, pull_request)}"
        return None

    latest_decisions = {review.author: review for review in reviews if review.state in DECISION_STATES}
    return [ApprovalStatus(review, get_rejection_reason(review)) for review in latest_decisions.values()]


def is_stale(review: Review, pull_request: PullRequest) -> bool:
    """Return whether `review` is for a commit other than the head. False if the head is unknown."""
    return pull_request.head_sha is not None and review.commit_sha != pull_request.head_sha


def describe_stale_commit(review: Review, pull_request: PullRequest) -> str:
    return f"an older commit ({_format_sha(review.commit_sha)}; the head is {_format_sha(pull_request.head_sha)})"


def _format_sha(sha: str | None) -> str:
    if not sha:
        return "deleted"
    return sha[:SHORT_SHA_LENGTH]
