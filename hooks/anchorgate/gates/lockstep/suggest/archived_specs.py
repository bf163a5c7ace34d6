"""Recognizes the archived versions of a spec. They are frozen, so they must not follow the server."""

import re
from collections import defaultdict

DOTTED_VERSION = re.compile(r"\d{1,9}(?:[.-]\d{1,9})+")
MIN_ARCHIVE_COUNT = 3  # A server may serve two versions.


def remove_archived_specs(paths: list[str]) -> list[str]:
    """Return `paths` without each series such as `v1.40.yaml`, `v1.41.yaml` and `v1.42.yaml`.

    If that leaves no spec, the latest of each series is current.
    """
    paths_by_pattern = defaultdict(list)
    for path in paths:
        paths_by_pattern[DOTTED_VERSION.sub("*", path)].append(path)
    archives = [series for series in paths_by_pattern.values() if len(series) >= MIN_ARCHIVE_COUNT]
    archived_paths = {path for series in archives for path in series}
    current_paths = [path for path in paths if path not in archived_paths]
    return current_paths or [max(series, key=_parse_version) for series in archives]


def _parse_version(path: str) -> list[int]:
    return [int(number) for version in DOTTED_VERSION.findall(path) for number in re.split(r"[.-]", version)]
