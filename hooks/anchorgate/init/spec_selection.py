"""Separates a project's live specs from their frozen versions, bundles and published copies."""

import glob
import re
from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

from anchorgate.config.model import Config, subtract_items
from anchorgate.core.errors import CannotCheck
from anchorgate.core.messages import format_path
from anchorgate.files.globs import NEGATION_PREFIX, match_path
from anchorgate.gates.lockstep.suggest.archived_specs import DOTTED_VERSION, remove_archived_specs
from anchorgate.gates.openapi.checks.references import has_bundler_layout
from anchorgate.project.documents import DocumentCache

# Each is searched in a relative path with a leading slash.
MAJOR_VERSION = re.compile(r"(?i)(?<![a-z])v\d+(?:(?:alpha|beta)\d*)?\b(?![.-]\d)")
TEMPLATE_NAME = re.compile(r"(?i)\.(?:ytt|j2|jinja2?|tm?pl|template)\.\w+$")
OUTPUT_PATH = re.compile(r"(?i)/(?:build|dist|out|public|site|static|target|website)/|(?<![a-z])bundled?\b[^/]*$")
DOCS_PATH = re.compile(r"(?i)/docs?/")
MIN_SHARED_PATH_SHARE = 0.8  # A published copy may be a release behind its source.


class SpecSelection(NamedTuple):
    """The paths are relative to the project root."""

    live_paths: list[str]
    frozen_paths: list[str]
    copy_paths: list[str]
    skipped_count: int  # Test data and vendored or generated specs, which discovery skips.
    exclude_patterns: list[str]  # The value of `openapi.files`. It has only `!pattern` entries, so new specs are found.
    uses_bundler: bool


class _SpecProfile(NamedTuple):
    path: str
    title: str
    major_versions: set[str]
    url_paths: set[str]
    copy_signs: tuple[bool, ...]  # Most significant first. Of two specs for one API, the source has the lower value.


def select_specs(config: Config, *, exclude_copies: bool) -> SpecSelection:
    """Return the specs of the project. Without `exclude_copies`, each spec that `config` selects is live."""
    documents = DocumentCache(config.snapshot, config)
    paths_by_name = {format_path(path, config.root): path for path in documents.spec_paths}
    current_names, copy_names = list(paths_by_name), []
    if exclude_copies:
        current_names = _remove_frozen_versions(paths_by_name, documents)
        copy_names = _find_copies({name: paths_by_name[name] for name in current_names}, documents)
    live_names = subtract_items(current_names, copy_names)
    frozen_names = subtract_items(paths_by_name, current_names)
    live_paths = [paths_by_name[name] for name in live_names]
    patterns = [_build_series_pattern(name, live_paths, config.root) for name in frozen_names]
    patterns += map(glob.escape, copy_names)
    return SpecSelection(
        live_names,
        frozen_names,
        copy_names,
        skipped_count=sum(reason != "not_a_spec" for reason in documents.finder.skip_reasons.values()),
        exclude_patterns=[NEGATION_PREFIX + pattern for pattern in dict.fromkeys(patterns)],
        uses_bundler=exclude_copies and any(_requires_bundler(path, documents) for path in live_paths),
    )


def _remove_frozen_versions(paths_by_name: dict[str, str], documents: DocumentCache) -> list[str]:
    """Return the names without the frozen versions. The latest version is live unless a current spec has its title."""
    current_names = remove_archived_specs(list(paths_by_name))
    frozen_names = subtract_items(paths_by_name, current_names)
    if not frozen_names:
        return current_names
    titles = {_read_title(paths_by_name[name], documents) for name in current_names}
    series_by_pattern = defaultdict(list)
    for name in frozen_names:
        series_by_pattern[DOTTED_VERSION.sub("*", name)].append(name)
    latest_names = (remove_archived_specs(series)[-1] for series in series_by_pattern.values())
    return current_names + [name for name in latest_names if _read_title(paths_by_name[name], documents) not in titles]


def _read_title(path: str, documents: DocumentCache) -> str:
    """Return the title of the spec, or `path` if it has none."""
    with suppress(CannotCheck):  # The OpenAPI gate reports the cause.
        for info in documents.load_spec(path).objects["info"]:
            return str(info.value.get("title", path))
    return path


def _build_series_pattern(frozen_name: str, live_paths: list[str], root: str) -> str:
    """Return a pattern for every version of `frozen_name`, or for that file alone if another version is live."""
    pattern = "[0-9]*".join(map(glob.escape, DOTTED_VERSION.split(frozen_name)))
    if any(match_path(path, pattern, root) for path in live_paths):
        return glob.escape(frozen_name)
    return pattern


def _find_copies(paths_by_name: dict[str, str], documents: DocumentCache) -> list[str]:
    """Return the names of the specs that repeat another one. A file that another spec references is not a copy."""
    if len(paths_by_name) <= 1:
        return []
    profiles_by_title: dict[str, list[_SpecProfile]] = defaultdict(list)
    part_paths: set[str] = set()
    for name, path in paths_by_name.items():
        with suppress(CannotCheck):  # The OpenAPI gate reports the cause.
            part_paths |= documents.get_part_paths(path) - {path}
            profile = _build_profile(name, path, documents)
            profiles_by_title[profile.title].append(profile)
    return [
        profile.path
        for profiles in profiles_by_title.values()
        for profile in profiles
        if paths_by_name[profile.path] not in part_paths and any(_is_copy(profile, other) for other in profiles)
    ]


def _build_profile(name: str, path: str, documents: DocumentCache) -> _SpecProfile:
    spec = documents.load_spec(path)
    title = _read_title(path, documents)
    url_paths = {str(url_path) for paths in spec.objects["paths"] for url_path in paths.value}
    copy_signs = (
        bool(TEMPLATE_NAME.search(name)),
        len(spec.documents) == 1,
        bool(DOTTED_VERSION.search(name)),
        bool(OUTPUT_PATH.search(f"/{name}")),
        bool(DOCS_PATH.search(f"/{name}")),
        name.lower().endswith(".json"),
    )
    return _SpecProfile(name, title, set(MAJOR_VERSION.findall(name.lower())), url_paths, copy_signs)


def _is_copy(profile: _SpecProfile, source: _SpecProfile) -> bool:
    if profile.copy_signs <= source.copy_signs or not profile.url_paths:
        return False
    if profile.major_versions and source.major_versions and profile.major_versions != source.major_versions:
        return False  # A server may serve both.
    return len(profile.url_paths & source.url_paths) >= MIN_SHARED_PATH_SHARE * len(profile.url_paths)


def _requires_bundler(spec_path: str, documents: DocumentCache) -> bool:
    with suppress(CannotCheck):  # The OpenAPI gate reports the cause.
        return documents.can_have_external_refs(spec_path) and has_bundler_layout(documents.load_spec(spec_path))
    return False
