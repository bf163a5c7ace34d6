"""Finds where anchorgate was installed from, so that a hook and a CI job can install the same revision."""

import json
import os
import re
from importlib.metadata import distribution
from typing import NamedTuple
from urllib.parse import quote, urlsplit
from urllib.request import url2pathname

from anchorgate.files.git import Git

SCP_STYLE_URL = re.compile(r"(?P<host>[^/:]{2,}):(?!//)/?(?P<path>.*)")
LOCAL_HOSTS = (None, "localhost", "127.0.0.1", "::1")


class Origin(NamedTuple):
    url: str  # Has a scheme, and needs no quoting in YAML or in a shell.
    commit: str

    @property
    def is_local(self) -> bool:
        return _is_local_url(self.url)

    @property
    def requirement(self) -> str:
        """The argument of `pip install` in a CI job, which has no SSH key."""
        parts = urlsplit(self.url)
        if parts.scheme == "ssh":
            return f"git+https://{parts.hostname}{parts.path}@{self.commit}"
        return f"git+{self.url}@{self.commit}"


def find_install_origin() -> Origin | None:
    """Return the git URL and commit of this installation, or None if it came from neither a git URL nor a clone."""
    record = json.loads(distribution("anchorgate").read_text("direct_url.json") or "{}")
    if "url" not in record:
        return None
    url = _normalize_url(record["url"])
    commit = record.get("vcs_info", {}).get("commit_id")
    directory = url2pathname(urlsplit(url).path)
    if url.startswith("file:") and os.path.exists(os.path.join(directory, ".git")):
        return _find_clone_origin(Git(directory), url, commit or "HEAD")
    return Origin(url, commit) if commit else None


def _find_clone_origin(git: Git, clone_url: str, revision: str) -> Origin | None:
    """Return a remote of the clone that has `revision`, or else the clone itself."""
    [commit] = git.resolve_commits(revision)
    if commit is None:
        return None
    remote_urls = map(_normalize_url, git.list_remote_urls_containing(commit))
    return Origin(next((url for url in remote_urls if not _is_local_url(url)), clone_url), commit)


def _is_local_url(url: str) -> bool:
    parts = urlsplit(url)
    return parts.scheme == "file" or parts.hostname in LOCAL_HOSTS


def _normalize_url(url: str) -> str:
    """Return `url` percent-encoded, and without the token that it may contain. An SSH URL keeps its user name."""
    if not url.startswith("file:") and (match := SCP_STYLE_URL.fullmatch(url)):
        url = f"ssh://{match['host']}/{match['path']}"
    parts = urlsplit(url)
    if parts.scheme != "ssh":
        url = url.replace(parts.netloc, parts.netloc.rpartition("@")[2], 1)
    return quote(url, safe="%/:@+[]", errors="surrogateescape")
