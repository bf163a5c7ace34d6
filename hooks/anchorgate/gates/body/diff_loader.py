"""Loads the diff that a body describes. Nothing is read until a rule needs it."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial

from anchorgate.config.model import Config
from anchorgate.files.classification import classify_path
from anchorgate.files.globs import match_patterns
from anchorgate.files.reading import normalize_newlines
from anchorgate.files.scope import Scope, select_branch_changes
from anchorgate.files.snapshots import Snapshot
from anchorgate.gates.body.changed_file import ChangedFile

# Paths that can hold tests, beyond the conventions of `classify_path`. A false match only suppresses a warning.
POSSIBLE_TEST_PATH = (
    r"(?i:(?<!la)test)|(?:^|/)(?:spec|cypress|playwright)/|[a-z0-9](?:Spec|Suite|IT)\.|[._](?:spec|cy)\."
    r"|\.(?:snap|slt|feature|bats|golden|t)$"
)


class Diff:
    """The changes that `select_changes` returns. Every member can raise `CannotCheck`."""

    def __init__(self, root: str, select_changes: Callable[[], Scope]) -> None:
        self._root = root
        self._select_changes = select_changes

    @cached_property
    def relative_paths(self) -> list[str]:
        """The added, modified and deleted paths, relative to the config's directory and with forward slashes."""
        return [os.path.relpath(path, self._root).replace(os.sep, "/") for path in self._paths]

    def has_path(self, patterns: Sequence[str]) -> bool:
        return any(match_patterns(path, patterns, self._root) for path in self._paths)

    def has_test_path(self) -> bool:
        return any(classify_path(path) == "test" or re.search(POSSIBLE_TEST_PATH, path) for path in self.relative_paths)

    def iter_files(self, body_text: str) -> Iterator[ChangedFile]:
        """Yield each changed file, except one that contains only `body_text`, as an untracked draft does."""
        scope = self._scope
        for path in self._paths:
            new_text = _read_text(scope.snapshot, path)
            if new_text.strip() == body_text.strip():
                continue
            old_texts = (_read_text(base.snapshot, base.old_paths.get(path) or path) for base in scope.bases)
            yield ChangedFile("\n".join(old_texts), new_text)

    @cached_property
    def _scope(self) -> Scope:
        return self._select_changes()

    @cached_property
    def _paths(self) -> list[str]:
        # `Scope.files` lacks symlinks, and the files outside the config's directory.
        tracked_paths = [path for base in self._scope.bases for path in base.old_paths]
        return list(dict.fromkeys((*self._scope.files, *tracked_paths, *self._scope.deleted_paths)))


def create_branch_diff(config: Config, base_branch: str | None = None, *, from_index: bool = False) -> Diff:
    """Return the diff of the current branch against `base_branch`, or the config's or the default base branch."""
    base = base_branch or config.base
    select_changes = partial(
        select_branch_changes, config.root, base, from_index=from_index, is_revision=bool(base_branch)
    )
    return Diff(config.root, select_changes)


def _read_text(snapshot: Snapshot, path: str) -> str:
    if not snapshot.is_regular_file(path):
        return ""
    return normalize_newlines(snapshot.read(path)).decode("utf-8-sig", errors="replace")
