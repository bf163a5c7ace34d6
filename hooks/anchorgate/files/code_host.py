"""Determines whether a repository is on GitHub or on GitLab."""

import os
import re
from collections.abc import Iterable

from anchorgate.files.paths import find_repository_root, to_absolute_path

GITHUB_WORKFLOW_DIRECTORY = ".github/workflows"
GITLAB_CI_PATH = ".gitlab-ci.yml"
GITLAB_DIRECTORY = ".gitlab"
GITLAB_URL = r"(?i)(?:\w+://)?[^/:]*\bgitlab\b"


def is_on_gitlab(root: str, remote_urls: Iterable[str] = ()) -> bool:
    """Return whether the repository of `root` has no GitHub workflows, and has GitLab's files or a GitLab remote."""
    repository_root = find_repository_root(root) or root
    if os.path.isdir(to_absolute_path(GITHUB_WORKFLOW_DIRECTORY, repository_root)):
        return False
    if any(os.path.exists(os.path.join(repository_root, name)) for name in (GITLAB_CI_PATH, GITLAB_DIRECTORY)):
        return True
    return any(re.match(GITLAB_URL, url) for url in remote_urls)
