"""Finds a repository's templates in the locations that GitHub and GitLab use."""

import os
import re
from collections.abc import Iterable

from anchorgate.files.code_host import GITLAB_DIRECTORY

GITHUB_DIRECTORIES = (".github", "", "docs")  # In GitHub's search order.
OPTIONAL_EXTENSION = r"(?:\.(?:md|markdown|txt))?"
GITHUB_TEMPLATE_PATHS = {"pr": ".github/pull_request_template.md", "review": ".github/review_template.md"}
GITLAB_TEMPLATE_PATHS = {"pr": ".gitlab/merge_request_templates/Default.md", "review": ".gitlab/review_template.md"}


def find_pr_templates(root: str) -> list[str]:
    """Return the paths of the PR templates, relative to `root`. The default template is first."""
    default_paths = _find_entries(root, GITHUB_DIRECTORIES, f"pull_request_template{OPTIONAL_EXTENSION}")
    directories = _find_entries(root, GITHUB_DIRECTORIES, "pull_request_template")
    directories += _find_entries(root, [GITLAB_DIRECTORY], "merge_request_templates")
    other_paths = _find_entries(root, directories, r"(?!readme\.).*\.(?:md|markdown|txt)")
    other_paths.sort(key=lambda path: not re.search(r"/(?:default|pull_request_template)\.\w+$", path.lower()))
    return _filter_files(root, default_paths)[:1] + _filter_files(root, other_paths)


def find_review_templates(root: str) -> list[str]:
    """Return at most one review template, found by name because neither GitHub nor GitLab defines a location."""
    name_pattern = rf"(?:(?:pull[_-]request|merge[_-]request|pr|code)[_-])?review[_-]template{OPTIONAL_EXTENSION}"
    return _filter_files(root, _find_entries(root, (*GITHUB_DIRECTORIES, GITLAB_DIRECTORY), name_pattern))[:1]


def get_default_template_path(kind: str, *, on_gitlab: bool) -> str:
    """Return the path, relative to the project root, for a new template of `kind`."""
    if on_gitlab:
        return GITLAB_TEMPLATE_PATHS[kind]
    return GITHUB_TEMPLATE_PATHS[kind]


def _find_entries(root: str, directories: Iterable[str], name_pattern: str) -> list[str]:
    """Return the relative paths of the entries in `directories` that match `name_pattern`, ignoring case."""
    paths = []
    for directory in directories:
        absolute_directory = os.path.join(root, directory)
        if not os.path.isdir(absolute_directory):
            continue
        for name in sorted(os.listdir(absolute_directory)):
            if re.fullmatch(name_pattern, name, re.IGNORECASE):
                paths.append(f"{directory}/{name}".lstrip("/"))
    return paths


def _filter_files(root: str, paths: list[str]) -> list[str]:
    return [path for path in paths if os.path.isfile(os.path.join(root, path))]
