"""Extracts body requests from a call of a shell tool or an MCP tool."""

import os
import re
import shlex

from anchorgate.agent_hook.body_request import Action, BodyRequest, build_body_request
from anchorgate.agent_hook.payloads import ToolCall, parse_tool_call
from anchorgate.files.paths import find_repository_root

# Matched as suffixes, because each agent prefixes the server name differently. Comment tools also have a `body`
# argument, so only the tool name identifies the action.
ACTION_BY_TOOL_PATTERN: dict[str, Action] = {
    "create_(pull|merge)_request": "create",
    "update_(pull|merge)_request(_body)?": "edit",
    "pull_request_review_write|(create|submit|create_and_submit)(_pending)?_pull_request_review": "review",
    "add_review_to_pr": "review",
    "update_pull_request_review": "edit_review",
}
# The argument names of other MCP servers, with their equivalents in GitHub's.
FIELD_BY_ALIAS = {"description": "body", "review": "body", "action": "event"}
REVIEW_METHODS = (None, "create", "submit_pending")


def extract_body_requests(content: bytes) -> list[BodyRequest]:
    """Return the requests in the JSON tool call `content`. The `directory` of each selects the policy to apply."""
    call = parse_tool_call(content)
    requests = _extract_from_shell_tool(call) if call.command else _extract_from_mcp_tool(call)
    return [request._replace(directory=_select_policy_directory(request, call)) for request in requests]


def _select_policy_directory(request: BodyRequest, call: ToolCall) -> str:
    """Return the directory of `request`, unless it does not exist or only the agent's own is in a repository.

    The project's policy therefore still applies to `cd /tmp && gh pr edit -R …`.
    """
    directory = request.directory or call.working_directory
    if not os.path.isdir(directory):
        return call.initial_directory
    if not find_repository_root(directory) and find_repository_root(call.initial_directory):
        return call.initial_directory
    return directory


def _extract_from_shell_tool(call: ToolCall) -> list[BodyRequest]:
    # Loads tree-sitter, which a call to an MCP tool does not need.
    from anchorgate.agent_hook.command_line import extract_command_requests  # noqa: PLC0415

    if isinstance(call.command, list):
        return extract_command_requests(shlex.join(map(str, call.command)), call.working_directory)
    return extract_command_requests(
        str(call.command), call.working_directory, prefers_powershell=call.prefers_powershell
    )


def _extract_from_mcp_tool(call: ToolCall) -> list[BodyRequest]:
    action = _find_action(call.name)
    if action is None or call.arguments.get("method") not in REVIEW_METHODS:
        return []
    aliased_fields = {FIELD_BY_ALIAS[name]: value for name, value in call.arguments.items() if name in FIELD_BY_ALIAS}
    is_merge_request = "merge_request" in call.name
    request = build_body_request(action, aliased_fields | call.arguments, is_merge_request=is_merge_request)
    if request is None:
        return []
    return [request]


def _find_action(tool_name: str) -> Action | None:
    for pattern, action in ACTION_BY_TOOL_PATTERN.items():
        if re.search(rf"(^|[\W_])({pattern})$", tool_name):
            return action
    return None
