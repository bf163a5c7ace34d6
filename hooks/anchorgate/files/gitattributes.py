"""Finds the files that `.gitattributes` marks as vendored or generated."""

import os

from anchorgate.core.errors import CannotCheck
from anchorgate.files.paths import collect_ancestors, find_repository_root, is_within
from anchorgate.files.snapshots import GitSnapshot, Snapshot

SKIP_ATTRIBUTES = ("linguist-vendored", "linguist-generated", "gitlab-generated")


def find_vendored_or_generated(paths: list[str], snapshot: Snapshot, root: str) -> set[str]:
    """Return the `paths` for which one of `SKIP_ATTRIBUTES` is set."""
    return {
        path for path, attributes in read_skip_attributes(paths, snapshot, root).items() if any(attributes.values())
    }


def read_skip_attributes(paths: list[str], snapshot: Snapshot, root: str) -> dict[str, dict[str, bool]]:
    """Return, for each of `paths` that `.gitattributes` marks or unmarks, its `vendored` and `generated` states."""
    repository_root = find_repository_root(root)
    if repository_root is None:
        return {}
    repository_paths = [path for path in paths if is_within(path, repository_root)]
    ancestors = collect_ancestors({path.rpartition(os.sep)[0] for path in repository_paths})
    directories = (directory for directory in ancestors if is_within(directory, repository_root))
    # Most repositories set none of the attributes, which saves starting git.
    if not any(_has_skip_attribute(snapshot, directory) for directory in directories):
        return {}
    from anchorgate.files.git import Git  # noqa: PLC0415

    from_index = isinstance(snapshot, GitSnapshot) and snapshot.commit is None
    records = Git(repository_root).read_attributes(repository_paths, SKIP_ATTRIBUTES, from_index=from_index)
    attributes_by_path: dict[str, dict[str, bool]] = {}
    for path, attribute, is_set in records:
        attributes = attributes_by_path.setdefault(path, {})
        kind = attribute.partition("-")[2]
        attributes[kind] = attributes.get(kind) or is_set
    return attributes_by_path


def read_skip_patterns(snapshot: Snapshot, path: str) -> set[str]:
    """Return the patterns for which the `.gitattributes` file at `path` sets one of `SKIP_ATTRIBUTES`."""
    if not snapshot.is_regular_file(path):
        return set()
    settings = {attribute + value for attribute in SKIP_ATTRIBUTES for value in ("", "=true")}
    entries = map(str.split, os.fsdecode(snapshot.read(path)).splitlines())
    return {fields[0] for fields in entries if settings.intersection(fields[1:]) and not fields[0].startswith("#")}


def _has_skip_attribute(snapshot: Snapshot, directory: str) -> bool:
    path = os.path.join(directory, ".gitattributes")
    if not snapshot.is_regular_file(path):
        return False
    try:
        content = snapshot.read(path)
    except CannotCheck:
        return False
    return any(attribute.encode() in content for attribute in SKIP_ATTRIBUTES)
