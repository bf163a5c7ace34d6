"""Selects the files of a run, the revision that they are read from, and the revisions that they are compared with."""

import os
from functools import partial
from typing import TYPE_CHECKING, Literal, NamedTuple

from anchorgate.core.errors import CannotCheck, MissingFileError
from anchorgate.files.paths import RealPathCache, find_repository_root, is_within, iter_ancestors
from anchorgate.files.reading import is_regular_file
from anchorgate.files.snapshots import GitSnapshot, Snapshot, open_working_tree

if TYPE_CHECKING:
    from anchorgate.files.git import Changes, Git

# The `git diff` target that means the index.
INDEX = "--cached"

# Which specs a run checks: all of the project's, those that `files` names, or those that a change to `files` affects.
ScopeMode = Literal["all", "named", "changed"]


class BaseRevision(NamedTuple):
    """A commit that the change is compared with."""

    snapshot: Snapshot
    old_paths: dict[str, str | None]  # Each changed file's path in this commit, or None if the file is new.
    deleted_paths: list[str]  # Includes the old paths of renamed files.

    def get_new_paths(self) -> dict[str, str]:
        """Return the inverse of `old_paths`."""
        return {old_path: path for path, old_path in self.old_paths.items() if old_path}


class Scope(NamedTuple):
    snapshot: Snapshot
    files: list[str]
    bases: tuple[BaseRevision, ...] = ()
    description: str | None = None
    mode: ScopeMode = "changed"
    # Changes that are not checked themselves but can affect a spec: submodules, and the files of other projects.
    related_paths: frozenset[str] = frozenset()
    # At a push, the merge base with the base branch, if `bases` are later because part of the branch is pushed already.
    branch_start: str | None = None

    @property
    def changed_paths(self) -> set[str]:
        return {*self.files, *self.deleted_paths, *self.related_paths}

    @property
    def deleted_paths(self) -> list[str]:
        return [path for base in self.bases for path in base.deleted_paths]

    def restrict_to(self, paths: list[str]) -> "Scope":
        """Keep only the files that are in `paths`, or under a directory in `paths`."""
        selected_paths = set(paths)
        return self._replace(files=[path for path in self.files if not selected_paths.isdisjoint(iter_ancestors(path))])


def select_paths(paths: list[str]) -> Scope:
    """Select the named files and the files under the named directories, with no base revision."""
    snapshot = open_working_tree(os.getcwd())
    files: list[str] = []
    for path in paths:
        if os.path.isdir(path):
            files += filter(snapshot.is_regular_file, snapshot.list_files(path))
        else:
            files.append(path)
    return Scope(snapshot, list(dict.fromkeys(files)))


def select_project() -> Scope:
    """Select every spec and binding in the working tree, without listing its files."""
    return Scope(open_working_tree(os.getcwd()), [], mode="all")


def select_staged(root: str) -> Scope:
    """Select the changes in the index."""
    git = open_repository(root)
    return diff_against(git, root, git.heads, INDEX, "staged changes")


def select_branch_changes(
    root: str,
    base_branch: str | None,
    *,
    from_index: bool = False,
    is_revision: bool = False,
    include_untracked: bool = True,
) -> Scope:
    """Select all changes since the merge base with `base_branch`, committed or not.

    `is_revision` means that `base_branch` is the value of `--base`, which may be any revision.
    """
    from anchorgate.files.base_branch import find_branch_point  # noqa: PLC0415
    from anchorgate.files.ci_checkout import find_change_start  # noqa: PLC0415

    git = open_repository(root)
    target = INDEX if from_index else None
    if not git.heads:
        target = target if include_untracked else INDEX
        return diff_against(git, root, [], target, "no commit yet, so everything is new")
    if is_revision:
        ref_name, merge_base = find_branch_point(git, base_branch, git.heads, is_revision=True)
    else:
        ref_name, merge_base = find_change_start(git, base_branch)
    description = f"changes since {ref_name}"
    return diff_against(git, root, [merge_base], target, description, include_untracked=include_untracked)


def resolve_paths(paths: list[str]) -> tuple[list[str], list[MissingFileError]]:
    """Return the absolute form of each of `paths` that exists, and an error for each other one."""
    # git reports real paths, so symlinks among the parent directories are resolved.
    existing_paths, errors = [], []
    for path in map(RealPathCache().resolve_parent, paths):
        if is_regular_file(path):
            existing_paths.append(path)
        elif os.path.isdir(path):
            existing_paths.append(os.path.realpath(path))
        elif os.path.lexists(path):
            existing_paths.append(path)
        else:
            errors.append(MissingFileError(path))
    return existing_paths, errors


def diff_against(
    git: "Git", root: str, commits: list[str], target: str | None, description: str, *, include_untracked: bool = True
) -> Scope:
    """Select the files under `root` that differ from all `commits`.

    `target` is a commit, `INDEX`, or None for the working tree.
    """
    snapshot = _create_snapshot(git, target)
    if not commits:
        return Scope(snapshot, sorted(filter(snapshot.is_regular_file, snapshot.list_files(root))), (), description)
    wait_for_listing = None if target else git.start_listing(root)
    _prefetch_blobs(git, commits, target)
    changes = [git.list_changes(commit, target) for commit in commits]
    bases = tuple(map(partial(_create_base_revision, git), commits, changes))
    # A file that equals either parent of a merge is not part of the change.
    changed_paths = set.intersection(*(set(base.old_paths) for base in bases))
    if wait_for_listing:
        listing = wait_for_listing()
        if listing.all_paths:
            snapshot = open_working_tree(root, {root: listing.all_paths})
        if include_untracked:
            changed_paths.update(listing.untracked_paths)
    files = [path for path in sorted(changed_paths) if is_within(path, root) and snapshot.is_regular_file(path)]
    related_paths = {path for path in changed_paths if not is_within(path, root)}
    related_paths.update(path for change in changes for path in change.submodule_paths)
    return Scope(snapshot, files, bases, description, related_paths=frozenset(related_paths))


def open_repository(root: str) -> "Git":
    from anchorgate.files.git import Git  # noqa: PLC0415

    repository_root = find_repository_root(root)
    if repository_root is None:
        raise CannotCheck("not in a git repository, so there are no changes to find; name files, or pass --all")
    return Git(repository_root)


def _create_snapshot(git: "Git", target: str | None) -> Snapshot:
    if target is None:
        return open_working_tree(git.root)
    return GitSnapshot(git, None if target == INDEX else target, includes_ignored=True)


def _prefetch_blobs(git: "Git", commits: list[str], target: str | None) -> None:
    from anchorgate.files.partial_clone import prefetch_blobs  # noqa: PLC0415

    if target not in (None, INDEX):
        prefetch_blobs(git, [*commits, str(target)])
    elif commits != git.heads:  # The blobs of HEAD were fetched for the checkout.
        prefetch_blobs(git, [*commits, *git.heads])


def _create_base_revision(git: "Git", commit: str, changes: "Changes") -> BaseRevision:
    snapshot = GitSnapshot(git, commit, changes.old_object_ids, includes_ignored=True)
    return BaseRevision(snapshot, changes.old_paths, changes.deleted_paths)
