"""The GitHub API client. Every request runs `gh`, which has the user's credentials, hosts and proxy settings."""

import json
import os
import re
import subprocess
from typing import Any, NamedTuple
from urllib.parse import urlencode

from anchorgate.core.errors import CannotCheck
from anchorgate.files.git import Git
from anchorgate.files.paths import find_repository_root

JsonObject = dict[str, Any]

MAX_PAGE_SIZE = 100
DEFAULT_TIMEOUT_SECONDS = 60
TIMEOUT_VARIABLE = "ANCHORGATE_GH_TIMEOUT"
NOT_LOGGED_IN_EXIT_CODE = 4
REPOSITORY_PATTERN = r"(?a)(?:https?://)?(?:(?P<host>[\w.:-]+)/)?(?P<full_name>\w[\w.-]*/[\w.-]+?)(?:\.git)?/?"
GITHUB_COM_REMOTE_PATTERN = r"(\w+://)?([^/]*@)?github\.com[:/]"
RETRY_WARNING = "; the request was not retried and may have succeeded, so check before you repeat it"

# The first two add color codes to piped JSON, even with NO_COLOR. The others add a debug trace to the error message.
EXCLUDED_ENV_VARIABLES = ("CLICOLOR_FORCE", "GH_FORCE_TTY", "GH_DEBUG", "DEBUG")


class GhError(CannotCheck):
    """`gh` failed. `status` is the HTTP status code, or None if there was no response."""

    def __init__(self, message: str, stderr: str = "", status: int | None = None) -> None:
        super().__init__(message)
        self.stderr = stderr
        self.status = status


class Repository(NamedTuple):
    host: str | None  # None for gh's default host.
    full_name: str  # OWNER/NAME


class GitHubClient:
    """The API of one repository.

    A `path` such as `pulls/7` is relative to the repository, and one such as `/user` to the API root. User-supplied
    text must be passed in the query or the body, never in `path`.
    """

    def __init__(self, repository: str | None = None) -> None:
        """`repository` is `[HOST/]OWNER/NAME`. The default is GH_REPO, then the git remote that `gh` selects."""
        repository = repository or os.environ.get("GH_REPO")
        self._repository: Repository | None = None
        if repository:
            self._repository = _parse_repository(repository)

    def get(self, path: str, **query: str | int) -> Any:
        """Return the parsed response to a GET request."""
        return _parse_json_values(self._send_request("GET", path, query))[0]

    def get_all(self, path: str, **query: str | int) -> list[JsonObject]:
        """Return the items of every page of a list."""
        response = self._send_request("GET", path, {**query, "per_page": MAX_PAGE_SIZE}, paginate=True)
        return [item for page in _parse_json_values(response) for item in _require_object_list(page, path)]

    def get_first(self, count: int, path: str, **query: str | int) -> list[JsonObject]:
        """Return the first `count` items of a list, requesting only the pages that contain them."""
        page_size = min(count, MAX_PAGE_SIZE)
        items: list[JsonObject] = []
        while len(items) < count:
            page_number = len(items) // page_size + 1
            page = _require_object_list(self.get(path, **query, per_page=page_size, page=page_number), path)
            items += page
            if len(page) < page_size:
                break
        return items[:count]

    def query_graphql(self, query: str, **variables: str) -> Any:
        """Return the parsed response to a read-only GraphQL `query`."""
        response = self._send_request("POST", "/graphql", body={"query": query, "variables": variables})
        return _parse_json_values(response)[0]

    def send(self, method: str, path: str, body: JsonObject | None = None) -> Any:
        """Send a write request and return the parsed response, or None if it is empty.

        The request is never retried, because one that appears to have failed may have succeeded.
        """
        response = self._send_request(method, path, body=body)
        if not response.strip():
            return None
        return _parse_json_values(response)[0]

    def _send_request(
        self,
        method: str,
        path: str,
        query: dict[str, str | int] | None = None,
        *,
        body: JsonObject | None = None,
        paginate: bool = False,
    ) -> bytes:
        if self._repository is None:
            self._repository = _detect_repository()
        arguments = ["api"]
        if self._repository.host:
            arguments.append(f"--hostname={self._repository.host}")
        arguments.append(f"--method={method}")
        if paginate:
            arguments.append("--paginate")
        stdin = b""
        if body is not None:
            arguments.append("--input=-")
            stdin = json.dumps(body).encode()
        arguments.append(_build_endpoint(self._repository, path, query))
        return _run_gh(arguments, f"{method} {path}", stdin, is_write=method != "GET" and path != "/graphql")


def _build_endpoint(repository: Repository, path: str, query: dict[str, str | int] | None) -> str:
    if not path.startswith("/"):
        path = f"/repos/{repository.full_name}/{path}".rstrip("/")
    endpoint = path.removeprefix("/")
    if query:
        endpoint += f"?{urlencode(query)}"
    return endpoint


def _parse_repository(text: str) -> Repository:
    match = re.fullmatch(REPOSITORY_PATTERN, text)
    if not match:
        raise CannotCheck(f"invalid repository {text!r}; expected OWNER/NAME or HOST/OWNER/NAME")
    return Repository(match["host"], match["full_name"])


def _detect_repository() -> Repository:
    """Return the repository of the working directory's git remotes.

    `gh api` takes the name from the remote but not the host, so it would send enterprise data to github.com.
    """
    remote_urls = []
    if repository_root := find_repository_root(os.getcwd()):
        remote_urls = Git(repository_root).list_remote_urls()
    if not remote_urls:
        raise GhError("cannot detect the repository without a git remote; set GH_REPO, or pass --repo OWNER/NAME")
    if all(re.match(GITHUB_COM_REMOTE_PATTERN, url) for url in remote_urls):
        return Repository(None, "{owner}/{repo}")
    response = _run_gh(["repo", "view", "--json=url"], "the repository lookup")
    return _parse_repository(_parse_json_values(response)[0]["url"])


def _run_gh(arguments: list[str], request_name: str, stdin: bytes = b"", *, is_write: bool = False) -> bytes:
    """Return the standard output of `gh`, or raise a `GhError` that mentions `request_name`."""
    retry_warning = RETRY_WARNING if is_write else ""
    timeout = _get_timeout_seconds()
    environment = {name: value for name, value in os.environ.items() if name not in EXCLUDED_ENV_VARIABLES}
    try:
        process = subprocess.run(
            ["gh", *arguments], input=stdin, capture_output=True, env=environment, timeout=timeout, check=False
        )
    except subprocess.TimeoutExpired:
        raise GhError(f"timeout: GitHub did not answer {request_name} within {timeout:g} s{retry_warning}") from None
    except OSError as error:
        raise GhError(f"cannot run gh: {error.strerror}; install it from https://cli.github.com") from None
    if process.returncode != 0:
        raise _build_gh_error(process, request_name, retry_warning)
    return process.stdout


def _build_gh_error(process: subprocess.CompletedProcess[bytes], request_name: str, retry_warning: str) -> GhError:
    stderr = process.stderr.decode(errors="replace").strip()
    details = " ".join(stderr.removeprefix("gh: ").split())
    details += "".join(f": {message}" for message in _parse_error_messages(process.stdout) if message not in stderr)
    status = None
    if status_match := re.search(r"\bHTTP (\d{3})\b", stderr):
        status = int(status_match[1])
    if process.returncode == NOT_LOGGED_IN_EXIT_CODE:
        message = "gh is not logged in; run `gh auth login`, or set GH_TOKEN"
    elif status == 429 or (status == 403 and "rate limit" in details.lower()):
        message = f"GitHub API rate limit exceeded; try again later: {details}"
    elif status is None:
        message = f"gh could not complete {request_name}: {details}{retry_warning}"
    elif status >= 500:
        message = f"GitHub returned a server error for {request_name}: {details}{retry_warning}"
    else:
        message = f"GitHub rejected {request_name}: {details}"
    return GhError(message, stderr, status)


def _parse_error_messages(response: bytes) -> list[str]:
    """Return the messages in the `errors` of `response`. For a rejected review, `gh` prints only the HTTP status."""
    try:
        return [_get_error_message(error) for error in json.loads(response)["errors"]]
    except (ValueError, LookupError, TypeError):
        return []


def _get_error_message(error: Any) -> Any:
    if isinstance(error, str):
        return error
    return error["message"]


def _parse_json_values(response: bytes) -> list[Any]:
    """Parse one or more concatenated JSON values. Older versions of `gh` print each page of a list separately."""
    values: list[Any] = []
    try:
        remaining_text = response.decode().strip()
        while remaining_text or not values:
            value, end_offset = json.JSONDecoder().raw_decode(remaining_text)
            values.append(value)
            remaining_text = remaining_text[end_offset:].lstrip()
    except ValueError:
        raise GhError("the GitHub API response is not JSON; check whether a proxy intercepts the request") from None
    return values


def _require_object_list(page: Any, path: str) -> list[JsonObject]:
    if not (isinstance(page, list) and all(isinstance(item, dict) for item in page)):
        raise GhError(f"the GitHub API response to GET {path} is not a list of objects")
    return page


def _get_timeout_seconds() -> float:
    value = os.environ.get(TIMEOUT_VARIABLE) or str(DEFAULT_TIMEOUT_SECONDS)
    if not re.fullmatch(r"\d{1,6}(\.\d+)?", value) or float(value) == 0:
        raise CannotCheck(f"{TIMEOUT_VARIABLE} is {value!r}; expected a number of seconds greater than 0")
    return float(value)
