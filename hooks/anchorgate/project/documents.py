"""Parses each YAML or JSON file of a project once for all gates."""

import os
from collections import defaultdict
from functools import cached_property, partial
from typing import TYPE_CHECKING

from anchorgate.config.model import Config
from anchorgate.core.errors import CannotCheck, ConfigError, MissingFileError
from anchorgate.files.paths import RealPathCache, collect_ancestors, filter_data_files, find_repository_root, is_within
from anchorgate.files.reading import decode_text
from anchorgate.files.scope import BaseRevision
from anchorgate.files.snapshots import Snapshot
from anchorgate.parsers.openapi import prefilter
from anchorgate.project.discovery import SpecFinder

if TYPE_CHECKING:
    from anchorgate.parsers.data.document import Document
    from anchorgate.parsers.openapi.spec import Spec


class DocumentCache:
    """The YAML and JSON files of one snapshot."""

    def __init__(self, snapshot: Snapshot, config: Config, bases: tuple[BaseRevision, ...] = ()) -> None:
        self.snapshot = snapshot
        self.spec_patterns: list[str] | None = config.tables.get("openapi", {}).get("files")
        self._config = config
        self._documents: dict[str, Document] = {}
        self._specs: dict[str, Spec] = {}
        self._part_paths: dict[str, set[str]] = defaultdict(set)
        self._boundaries: dict[str, str] = {}
        self._file_names: dict[str, list[str]] = {}
        self._has_external_refs: dict[str, bool] = {}
        self._revisions: dict[Snapshot, DocumentCache] = {}
        self._real_paths = RealPathCache()
        self.finder = SpecFinder(self, config, bases)

    @cached_property
    def data_files(self) -> list[str]:
        """The project's YAML and JSON files, without those of nested projects."""
        nested_prefixes = tuple(os.path.join(root, "") for root in self._config.nested_roots)
        paths = filter_data_files(self.snapshot.list_files(self._config.root))
        return [path for path in paths if not path.startswith(nested_prefixes)]

    @property
    def spec_paths(self) -> list[str]:
        """The project's specs, without their parts, test data, and vendored or generated copies."""
        return self.finder.spec_paths

    @property
    def pattern_errors(self) -> list[ConfigError]:
        return self.finder.pattern_errors

    def get_revision(self, snapshot: Snapshot) -> "DocumentCache":
        """Return the cache for the same project in another `snapshot`, such as that of a base revision."""
        if snapshot not in self._revisions:
            self._revisions[snapshot] = DocumentCache(snapshot, self._config)
        return self._revisions[snapshot]

    def can_have_external_refs(self, path: str) -> bool:
        if path not in self._has_external_refs:
            self._has_external_refs[path] = prefilter.can_have_external_refs(self.snapshot.read(path))
        return self._has_external_refs[path]

    def load_document(self, path: str) -> "Document":
        from anchorgate.parsers.data.document import Document  # noqa: PLC0415

        if path not in self._documents:
            self._documents[path] = Document(path, decode_text(self.snapshot.read(path), path))
        return self._documents[path]

    def load_spec(self, path: str) -> "Spec":
        from anchorgate.parsers.openapi.spec import Spec  # noqa: PLC0415

        if path not in self._specs:
            self._specs[path] = Spec(self.load_document(path), partial(self.load_part, path))
        return self._specs[path]

    def get_part_paths(self, spec_path: str) -> set[str]:
        """Return the files that a spec references, including missing ones, with and without symlinks resolved."""
        if not self.can_have_external_refs(spec_path):
            return set()
        self.load_spec(spec_path)
        return self._part_paths[spec_path] | set(map(self._real_paths.resolve_path, self._part_paths[spec_path]))

    def is_affected(self, spec_path: str, changed_paths: set[str]) -> bool:
        """Return whether `changed_paths` has the spec, one of its parts, or a submodule that contains either."""
        try:
            paths = {spec_path, self._real_paths.resolve_path(spec_path), *self.get_part_paths(spec_path)}
        except CannotCheck:
            return True  # The check reports the cause.
        return not changed_paths.isdisjoint(collect_ancestors(paths))

    def load_part(self, spec_path: str, path: str) -> "Document":
        """Load `path` as the target of a reference in the spec at `spec_path`, or raise a `ResolutionError`."""
        from anchorgate.parsers.data import references  # noqa: PLC0415

        if path not in self._part_paths[spec_path]:
            if not self.is_in_bounds(path, spec_path):
                raise references.OutsideRepositoryError
            if os.path.isdir(path):
                raise references.ResolutionError("names a directory")
            self._part_paths[spec_path].add(path)
        try:
            return self.load_document(path)
        except MissingFileError:
            directory, name = os.path.split(path)
            raise references.TargetFileNotFoundError(name, self._list_file_names(directory)) from None

    def is_in_bounds(self, path: str, spec_path: str) -> bool:
        """Return whether the spec may reference `path`. An untrusted spec must not get an outside file into a log."""
        if spec_path not in self._boundaries:
            self._boundaries[spec_path] = os.path.realpath(self._find_boundary(os.path.dirname(spec_path)))
        return "\0" not in path and is_within(self._real_paths.resolve_path(path), self._boundaries[spec_path])

    def _find_boundary(self, directory: str) -> str:
        if repository_root := find_repository_root(directory):
            return repository_root
        if is_within(directory, self._config.root):
            return self._config.root
        return directory

    def _list_file_names(self, directory: str) -> list[str]:
        if not os.path.isdir(directory):
            return []
        if directory not in self._file_names:
            paths = (path for path in self.snapshot.list_files(directory) if os.path.dirname(path) == directory)
            self._file_names[directory] = [os.path.basename(path) for path in paths if self.snapshot.is_file(path)]
        return self._file_names[directory]
