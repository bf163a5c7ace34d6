"""The platform-independent description of a CI event."""

from typing import NamedTuple

from anchorgate.github.models import PullRequest, Review


class Event(NamedTuple):
    """The event that triggered a CI job. A hand-written event payload may omit any field."""

    head_sha: str | None
    base_sha: str | None
    branch: str | None = None  # The pushed branch, or the target of a merge group.
    default_branch: str | None = None
    target_tip: str | None = None  # A revision on the target branch that may be newer than `base_sha`.
    checkout_sha: str | None = None  # GITHUB_SHA.
    is_push: bool = False
    is_deletion: bool = False
    checks_out_base: bool = False
    pull_request: PullRequest | None = None
    review: Review | None = None
