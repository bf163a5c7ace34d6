"""Pull requests and reviews, and their parsers for REST API responses and webhook payloads."""

from datetime import datetime
from typing import Literal, NamedTuple

from anchorgate.core.logins import is_bot_login
from anchorgate.github.payload import Payload


class PullRequest(NamedTuple):
    """A GitHub pull request or a GitLab merge request. A hand-written event payload may omit any field."""

    number: int | None
    body: str
    author: str  # The login, or "" if it is unknown.
    labels: tuple[str, ...]
    is_draft: bool
    target_branch: str | None
    head_sha: str | None = None
    platform: Literal["GitHub", "GitLab"] = "GitHub"
    # Only the mandate gate reads and validates the remaining fields.
    opened_at: datetime | None = None
    closed_at: datetime | None = None
    requested_reviewers: tuple[str, ...] = ()  # Logins with a pending review request.


class Review(NamedTuple):
    """A review of a GitHub pull request."""

    id: int | None
    body: str
    author: str  # The login, or "" if it is unknown.
    is_bot: bool
    state: str  # In upper case, such as APPROVED or CHANGES_REQUESTED, or "" if it is unknown.
    commit_sha: str | None


def parse_pull_request(payload: Payload) -> PullRequest:
    """Parse a pull request object. A null body is an empty body."""
    return PullRequest(
        number=payload.get_optional("number", int),
        body=payload.get_optional("body", str) or "",
        author=payload.get_optional("user.login", str) or "",
        labels=tuple(label.get_required("name", str) for label in payload.get_objects("labels")),
        is_draft=bool(payload.get_optional("draft", bool)),
        target_branch=payload.get_optional("base.ref", str),
        head_sha=payload.get_optional("head.sha", str),
    )


def parse_review(payload: Payload) -> Review:
    """Parse a review object. `state` is in lower case in webhook payloads and in upper case in API responses."""
    author = payload.get_optional("user.login", str) or ""
    return Review(
        id=payload.get_optional("id", int),
        body=payload.get_optional("body", str) or "",
        author=author,
        is_bot=payload.get_optional("user.type", str) == "Bot" or is_bot_login(author),
        state=(payload.get_optional("state", str) or "").upper(),
        commit_sha=payload.get_optional("commit_id", str),
    )
