"""The MCP tools that write to GitHub: `manage_pr_review` and `manage_pr_reviewers`."""

from anchorgate.gates.body.metadata import BODY_PATHS, BodyMetadata, ReviewState, parse_review_state
from anchorgate.gates.body.runner import BodyChecker, load_body_checker
from anchorgate.github.client import GitHubClient, JsonObject
from anchorgate.github.errors import build_missing_argument_error
from anchorgate.github.payload import Payload
from anchorgate.github.reviewers import ACTIONS, change_reviewers
from anchorgate.github.reviews import convert_not_found_errors, create_review, resolve_review_path, update_review
from anchorgate.mcp_server.check_tools import STATE_PARAMETER
from anchorgate.mcp_server.preflight_process import truncate_findings
from anchorgate.mcp_server.tool import PR_NUMBER_PARAMETER, Tool, ToolArguments, define_enum_parameter, define_parameter
from anchorgate.mcp_server.workspace import Workspace
from anchorgate.reporters.json import serialize_report


def manage_pr_review(workspace: Workspace, arguments: ToolArguments) -> JsonObject:
    """Create or update a review, or return the rejection of its body. The body is checked before other arguments."""
    action = arguments.get_required("action")
    body = arguments.get_required("body")
    if not body.strip():
        raise build_missing_argument_error("body is empty")
    checker = load_body_checker(workspace.load_config(), "review")
    if rejection := _find_rejection(checker, body, parse_review_state(str(arguments.get("state")))):
        return rejection
    arguments.validate_all()
    if action == "update":
        with convert_not_found_errors(arguments.get_required("review_id"), arguments.get("pr_number")):
            return _update_review(workspace.github_client, arguments, checker)
    pr_number = arguments.get_required("pr_number")
    return create_review(workspace.github_client, pr_number, arguments.get_required("state"), body)


def _update_review(client: GitHubClient, arguments: ToolArguments, checker: BodyChecker) -> JsonObject:
    body = arguments.get("body")
    review_path = resolve_review_path(client, arguments.get("pr_number"), arguments.get_required("review_id"))
    # An update keeps the existing review's state, regardless of the `state` argument. A body that is valid for an
    # approval is valid for every state, so only other bodies require fetching the review.
    if _find_rejection(checker, body, "APPROVED"):
        state = parse_review_state(Payload(client.get(review_path)).get_required("state", str))
        if rejection := _find_rejection(checker, body, state):
            return rejection
    return update_review(client, review_path, body)


def _find_rejection(checker: BodyChecker, body: str, state: ReviewState | None) -> JsonObject | None:
    """Return the rejection of the review `body` for `state`, with any other findings, or None if it is valid."""
    report = checker.check_body(body, BODY_PATHS["review"], BodyMetadata(state=state))
    result = next(iter(report.bodies), None)
    if result is None or result.rejection is None:
        return None
    rejection = result.rejection._asdict()
    report.findings = [finding for finding in report.findings if finding.message != result.rejection.message]
    if report.findings:
        rejection["findings"] = truncate_findings(serialize_report(report))["findings"]
    return rejection


def manage_pr_reviewers(workspace: Workspace, arguments: ToolArguments) -> JsonObject:
    """Add or remove the requested reviewers of a pull request."""
    arguments.validate_all()
    logins = arguments.get("reviewers", [])
    teams = arguments.get("team_reviewers", [])
    return change_reviewers(workspace.github_client, arguments.get("pr_number"), arguments.get("action"), logins, teams)


TOOLS = (
    Tool(
        "manage_pr_review",
        "Posts a review on a pull request, or replaces a review's body. Call get_template first: a body that does not "
        "follow the review template is rejected, and nothing is posted. A failed post is not retried, so check the "
        "pull request before you retry.",
        {
            "action": define_enum_parameter(
                ["create", "update"], "create requires pr_number and state; update requires review_id."
            ),
            "pr_number": PR_NUMBER_PARAMETER,
            "body": define_parameter("string", "The review's Markdown text, not a file name."),
            "state": STATE_PARAMETER | {"description": "The review state. An update cannot change it."},
            "review_id": define_parameter(
                "string", "The reviewId that create returned, or its databaseId if pr_number is set."
            ),
        },
        ("action", "body"),
        manage_pr_review,
        writes_to_github=True,
    ),
    Tool(
        "manage_pr_reviewers",
        "Adds or removes requested reviewers on a pull request. Pass reviewers, team_reviewers or both.",
        {
            "pr_number": PR_NUMBER_PARAMETER,
            "action": define_enum_parameter(list(ACTIONS), "Whether to add or remove the reviewers."),
            "reviewers": define_parameter("array", "User logins."),
            "team_reviewers": define_parameter("array", "Teams, as SLUG or OWNER/SLUG."),
        },
        ("pr_number", "action"),
        manage_pr_reviewers,
        writes_to_github=True,
    ),
)
