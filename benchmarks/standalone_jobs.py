"""The jobs that have no equivalent in another tool."""

import json
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from inputs import PR_BODY
from measure import Command, Job
from neo import list_bound_specs
from tools import create_anchorgate_command, create_noop_python_command

MCP_CALL_COUNT = 20


def iter_baseline_jobs(work_directory: Path) -> Iterator[Job]:
    def create_job(
        name: str, cwd: str, command: Command, baseline_name: str, baseline: Command, target: str = ""
    ) -> Job:
        return Job(
            name, work_directory / cwd, command, baselines=[baseline._replace(tool=baseline_name)], target=target
        )

    lockstep, specs = (
        create_anchorgate_command("lockstep", expected_exit_codes=(0,)),
        create_anchorgate_command("openapi", *list_bound_specs()),
    )
    yield create_job("`lockstep`: eight bindings", "neo", lockstep, "`openapi` on their specs", specs, "1.5")

    python = create_noop_python_command(work_directory)
    create_script = f"gh pr create -t Fix -F - <<'EOF'\n{PR_BODY}EOF"
    yield create_job(
        "`agent-hook`: an unrelated call", "neo", _create_agent_hook_command("ls -la"), python.tool, python, "2.5"
    )
    yield create_job(
        "`agent-hook`: `gh pr create`", "neo", _create_agent_hook_command(create_script), python.tool, python
    )

    small, nested = (
        create_anchorgate_command("pr-body", str(work_directory / name)) for name in ("pr-body.md", "nested.md")
    )
    yield create_job("`pr-body`: 65,536 characters of nesting", "neo", nested, "a small body", small)


def iter_standalone_jobs(work_directory: Path) -> Iterator[Job]:
    for name in ("django", "pandas", "webpack", "neo"):
        yield Job(f"`preflight --all`: {name}", work_directory / name, create_anchorgate_command("preflight", "--all"))
    hook = Command(
        "anchorgate",
        ["env", "GIT_INDEX_FILE=.git/index", "anchorgate", "preflight", "--hook"],  # As during `git commit`.
        expected_exit_codes=(0,),
        expected_output="1 source file",
    )
    yield Job("The `anchorgate` hook: one line in 50,000 files", work_directory / "large", hook)
    yield _create_ci_job(work_directory)
    yield Job(
        "`init`: Django",
        work_directory / "django",
        create_anchorgate_command("init", expected_exit_codes=(0,)),
        cleanup_argv=["git", "clean", "-fdq"],
    )
    yield Job(
        "`lockstep --suggest`: neo",
        work_directory / "neo",
        create_anchorgate_command("lockstep", "--suggest", expected_exit_codes=(0,)),
    )
    fix = create_anchorgate_command("lockstep", "--fix", expected_output="1 enum fixed")
    yield Job(
        "`lockstep --fix`: neo, one drift", work_directory / "neo-drift", fix, cleanup_argv=["git", "restore", "ai/mcp"]
    )
    yield Job(
        "`openapi`: a spec in 500 files",
        work_directory / "specs",
        create_anchorgate_command("openapi", "split.json", expected_exit_codes=(0,)),
    )
    for output_format in ("text", "json", "github", "sarif", "gitlab"):
        command = create_anchorgate_command(
            "openapi", "errors.json", "--format", output_format, expected_exit_codes=(1,)
        )
        yield Job(f"`openapi`: 10,000 findings as {output_format}", work_directory / "specs", command)
    yield from _iter_mcp_jobs(work_directory)


def _create_agent_hook_command(shell_command: str) -> Command:
    call = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": shell_command}}
    return create_anchorgate_command("agent-hook", expected_exit_codes=(0,))._replace(stdin=json.dumps(call))


def _create_ci_job(work_directory: Path) -> Job:
    repository, event = work_directory / "neo-pull", work_directory / "event.json"
    base, head = subprocess.check_output(["git", "rev-parse", "HEAD~", "HEAD"], cwd=repository, text=True).split()
    revisions = {"base": {"ref": "main", "sha": base}, "head": {"ref": "change", "sha": head}}
    pull_request = {
        "number": 7,
        "body": PR_BODY,
        "user": {"login": "author"},
        "labels": [],
        "draft": False,
        **revisions,
    }
    event.write_text(
        json.dumps({"repository": {"default_branch": "main"}, "pull_request": pull_request}), encoding="utf-8"
    )
    github_variables = {
        "ACTIONS": "true",
        "EVENT_NAME": "pull_request",
        "EVENT_PATH": event,
        "REPOSITORY": "o/r",
        "SHA": head,
    }
    assignments = [f"GITHUB_{name}={value}" for name, value in github_variables.items()]
    command = Command(
        "anchorgate",
        ["env", *assignments, "anchorgate", "ci"],
        expected_exit_codes=(0,),
        expected_output="5 source files",
    )
    return Job("`ci`: neo, five files and a body", repository, command)


def _iter_mcp_jobs(work_directory: Path) -> Iterator[Job]:
    def create_job(name: str, calls: list[dict[str, object]], expected_output: str) -> Job:
        initialize_params = {
            "protocolVersion": "2025-06-18",
            "capabilities": {},
            "clientInfo": {"name": "b", "version": "1"},
        }
        messages: list[dict[str, object]] = [
            {"id": "initialize", "method": "initialize", "params": initialize_params},
            {"method": "notifications/initialized"},
            *({"id": number, "method": "tools/call", "params": call} for number, call in enumerate(calls)),
        ]
        stdin = "".join(json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in messages)
        # The first `gh` on this PATH is a stub, so nothing is posted and GitHub's latency is excluded.
        path = os.pathsep.join([str(work_directory / "stubs"), str(work_directory / "anchorgate/bin"), os.defpath])
        argv = ["env", f"PATH={path}", "anchorgate", "mcp", "--repo", "o/r"]
        return Job(
            f"`mcp`: {name}", work_directory / "neo-change", Command("anchorgate", argv, (0,), expected_output, stdin)
        )

    yield create_job("start", [], "serverInfo")
    review = (Path(__file__).parent / "review.md").read_text(encoding="utf-8")
    tools: dict[str, dict[str, object]] = {
        "get_template": {"kind": "review"},
        "check_body": {"kind": "pr", "body": PR_BODY},
        "preflight": {},
        "manage_pr_review": {"action": "create", "pr_number": 7, "state": "APPROVED", "body": review},
        "manage_pr_reviewers": {"action": "add", "pr_number": 7, "reviewers": ["reviewer"]},
    }
    for tool, arguments in tools.items():
        call: dict[str, object] = {"name": tool, "arguments": arguments}
        yield create_job(f"start and {MCP_CALL_COUNT} `{tool}` calls", [call] * MCP_CALL_COUNT, '"isError":false')
