"""The body gate for pull requests and reviews that are already on GitHub or GitLab."""

from anchorgate.core.errors import CannotCheck
from anchorgate.core.messages import format_value
from anchorgate.core.report import Report
from anchorgate.gates.body.diff_loader import Diff
from anchorgate.gates.body.metadata import BodyMetadata, parse_review_state
from anchorgate.gates.body.runner import BodyChecker
from anchorgate.github.models import PullRequest, Review

INACTIVE_REVIEW_STATES = ("DISMISSED", "PENDING")


def check_pull_request(checker: BodyChecker, pull_request: PullRequest, path: str, diff: Diff | None = None) -> Report:
    """Check the body of `pull_request`, and report its findings at `path`."""
    metadata = BodyMetadata(
        pull_request.author or None, pull_request.labels, pull_request.is_draft, platform=pull_request.platform
    )
    return checker.check_body(pull_request.body, path, metadata, diff)


def is_active_review(review: Review) -> bool:
    return review.state not in INACTIVE_REVIEW_STATES


def check_review(
    checker: BodyChecker, pull_request: PullRequest, review: Review, path: str, diff: Diff | None = None
) -> Report:
    """Check the body of `review`, and report its findings at `path`. Raise `CannotCheck` for an unknown state."""
    state = parse_review_state(review.state)
    if review.state and state is None:
        raise CannotCheck(f"unknown review state {format_value(review.state)}", path)
    metadata = BodyMetadata(
        review.author or None, pull_request.labels, pull_request.is_draft, state, pull_request.platform
    )
    return checker.check_body(review.body, path, metadata, diff)
