"""Adding and removing the review requests of a pull request."""

from collections.abc import Iterable

from anchorgate.core.logins import is_bot_login, normalize_login
from anchorgate.core.messages import join_words
from anchorgate.github.client import GitHubClient, JsonObject
from anchorgate.github.errors import RequestError, build_invalid_argument_error, build_missing_argument_error

# The HTTP method of each action, and the prefix of its success message.
ACTIONS = {"add": ("POST", "Requested a review of"), "remove": ("DELETE", "Withdrew the request for a review of")}


def change_reviewers(
    client: GitHubClient, pr_number: int, action: str, reviewers: list[str], teams: list[str]
) -> JsonObject:
    """Apply `action`, a key of `ACTIONS`, to `reviewers` and `teams` in one request, and return the result object."""
    logins = _deduplicate(map(normalize_login, reviewers))
    slugs = _deduplicate(map(_parse_team_slug, teams))
    names = logins + slugs
    if not names:
        raise build_missing_argument_error("specify at least one reviewer or team")
    if "" in names:
        raise build_invalid_argument_error("the name of a reviewer or team is empty")
    method, message_prefix = ACTIONS[action]
    # DELETE requires `reviewers` even if it is empty.
    request_body = {"reviewers": logins, "team_reviewers": slugs}
    response = client.send(method, f"pulls/{pr_number}/requested_reviewers", request_body)
    if action == "add" and (ignored_logins := _find_ignored_logins(logins, response)):
        message = f"GitHub did not add {join_words(ignored_logins, 'and')} to PR {pr_number}, so check the spelling"
        if len(ignored_logins) < len(names):
            message += "; the others were requested"
        raise RequestError("Reviewer Not Added", "REVIEWER_NOT_ADDED", message)
    reviewer_list = join_words([*logins, *(f"the team {slug}" for slug in slugs)], "and")
    return {"message": f"{message_prefix} PR {pr_number} from {reviewer_list}.", "pr_number": pr_number, **request_body}


def _parse_team_slug(team: str) -> str:
    """Return the slug of `[@][OWNER/]SLUG`. `gh` commands take OWNER/SLUG, but the REST API takes only the slug."""
    return team.strip().removeprefix("@").split("/", 1)[-1]


def _deduplicate(names: Iterable[str]) -> list[str]:
    """Return `names` without case-insensitive duplicates."""
    return list({name.lower(): name for name in names}.values())


def _find_ignored_logins(logins: list[str], response: object) -> list[str]:
    """Return the `logins` that `response` does not list. GitHub reports success for a login that does not exist."""
    if not isinstance(response, dict):
        return []
    users = response.get("requested_reviewers")
    if not isinstance(users, list):
        return []
    requested_logins = {_get_login(user).lower() for user in users}
    # An app may be listed under a name other than the requested one.
    return [login for login in logins if login.lower() not in requested_logins and not is_bot_login(login)]


def _get_login(user: object) -> str:
    if isinstance(user, dict):
        return str(user.get("login"))
    return str(user)
