"""Tests the hook as a subprocess, which is how an agent runs it."""

import json
import sys

import pytest

from anchorgate.agent_hook.command_line import extract_command_requests
from support.bodies import GOOD_PR, GOOD_REVIEW
from support.project import WITHOUT_COVERAGE

INVALID_BODY_COMMAND = "gh pr create -t T -b 'Small tidy-up.'"


def build_shell_call(command):
    tool_input = {"command": command, "description": "Review the PR"}
    return json.dumps({"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": tool_input})


def test_block_message_is_plain_text_on_stderr_without_hidden_anchors(project):
    project.write({"b.md": GOOD_REVIEW.replace("## Depth Floor", "").replace("60", "9000")})
    result = project.run("agent-hook", stdin=build_shell_call("gh pr review 4 -a -F b.md"), env={"FORCE_COLOR": "1"})
    assert (result.exit_code, result.stdout) == (2, "")
    assert "anchorgate template review" in result.stderr
    assert "[IMPACT] is 9000" in result.stderr
    assert "depth" not in result.stderr.lower()
    assert "\x1b" not in result.stderr


def test_valid_body_is_allowed_without_output(project):
    project.write({"b.md": b"\xef\xbb\xbf" + GOOD_PR.replace("\n", "\r\n").encode()})
    result = project.run("agent-hook", stdin=build_shell_call("gh pr create -F b.md"))
    assert (result.exit_code, result.stdout, result.stderr) == (0, "", "")


@pytest.mark.parametrize(("flags", "expected_text"), [((), "anchorgate.toml"), (("--no-such-flag",), "--no-such-flag")])
def test_invalid_config_or_flag_blocks_only_calls_that_post_a_body(project, flags, expected_text):
    project.write({"anchorgate.toml": "[pr"})
    for command in ("vi anchorgate.toml", "git commit -m 'Repair the check of gh pr create'"):
        result = project.run("agent-hook", *flags, stdin=build_shell_call(command))
        assert (result.exit_code, result.stdout, result.stderr) == (0, "", "")
    result = project.run("agent-hook", *flags, stdin=build_shell_call(INVALID_BODY_COMMAND))
    assert result.exit_code == 2
    assert expected_text in result.stderr


def test_config_option_selects_config_file(project):
    project.write({"off.toml": "[pr]\nenabled = false"})
    assert (
        project.run("agent-hook", "--config", "off.toml", stdin=build_shell_call(INVALID_BODY_COMMAND)).exit_code == 0
    )


@pytest.mark.parametrize(
    ("stdin", "exit_code"),
    [
        ("", 0),
        (b"\xff\x00", 0),
        ('["gh pr create"]', 0),
        ('{"tool_name": "Bash", "tool_input": null, "note": "gh pr create"}', 0),
        (build_shell_call(INVALID_BODY_COMMAND)[:-3], 2),
        ("\ufeff" + build_shell_call(INVALID_BODY_COMMAND), 2),
        (build_shell_call(INVALID_BODY_COMMAND).replace("gh", "\\u0067h"), 2),
    ],
)
def test_malformed_or_escaped_stdin(project, stdin, exit_code):
    result = project.run("agent-hook", stdin=stdin)
    assert (result.exit_code, bool(result.stderr)) == (exit_code, exit_code != 0)


@pytest.mark.parametrize("command", ["ls -la", "gh pr view 4 --json reviews", "gh api repos/o/r/pulls --paginate"])
def test_unrelated_call_imports_only_cli_and_prefilter(project, command):
    script = (
        "import sys; before = set(sys.modules); from anchorgate.cli import main; "
        "main(['agent-hook']); print(*set(sys.modules) - before)"
    )
    result = project.call(sys.executable, "-c", script, stdin=build_shell_call(command), env=WITHOUT_COVERAGE)
    imported_modules = set(result.stdout.split())
    assert imported_modules - {"atexit", "gc", "io"} == {
        "anchorgate",
        "anchorgate.cli",
        "anchorgate.agent_hook",
        "anchorgate.agent_hook.prefilter",
    }


@pytest.mark.parametrize(
    "arguments",
    [
        "api repos/acme/widgets/pulls/4 -XPATCH -F body=typed -f title=body=x",
        "api repos/acme/widgets/pulls/4 -iX PATCH -f=body=@b.md",
        "api --method=patch -F body=@b.md /repos/{owner}/{repo}/pulls/4",
        "-X PATCH api repos/acme/widgets/pulls/4 --input b.json -f body=ignored",
        "api -X PATCH --field body=@- -- repos/acme/widgets/pulls/4 < b.md",
    ],
)
def test_extracted_body_equals_body_sent_by_gh(project, github, arguments):
    project.write({"b.md": "from a file\n", "b.json": '{"body": "from JSON"}'})
    github.set_response("PATCH", "pulls/4", {})
    project.call("bash", "-c", f"gh {arguments}")
    [request] = extract_command_requests(f"gh {arguments}", str(project.path))
    assert [payload["body"] for _, _, payload in github.writes] == [request.body]
    if "--input" in arguments:  # gh then sends fields as query parameters, and GitHub's spec defines no `body` one.
        assert github.requests[0].query == {"body": "ignored"}
        assert all("'body'" in error for error in github.spec_violations)
        github.spec_violations.clear()


def test_cursor_always_gets_json_and_never_a_permission(project):
    def run_hook(command):
        payload = {"hook_event_name": "beforeShellExecution", "cursor_version": "2.0", "command": command}
        return project.run("agent-hook", stdin="\ufeff\ufeff" + json.dumps(payload))

    project.write({"b.md": GOOD_PR})
    assert run_hook("ls").json == run_hook("gh pr create -F b.md").json == {}
    result = run_hook(INVALID_BODY_COMMAND)
    assert (result.exit_code, result.json["permission"], result.json["agent_message"]) == (2, "deny", result.stderr)


@pytest.mark.parametrize(
    "payload",
    [
        {"toolName": "bash", "toolArgs": json.dumps({"command": INVALID_BODY_COMMAND})},
        json.loads(build_shell_call(INVALID_BODY_COMMAND)) | {"timestamp": "2026-01-01T00:00:00Z"},
    ],
)
def test_copilot_gets_reason_on_stdout(project, payload):
    result = project.run("agent-hook", stdin=json.dumps(payload))
    assert result.exit_code == 2
    assert result.json == {"permissionDecision": "deny", "permissionDecisionReason": result.stderr}


def test_invalid_policy_error_omits_hidden_anchor(project):
    config = '[pr]\ntemplate = "t.md"\nvisible = [{heading = "Summary"}]\nhidden = [{heading = "Rollback"}]'
    project.write({"anchorgate.toml": config, "t.md": "## Summary"})
    result = project.run("agent-hook", stdin=build_shell_call(INVALID_BODY_COMMAND))
    assert (result.exit_code, "anchorgate.toml" in result.stderr, "Rollback" in repr(result)) == (2, True, False)
