import json
import re

import pytest

from anchorgate.core.errors import CannotCheck
from anchorgate.init.agent_settings import AGENTS, install_hook, render_settings_snippet

CLAUDE_SETTINGS_PATH = ".claude/settings.json"


@pytest.mark.parametrize("agent", AGENTS)
def test_install_writes_snippet_and_is_idempotent(project, agent):
    assert install_hook(agent, str(project.path)).startswith("Wrote")
    assert "already" in install_hook(agent, str(project.path))
    assert project.read(AGENTS[agent].path) == render_settings_snippet(agent)


@pytest.mark.parametrize(
    ("agent", "event", "shell_tool", "github_tool"),
    [
        ("claude", "PreToolUse", "Bash", "mcp__github__create_pull_request"),
        ("claude", "PreToolUse", "PowerShell", "mcp__github__update_pull_request"),
        ("codex", "PreToolUse", "Bash", "mcp__github__pull_request_review_write"),
        ("gemini", "BeforeTool", "run_shell_command", "mcp_github_update_pull_request"),
    ],
)
def test_matcher_matches_only_shell_and_github_tools(agent, event, shell_tool, github_tool):
    [entry] = json.loads(render_settings_snippet(agent))["hooks"][event]
    tools = (shell_tool, github_tool, "Read", "BashOutput")
    assert [tool for tool in tools if re.search(entry["matcher"], tool)] == [shell_tool, github_tool]


def test_existing_settings_and_formatting_are_preserved(project):
    existing_entry = {"matcher": "Edit", "hooks": [{"type": "command", "command": "prüfe"}]}
    settings = {"model": "x", "hooks": {"Stop": [], "PreToolUse": [existing_entry]}, "env": {"A": "1"}}

    def serialize_settings():
        return ("\ufeff" + json.dumps(settings, indent="\t", ensure_ascii=False) + "\n").replace("\n", "\r\n")

    project.write({CLAUDE_SETTINGS_PATH: serialize_settings().encode()})
    assert install_hook("claude", str(project.path)).startswith("Added")
    settings["hooks"]["PreToolUse"] += json.loads(render_settings_snippet("claude"))["hooks"]["PreToolUse"]
    assert project.read(CLAUDE_SETTINGS_PATH) == serialize_settings()


def test_customized_hook_command_is_not_duplicated(project):
    text = '{"hooks": {"PreToolUse": [{"hooks": [{"command": "uv run anchorgate agent-hook --config x.toml"}]}]}}'
    project.write({CLAUDE_SETTINGS_PATH: text})
    assert "already" in install_hook("claude", str(project.path))
    assert project.read(CLAUDE_SETTINGS_PATH) == text


@pytest.mark.parametrize(
    "text", ["// mine\n{}", "[]", '{"hooks": []}', '{"hooks": {"PreToolUse": {}}}', '{"a": 1, "a": 2}', "[" * 5000]
)
def test_settings_that_cannot_be_preserved_are_not_modified(project, text):
    project.write({CLAUDE_SETTINGS_PATH: text})
    with pytest.raises(CannotCheck, match=r"Add this manually.*agent-hook"):
        install_hook("claude", str(project.path))
    assert project.read(CLAUDE_SETTINGS_PATH) == text


@pytest.mark.parametrize(("agent", "shell_tool_pattern"), [("codex", "Bash"), ("gemini", "run_shell_command")])
def test_entry_without_fallback_is_upgraded(project, agent, shell_tool_pattern):
    [event] = AGENTS[agent].events
    other_hook = {"type": "command", "command": "lint"}
    hook = {"type": "command", "command": "anchorgate agent-hook --config x.toml", "timeout": 9}
    entry = {"matcher": f"^{shell_tool_pattern}$|pull_request", "hooks": [hook, other_hook]}
    project.write({AGENTS[agent].path: json.dumps({"hooks": {event: [entry]}})})
    assert install_hook(agent, str(project.path)).startswith("Updated")

    expected = json.loads(render_settings_snippet(agent).replace("agent-hook", "agent-hook --config x.toml"))
    [expected_entry] = expected["hooks"][event]
    expected_entry["hooks"] = [expected_entry["hooks"][0] | {"timeout": 9}, other_hook]
    assert json.loads(project.read(AGENTS[agent].path)) == expected
    assert "already" in install_hook(agent, str(project.path))
