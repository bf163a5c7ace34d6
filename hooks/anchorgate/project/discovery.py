"""The rule that decides which files are a project's specs. Every entry point uses it, through `DocumentCache`."""

import os
from collections import defaultdict
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from anchorgate.config.model import Config
from anchorgate.core.errors import CannotCheck, ConfigError
from anchorgate.core.messages import format_value
from anchorgate.files.classification import FileKind, classify_files, has_generated_notice
from anchorgate.files.globs import evaluate_patterns, is_negated, match_path
from anchorgate.files.paths import DATA_SUFFIXES, filter_data_files, is_within, iter_ancestors, to_absolute_path
from anchorgate.files.reading import UTF_16_BOMS
from anchorgate.files.scope import BaseRevision
from anchorgate.parsers.openapi import prefilter

if TYPE_CHECKING:
    from anchorgate.project.documents import DocumentCache

SkipReason = FileKind | Literal["not_a_spec"]

PREFIX_BYTES = 4096
SPEC_NAME_SUFFIXES = tuple(
    stem + suffix for stem in (f"{os.sep}openapi", f"{os.sep}swagger", ".openapi") for suffix in DATA_SUFFIXES
)
SPEC_SECTIONS = {"info", "paths", "components", "definitions", "webhooks"}
VERSION_KEYS = ("openapi", "swagger")
# Code generators write one of these files to their output directory, and a copy of the spec to its `api` directory.
GENERATOR_MARKERS = (".openapi-generator/VERSION", ".swagger-codegen/VERSION")


class SpecFinder:
    """Finds the specs among the files of `documents`. A file that was a spec in one of `bases` is still a spec."""

    def __init__(self, documents: "DocumentCache", config: Config, bases: tuple[BaseRevision, ...]) -> None:
        self._documents = documents
        self._snapshot = documents.snapshot
        self._config = config
        self._bases = bases
        self._patterns = documents.spec_patterns or []
        self._include_patterns = [pattern for pattern in self._patterns if not is_negated(pattern)]
        # A list of only `!pattern` entries narrows the discovered specs.
        self.is_explicit = bool(self._include_patterns) or documents.spec_patterns == []

    @cached_property
    def spec_paths(self) -> list[str]:
        return [path for path in self._root_paths if path not in self.skip_reasons]

    @cached_property
    def skip_reasons(self) -> dict[str, SkipReason]:
        """The discovered files that are not checked. A file that `openapi.files` selects is never skipped."""
        if self.is_explicit:
            return {}
        reasons: dict[str, SkipReason] = {path: "not_a_spec" for path in self._root_paths if self._is_unrelated(path)}
        paths = [path for path in self._root_paths if path not in reasons]
        kind_by_path = self.classify_specs(paths)
        # Without a hand-written spec, a generated one is the project's own API and not a copy.
        has_original = len(kind_by_path) < len(paths)
        return reasons | {path: kind for path, kind in kind_by_path.items() if has_original or kind != "generated"}

    @property
    def pattern_errors(self) -> list[ConfigError]:
        """One error for each pattern of `openapi.files` that matches no file."""
        errors = []
        for pattern, paths in self._paths_by_pattern.items():
            if not paths:
                message = f"openapi.files: {format_value(pattern)} matches no file"
                errors.append(self._config.create_error(message, "openapi", "files", self._patterns.index(pattern)))
        return errors

    def classify_specs(self, paths: list[str]) -> dict[str, FileKind]:
        """Return the kind of each of `paths` that is test data, vendored or generated."""
        kind_by_path = classify_files(paths, self._snapshot, self._config.root)
        for path, prefix in self._snapshot.read_prefixes(paths, PREFIX_BYTES):
            if has_generated_notice(prefix) or self._is_generator_output(path):
                kind_by_path.setdefault(path, "generated")
        return kind_by_path

    def find_referencing_specs(self, path: str) -> list[str]:
        """Return the specs that `path` is a part of, or nothing if `path` declares its own version."""
        if declares_version(self._documents, path):
            return []
        return self._specs_by_part.get(os.path.realpath(path), [])

    @cached_property
    def _root_paths(self) -> list[str]:
        return [
            path
            for path in self._candidate_paths
            if path in self._declared_paths or not self.find_referencing_specs(path)
        ]

    @cached_property
    def _candidate_paths(self) -> list[str]:
        if self.is_explicit:
            paths = list(dict.fromkeys(path for paths in self._paths_by_pattern.values() for path in paths))
        else:
            paths = self._discover_paths()
        return [path for path in paths if self._is_selected(path)]

    def _is_selected(self, path: str) -> bool:
        is_excluded = evaluate_patterns(path, self._patterns, self._config.root) is False
        return not is_excluded and self._config.nested_roots.isdisjoint(iter_ancestors(path))

    def _discover_paths(self) -> list[str]:
        data_files = self._documents.data_files
        paths = self._declared_paths | self._former_spec_paths
        # A conventional name is enough, so that a missing version is reported even without a base revision.
        named_paths = [path for path in data_files if path.lower().endswith(SPEC_NAME_SUFFIXES) and path not in paths]
        paths |= {path for path in named_paths if self._snapshot.is_file(path) and os.path.realpath(path) not in paths}
        return sorted(paths)

    @cached_property
    def _declared_paths(self) -> set[str]:
        paths = self._candidate_paths if self.is_explicit else self._documents.data_files
        return set(filter_declared_specs(self._documents, paths))

    @cached_property
    def _former_spec_paths(self) -> set[str]:
        """The changed files that declare a version only in a base revision."""
        paths: set[str] = set()
        unrecognized_paths = set(self._documents.data_files) - self._declared_paths if self._bases else set()
        for base in self._bases:
            new_paths = {old: new for old, new in base.get_new_paths().items() if new in unrecognized_paths}
            old_paths = filter_declared_specs(self._documents.get_revision(base.snapshot), list(new_paths))
            paths.update(filter(self._snapshot.is_file, map(new_paths.__getitem__, old_paths)))
        return paths

    @cached_property
    def _paths_by_pattern(self) -> dict[str, list[str]]:
        return {pattern: self._expand_pattern(pattern) for pattern in self._include_patterns}

    def _expand_pattern(self, pattern: str) -> list[str]:
        # A literal path needs no listing, and may name a generated file that git ignores.
        literal_path = to_absolute_path(pattern, self._config.root)
        if self._snapshot.is_file(literal_path):
            return [literal_path]
        data_files = filter_data_files(self._snapshot.list_files(self._config.root))
        paths = (path for path in data_files if match_path(path, pattern, self._config.root))
        return list(filter(self._snapshot.is_file, paths))

    @cached_property
    def _specs_by_part(self) -> dict[str, list[str]]:
        specs_by_part = defaultdict(list)
        for spec_path in self._candidate_paths:
            with suppress(CannotCheck):
                for part_path in self._documents.get_part_paths(spec_path):
                    specs_by_part[part_path].append(spec_path)
        return specs_by_part

    def _is_unrelated(self, path: str) -> bool:
        """Detect files such as a workflow named `openapi.yml`, or a framework's settings under `swagger:`."""
        if path in self._declared_paths or path in self._former_spec_paths or declares_version(self._documents, path):
            return False
        with suppress(CannotCheck):  # The check reports the cause.
            data = self._documents.load_document(path).data
            if isinstance(data, dict) and data and SPEC_SECTIONS.isdisjoint(data):
                return all(isinstance(data.get(key, {}), dict) for key in VERSION_KEYS)
        return False

    def _is_generator_output(self, path: str) -> bool:
        output_directory, name = os.path.split(os.path.dirname(path))
        # Code that is generated into the project's root does not make its input a copy.
        if name != "api" or is_within(self._config.root, output_directory):
            return False
        return any(self._snapshot.is_file(to_absolute_path(marker, output_directory)) for marker in GENERATOR_MARKERS)


def filter_declared_specs(documents: "DocumentCache", paths: list[str]) -> list[str]:
    """Return the regular files in `paths` that declare a version. Most others are read only to `PREFIX_BYTES`."""
    spec_paths = []
    for path, prefix in documents.snapshot.read_prefixes(paths, PREFIX_BYTES):
        if prefix.startswith(UTF_16_BOMS):  # The check reports the encoding.
            prefix = prefix.decode("utf-16", errors="ignore").encode()
        if prefilter.can_start_spec(prefix) and declares_version(documents, path, prefix):
            spec_paths.append(path)
    return spec_paths


def declares_version(documents: "DocumentCache", path: str, prefix: bytes = b"") -> bool:
    """Return whether the file has an OpenAPI version at its top level. `prefix` is its start, if already read."""
    if prefilter.is_certain_spec(prefix):
        return True
    with suppress(CannotCheck):
        content = documents.snapshot.read(path)
        if not prefilter.has_version_key(content):
            return False
        if prefilter.is_certain_spec(content):
            return True
        # Only a parser can find the top level of minified JSON.
        return prefilter.starts_with_root_field(content) and _has_version(documents.load_document(path).data)
    return False


def _has_version(data: Any) -> bool:
    """Accept any scalar as the version if `data` has the sections of a spec, so that a typo is reported."""
    if not isinstance(data, dict):
        return False
    has_version_scalar = any(isinstance(data.get(key), str | int | float) for key in VERSION_KEYS)
    return has_version_scalar and isinstance(data.get("info"), dict) and len(SPEC_SECTIONS.intersection(data)) > 1
