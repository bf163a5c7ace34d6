"""Tests the read-only tools through the SDK's client."""

import json
import os
import sys
import threading

import pytest
from mcp import MCPError

from anchorgate.github.client import GitHubClient
from anchorgate.mcp_server.preflight_process import run_preflight_command
from anchorgate.mcp_server.workspace import Workspace
from anchorgate.parsers.source.parser import PARSER_THREAD_NAME
from support.bodies import GOOD_PR, GOOD_REVIEW
from support.mcp_client import connect_to_server

POLICY = """
[review]
template = "review.md"
skill = "reviewing.md"
visible = [{ heading = "Verdict" }]
hidden = [{ heading = "Rollback" }]
"""
TEMPLATE = "## Verdict\n\n## Rollback\n"


def test_tool_results_match_cli_results(project):
    with connect_to_server(project) as server:
        tools = server.list_tools()
        read_only_names = {name for name, tool in tools.items() if tool.annotations.read_only_hint}
        assert read_only_names == {"check_body", "get_template", "preflight"}
        assert tools.keys() - read_only_names == {"manage_pr_review", "manage_pr_reviewers"}
        assert "floor" not in str(tools).lower()

        for kind, body in (("pr", GOOD_PR), ("pr", ""), ("review", GOOD_REVIEW), ("review", GOOD_PR)):
            [expected] = project.run_json(f"{kind}-body", stdin=body).json["bodies"]
            response = server.call_tool("check_body", kind=kind, body=body)
            assert (response["ok"], response["bodies"][0] | {"path": "-"}) == (expected["ok"], expected)
        assert server.call_tool("get_template", kind="pr")["template"] == project.run("template", "pr").stdout

        non_closing_body = GOOD_PR.replace("Resolves", "Refs")
        assert not server.call_tool("check_body", kind="pr", body=non_closing_body)["ok"]
        assert server.call_tool("check_body", kind="pr", body=non_closing_body, draft=True)["ok"]
        assert server.call_tool("check_body", kind="pr", body="Bump", author="dependabot[bot]")["ok"]
        assert server.call_tool("check_body", kind="review", body="Why?", state="COMMENT")["ok"]
        assert not server.call_tool("check_body", kind="pr", body="Why?", state="COMMENT")["ok"]
        assert server.call_tool("check_body", kind="issue", body="")["error"] == "Bad Request"
        with pytest.raises(MCPError, match="unknown tool"):
            server.call_tool("merge")


def test_config_is_reloaded_on_each_call_and_errors_omit_hidden_anchors(project):
    with connect_to_server(project, "--directory", str(project.path), cwd="..", mode="legacy") as server:
        assert server.call_tool("check_body", kind="review", body=GOOD_REVIEW)["ok"]
        project.write({"anchorgate.toml": POLICY, "review.md": TEMPLATE})
        assert not server.call_tool("check_body", kind="review", body=GOOD_REVIEW)["ok"]
        assert server.call_tool("get_template", kind="review") == {
            "kind": "review",
            "template": TEMPLATE,
            "path": "review.md",
            "skill": "reviewing.md",
            "variants": [],
        }
        variant_config = '[[review.variants]]\nwhen = "Second look"\ntemplate = "again.md"\n'
        project.write({"anchorgate.toml": POLICY + variant_config, "again.md": f"# Second look\n\n{TEMPLATE}"})
        [variant] = server.call_tool("get_template", kind="review")["variants"]
        assert (variant["when"], variant["template"]) == ("Second look", project.read("again.md"))

        for config, template, expected_message in (
            (POLICY, "## Verdict\n", "policy or its template is invalid"),
            (POLICY.replace('{ heading = "Rollback" }', '"Rollback"'), TEMPLATE, "policy or its template is invalid"),
            (POLICY.replace("skill", "skil"), TEMPLATE, 'did you mean "skill"'),
            (POLICY.replace("review.md", "missing.md"), TEMPLATE, 'review.template: file "missing.md" not found'),
            (POLICY + "[", TEMPLATE, "invalid TOML"),
        ):
            project.write({"anchorgate.toml": config, "review.md": template})
            for response in (
                server.call_tool("check_body", kind="review", body="text"),
                server.call_tool("get_template", kind="review"),
                server.call_tool("preflight", review_body="text"),
                server.call_tool("manage_pr_review", action="create", body="text"),
            ):
                assert expected_message in response["message"]
                assert "rollback" not in str(response).lower()


def test_preflight_checks_current_working_tree(repo):
    repo.commit({"old.py": "# See #1234\n"})
    with connect_to_server(repo) as server:

        def get_finding_paths(**arguments):
            return [finding["path"] for finding in server.call_tool("preflight", **arguments)["findings"]]

        assert server.call_tool("preflight")["ok"]
        repo.write({"new.py": "# See #1234\n"})
        assert server.call_tool("preflight") == repo.run_json("preflight").json
        assert get_finding_paths() == get_finding_paths(base="main") == ["new.py"]
        assert get_finding_paths(staged=True) == []
        assert get_finding_paths(all=True) == ["new.py", "old.py"]
        assert get_finding_paths(files=["old.py"], pr_body="", review_body=GOOD_REVIEW) == ["<PR body>", "old.py"]

        repo.write({"anchorgate.py": "open('ran', 'w')\n", "--all": ""})
        assert get_finding_paths(files=["--all"]) == []
        assert not (repo.path / "ran").exists()

        invalid_base_report = server.call_tool("preflight", base="nonexistent", pr_body=GOOD_PR)
        assert (invalid_base_report["ok"], invalid_base_report["bodies"][0]["ok"]) == (False, True)
        assert not server.call_tool("preflight", staged=True, pr_body="")["ok"]
        assert "nonexistent" in invalid_base_report["problems"][0]["message"]

        assert "NUL" in server.call_tool("preflight", files=["a\0b"])["message"]
        assert server.call_tool("preflight", files=["-"])["problems"]

        repo.write({"new.py": "# See #1234\nx = 1\n" * 130})
        truncated_report = server.call_tool("preflight")
        assert (len(truncated_report["findings"]), truncated_report["findings_left_out"]) == (100, 30)

        if sys.platform == "linux":
            repo.write({"new.py": "", os.fsdecode(b"caf\xe9.py"): "# See #1234\n"})
            assert get_finding_paths() == ["caf?.py"]


def test_piped_requests_get_responses_and_stdout_is_only_json_rpc_with_invalid_config(project):
    initialize_params = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "test", "version": "1"},
    }
    call = {"method": "tools/call", "params": {"name": "get_template", "arguments": {"kind": "pr"}}}
    messages = [
        {"id": 1, "method": "initialize", "params": initialize_params},
        {"method": "notifications/initialized"},
        {"id": "cancelled", **call},
        {"method": "notifications/cancelled", "params": {"requestId": "cancelled"}},
        {"id": 2, "method": "tools/call", "params": {}},
        {"id": 3, **call},
    ]
    lines = "".join(json.dumps({"jsonrpc": "2.0"} | message) + "\n" for message in messages)
    result = project.write({"anchorgate.toml": "["}).run("mcp", stdin=lines)
    responses = {response["id"]: response for response in map(json.loads, result.stdout.splitlines())}
    assert result.exit_code == 0
    assert responses[1]["result"]["serverInfo"]["name"] == "anchorgate"
    assert "error" in responses[2]
    assert responses[3]["result"]["structuredContent"]["code"] == "CANNOT_CHECK"


def test_missing_sdk_error_includes_install_command(project):
    program = "import sys; sys.modules['mcp'] = None; from anchorgate.cli import main; sys.exit(main(['mcp']))"
    result = project.call(sys.executable, "-c", program)
    assert (result.exit_code, result.stdout) == (2, "")
    assert "pip install 'anchorgate[mcp]'" in result.stderr


def test_preflight_reads_changed_spec_and_source_on_each_call(repo):
    binding = 'spec = "openapi.json", pointer = "/components/schemas/S/enum", source = "s.py", symbol = "S"'
    repo.commit({"anchorgate.toml": f"lockstep = [{{{binding}}}]"})
    with connect_to_server(repo) as server:
        for spec_values, source_values in ((["a"], ["a"]), (["a"], ["b"]), (["b"], ["b"])):
            components = {"schemas": {"S": {"enum": spec_values}}}
            spec = {"openapi": "3.1.0", "info": {"title": "T", "version": "1"}, "components": components}
            repo.write({"openapi.json": json.dumps(spec), "s.py": f"S = {source_values}\n"})
            report = server.call_tool("preflight")
            assert (report["ok"], report) == (spec_values == source_values, repo.run_json("preflight").json)


def test_preflight_uses_subprocess_while_parser_thread_is_running(repo, monkeypatch):
    repo.commit()
    monkeypatch.chdir(repo.write({"new.py": "# See #1234\n"}).path)
    workspace = Workspace(None, GitHubClient(), run_command=lambda argv: pytest.fail("ran in the server's process"))
    stop_event = threading.Event()
    threading.Thread(target=stop_event.wait, name=PARSER_THREAD_NAME, daemon=True).start()
    try:
        report = run_preflight_command(workspace, ["new.py"])
    finally:
        stop_event.set()
    assert [finding["path"] for finding in report["findings"]] == ["new.py"]
