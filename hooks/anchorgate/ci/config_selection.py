"""Config selection for a CI run: the base's config for bodies and the mandate, and the head's for files."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property

from anchorgate.ci.commit_range import CommitRange, NoCommitRange
from anchorgate.config.loader import load_config
from anchorgate.config.model import Config
from anchorgate.core.errors import CannotCheck, ConfigError, GitError
from anchorgate.files.paths import is_within
from anchorgate.files.snapshots import Snapshot


class ConfigSelector:
    """Loads the configs of `commit_range`, and calls `add_note` when the head's is used instead of the base's."""

    def __init__(
        self,
        commit_range: CommitRange | NoCommitRange,
        config_path: str | None,
        repository_root: str,
        add_note: Callable[[str], None],
    ) -> None:
        self._commit_range = commit_range
        self._config_path = config_path
        self._repository_root = repository_root
        self._add_note = add_note

    def load_from_snapshot(self, snapshot: Snapshot) -> Config:
        """Return the config in `snapshot`. Raise `ConfigError` if it is missing or invalid, `GitError` if git fails."""
        with _convert_to_config_error():
            # A --config file outside the repository is the same for every commit, but its templates are not.
            if self._config_path and not is_within(os.path.abspath(self._config_path), self._repository_root):
                return load_config(self._config_path)._replace(snapshot=snapshot)
            return load_config(self._config_path, snapshot=snapshot)

    @cached_property
    def head_config(self) -> Config:
        return self.load_from_snapshot(self._commit_range.head_snapshot)

    def select_mandate_config(self) -> Config:
        """Return the base's config if it is valid, else the head's."""
        return self._base_config or self.head_config

    def select_body_config(self, kind: str) -> Config:
        """Return the base's config if it and its policy for `kind` are valid, else the head's."""
        if self._base_config:
            try:
                return _validate_body_policy(kind, self._base_config)
            except ConfigError:
                self._note_fallback(f"the base's [{kind}] policy is invalid")
        return _validate_body_policy(kind, self.head_config)

    @cached_property
    def _base_config(self) -> Config | None:
        """The base's config, or None if the head's must be used instead."""
        snapshot = self._commit_range.base_snapshot
        if snapshot is None:
            self._note_fallback("there is no base commit")
            return None
        try:
            config = self.load_from_snapshot(snapshot)
        except ConfigError:
            self._note_fallback("the base's config is missing or invalid")
            return None
        if config.path is None and self._commit_range.has_head and self.head_config.path:
            self._note_fallback("the base has no config")
            return None
        return config

    def _note_fallback(self, reason: str) -> None:
        self._add_note(f"{reason}, so the pull request's own config was used")


def _validate_body_policy(kind: str, config: Config) -> Config:
    """Return `config`, or raise a `ConfigError` if its policy for `kind` is invalid."""
    if kind in config.tables:
        from anchorgate.gates.body.runner import load_body_checker  # noqa: PLC0415

        with _convert_to_config_error():
            load_body_checker(config, kind)
    return config


@contextmanager
def _convert_to_config_error() -> Iterator[None]:
    """Treat an unreadable config or template as invalid. A `GitError` does not imply that either is."""
    try:
        yield
    except (GitError, ConfigError):
        raise
    except CannotCheck as error:
        raise ConfigError(error.message, error.path) from None
