"""Metadata of the pull request or review that a body belongs to."""

from typing import Literal, NamedTuple

PlatformName = Literal["GitHub", "GitLab"]
ReviewState = Literal["APPROVED", "REQUEST_CHANGES", "COMMENT"]

BODY_DISPLAY_NAMES = {"pr": "PR body", "review": "review body"}
# The `path` in the findings of a body that is not read from a file.
BODY_PATHS = {kind: f"<{display_name}>" for kind, display_name in BODY_DISPLAY_NAMES.items()}

# GitHub uses different state names in requests and responses, and lower case in events.
REVIEW_STATES: dict[str, ReviewState] = {
    "approve": "APPROVED",
    "approved": "APPROVED",
    "request_changes": "REQUEST_CHANGES",
    "changes_requested": "REQUEST_CHANGES",
    "comment": "COMMENT",
    "commented": "COMMENT",
}


class BodyMetadata(NamedTuple):
    author: str | None = None  # The body's author: for a review, the reviewer.
    labels: tuple[str, ...] = ()
    is_draft: bool = False
    state: ReviewState | None = None
    platform: PlatformName | None = None  # None if the caller does not know where the body is posted.


def parse_review_state(name: str) -> ReviewState | None:
    """Return the state that `name` denotes, ignoring letter case and separators, or None if it is unknown."""
    return REVIEW_STATES.get(name.strip().lower().replace("-", "_").replace(" ", "_"))
