"""Creating and updating pull request reviews. The caller checks the body first."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

from anchorgate.core.messages import format_value
from anchorgate.github.client import GhError, GitHubClient, JsonObject
from anchorgate.github.errors import RequestError, build_missing_argument_error
from anchorgate.github.payload import Payload

PR_NUMBER_QUERY = "query($id: ID!) { node(id: $id) { ... on PullRequestReview { pullRequest { number } } } }"
UNKNOWN_NODE_MESSAGE = "Could not resolve to a node"
RESPONSE_FIELD_BY_RESULT_KEY = {
    "reviewId": "node_id",
    "databaseId": "id",
    "state": "state",
    "url": "html_url",
    "submittedAt": "submitted_at",
}


def create_review(client: GitHubClient, pr_number: int, state: str, body: str) -> JsonObject:
    """Submit a review whose `state` is APPROVED, REQUEST_CHANGES or COMMENT, and return the result object."""
    event = "APPROVE" if state == "APPROVED" else state
    response = client.send("POST", f"pulls/{pr_number}/reviews", {"body": body, "event": event})
    return _build_result(f"Posted the review on PR {pr_number}.", response)


def update_review(client: GitHubClient, review_path: str, body: str) -> JsonObject:
    """Replace the body of the review at `review_path`, and return the result object."""
    response = client.send("PUT", review_path, {"body": body})
    return _build_result("Updated the review body. The review state is unchanged.", response)


def resolve_review_path(client: GitHubClient, pr_number: int | None, review_id: str) -> str:
    """Return the REST API path of a review.

    `review_id` is a numeric id, which requires `pr_number`, or a GraphQL node id such as `PRR_kwDO`.
    """
    if not review_id.strip():
        raise build_missing_argument_error("review_id is empty")
    if review_id.isascii() and review_id.isdigit():
        if pr_number is None:
            raise build_missing_argument_error("pr_number is missing; it is required if review_id is a number")
        return f"pulls/{pr_number}/reviews/{review_id}"
    if pr_number is None:
        response = Payload(client.query_graphql(PR_NUMBER_QUERY, id=review_id))
        pr_number = response.get_optional("data.node.pullRequest.number", int)
    if pr_number:
        for review in client.get_all(f"pulls/{pr_number}/reviews"):
            if review.get("node_id") == review_id:
                return f"pulls/{pr_number}/reviews/{Payload(review).get_required('id', int)}"
    raise _build_not_found_error(review_id, pr_number)


@contextmanager
def convert_not_found_errors(review_id: str, pr_number: int | None) -> Iterator[None]:
    """Convert a 404 response, or GraphQL's error for an unknown node id, to `REVIEW_NOT_FOUND`."""
    try:
        yield
    except GhError as error:
        if error.status == HTTPStatus.NOT_FOUND or UNKNOWN_NODE_MESSAGE in error.message:
            raise _build_not_found_error(review_id, pr_number) from None
        raise


def _build_not_found_error(review_id: str, pr_number: int | None) -> RequestError:
    message = f"review {format_value(review_id)} not found"
    if pr_number:
        message += f" on PR {pr_number}"
    return RequestError("Not Found", "REVIEW_NOT_FOUND", f"{message}, or gh has no access to it")


def _build_result(message: str, response: object) -> JsonObject:
    """Never raises: the write succeeded, and an error for a malformed `response` would cause the caller to retry."""
    if not isinstance(response, dict):
        response = {}
    return {"message": message} | {key: response.get(field) for key, field in RESPONSE_FIELD_BY_RESULT_KEY.items()}
