"""Fetching a pull request, its reviews and its timeline from GitHub."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

from anchorgate.gates.mandate.models import Timeline
from anchorgate.github.client import GitHubClient
from anchorgate.github.models import PullRequest, Review, parse_pull_request, parse_review
from anchorgate.github.payload import Payload

DELETED_ACCOUNT_LOGIN = "ghost"


def fetch_pull_request(client: GitHubClient, pr_number: int, now: datetime) -> tuple[PullRequest, list[Review]]:
    """Return the pull request and its submitted reviews, oldest first. `now` replaces a missing `submitted_at`."""
    with ThreadPoolExecutor() as executor:
        reviews_future = executor.submit(client.get_all, f"pulls/{pr_number}/reviews")
        payload = Payload(client.get(f"pulls/{pr_number}")).require_key("user")
    review_payloads = [Payload(review) for review in reviews_future.result()]
    # GitHub lists reviews by creation time, which can differ from the order of submission.
    review_payloads.sort(key=lambda review: review.get_timestamp("submitted_at") or now)
    pull_request = parse_pull_request(payload)._replace(
        number=pr_number,
        author=_get_login(payload, "user") or DELETED_ACCOUNT_LOGIN,
        opened_at=payload.get_timestamp("created_at"),
        closed_at=payload.get_timestamp("closed_at"),
        requested_reviewers=tuple(
            user.get_required("login", str) for user in payload.get_objects("requested_reviewers")
        ),
    )
    return pull_request, [parse_review(review) for review in review_payloads if _should_include_review(review)]


def fetch_timeline(client: GitHubClient, pr_number: int, opened_at: datetime) -> Timeline:
    """Return the timeline. `ready_at` is `opened_at` unless the pull request was reopened or marked ready."""
    ready_times: list[datetime | None] = []
    commenters: list[str | None] = []
    requested_reviewers: list[str | None] = []
    for event in map(Payload, client.get_all(f"issues/{pr_number}/timeline")):
        event_type = event.get_optional("event", str)
        if event_type in ("ready_for_review", "reopened"):
            ready_times.append(event.get_timestamp("created_at"))
        elif event_type == "commented":
            commenters += [_get_login(event, "user"), _get_login(event, "actor")]
        elif event_type == "review_requested":
            requested_reviewers.append(_get_login(event, "requested_reviewer"))
    return Timeline(
        ready_at=max(filter(None, ready_times), default=opened_at),
        commenters=list(filter(None, commenters)),
        requested_reviewers=list(filter(None, requested_reviewers)),
    )


def _should_include_review(review: Payload) -> bool:
    """Exclude pending reviews, and reviews by deleted accounts, whose family is unknown."""
    is_pending = review.get_required("state", str).upper() == "PENDING"
    return not is_pending and _get_login(review, "user") is not None


def _get_login(payload: Payload, user_field: str) -> str | None:
    """Return the login of the user object at `user_field`, or None if there is none, as for a deleted account."""
    if not payload.get_optional(user_field, dict):
        return None
    return str(payload.get_required(f"{user_field}.login", str))
