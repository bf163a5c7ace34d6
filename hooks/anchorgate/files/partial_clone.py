"""Downloads the blobs that a run needs in one request. In a blobless clone, git would fetch them one at a time."""

from collections.abc import Container
from contextlib import suppress

from anchorgate.core.errors import GitError
from anchorgate.files.git import Git
from anchorgate.files.paths import DATA_SUFFIXES

# Spec and config discovery reads these files even if they are unchanged.
DISCOVERED_SUFFIXES = (*DATA_SUFFIXES, ".toml", ".gitattributes")


def prefetch_blobs(git: Git, commits: list[str], paths: Container[str] = ()) -> None:
    """Fetch the missing blobs of `paths`, of files that differ among `commits`, and of files that discovery reads."""
    if not commits or not (remote := git.promisor_remote):
        return
    missing_ids = git.list_missing_objects(commits)
    if not missing_ids:
        return
    trees = [git.list_entries(commit) for commit in commits]
    object_ids = {object_id for tree in trees for object_id in tree.symlinks.values()}
    for tree in trees:
        for path, object_id in tree.files.items():
            is_changed = any(other_tree.files.get(path) != object_id for other_tree in trees)
            if is_changed or path in paths or path.lower().endswith(DISCOVERED_SUFFIXES):
                object_ids.add(object_id)
    if required_ids := object_ids & missing_ids:
        with suppress(GitError):  # The run may need none of them. Reading one reports the cause.
            git.fetch_blobs(remote, required_ids)
