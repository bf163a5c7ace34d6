"""The Action's shell steps, executed as by the Actions runner, and the example workflows."""

import os
import re
import sys

import pytest
from ruamel.yaml import YAML

from support.bodies import GOOD_PR
from support.ci import TICKET_COMMENT, Change
from support.github_output import parse_workflow_commands
from support.project import ROOT
from support.tools import require_program

ACTION = YAML(typ="safe").load(ROOT / "action.yml")
WORKFLOWS = sorted((ROOT / "examples" / "github").glob("*.yml"))


def run_action(change, event, body, **inputs):
    temp_directory = change.repo.path.parent / "runner"
    temp_directory.mkdir(exist_ok=True)
    outputs = temp_directory / "outputs"
    context = {
        f"inputs.{name}": inputs.get(name, definition["default"]) for name, definition in ACTION["inputs"].items()
    }
    context |= {
        "inputs.token": inputs.get("token", ""),
        "github.event_name": event,
        "github.event.pull_request.head.sha": change.head,
        "steps.python.outputs.python-path": sys.executable,
    }
    variables = change.prepare_github_variables(event, {"pull_request": change.build_pull_request(body)}) | {
        "GITHUB_ACTION_PATH": str(ROOT),
        "GITHUB_OUTPUT": str(outputs),
        "RUNNER_OS": "Linux",
        "RUNNER_TEMP": str(temp_directory),
    }

    def expand_expressions(text):
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda match: context[match[1]], text)

    for step in ACTION["runs"]["steps"]:
        if "run" not in step:
            continue
        if "if" in step:
            name, expected = re.fullmatch(r"(\S+) == '(.*)'", step["if"]).groups()
            if context[name] != expected:
                continue
        outputs.write_text("")
        result = change.clone.call(
            *(
                require_program("bash"),
                "--noprofile",
                "--norc",
                "-eo",
                "pipefail",
                "-c",
                expand_expressions(step["run"]),
            ),
            cwd=expand_expressions(step.get("working-directory", ".")),
            env=variables | {name: expand_expressions(value) for name, value in step["env"].items()},
        )
        if result.exit_code:
            break
        pairs = (line.split("=", 1) for line in outputs.read_text().splitlines())
        context |= {f"steps.{step['id']}.outputs.{name}": value for name, value in pairs}
    return result


@pytest.fixture
def preinstalled_command(tmp_path):
    """Simulate an earlier use of the Action in the same job."""
    scripts = tmp_path / "runner" / "anchorgate" / "bin"
    scripts.mkdir(parents=True)
    (scripts / "anchorgate").symlink_to(require_program("anchorgate"))


@pytest.mark.skipif(not os.environ.get("TEST_MAY_INSTALL"), reason="installs from the package index")
def test_action_installs_itself_without_running_checked_code(repo):
    marker_script = "open('ran', 'w')\n"
    change = Change(repo, head={f"{name}/__init__.py": marker_script for name in ("venv", "pip", "anchorgate")})
    change.commit_files({"uv.toml": "Reading this would fail."})
    result = run_action(change, "pull_request", "")
    assert (result.exit_code, "body-template" in result.stdout) == (1, True), result
    assert repo.run_git("status", "--short") == ""


@pytest.mark.usefixtures("preinstalled_command")
def test_action_fetches_current_body_and_accepts_arguments(repo, github):
    change = Change(repo, head={"new.py": TICKET_COMMENT})
    github.set_response("GET", "pulls/7", change.build_pull_request(GOOD_PR))
    result = run_action(change, "pull_request", "", token="dummy")
    assert (result.exit_code, [command.properties["file"] for command in parse_workflow_commands(result.stdout)]) == (
        1,
        ["new.py"],
    )
    assert "anchorgate failed" in change.summary
    assert run_action(change, "pull_request", "", token="dummy", args="ci\n  --skip-files\n").exit_code == 0


@pytest.mark.usefixtures("preinstalled_command")
def test_pull_request_target_fetches_head_without_checking_it_out(repo):
    change = Change(repo, head={"new.py": TICKET_COMMENT})
    change.use_clone("--single-branch", "--branch=main")
    result = run_action(change, "pull_request_target", GOOD_PR + "\n$(touch ran) `touch ran`\n")
    assert (result.exit_code, "file=new.py" in result.stdout) == (1, True), result
    assert sorted(os.listdir(change.clone.path)) == [".git", "anchorgate.toml"]


def test_scripts_contain_no_expressions():
    assert not any("${{" in step.get("run", "") for step in ACTION["runs"]["steps"])


def test_example_workflow_triggers_on_body_edits_and_merge_queue():
    workflow = YAML(typ="safe").load(ROOT / "examples" / "github" / "anchorgate.yml")
    assert {"opened", "synchronize", "reopened", "edited"} <= set(workflow["on"]["pull_request"]["types"])
    assert "merge_group" in workflow["on"]
    assert set(workflow["jobs"]["anchorgate"]["permissions"].values()) == {"read"}


@pytest.mark.parametrize(
    "command",
    [
        ["actionlint", *WORKFLOWS],
        ["zizmor", "--offline", "--strict-collection", ROOT / "action.yml", *WORKFLOWS],
        ["check-jsonschema", "--builtin-schema=github-actions", ROOT / "action.yml"],
        ["check-jsonschema", "--builtin-schema=gitlab-ci", ROOT / "examples" / "gitlab" / "anchorgate.yml"],
    ],
    ids=["actionlint", "zizmor", "action-schema", "gitlab-schema"],
)
def test_action_and_examples_pass_linters(project, command):
    result = project.call(require_program(command[0]), *command[1:])
    assert result.exit_code == 0, result


def test_action_scripts_pass_shellcheck(project):
    scripts = "\n".join(step.get("run", "") for step in ACTION["runs"]["steps"])
    result = project.call(require_program("shellcheck"), "--shell=bash", "-", stdin=scripts)
    assert result.exit_code == 0, result
