"""A request that would post a PR or review body to GitHub or GitLab."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from anchorgate.agent_hook.shell.interpreter.unknown_value import is_known
from anchorgate.core.merge_requests import has_draft_title
from anchorgate.gates.body.metadata import BodyMetadata, parse_review_state

Action = Literal["create", "edit", "review", "edit_review"]


class BodyRequest(NamedTuple):
    kind: str
    body: str  # May contain unknown-value markers.
    metadata: BodyMetadata = BodyMetadata()
    directory: str = ""  # The working directory when the request is sent.


def build_body_request(
    action: Action, fields: Mapping[str, object], *, is_merge_request: bool = False
) -> BodyRequest | None:
    """Return the request that `action` sends with `fields`, or None if there is no body to check.

    `fields` uses the names of GitHub's API: `body`, `draft`, `event`, `labels` and `title`.
    """
    body = ""
    if fields.get("body") is not None:
        body = str(fields["body"])
    elif action in ("edit", "edit_review"):
        return None
    metadata = BodyMetadata(labels=_parse_labels(fields.get("labels")), is_draft=_can_be_draft(action, fields))
    if is_merge_request:
        is_draft = metadata.is_draft or has_draft_title(str(fields.get("title")))
        return BodyRequest("pr", body, metadata._replace(is_draft=is_draft, platform="GitLab"))
    if action in ("create", "edit"):
        return BodyRequest("pr", body, metadata)
    # A review without an event is pending. Its body is posted as a comment, unless the submitting call replaces it.
    event = str(fields.get("event") or "COMMENT").replace("PENDING", "COMMENT")
    if action == "edit_review" or not is_known(event):
        return BodyRequest("review", body, metadata)
    state = parse_review_state(event)
    if state == "COMMENT" and not body:
        return None
    return BodyRequest("review", body, metadata._replace(state=state))


def _can_be_draft(action: Action, fields: Mapping[str, object]) -> bool:
    """Return whether the pull request is a draft or its state is unknown, so that the hook is no stricter than CI."""
    draft = fields.get("draft")
    if draft is None:
        return action != "create"
    return draft in (True, "true") or not is_known(str(draft))


def _parse_labels(value: object) -> tuple[str, ...]:
    """Return the labels in `value`: a comma-separated string, or a list of them."""
    items = value if isinstance(value, list) else [value]
    return tuple(label.strip() for item in items if isinstance(item, str) for label in item.split(","))
