"""Read access to a project's files in the working tree, the index or a commit."""

import os
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

from anchorgate.core.errors import CannotCheck, MissingFileError
from anchorgate.core.messages import format_path
from anchorgate.files import reading
from anchorgate.files.paths import find_repository_root, iter_ancestors, to_absolute_path

if TYPE_CHECKING:
    from anchorgate.files.git import FileListing, Git, TreeEntries

MAX_SYMLINK_DEPTH = 40
# From this many files, asking git which ones are unmodified on disk is faster than inflating their blobs.
MIN_DISK_READ_COUNT = 100


class Snapshot(Protocol):
    def read(self, path: str) -> bytes:
        """Return the content of `path`, following symlinks, or raise a `CannotCheck`."""

    def read_prefixes(self, paths: list[str], size: int) -> Iterator[tuple[str, bytes]]:
        """Yield each of `paths` that is a readable regular file, with its first `size` bytes."""

    def list_files(self, directory: str) -> list[str]:
        """Return the sorted paths under `directory`. They may include symlinks, submodules and deleted files."""

    def is_regular_file(self, path: str) -> bool:
        """Return whether `path` is a regular file, and not a symlink, a submodule or a deleted file."""

    def is_file(self, path: str) -> bool:
        """Return whether `path` is a regular file or a symlink to one."""


class WorkingTreeSnapshot:
    """The files on disk. `listings` has the results of `list_files` that are already known, by directory."""

    def __init__(self, listings: dict[str, list[str]] | None = None) -> None:
        self._listings = listings or {}

    def read(self, path: str) -> bytes:
        try:
            return reading.read_bytes(path)
        except MissingFileError:
            if submodule := _find_empty_submodule(path):
                raise _build_submodule_error(path, submodule) from None
            raise

    def read_prefixes(self, paths: list[str], size: int) -> Iterator[tuple[str, bytes]]:
        for path in paths:
            if (prefix := reading.read_prefix(path, size)) is not None:
                yield path, prefix

    def list_files(self, directory: str) -> list[str]:
        if directory not in self._listings:
            listed_ancestor = next((path for path in iter_ancestors(directory) if path in self._listings), None)
            paths = _slice_directory(self._listings[listed_ancestor], directory) if listed_ancestor else []
            self._listings[directory] = paths or _list_directory(directory)
        return self._listings[directory]

    def is_regular_file(self, path: str) -> bool:
        return reading.is_regular_file(path)

    def is_file(self, path: str) -> bool:
        return reading.is_regular_file(path, follow_symlinks=True)


class SparseSnapshot(WorkingTreeSnapshot):
    """The working tree of a sparse checkout, with the files that it omits read from the index."""

    def __init__(self, git: "Git", listings: dict[str, list[str]] | None = None) -> None:
        super().__init__(listings)
        self._git = git

    @cached_property
    def _listing(self) -> "FileListing":
        return self._git.start_listing(self._git.root)()

    @cached_property
    def _absent_paths(self) -> set[str]:
        return {path for path in self._listing.skip_worktree_paths if not os.path.lexists(path)}

    @cached_property
    def _index(self) -> "GitSnapshot":
        return GitSnapshot(self._git, None)

    def _is_absent(self, path: str) -> bool:
        return not os.path.lexists(path) and path in self._absent_paths

    def read_prefixes(self, paths: list[str], size: int) -> Iterator[tuple[str, bytes]]:
        from anchorgate.files.partial_clone import prefetch_blobs  # noqa: PLC0415

        yield from super().read_prefixes(paths, size)
        if absent_paths := [path for path in paths if path in self._absent_paths]:
            prefetch_blobs(self._git, self._git.heads, set(absent_paths))
            yield from self._index.read_prefixes(absent_paths, size)

    def read(self, path: str) -> bytes:
        if self._is_absent(path):
            return self._index.read(path)
        return super().read(path)

    def is_regular_file(self, path: str) -> bool:
        if self._is_absent(path):
            return self._index.is_regular_file(path)
        return super().is_regular_file(path)

    def is_file(self, path: str) -> bool:
        if self._is_absent(path):
            return self._index.is_file(path)
        return super().is_file(path)


class GitSnapshot:
    """A commit, or the index if `commit` is None. Files in `object_ids` are read without listing the whole tree.

    With `includes_ignored`, a file that git ignores, such as generated code, is read from disk.
    """

    def __init__(
        self,
        git: "Git",
        commit: str | None,
        object_ids: dict[str, str] | None = None,
        *,
        includes_ignored: bool = False,
    ) -> None:
        self._git = git
        self._object_ids = object_ids or {}
        self._includes_ignored = includes_ignored
        self._submodules: dict[str, GitSnapshot] = {}
        self.commit = commit

    @cached_property
    def _entries(self) -> "TreeEntries":
        return self._git.list_entries(self.commit)

    @cached_property
    def _sorted_paths(self) -> list[str]:
        return sorted(self._entries.files)

    def read(self, path: str) -> bytes:
        target = self._resolve_symlinks(path)
        if object_id := self._find_object_id(target):
            return self._git.read_blob(object_id, path)
        if snapshot := self._find_other_snapshot(target):
            return snapshot.read(target)
        raise MissingFileError(path)

    def read_prefixes(self, paths: list[str], size: int) -> Iterator[tuple[str, bytes]]:
        paths = list(filter(self.is_regular_file, paths))
        blob_paths = set(paths)
        if len(paths) >= MIN_DISK_READ_COUNT:
            blob_paths = self._git.list_modified_paths(self.commit, {os.path.splitext(path)[1] for path in paths})
        for path in paths:
            prefix = None if path in blob_paths else reading.read_prefix(path, size)
            if prefix is not None:
                yield path, prefix
                continue
            with suppress(CannotCheck):
                yield path, self.read(path)[:size]

    def list_files(self, directory: str) -> list[str]:
        return _slice_directory(self._sorted_paths, directory)

    def is_regular_file(self, path: str) -> bool:
        return self._find_object_id(path) is not None

    def is_file(self, path: str) -> bool:
        target = self._resolve_symlinks(path)
        if self.is_regular_file(target):
            return True
        with suppress(CannotCheck):
            snapshot = self._find_other_snapshot(target)
            return snapshot is not None and snapshot.is_file(target)
        return False

    def _find_object_id(self, path: str) -> str | None:
        return self._object_ids.get(path) or self._entries.files.get(path)

    def _resolve_symlinks(self, path: str) -> str:
        """Follow only this revision's symlinks, because a pull request may control those on disk."""
        for _ in range(MAX_SYMLINK_DEPTH):
            if self.is_regular_file(path):
                break
            symlinks = self._entries.symlinks
            symlink = next((ancestor for ancestor in iter_ancestors(path) if ancestor in symlinks), None)
            if symlink is None:
                break
            target = os.fsdecode(self._git.read_blob(symlinks[symlink], symlink))
            path = to_absolute_path(target + path[len(symlink) :], os.path.dirname(symlink))
        return path

    def _find_other_snapshot(self, path: str) -> Snapshot | None:
        """Return the snapshot that has `path`, if that is in a submodule or is an ignored file."""
        for directory in iter_ancestors(os.path.dirname(path)):
            if directory in self._entries.submodules:
                return self._open_submodule(directory, path)
        is_on_disk = self._includes_ignored and os.path.isfile(path) and os.path.realpath(path) == path
        if is_on_disk and find_repository_root(path) == self._git.root and self._git.is_ignored(path):
            return WorkingTreeSnapshot()
        return None

    def _open_submodule(self, directory: str, path: str) -> "GitSnapshot":
        if directory not in self._submodules:
            commit = self._entries.submodules[directory]
            git = type(self._git)(directory, is_submodule=True)
            if find_repository_root(directory) != directory or git.resolve_commits(commit) != [commit]:
                raise _build_submodule_error(path, directory)
            self._submodules[directory] = GitSnapshot(git, commit, includes_ignored=self._includes_ignored)
        return self._submodules[directory]


def open_working_tree(directory: str, listings: dict[str, list[str]] | None = None) -> WorkingTreeSnapshot:
    """Return the working tree that contains `directory`. git is started only for a sparse checkout."""
    repository_root = find_repository_root(directory)
    if repository_root and _has_sparse_patterns(repository_root):
        from anchorgate.files.git import Git  # noqa: PLC0415

        return SparseSnapshot(Git(repository_root), listings)
    return WorkingTreeSnapshot(listings)


def _has_sparse_patterns(repository_root: str) -> bool:
    git_directory = os.path.join(repository_root, ".git")
    # In a linked worktree or a submodule, `.git` is a file that names the directory.
    if link := reading.read_prefix(git_directory, reading.BINARY_PREFIX_BYTES):
        git_directory = to_absolute_path(os.fsdecode(link).removeprefix("gitdir:").strip(), repository_root)
    return os.path.exists(os.path.join(git_directory, "info", "sparse-checkout"))


def _find_empty_submodule(path: str) -> str | None:
    """Return the directory of the submodule that contains the missing `path`, if that is not checked out."""
    directory = next(filter(os.path.isdir, iter_ancestors(path)), path)
    with suppress(OSError, CannotCheck):
        if repository_root := find_repository_root(directory):
            submodules = reading.read_text(os.path.join(repository_root, ".gitmodules"))
            if f"= {format_path(directory, repository_root)}\n" in submodules and not os.listdir(directory):
                return directory
    return None


def _build_submodule_error(path: str, submodule: str) -> CannotCheck:
    message = f"is in the submodule {format_path(submodule)}, which is not checked out"
    return CannotCheck(f"{message}; run `git submodule update --init`", path)


def _slice_directory(sorted_paths: list[str], directory: str) -> list[str]:
    """Return the `sorted_paths` under `directory`."""
    start = directory.rstrip(os.sep) + os.sep
    end = directory.rstrip(os.sep) + chr(ord(os.sep) + 1)
    return sorted_paths[bisect_left(sorted_paths, start) : bisect_left(sorted_paths, end)]


def _list_directory(directory: str) -> list[str]:
    if repository_root := find_repository_root(directory):
        from anchorgate.files.git import Git  # noqa: PLC0415

        git = Git(repository_root)
        paths = git.start_listing(directory)().all_paths
        # An ignored directory is walked, so that naming it checks its files instead of passing it as empty.
        if paths or directory == repository_root or not git.is_ignored(directory + os.sep):
            return paths
    return sorted(reading.walk_files(directory))
