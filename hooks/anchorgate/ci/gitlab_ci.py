"""The GitLab CI platform: the job's pipeline, and the full description of its merge request."""

import os

from anchorgate.ci.event import Event
from anchorgate.core.errors import CannotCheck
from anchorgate.core.merge_requests import has_draft_title
from anchorgate.github.models import PullRequest
from anchorgate.github.payload import Payload

MAX_DESCRIPTION_LENGTH = 2700
HEADER_BY_TOKEN_VARIABLE = {"GITLAB_TOKEN": "PRIVATE-TOKEN", "CI_JOB_TOKEN": "JOB-TOKEN"}  # In order of preference.
TOKEN_HINT = "set GITLAB_TOKEN to a token with the read_api scope"


def is_merge_request() -> bool:
    """Return whether the environment describes a merge request. An empty CI_MERGE_REQUEST_IID means no."""
    number = os.environ.get("CI_MERGE_REQUEST_IID")
    if number is None:
        return any(name.startswith("CI_MERGE_REQUEST_") for name in os.environ)
    return number != ""


class GitLabCi:
    """Reads the event from the job's environment. Fallbacks are appended to `notes`."""

    unshallow_hint = 'add `GIT_DEPTH: "0"` under `variables:` in the job'

    def __init__(self, notes: list[str]) -> None:
        self._notes = notes
        self.event = _parse_event(Payload.from_environment(), notes)._replace(
            default_branch=os.environ.get("CI_DEFAULT_BRANCH")
        )

    def fetch_pull_request(self, pull_request: PullRequest) -> PullRequest:
        """Return the merge request from the API, or `pull_request` if there is no access and it is not truncated."""
        if pull_request.number and (response := _fetch_merge_request(pull_request.number)):
            return PullRequest(
                number=pull_request.number,
                body=response.require_key("description").get_optional("description", str) or "",
                author=response.get_optional("author.username", str) or "",
                labels=tuple(map(str, response.get_optional("labels", list) or ())),
                is_draft=bool(response.get_optional("draft", bool)),
                target_branch=response.get_optional("target_branch", str),
                platform="GitLab",
            )
        if _is_truncated(pull_request.body):
            raise CannotCheck(
                f"GitLab truncated the description at {MAX_DESCRIPTION_LENGTH:,} characters, and no available token "
                f"can read the full text; {TOKEN_HINT}"
            )
        self._notes.append(f"the description was read from the job's variables, which omit its author; {TOKEN_HINT}")
        return pull_request


def _parse_event(variables: Payload, notes: list[str]) -> Event:
    if is_merge_request():
        return _parse_merge_request_event(variables)
    branch = os.environ.get("CI_COMMIT_BRANCH") or os.environ.get("CI_COMMIT_TAG")
    head_sha, base_sha = variables.get_sha("CI_COMMIT_SHA"), variables.get_sha("CI_COMMIT_BEFORE_SHA")
    source = os.environ.get("CI_PIPELINE_SOURCE") or "push"
    if source != "push" and base_sha is None:
        # Without a push, CI_COMMIT_BEFORE_SHA is zeros, as if every file were new.
        notes.append(f"a {source} pipeline pushes no commits; `anchorgate preflight --all` checks every file")
        base_sha = head_sha
    return Event(head_sha, base_sha, branch, is_push=True)


def _parse_merge_request_event(variables: Payload) -> Event:
    pull_request = _read_merge_request_variables()
    head_sha = variables.get_sha("CI_COMMIT_SHA")
    # Set only in merged results pipelines and merge trains. In a train it is the previous merge request's result.
    if os.environ.get("CI_MERGE_REQUEST_TARGET_BRANCH_SHA"):
        return Event(head_sha, variables.get_sha("CI_MERGE_REQUEST_TARGET_BRANCH_SHA"), pull_request=pull_request)
    # In a fork's pipeline, the author controls every branch of origin.
    is_fork = os.environ.get("CI_PROJECT_ID") != os.environ.get("CI_MERGE_REQUEST_PROJECT_ID")
    target_tip = None
    if pull_request.target_branch and not is_fork:
        target_tip = f"refs/remotes/origin/{pull_request.target_branch}"
    base_sha = variables.get_sha("CI_MERGE_REQUEST_DIFF_BASE_SHA")
    return Event(head_sha, base_sha, target_tip=target_tip, pull_request=pull_request)


def _read_merge_request_variables() -> PullRequest:
    number = None
    if number_text := os.environ.get("CI_MERGE_REQUEST_IID"):
        if not number_text.isdecimal():
            raise CannotCheck(f"CI_MERGE_REQUEST_IID is {number_text!r}; expected a number")
        number = int(number_text)
    title = os.environ.get("CI_MERGE_REQUEST_TITLE", "")
    return PullRequest(
        number=number,
        body=os.environ.get("CI_MERGE_REQUEST_DESCRIPTION", ""),
        author="",  # GITLAB_USER_LOGIN is the user who started the job, who may not be the author.
        labels=tuple(filter(None, os.environ.get("CI_MERGE_REQUEST_LABELS", "").split(","))),
        is_draft=os.environ.get("CI_MERGE_REQUEST_DRAFT") == "true" or has_draft_title(title),
        target_branch=os.environ.get("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"),
        platform="GitLab",
    )


def _is_truncated(description: str) -> bool:
    if flag := os.environ.get("CI_MERGE_REQUEST_DESCRIPTION_IS_TRUNCATED"):
        return flag.lower() == "true"
    return len(description) == MAX_DESCRIPTION_LENGTH


def _fetch_merge_request(number: int) -> Payload | None:
    """Return merge request `number`, or None if no token with access to it is available."""
    token_variable = next(filter(os.environ.get, HEADER_BY_TOKEN_VARIABLE), None)
    api_url = os.environ.get("CI_API_V4_URL")
    project_id = os.environ.get("CI_MERGE_REQUEST_PROJECT_ID") or os.environ.get("CI_PROJECT_ID")
    if not (token_variable and api_url and project_id):
        return None
    from anchorgate.ci.gitlab_api import fetch_merge_request  # noqa: PLC0415

    url = f"{api_url}/projects/{project_id}/merge_requests/{number}"
    return fetch_merge_request(url, token_variable, HEADER_BY_TOKEN_VARIABLE[token_variable])
