"""Decides whether a reference names another project, for `refs.allow-external`."""

import re

from anchorgate.gates.refs import vocabulary
from anchorgate.gates.refs.candidates import Candidate
from anchorgate.gates.refs.config import RefsSettings
from anchorgate.gates.refs.tracker_urls import TICKET_DIRECTORY

FORGE_URL = rf"\.[^/]+/(?:[^/]+/)*?([^/]+)/(?:repos/)?([^/]+)/(?:-/)?(?:{TICKET_DIRECTORY})[/#]"
KEY_IN_URL = r"[/=]([A-Z][A-Z0-9_]+)-\d"
PRIVATE_TRACKER_HOST = r"\b(?:linear\.app|shortcut\.com|asana\.com|clickup\.com)/"
PROJECT_BY_PREFIX = {"bpo": "cpython", "crbug": "chromium", "rdar": "apple", "rhbz": "redhat"}


def is_external(reference: Candidate, settings: RefsSettings) -> bool:
    """A reference that names no project, such as a bare number or key, is not external."""
    if reference.kind == "url":
        return _is_external_url(reference.text, settings)
    project = _find_project(reference)
    if project is None:
        return False
    suffix = "/" + "/".join(project.split("/")[-2:])
    return not any(f"/{repository}".endswith(suffix) for repository in settings.repositories)


def _find_project(reference: Candidate) -> str | None:
    """Return the project that `reference` names, in lower case."""
    text = reference.text.lower()
    if reference.kind == "tracker_prefix":
        return next((project for prefix, project in PROJECT_BY_PREFIX.items() if text.startswith(prefix)), None)
    if reference.kind not in ("hash", "bang"):
        return None
    name = re.split("[#!]", text)[0]
    # `AB#N` is a work item of the project's own Azure board.
    is_word = name in ("", "ab") or name in vocabulary.WEAK_CITATION_WORDS or name in vocabulary.TRACKER_WORDS
    if is_word:
        return None
    return name


def _is_external_url(url: str, settings: RefsSettings) -> bool:
    key = re.search(KEY_IN_URL, url)
    if key and settings.keys:
        return key[1] not in settings.keys
    if re.search(PRIVATE_TRACKER_HOST, url):
        return False
    url = url.lower()
    if not key and (forge := re.search(FORGE_URL, url)) and forge[1] not in ("p", "+source"):
        return f"{forge[1]}/{forge[2]}" not in settings.repositories
    # A separate tracker is the project's own if its URL contains the owner or the name of the repository.
    names = (name for repository in settings.repositories for name in repository.split("/"))
    return not any(re.search(rf"\b{re.escape(name)}\b", url) for name in names)
