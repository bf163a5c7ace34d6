"""Splits a run into projects, so that each file is checked under the nearest config above it."""

import os
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from anchorgate.config.loader import CONFIG_NAME, PYPROJECT_NAME, load_config, load_directory_config
from anchorgate.config.model import Config
from anchorgate.core.errors import CannotCheck
from anchorgate.core.report import Report
from anchorgate.files.classification import classify_path
from anchorgate.files.paths import collect_ancestors, is_within, iter_ancestors
from anchorgate.files.scope import Scope
from anchorgate.files.snapshots import Snapshot

CONFIG_SUFFIXES = (os.sep + CONFIG_NAME, os.sep + PYPROJECT_NAME)
# The tables that apply to any file. The others name files or policies of their own project.
INHERITED_TABLES = ("rules", "overrides", "refs", "openapi", "breaking")


class Project(NamedTuple):
    config: Config
    scope: Scope


def split_projects(config: Config, scope: Scope, report: Report, *, include_unchanged: bool = True) -> list[Project]:
    """Return the project of `config`, and one for each nested config. Invalid configs are added to `report`.

    Without `include_unchanged`, a nested project that has no file in `scope` may be omitted.
    """
    if config.is_explicit:
        return [Project(config, scope)]
    directories = _find_config_directories(config.root, scope, include_unchanged)
    configs = _load_nested_configs(directories, config.root, scope, report)
    if not configs:
        return [Project(config, scope)]
    configs = {config.root: config} | configs

    @cache
    def find_root(directory: str) -> str:
        return next((ancestor for ancestor in iter_ancestors(directory) if ancestor in configs), config.root)

    files_by_root, nested_roots = defaultdict(list), defaultdict(set)
    for path in scope.files:
        files_by_root[find_root(path if scope.mode == "named" else os.path.dirname(path))].append(path)
    for root in configs.keys() - {config.root}:
        nested_roots[find_root(os.path.dirname(root))].add(root)
    shared_scope = scope._replace(related_paths=frozenset(scope.changed_paths))
    projects = []
    for root, project_config in configs.items():
        project_scope = shared_scope._replace(files=files_by_root[root])
        if scope.mode == "named" and root != config.root and any(is_within(root, path) for path in scope.files):
            project_scope = project_scope._replace(mode="all")
        if project_config:
            projects.append(Project(project_config._replace(nested_roots=frozenset(nested_roots[root])), project_scope))
    return projects


def list_changed_project_roots(config: Config, scope: Scope) -> list[str]:
    """Return the directories under `config.root` in which `scope` adds, edits or deletes a config file."""
    if config.is_explicit:
        return []
    directories = _get_nested_directories(scope.changed_paths, config.root)
    return [directory for directory in directories if not _is_sample_project(directory, config.root)]


def load_effective_config(directory: str, snapshot: Snapshot) -> Config:
    """Return the config in `directory`, or the settings of the config above it that apply to its files."""
    config = load_config(None, snapshot=snapshot, directory=directory)
    if config.root == directory:
        return config
    tables = {name: table for name, table in config.tables.items() if name in INHERITED_TABLES}
    tables["openapi"] = {key: value for key, value in tables.get("openapi", {}).items() if key != "files"}
    return config._replace(root=directory, path=None, tables=tables)


def _find_config_directories(root: str, scope: Scope, include_unchanged: bool) -> list[str]:
    if include_unchanged:
        return _get_nested_directories(scope.snapshot.list_files(root), root)
    directories = collect_ancestors({path.rpartition(os.sep)[0] for path in scope.files})
    nested_directories = (directory for directory in directories if directory != root and is_within(directory, root))
    return sorted(directory for directory in nested_directories if _may_have_config(directory, scope.snapshot))


def _may_have_config(directory: str, snapshot: Snapshot) -> bool:
    """Return False only if `directory` has no config file. A dangling symlink counts, because it is an error."""
    paths = (directory + suffix for suffix in CONFIG_SUFFIXES)
    return any(os.path.lexists(path) or snapshot.is_file(path) for path in paths)


def _get_nested_directories(paths: Iterable[str], root: str) -> list[str]:
    directories = {os.path.dirname(path) for path in paths if path.endswith(CONFIG_SUFFIXES)}
    return sorted(directory for directory in directories if directory != root and is_within(directory, root))


def _load_nested_configs(directories: list[str], root: str, scope: Scope, report: Report) -> dict[str, Config | None]:
    """Return the config of each of `directories` that has one, or None if it is invalid."""
    configs: dict[str, Config | None] = {}
    for directory in directories:
        if _is_sample_project(directory, root):
            is_in_scope = scope.mode == "all" or any(is_within(path, directory) for path in scope.files)
            if is_in_scope and scope.snapshot.is_file(os.path.join(directory, CONFIG_NAME)):
                report.skipped["config"] += 1
            continue
        try:
            if config := load_directory_config(directory, scope.snapshot):
                configs[directory] = config
        except CannotCheck as error:
            report.add_error(error)
            configs[directory] = None
    return configs


def _is_sample_project(directory: str, root: str) -> bool:
    """Return whether `directory` is inside test data or vendored code. A config in `tests/` itself is the project's."""
    return classify_path(os.path.join(os.path.dirname(directory), "").removeprefix(root)) in ("test", "vendored")
