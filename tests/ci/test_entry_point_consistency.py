"""Every entry point returns the same result for the same policy and body."""

import json
import shlex

import pytest
from ruamel.yaml import YAML

from support.bodies import GOOD_PR, GOOD_REVIEW
from support.ci import Change
from support.project import ROOT
from support.pull_requests import build_review

BODIES = {
    "valid": ("pr", GOOD_PR, True),
    "bom-and-crlf": ("pr", "\ufeff" + GOOD_PR.replace("\n", "\r\n"), True),
    "decorated": ("pr", GOOD_PR.replace("## Test Evidence", "### 🧪 TEST EVIDENCE:"), True),
    "fenced": ("pr", f"```\n{GOOD_PR}```\n", False),
    "hidden-missing": ("pr", GOOD_PR.replace("## Deltas", ""), False),
    "stray-keyword": ("pr", GOOD_PR + "\nThis does not close #99.\n", False),
    "empty": ("pr", "", False),
    "valid-review": ("review", GOOD_REVIEW, True),
    "invalid-score": ("review", GOOD_REVIEW.replace(": 60", ": 6/10"), False),
    "tags-only": ("review", GOOD_REVIEW[GOOD_REVIEW.index("## Scores") :], False),
}


@pytest.mark.parametrize(("kind", "body", "is_valid"), BODIES.values(), ids=BODIES)
def test_command_hooks_and_ci_return_same_result(repo, kind, body, is_valid):
    change = Change(repo)
    repo.write({"draft.md": body.encode()})
    [hook] = [hook for hook in YAML().load(ROOT / ".pre-commit-hooks.yaml") if hook["id"] == f"{kind}-body"]
    runs = [repo.run_json(f"{kind}-body", "draft.md"), repo.run_json(*shlex.split(hook["entry"])[1:], "draft.md")]
    if kind == "pr":
        runs += [change.run_pr_event(body), change.run_gitlab_pipeline(body)]
    else:
        runs.append(change.run_review_event(build_review("reader", "approved", body)))
    outcomes = [
        (run.exit_code, run.json["bodies"][0] | {"path": None}, [(rule, line) for rule, _, line in run.findings])
        for run in runs
    ]
    assert outcomes == [outcomes[0]] * len(runs)
    assert runs[0].exit_code == (0 if is_valid else 1)

    command = "gh pr create --title Retry" if kind == "pr" else "gh pr review 7 --approve"
    tool_call = {
        "hook_event_name": "PreToolUse",
        "tool_name": "Bash",
        "tool_input": {"command": f"{command} --body-file draft.md"},
        "cwd": str(repo.path),
    }
    hook_result = repo.run("agent-hook", stdin=json.dumps(tool_call))
    assert hook_result.exit_code == (0 if is_valid else 2)
    assert is_valid or runs[0].json["bodies"][0]["rejection"]["message"] in hook_result.stderr
