"""Finds the commit at which a branch left its base branch."""

from typing import NamedTuple

from anchorgate.core.errors import CannotCheck
from anchorgate.core.messages import format_value
from anchorgate.files.git import Git

DEFAULT_BRANCH_NAMES = ("HEAD", "main", "master")  # `HEAD` counts only on a remote.
PREFERRED_REMOTES = ("upstream", "origin")


class BranchPoint(NamedTuple):
    ref_name: str
    merge_base: str


class BaseNotFoundError(CannotCheck):
    """The clone does not have the base branch, or the history that leads to it."""


def list_remote_refs(git: Git, branch: str | None) -> list[str]:
    """Return the remote-tracking refs of `branch`, or of each remote's default branch, with the preferred one first."""
    remote_refs = git.remote_refs
    remotes = sorted({ref.partition("/")[0] for ref in remote_refs})
    names = (branch,) if branch else DEFAULT_BRANCH_NAMES
    ref_by_remote: dict[str, str] = {}
    for remote in remotes:
        for name in names:
            if f"{remote}/{name}" in remote_refs:
                ref_by_remote.setdefault(remote, f"{remote}/{name}")
    preferred_refs = [ref_by_remote[remote] for remote in PREFERRED_REMOTES if remote in ref_by_remote]
    return preferred_refs or list(ref_by_remote.values())


def list_base_refs(git: Git, branch: str | None) -> list[str]:
    """Return the refs of `branch`, or of the default branch. A local branch may be stale, so it is the last resort."""
    if remote_refs := list_remote_refs(git, branch):
        # On a fork's own copy of the base branch, the commits that were pushed to the fork are still the author's.
        if len(remote_refs) > 1 and git.get_current_branch() in (branch, *DEFAULT_BRANCH_NAMES):
            return remote_refs[:1]
        return remote_refs
    names = [branch] if branch else [name for name in DEFAULT_BRANCH_NAMES if name != "HEAD"]
    return [name for name, commit in zip(names, git.resolve_commits(*names), strict=True) if commit][:1]


def find_branch_point(git: Git, branch: str | None, heads: list[str], *, is_revision: bool = False) -> BranchPoint:
    """Return the newest merge base of `heads` with `branch`, or with the default branch.

    With `is_revision`, `branch` is any revision that the user named, and competes with its remote-tracking refs.
    """
    if branch and is_revision:
        ref_names = [branch] if branch == "HEAD" else [branch, *list_remote_refs(git, branch)]
    else:
        ref_names = list_base_refs(git, branch)
    commits = git.resolve_commits(*ref_names)
    commit_by_ref = {name: commit for name, commit in zip(ref_names, commits, strict=True) if commit}
    if not commit_by_ref:
        subject = format_value(branch) if branch else "(origin/HEAD, main or master)"
        raise BaseNotFoundError(f"base branch {subject} not found; fetch it, or set --base or `base` in the config")
    branch_points = [
        BranchPoint(name, merge_base)
        for name, commit in commit_by_ref.items()
        if (merge_base := git.find_merge_base(commit, *heads))
    ]
    if not branch_points:
        raise BaseNotFoundError(
            f"this branch has no merge base with {next(iter(commit_by_ref))}. In a shallow clone run "
            "`git fetch --unshallow`; otherwise set another base branch with --base"
        )
    newest_commits = git.remove_ancestors([point.merge_base for point in branch_points])
    return next(point for point in branch_points if point.merge_base in newest_commits)
