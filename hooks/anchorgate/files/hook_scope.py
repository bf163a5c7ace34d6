"""Selects the change that a pre-commit hook checks: at a commit, at a push, or in a commit range."""

import os
from contextlib import suppress

from anchorgate.core.errors import CannotCheck
from anchorgate.files.base_branch import BaseNotFoundError, find_branch_point, list_remote_refs
from anchorgate.files.scope import Scope, diff_against, open_repository, select_branch_changes, select_staged


def select_hook_changes(root: str, base_branch: str | None) -> Scope | None:
    """Select pre-commit's commit range, or else the index. Return None for neither, as with `--all-files`."""
    if scope := _select_range(root, base_branch):
        return scope
    scope = select_staged(root)
    if _is_committing() or scope.changed_paths:
        return scope
    return None


def select_whole_change(root: str, base_branch: str | None) -> Scope:
    """Select pre-commit's commit range, or the index during `git commit`, or else the branch."""
    if scope := _select_range(root, base_branch):
        return scope
    if _is_committing():
        return select_staged(root)
    try:
        return select_branch_changes(root, base_branch, include_untracked=False)
    except BaseNotFoundError:
        if scope := select_hook_changes(root, base_branch):
            return scope
        raise


def _is_committing() -> bool:
    """pre-commit does not tell a commit from `--all-files`, but git names the index for its commit hooks."""
    return "GIT_INDEX_FILE" in os.environ


def _select_range(root: str, base_branch: str | None) -> Scope | None:
    from_ref, remote = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_REMOTE_NAME")
    if not from_ref and not remote:
        return None
    # A push that includes the root commit has no range.
    to_ref = os.environ.get("PRE_COMMIT_TO_REF") or os.environ.get("PRE_COMMIT_LOCAL_BRANCH") or "HEAD"
    git = open_repository(root)
    [commit] = git.resolve_commits(to_ref)
    if commit is None:
        raise CannotCheck(f"pre-commit's to-ref {to_ref!r} not found in the repository")
    starts = [find_branch_point(git, from_ref, [commit], is_revision=True)] if from_ref else []
    branch_start = None
    if remote:
        # After a rebase or a merge, the pushed range contains commits of the base branch.
        with suppress(BaseNotFoundError):
            start = find_branch_point(git, base_branch, [commit])
            is_pushing_local_base = start.merge_base == commit and not list_remote_refs(git, base_branch)
            if not is_pushing_local_base:
                starts.append(start)
                branch_start = start.merge_base
    name_by_commit = {start.merge_base: start.ref_name for start in starts}
    commits = git.remove_ancestors(list(name_by_commit))
    description = "changes since " + " and ".join(name_by_commit[commit] for commit in commits)
    scope = diff_against(git, root, commits, commit, description if commits else "first push, so everything is new")
    return scope if commits == [branch_start] else scope._replace(branch_start=branch_start)
