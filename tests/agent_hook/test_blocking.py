"""Tests which tool calls the hook blocks. The hook runs in-process, because there are many cases."""

import io
import json
import shlex

import pytest

from anchorgate.cli import main
from support.bodies import GOOD_PR, GOOD_REVIEW
from support.shell_commands import (
    PR_COMMANDS,
    REASON_BY_OVER_LIMIT_COMMAND,
    REASON_BY_UNKNOWN_BODY_COMMAND,
    REVIEW_COMMANDS,
    UNRELATED_COMMANDS,
)

INVALID_BODY = "Small tidy-up.\n"
SCORES_ONLY_REVIEW = GOOD_REVIEW[GOOD_REVIEW.index("## Scores") :]
DRAFT_PR = GOOD_PR.replace("Resolves", "Refs")


@pytest.fixture
def run_hook(project, monkeypatch, capsys):
    """Return a function that runs the hook and returns its error message, or None if the tool call is allowed."""
    monkeypatch.setenv("ANCHORGATE_DEBUG", "1")
    monkeypatch.setenv("HOME", str(project.path))
    monkeypatch.delenv("TMPDIR", raising=False)

    def get_block_reason(call):
        if isinstance(call, str):
            call = {"tool_name": "Bash", "tool_input": {"command": call}}
        content = json.dumps({"cwd": str(project.path)} | call).encode()
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))
        exit_code = main(["agent-hook"])
        stdout, stderr = capsys.readouterr()
        assert (exit_code, bool(stderr)) in [(0, False), (2, True)]
        assert bool(stdout) == (exit_code == 2 and "toolName" in call)
        return stderr or None

    return get_block_reason


def insert_body(command, body, project):
    project.write({"b.md": body, "sub/c.md": body, "b.json": json.dumps({"body": body, "event": "APPROVE"})})
    text_by_placeholder = {"WORD": shlex.quote(body), "LINES": body.rstrip("\n"), "JSON": json.dumps(body)}
    for placeholder, text in text_by_placeholder.items():
        command = command.replace(placeholder, text)
    return command


@pytest.mark.parametrize(
    ("command", "valid_body", "invalid_body"),
    [(command, GOOD_PR, INVALID_BODY) for command in PR_COMMANDS]
    + [(command, GOOD_REVIEW, SCORES_ONLY_REVIEW) for command in REVIEW_COMMANDS],
    ids=range(len(PR_COMMANDS + REVIEW_COMMANDS)),
)
def test_valid_body_is_allowed_and_invalid_body_is_blocked(run_hook, project, command, valid_body, invalid_body):
    assert run_hook(insert_body(command, valid_body, project)) is None
    assert "does not follow its template" in run_hook(insert_body(command, invalid_body, project))


@pytest.mark.parametrize("command", UNRELATED_COMMANDS)
def test_command_without_body_is_allowed(run_hook, command):
    assert run_hook(command) is None


@pytest.mark.parametrize(
    ("command", "expected_reason"),
    (REASON_BY_UNKNOWN_BODY_COMMAND | REASON_BY_OVER_LIMIT_COMMAND).items(),
    ids=lambda text: text[:40],
)
def test_unknown_body_is_blocked_with_reason_and_hint(run_hook, project, command, expected_reason):
    reason = run_hook(insert_body(command, GOOD_PR, project))
    assert expected_reason in reason
    assert "--body-file FILE" in reason
    assert not (project.path / "ran").exists()


@pytest.mark.parametrize(
    "command",
    [
        "gh pr review 4 --approve",
        "gh pr review 4 -r -b 'Please fix.'",
        "gh pr edit 4 --body ''",
        "gh pr create -F b.md && gh pr edit -b x",
        "b=WORD; gh pr create -b $b",
        "gh pr create -b '$(cat b.md)'",
        "gh api repos/o/r/pulls -f title=T",
        "gh api repos/o/r/pulls -f body=@b.md",
        "gh api repos/o/r/pulls/4/reviews -f event=APPROVE",
        'gh api repos/o/r/pulls/4/reviews -f event="$EVENT" -f body=LGTM',
    ],
)
def test_empty_or_misquoted_body_is_blocked(run_hook, project, command):
    assert "does not follow its template" in run_hook(insert_body(command, GOOD_PR, project))


@pytest.mark.parametrize(
    ("command", "is_allowed"),
    [
        ("gh pr create --draft -F b.md", True),
        ("gh pr create -dF b.md", True),
        ("gh api repos/o/r/pulls -F draft=true -F body=@b.md", True),
        ("gh pr create -F b.md", False),
        ("gh pr create --draft=false -F b.md", False),
        ("gh pr create --title --draft -F b.md", False),
        ("gh pr create --draft -b x", False),
    ],
)
def test_only_draft_may_use_non_closing_ticket_reference(run_hook, project, command, is_allowed):
    assert (run_hook(insert_body(command, DRAFT_PR, project)) is None) == is_allowed


def test_unknown_body_is_allowed_if_policy_skips_it(run_hook, project):
    project.write({"anchorgate.toml": '[pr]\nskip-drafts = true\nskip-labels = ["chore"]\n[review]\nenabled = false'})
    for command in ("gh pr create --fill -d", "gh pr create -l a,chore -b x", 'gh pr review -a -b "$X"'):
        assert run_hook(command) is None
    assert run_hook("gh pr create --fill -l a")


def test_policy_is_loaded_from_working_directory_of_gh(run_hook, repo):
    repo.write({"free/anchorgate.toml": "[pr]\nenabled = false"})
    assert run_hook("cd free && gh pr create -b x") is None
    assert run_hook('cd free && cd "$(git rev-parse --show-toplevel)" && gh pr create -b x')


def test_directory_outside_any_repository_uses_initial_policy(run_hook, repo):
    repo.write({"anchorgate.toml": "[pr]\nenabled = false"})
    assert run_hook("cd .. && gh pr create -R o/r -b x") is None
    (repo.path.parent / ".git").mkdir()
    assert run_hook("cd .. && gh pr create -b x")


@pytest.mark.parametrize(
    ("tool", "tool_input", "is_allowed"),
    [
        ("mcp__github__create_pull_request", {"body": GOOD_PR}, True),
        ("mcp__github__create_pull_request", {"body": DRAFT_PR, "draft": True}, True),
        ("mcp__github__create_pull_request", {"body": DRAFT_PR}, False),
        ("mcp__bitbucket__create_pull_request", {"description": GOOD_PR}, True),
        ("mcp__plugin_x_gh__create_pull_request", {}, False),
        ("mcp_github_update_pull_request", {"body": INVALID_BODY}, False),
        ("mcp_github_update_pull_request", {"title": "T", "body": None}, True),
        ("MCP:update_pull_request_body", {"body": ""}, False),
        ("create_pull_request", json.dumps({"body": INVALID_BODY}), False),
        ("mcp__github__pull_request_review_write", {"method": "create", "event": "APPROVE", "body": GOOD_REVIEW}, True),
        ("mcp__github__pull_request_review_write", {"method": "submit_pending", "event": "APPROVE"}, False),
        (
            "mcp__github__pull_request_review_write",
            {"method": "create", "event": "COMMENT", "body": INVALID_BODY},
            True,
        ),
        ("mcp__github__pull_request_review_write", {"method": "create", "body": SCORES_ONLY_REVIEW}, False),
        ("mcp__github__pull_request_review_write", {"method": "create"}, True),
        ("mcp__github__pull_request_review_write", {"method": "delete_pending"}, True),
        (
            "mcp__github__create_and_submit_pull_request_review",
            {"event": "REQUEST_CHANGES", "body": INVALID_BODY},
            False,
        ),
        ("mcp__github__submit_pending_pull_request_review", {"event": "APPROVE", "body": INVALID_BODY}, False),
        ("mcp__github__add_pull_request_review_comment", {"body": INVALID_BODY}, True),
        ("mcp__github__create_pull_request_with_copilot", {"title": "T"}, True),
        ("mcp__github__update_pull_request_branch", {}, True),
        ("mcp__github__add_issue_comment", {"body": "see create_pull_request"}, True),
        ("mcp__codex_apps__github__add_review_to_pr", {"action": "APPROVE", "review": GOOD_REVIEW}, True),
        ("mcp__codex_apps__github__add_review_to_pr", {"action": "APPROVE", "review": INVALID_BODY}, False),
        ("mcp__codex_apps__github__add_review_to_pr", {"action": "COMMENT", "review": INVALID_BODY}, True),
        ("mcp__gitlab__create_merge_request", {"description": GOOD_PR}, True),
        ("mcp__gitlab__create_merge_request", {"description": f"Implements #7\n\n{GOOD_PR}"}, False),
        ("mcp__gitlab__create_merge_request", {"description": DRAFT_PR, "title": "Draft: T"}, True),
        ("mcp__gitlab__create_merge_request", {"description": DRAFT_PR, "title": "T"}, False),
        ("mcp__gitlab__update_merge_request", {"description": INVALID_BODY}, False),
        ("mcp__gitlab__update_merge_request", {"title": "T"}, True),
        ("mcp__gitlab__create_merge_request_note", {"body": INVALID_BODY}, True),
        ("Write", {"file_path": "a.sh", "content": "gh pr create --fill"}, True),
        ("apply_patch", {"command": "gh pr create --fill"}, True),
    ],
)
def test_github_tools_are_identified_by_name(run_hook, tool, tool_input, is_allowed):
    assert (run_hook({"tool_name": tool, "tool_input": tool_input}) is None) == is_allowed


@pytest.mark.parametrize("body", [GOOD_PR, INVALID_BODY], ids=["valid", "invalid"])
def test_shell_payload_format_of_each_agent(run_hook, project, body):
    project.write({"sub/c.md": body})
    command, subdirectory = "gh pr create -F c.md", str(project.path / "sub")
    for call in (
        {"tool_name": "run_shell_command", "tool_input": {"command": command, "dir_path": "sub"}},
        {"tool_name": "Shell", "tool_input": {"command": command, "working_directory": subdirectory}},
        {"tool_name": "PowerShell", "tool_input": {"command": f"cd sub; {command}"}},
        {"tool_name": "shell", "tool_input": {"command": ["bash", "-lc", command], "workdir": subdirectory}},
        {"hook_event_name": "beforeShellExecution", "command": command, "cwd": subdirectory},
        {"hook_event_name": "beforeShellExecution", "command": command, "cwd": "", "workspace_roots": [subdirectory]},
        {"tool_name": "run_in_terminal", "tool_input": {"command": f"cd sub && {command}"}},
        {"toolName": "bash", "toolArgs": json.dumps({"command": "cd sub\ngh pr \\\n create -F c.md"})},
        {"toolName": "powershell", "toolArgs": {"command": r"gh pr create -F sub\c.md"}},
        {"agent_action_name": "pre_run_command", "tool_info": {"command_line": command, "cwd": subdirectory}},
        {"tool_info": {"mcp_tool_name": "create_pull_request", "mcp_tool_arguments": {"body": body}}},
        {"toolName": "github-mcp-server-create_pull_request", "toolArgs": json.dumps({"body": body})},
    ):
        reason = run_hook(call)
        if body == GOOD_PR:
            assert reason is None
        else:
            assert "does not follow" in reason


@pytest.mark.parametrize(
    ("config", "expected_blocks"),
    [
        ("[refs]", (False, False)),
        ("[pr]", (True, False)),
        ("[review]", (False, True)),
        ('[review]\n[pr]\nseverity = "warning"', (False, True)),
    ],
)
def test_config_selects_kinds_of_body(run_hook, project, config, expected_blocks):
    project.write({"anchorgate.toml": config})
    for body in ("x", '"$BODY"', "'never closed"):
        commands = (f"gh pr create -b {body}", f"gh pr review -a -b {body}")
        assert tuple(bool(run_hook(command)) for command in commands) == expected_blocks


@pytest.mark.parametrize(
    ("command", "is_allowed"),
    [
        ("gh pr edit 4 -F b.md", True),
        ("gh api -X PATCH repos/o/r/pulls/4 -F body=@b.md", True),
        ("gh api repos/o/r/pulls -F body=@b.md -F draft=$DRAFT", True),
        ("gh pr revert 4 -d -F b.md", True),
        ("gh pr revert 4 -F b.md", False),
        ("glab mr update 4 -d WORD", True),
        ("glab mr update 4 --ready -d WORD", False),
        ("glab mr create --draft -d WORD", True),
        ("glab mr create -t 'Draft: T' -d WORD", True),
        ("glab mr create -t T -d WORD", False),
    ],
)
def test_draft_body_is_allowed_unless_pull_request_is_known_to_be_ready(run_hook, project, command, is_allowed):
    assert (run_hook(insert_body(command, DRAFT_PR, project)) is None) == is_allowed
