"""Finds the start of the checked-out change. In a CI job the clone is often shallow and has no base branch."""

import os

from anchorgate.files.base_branch import BaseNotFoundError, BranchPoint, find_branch_point, list_base_refs
from anchorgate.files.git import Git
from anchorgate.files.reading import read_bytes

GITHUB_HINT = "add `with: { fetch-depth: 0 }` to the actions/checkout step"
GITLAB_HINT = 'add `variables: { GIT_DEPTH: "0" }` to the job'
GENERIC_HINT = f"run `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`, or on GitHub {GITHUB_HINT}"


def find_change_start(git: Git, base_branch: str | None) -> BranchPoint:
    """Return the base commit that the CI variables identify, or else the merge base with `base_branch`."""
    if start := _find_pull_request_base(git):
        return start
    target_branch = os.environ.get("GITHUB_BASE_REF") or os.environ.get("CI_MERGE_REQUEST_TARGET_BRANCH_NAME")
    # A job may also run the command in another repository, which does not have that branch.
    if target_branch and (git.is_shallow() or list_base_refs(git, target_branch)):
        base_branch = target_branch
    try:
        start = find_branch_point(git, base_branch, git.heads)
    except BaseNotFoundError:
        if not git.is_shallow():
            raise
        return _find_test_merge_base(git)
    if start.merge_base == git.heads[0]:
        return _find_push_start(git) or start
    return start


def _find_pull_request_base(git: Git) -> BranchPoint | None:
    """Return the base of a pull request or merge request, if the clone has that commit. This needs no history."""
    # The first variable is set only if the checkout is a merge into the target branch.
    gitlab_base = os.environ.get("CI_MERGE_REQUEST_TARGET_BRANCH_SHA") or os.environ.get(
        "CI_MERGE_REQUEST_DIFF_BASE_SHA"
    )
    if gitlab_base and _is_job_commit(git):
        return _resolve_commit(git, gitlab_base)
    if os.environ.get("GITHUB_BASE_REF") and _is_job_commit(git):
        return _find_merge_target(git)
    return None


def _find_test_merge_base(git: Git) -> BranchPoint:
    """Other CI systems also check out a pull request as a detached merge. GitLab detaches every checkout."""
    is_test_merge = git.get_current_branch() is None and _is_job_commit(git) and not os.environ.get("GITLAB_CI")
    if is_test_merge and (start := _find_merge_target(git)):
        return start
    raise _build_shallow_error()


def _find_push_start(git: Git) -> BranchPoint | None:
    """Return the previous tip of the base branch, in a job for a push to that branch."""
    previous_tip = os.environ.get("CI_COMMIT_BEFORE_SHA") or _read_github_push_start()
    if not previous_tip or not previous_tip.strip("0") or not _is_job_commit(git):
        return None
    start = _resolve_commit(git, previous_tip)
    if start is None and git.is_shallow():
        raise _build_shallow_error()
    return start


def _read_github_push_start() -> str | None:
    event_path = os.environ.get("GITHUB_EVENT_PATH")
    if not event_path or os.environ.get("GITHUB_EVENT_NAME") != "push":
        return None
    import json  # noqa: PLC0415

    try:
        return str(json.loads(read_bytes(event_path))["before"])
    except (ValueError, KeyError, TypeError):
        return None


def _is_job_commit(git: Git) -> bool:
    """Return False if the job checked out another commit than the one that its variables describe."""
    return all(os.environ.get(name, git.heads[0]) == git.heads[0] for name in ("GITHUB_SHA", "CI_COMMIT_SHA"))


def _find_merge_target(git: Git) -> BranchPoint | None:
    """Return the first parent of HEAD, if HEAD is a merge commit."""
    parents = git.list_parents(git.heads[0])
    return _resolve_commit(git, parents[0]) if len(parents) > 1 else None


def _resolve_commit(git: Git, revision: str) -> BranchPoint | None:
    [commit] = git.resolve_commits(revision)
    return BranchPoint(commit[:10], commit) if commit else None


def _build_shallow_error() -> BaseNotFoundError:
    hint = GENERIC_HINT
    if os.environ.get("GITHUB_ACTIONS"):
        hint = GITHUB_HINT
    elif os.environ.get("GITLAB_CI"):
        hint = GITLAB_HINT
    return BaseNotFoundError(f"this shallow clone does not have the base commit, so the change is unknown; {hint}")
