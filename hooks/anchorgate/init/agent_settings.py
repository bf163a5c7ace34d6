"""Adds `anchorgate agent-hook` to a coding agent's settings."""

import codecs
import json
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from anchorgate.core.errors import CannotCheck, MissingFileError
from anchorgate.core.messages import format_value
from anchorgate.files.paths import to_absolute_path
from anchorgate.files.reading import decode_text, read_bytes
from anchorgate.files.writing import create_file, replace_file
from anchorgate.init.hook_commands import build_portable_command, build_posix_command, build_powershell_command

JsonObject = dict[str, Any]

HOOK_COMMAND = "anchorgate agent-hook"
HOOK_COMMAND_PATTERN = re.compile(r"anchorgate\S* +agent-hook")
# A command without a fallback for a missing anchorgate, whose options need no quoting in any shell.
PLAIN_COMMAND_PATTERN = re.compile(rf"{HOOK_COMMAND}( [\w./=-]+)*")
# Copilot matches the whole tool name, and the other agents search in it.
MCP_TOOL_PATTERN = ".*(pull_request|merge_request|add_review_to_pr).*"


class AgentSettings(NamedTuple):
    """An agent's settings file, and what the hook needs in it."""

    path: str  # Relative to the project root.
    events: tuple[str, ...]
    command_builders: dict[str, Callable[[str], str]]  # By the key of the command in the hook's object.
    hook_options: JsonObject
    shell_tool_pattern: str | None = None  # If set, the hook's object is nested in an entry with a matcher.
    required_settings: JsonObject | None = None
    next_step: str = ""  # Appended to the message that reports the installation.


PORTABLE_COMMAND_BUILDERS: dict[str, Callable[[str], str]] = {"command": build_portable_command}
AGENTS = {
    # Copilot and Cursor also read this file.
    "claude": AgentSettings(
        ".claude/settings.json",
        ("PreToolUse",),
        PORTABLE_COMMAND_BUILDERS,
        {"type": "command"},
        shell_tool_pattern="(Bash|PowerShell|Shell)",
    ),
    "codex": AgentSettings(
        ".codex/hooks.json",
        ("PreToolUse",),
        {"command": build_posix_command, "commandWindows": build_powershell_command},
        {"type": "command"},
        shell_tool_pattern="Bash",
        next_step="; Codex runs it once you trust it in /hooks",
    ),
    "copilot": AgentSettings(
        ".github/hooks/anchorgate.json",
        ("preToolUse",),
        {"bash": build_posix_command, "powershell": build_powershell_command},
        {"type": "command", "timeoutSec": 30},
        required_settings={"version": 1},
    ),
    "cursor": AgentSettings(
        ".cursor/hooks.json",
        ("beforeShellExecution", "beforeMCPExecution"),
        PORTABLE_COMMAND_BUILDERS,
        {},
        required_settings={"version": 1},
    ),
    "gemini": AgentSettings(
        ".gemini/settings.json",
        ("BeforeTool",),
        PORTABLE_COMMAND_BUILDERS,
        {"type": "command"},
        shell_tool_pattern="run_shell_command",
    ),
    "windsurf": AgentSettings(
        ".windsurf/hooks.json",
        ("pre_run_command", "pre_mcp_tool_use"),
        PORTABLE_COMMAND_BUILDERS,
        {"show_output": True},
    ),
}


def render_settings_snippet(agent_name: str) -> str:
    """Return the content of a settings file for `agent_name` that contains only the hook."""
    return json.dumps(_add_hook({}, AGENTS[agent_name]), indent=2) + "\n"


def install_hook(agent_name: str, root: str) -> str:
    """Add the hook to the settings of `agent_name` under `root`, and return a status message.

    Raise `CannotCheck`, and leave the file unchanged, if rewriting it would lose any of its content.
    """
    agent = AGENTS[agent_name]
    path = to_absolute_path(agent.path, root)
    try:
        content = read_bytes(path)
    except MissingFileError:
        create_file(path, render_settings_snippet(agent_name).encode())
        return f"Wrote {agent.path} with the agent hook{agent.next_step}."
    text = decode_text(content, path)
    try:
        settings = json.loads(text if text.strip() else "{}", object_pairs_hook=_reject_duplicate_keys)
        new_settings = _add_hook(settings, agent)
    except (ValueError, RecursionError) as error:
        hook_settings = json.dumps(_add_hook({}, agent))
        message = f"cannot update the file: {_format_error(error)}. Add this manually: {hook_settings}"
        raise CannotCheck(message, path) from None
    if new_settings == settings:
        return f"{agent.path} already has the agent hook."
    replace_file(path, _serialize_settings(content, new_settings))
    if _has_hook(settings):
        return f"Updated the agent hook in {agent.path}{agent.next_step}."
    return f"Added the agent hook to {agent.path}{agent.next_step}."


def _add_hook(settings: object, agent: AgentSettings) -> JsonObject:
    """Return a copy of `settings` with the hook on each of the agent's events. Raise `ValueError` for a wrong type."""
    if not isinstance(settings, dict) or not isinstance(settings.get("hooks", {}), dict):
        raise ValueError('the top-level value and its "hooks" must be objects')
    hooks = dict(settings.get("hooks", {}))
    for event in agent.events:
        entries = hooks.get(event, [])
        if not isinstance(entries, list):
            raise ValueError(f"hooks.{event} must be an array")
        if _has_hook(entries):
            hooks[event] = [_upgrade_entry(entry, agent) for entry in entries]
        else:
            hooks[event] = [*entries, _build_entry(agent)]
    return (agent.required_settings or {}) | settings | {"hooks": hooks}


def _has_hook(value: object) -> bool:
    return bool(HOOK_COMMAND_PATTERN.search(json.dumps(value)))


def _build_entry(agent: AgentSettings) -> JsonObject:
    hook = agent.hook_options | _build_commands(agent, HOOK_COMMAND)
    if agent.shell_tool_pattern is None:
        return hook
    return {"matcher": f"^{agent.shell_tool_pattern}$|{MCP_TOOL_PATTERN}", "hooks": [hook]}


def _build_commands(agent: AgentSettings, hook_command: str) -> JsonObject:
    return {key: build_command(hook_command) for key, build_command in agent.command_builders.items()}


def _upgrade_entry(entry: object, agent: AgentSettings) -> object:
    """Return `entry` with the current commands and matcher. Options, other keys and custom commands are preserved."""
    if not isinstance(entry, dict) or not _has_hook(entry):
        return entry
    if isinstance(entry.get("hooks"), list):
        new_entry = entry | {"hooks": [_upgrade_entry(hook, agent) for hook in entry["hooks"]]}
        if str(entry.get("matcher")).endswith("|pull_request"):
            new_entry["matcher"] = entry["matcher"].removesuffix("pull_request") + MCP_TOOL_PATTERN
        return new_entry
    plain_commands = filter(PLAIN_COMMAND_PATTERN.fullmatch, map(str, entry.values()))
    if hook_command := next(plain_commands, None):
        return entry | _build_commands(agent, hook_command)
    return entry


def _reject_duplicate_keys(pairs: list[tuple[str, Any]]) -> JsonObject:
    mapping = {}
    for key, value in pairs:
        if key in mapping:
            raise ValueError(f"duplicate key {format_value(key)}")
        mapping[key] = value
    return mapping


def _format_error(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"invalid JSON on line {error.lineno} (comments and trailing commas are not supported)"
    return str(error)


def _serialize_settings(original_content: bytes, settings: JsonObject) -> bytes:
    """Return `settings` as JSON with the indentation, line endings and BOM of `original_content`."""
    indent = "  "
    if match := re.search(rb'^([ \t]+)"', original_content, re.MULTILINE):
        indent = match[1].decode()
    text = json.dumps(settings, indent=indent, ensure_ascii=False) + "\n"
    if b"\r\n" in original_content:
        text = text.replace("\n", "\r\n")
    content = text.encode(errors="backslashreplace")
    if original_content.startswith(codecs.BOM_UTF8):
        return codecs.BOM_UTF8 + content
    return content
