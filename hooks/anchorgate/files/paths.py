"""Operations on absolute paths."""

import os
from collections.abc import Iterable, Iterator

DATA_SUFFIXES = (".yaml", ".yml", ".json")


def is_data_file(path: str) -> bool:
    return path.lower().endswith(DATA_SUFFIXES)


def filter_data_files(paths: list[str]) -> list[str]:
    """Return the `paths` that satisfy `is_data_file`. The last letter rules out most paths without a call."""
    last_letters = {letter for suffix in DATA_SUFFIXES for letter in (suffix[-1], suffix[-1].upper())}
    return [path for path in paths if path[-1] in last_letters and is_data_file(path)]


def to_absolute_path(path: str, directory: str) -> str:
    """Resolve `path` against `directory` without following symlinks."""
    return os.path.normpath(os.path.join(directory, path))


def is_within(path: str, directory: str) -> bool:
    """Return whether `path` is `directory` or lies under it."""
    return path == directory or path.startswith(directory.rstrip(os.sep) + os.sep)


def iter_ancestors(path: str) -> Iterator[str]:
    """Yield `path`, then each of its parent directories."""
    yield path
    while (parent := os.path.dirname(path)) != path:
        yield parent
        path = parent


def collect_ancestors(paths: Iterable[str]) -> set[str]:
    """Return `paths` and all of their parent directories."""
    ancestors: set[str] = set()
    for path in paths:
        while path not in ancestors:
            ancestors.add(path)
            path = os.path.dirname(path)
    return ancestors


class RealPathCache:
    """`os.path.realpath` for many paths. A directory is resolved once for all of its files."""

    def __init__(self) -> None:
        self._prefix_by_directory: dict[str, str] = {}

    def resolve_parent(self, path: str) -> str:
        """Return the absolute form of `path`, with symlinks resolved in all but its last segment."""
        directory, name = os.path.split(path)
        if directory not in self._prefix_by_directory:
            self._prefix_by_directory[directory] = os.path.join(os.path.realpath(directory), "")
        return self._prefix_by_directory[directory] + name

    def resolve_path(self, path: str) -> str:
        if os.path.basename(path) in ("", os.curdir, os.pardir) or os.path.islink(path):
            return os.path.realpath(path)
        return self.resolve_parent(path)


def find_repository_root(directory: str) -> str | None:
    """Return the root of the working tree that contains `directory`, without starting git."""
    for ancestor in iter_ancestors(directory):
        if os.path.exists(os.path.join(ancestor, ".git")):
            return ancestor
    return None
