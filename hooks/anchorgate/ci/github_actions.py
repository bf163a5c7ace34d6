"""The GitHub Actions platform: the job's event, and the current state of its pull request and review."""

import json
import os
from functools import cached_property

from anchorgate.ci.event import Event
from anchorgate.core.errors import CannotCheck
from anchorgate.core.messages import format_value, join_words
from anchorgate.files.reading import read_text
from anchorgate.github.client import GitHubClient
from anchorgate.github.models import PullRequest, Review, parse_pull_request, parse_review
from anchorgate.github.payload import Payload

# The supported events, and the key that each one's payload must contain.
REQUIRED_KEY_BY_EVENT = {
    "pull_request": "pull_request",
    "pull_request_target": "pull_request",
    "pull_request_review": "review",
    "push": None,
    "merge_group": "merge_group",
}
TOKEN_VARIABLES = ("GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN")


class GitHubActions:
    """Reads the event from the job's environment. Fallbacks are appended to `notes`."""

    unshallow_hint = "add `fetch-depth: 0` under `with:` in the actions/checkout step"

    def __init__(self, notes: list[str]) -> None:
        self._notes = notes
        self.has_token = any(map(os.environ.get, TOKEN_VARIABLES))
        variables = Payload.from_environment()
        event_name = variables.get_required("GITHUB_EVENT_NAME", str)
        if event_name not in REQUIRED_KEY_BY_EVENT:
            raise CannotCheck(
                f"the event {format_value(event_name)} has no changes to check; run `anchorgate ci` on "
                f"{join_words(REQUIRED_KEY_BY_EVENT)}, and `anchorgate preflight --all` on other events"
            )
        self._payload = _read_payload(event_name, variables.get_required("GITHUB_EVENT_PATH", str))
        self.event = _parse_event(event_name, self._payload)._replace(
            default_branch=self._payload.get_optional("repository.default_branch", str),
            checkout_sha=os.environ.get("GITHUB_SHA"),
        )

    @cached_property
    def client(self) -> GitHubClient:
        server_url = os.environ.get("GITHUB_SERVER_URL")
        repository = os.environ.get("GITHUB_REPOSITORY") or self._payload.get_optional("repository.full_name", str)
        if server_url and repository:
            return GitHubClient(f"{server_url.rstrip('/')}/{repository}")
        return GitHubClient(repository)

    def fetch_pull_request(self, pull_request: PullRequest) -> PullRequest:
        """Return the current state of `pull_request` if it can be fetched. A re-run receives the original payload."""
        if not self.has_token:
            self._note_stale_body("GH_TOKEN")
            return pull_request
        if not pull_request.number:
            self._note_stale_body("number for the pull request")
            return pull_request
        payload = self._fetch_payload(f"pulls/{pull_request.number}", "pull_request")
        return parse_pull_request(payload)._replace(number=pull_request.number)

    def fetch_review(self, pull_request: PullRequest, review: Review) -> Review:
        """Return the current state of `review` if it can be fetched."""
        if not (self.has_token and pull_request.number):
            return review
        if not review.id:
            self._note_stale_body("id for the review")
            return review
        return parse_review(self._fetch_payload(f"pulls/{pull_request.number}/reviews/{review.id}", "review"))

    def _fetch_payload(self, path: str, event_key: str) -> Payload:
        """Fetch `path`. Missing fields other than `body` are taken from `event_key` in the event payload."""
        return Payload(self.client.get(path)).require_key("body").merge_with(self._payload.get_object(event_key))

    def _note_stale_body(self, missing_input: str) -> None:
        self._notes.append(
            f"with no {missing_input}, the body was read from the event, so a re-run does not see later edits"
        )


def _read_payload(event_name: str, path: str) -> Payload:
    try:
        data = json.loads(read_text(os.path.abspath(path)))
    except CannotCheck as error:
        raise CannotCheck(f"cannot read the event in GITHUB_EVENT_PATH: {error.message}") from None
    except (ValueError, RecursionError) as error:
        raise CannotCheck(f"the event in GITHUB_EVENT_PATH is not valid JSON: {error}") from None
    if not isinstance(data, dict):
        raise CannotCheck("the event in GITHUB_EVENT_PATH is not a JSON object")
    payload = Payload(data, f"the {event_name} event")
    if required_key := REQUIRED_KEY_BY_EVENT[event_name]:
        payload.get_required(required_key, dict)
    return payload


def _parse_event(event_name: str, payload: Payload) -> Event:
    if event_name == "push":
        return _parse_push_event(payload)
    if event_name == "merge_group":
        return _parse_merge_group_event(payload.get_object("merge_group"))
    event = _parse_pull_request_event(payload)
    if event_name == "pull_request_review":
        return event._replace(review=parse_review(payload.get_object("review")))
    return event._replace(checks_out_base=event_name == "pull_request_target")


def _parse_push_event(payload: Payload) -> Event:
    head_sha = payload.get_sha("after")
    # For a deletion, `after` is present but all zeros.
    is_deletion = not head_sha and bool(payload.get_optional("after", str) or payload.get_optional("deleted", bool))
    branch = _parse_branch_name(payload.get_optional("ref", str) or os.environ.get("GITHUB_REF"))
    return Event(head_sha, payload.get_sha("before"), branch, is_push=True, is_deletion=is_deletion)


def _parse_merge_group_event(merge_group: Payload) -> Event:
    branch = _parse_branch_name(merge_group.get_optional("base_ref", str))
    return Event(merge_group.get_sha("head_sha"), merge_group.get_sha("base_sha"), branch)


def _parse_pull_request_event(payload: Payload) -> Event:
    pr_payload = payload.get_object("pull_request")
    pull_request = parse_pull_request(pr_payload)
    pull_request = pull_request._replace(
        number=pull_request.number or payload.get_optional("number", int),
        target_branch=pull_request.target_branch or os.environ.get("GITHUB_BASE_REF") or None,
    )
    return Event(pr_payload.get_sha("head.sha"), pr_payload.get_sha("base.sha"), pull_request=pull_request)


def _parse_branch_name(ref: str | None) -> str | None:
    if not ref:
        return None
    return ref.removeprefix("refs/heads/")
