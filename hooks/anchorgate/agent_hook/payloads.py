"""The payload format of each supported agent, and the response that it expects on standard output."""

import json
import os
from typing import Any, NamedTuple

from anchorgate.core.errors import CannotCheck
from anchorgate.files.paths import to_absolute_path
from anchorgate.files.reading import decode_text

JsonObject = dict[str, Any]

# Each agent uses one key of each group.
TOOL_NAME_KEYS = ("tool_name", "toolName", "mcp_tool_name")
TOOL_INPUT_KEYS = ("tool_input", "toolArgs", "mcp_tool_arguments")
COMMAND_KEYS = ("command", "command_line")
TOOL_DIRECTORY_KEYS = ("dir_path", "working_directory", "workdir")

SHELL_TOOL_NAMES = {"bash", "shell", "powershell", "run_shell_command", "run_in_terminal"}
IS_WINDOWS = os.name == "nt"


class ToolCall(NamedTuple):
    name: str  # In lower case.
    arguments: JsonObject
    command: object  # The command line or argv of a shell tool, or None for any other tool.
    prefers_powershell: bool  # Whether the agent runs `command` in PowerShell by default.
    initial_directory: str  # The agent's own directory.
    working_directory: str  # The directory in which the tool runs.


def parse_tool_call(content: bytes) -> ToolCall:
    payload = _parse_payload(content)
    # Windsurf nests the call in `tool_info`.
    payload |= _to_json_object(payload.get("tool_info"))
    # The shell events of Cursor and Windsurf have no tool name, and the command is next to the other fields.
    name = str(_get_first_value(payload, TOOL_NAME_KEYS) or "shell").lower()
    arguments = _to_json_object(_get_first_value(payload, TOOL_INPUT_KEYS) or payload)
    command = None
    if name in SHELL_TOOL_NAMES:
        command = _get_first_value(arguments, COMMAND_KEYS)
    # Only Codex, whose payload has `turn_id`, uses the name Bash for PowerShell.
    is_bash = name == "bash" and "turn_id" not in payload
    prefers_powershell = name == "powershell" or (IS_WINDOWS and not is_bash)
    initial_directory = _get_initial_directory(payload)
    working_directory = to_absolute_path(str(_get_first_value(arguments, TOOL_DIRECTORY_KEYS) or ""), initial_directory)
    return ToolCall(name, arguments, command, prefers_powershell, initial_directory, working_directory)


def render_denial(content: bytes, reason: str) -> str:
    """Return the standard output that passes `reason` to the agent that sent `content`.

    It is empty for the agents that read standard error, because in Gemini CLI it would replace that.
    """
    try:
        payload = _parse_payload(content)
    except CannotCheck:
        return ""
    if "cursor_version" in payload:
        return json.dumps({"permission": "deny", "user_message": reason, "agent_message": reason}) + "\n"
    # Copilot sends Claude Code's format, with a timestamp, to a hook in Claude Code's settings.
    if "toolName" in payload or (payload.get("hook_event_name") == "PreToolUse" and "timestamp" in payload):
        return json.dumps({"permissionDecision": "deny", "permissionDecisionReason": reason}) + "\n"
    return ""


def _parse_payload(content: bytes) -> JsonObject:
    # Cursor on Windows sends two byte order marks.
    return _parse_json_object(decode_text(content, "the tool call").lstrip("\ufeff"))


def _parse_json_object(text: str) -> JsonObject:
    """Parse the JSON `text`. Any value other than an object gives an empty dict."""
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise CannotCheck(f"the tool call on standard input is not valid JSON: {error}") from None
    if not isinstance(value, dict):
        return {}
    return value


def _to_json_object(value: object) -> JsonObject:
    """Return `value` if it is an object, or the object that it encodes if it is a JSON string, else an empty dict."""
    if isinstance(value, str) and value.lstrip().startswith("{"):
        return _parse_json_object(value)
    if isinstance(value, dict):
        return value
    return {}


def _get_first_value(mapping: JsonObject, keys: tuple[str, ...]) -> object:
    return next(filter(None, map(mapping.get, keys)), None)


def _get_initial_directory(payload: JsonObject) -> str:
    if directory := payload.get("cwd"):
        return os.path.abspath(str(directory))
    workspace_roots = payload.get("workspace_roots")
    if isinstance(workspace_roots, list) and workspace_roots:
        return os.path.abspath(str(workspace_roots[0]))
    return os.getcwd()
