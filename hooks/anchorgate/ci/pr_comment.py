"""The pull request comment of `ci --comment`: created on a failure, updated in place, and deleted on a pass."""

from urllib.parse import quote

from anchorgate.github.client import GhError, GitHubClient
from anchorgate.github.payload import Payload

MAX_COMMENT_BYTES = 65_000


def sync_comment(client: GitHubClient, pr_number: int, subject: str, text: str | None) -> None:
    """Make `text` the only comment about `subject`, or delete that comment if `text` is None.

    Each subject has its own comment, so that a valid review does not delete the comment about an invalid PR body.
    """
    marker = f"<!-- anchorgate {quote(subject, safe='/ ').replace('-', '%2D')} -->\n"
    comments_path = f"issues/{pr_number}/comments"
    comments = map(Payload, client.get_all(comments_path))
    marked_comments = [comment for comment in comments if (comment.get_optional("body", str) or "").startswith(marker)]
    own_comments = _filter_own_comments(client, marked_comments)
    if text is None:
        _delete_comments(client, own_comments)
        return
    body = marker + text
    if not own_comments:
        client.send("POST", comments_path, {"body": body})
        return
    comment, *duplicates = own_comments
    if comment.get_required("body", str).strip() != body.strip():
        client.send("PATCH", _get_comment_path(comment), {"body": body})
    _delete_comments(client, duplicates)


def _filter_own_comments(client: GitHubClient, comments: list[Payload]) -> list[Payload]:
    """Return the `comments` by the token's user. Any user can copy the marker, and then edit a result written there."""
    if not comments:
        return []
    try:
        login = Payload(client.get("/user")).get_required("login", str)
    except GhError as error:
        if error.status not in (403, 404):
            raise
        # A workflow token or an app token has no user.
        return [comment for comment in comments if comment.get_optional("user.type", str) == "Bot"]
    return [comment for comment in comments if comment.get_optional("user.login", str) == login]


def _delete_comments(client: GitHubClient, comments: list[Payload]) -> None:
    for comment in comments:
        client.send("DELETE", _get_comment_path(comment))


def _get_comment_path(comment: Payload) -> str:
    return f"issues/comments/{comment.get_required('id', int)}"
