"""The timeline events that the mandate gate uses."""

from datetime import datetime
from typing import NamedTuple


class Timeline(NamedTuple):
    """A summary of a pull request's timeline."""

    ready_at: datetime  # When the pull request was opened, or last reopened or marked ready for review.
    commenters: list[str]
    requested_reviewers: list[str]  # Every requested login, even if the request was removed.
