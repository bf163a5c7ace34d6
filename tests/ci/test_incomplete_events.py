"""Hand-written event payloads, without the other variables that a platform sets."""

import json

import pytest

from support.bodies import GOOD_PR, GOOD_REVIEW
from support.ci import NULL_SHA, TICKET_COMMENT, Change, get_notes, get_rule_ids

EXPECTED_FINDINGS = [("ticket-ref", "new.py", 1)]


def run_event(project, name, payload):
    path = project.path.parent / "event.json"
    path.write_text(json.dumps(payload), encoding="utf-8")
    return project.run_json("ci", env={"GITHUB_EVENT_NAME": name, "GITHUB_EVENT_PATH": str(path)})


@pytest.fixture
def change(repo):
    return Change(repo, {"anchorgate.toml": "[pr]\n[review]", "old.py": TICKET_COMMENT}, {"new.py": TICKET_COMMENT})


def test_event_without_shas_uses_checkout_and_default_branch(repo, change):
    repo.run_git("checkout", "-q", "--detach")
    for name, payload in (
        ("pull_request", {"pull_request": {"body": GOOD_PR, "base": {"ref": "main"}}}),
        ("pull_request", {"pull_request": {"body": GOOD_PR, "base": {"sha": change.base[:8]}}}),
        ("pull_request", {"pull_request": {"body": GOOD_PR, "head": {"sha": change.head}}}),
        ("merge_group", {"merge_group": {}}),
        ("push", {}),
        ("push", {"ref": "refs/heads/feature", "before": NULL_SHA, "after": change.head}),
    ):
        result = run_event(repo, name, payload)
        assert (result.exit_code, result.findings) == (1, EXPECTED_FINDINGS), payload
    assert repo.run_json("ci", env={"CI_MERGE_REQUEST_DESCRIPTION": GOOD_PR}).findings == EXPECTED_FINDINGS


def test_uncommitted_files_are_checked_with_default_branch_policy(repo, change):
    repo.write({"anchorgate.toml": "[review]", "newer.py": TICKET_COMMENT})
    result = run_event(repo, "pull_request", {"pull_request": {}})
    assert get_rule_ids(result) == ["weakened-policy", "ticket-ref", "ticket-ref", "body-template"]
    assert "so main was used" in get_notes(result)


def test_review_event_requires_only_body(repo, change):
    exit_codes = [
        run_event(repo, "pull_request_review", {"review": {"body": body}}).exit_code for body in (GOOD_REVIEW, "Fine.")
    ]
    assert exit_codes == [0, 1]


def test_without_commits_all_files_are_checked_with_local_config(project):
    project.write({"anchorgate.toml": "[pr]", "new.py": TICKET_COMMENT})
    event = {"pull_request": {"body": ""}}
    for result in (run_event(project, "pull_request", event), run_event(project.init(), "pull_request", event)):
        assert (result.exit_code, get_rule_ids(result)) == (1, ["ticket-ref", "body-template"])
        assert "own config was used" in get_notes(result)


def test_push_without_ref_or_shas_checks_all_files(repo):
    repo.commit({"new.py": TICKET_COMMENT})
    assert run_event(repo, "push", {}).findings == EXPECTED_FINDINGS


def test_unresolvable_commit_or_branch_exits_2(repo, change):
    for name, fields, cause in (
        ("pull_request_target", {}, "must name it in pull_request.head.sha"),
        ("pull_request", {"base": {"ref": "main", "sha": "f" * 40}}, "does not have the base commit"),
        ("pull_request", {"base": {"ref": "v1"}}, "does not have the base branch v1"),
    ):
        result = run_event(repo, name, {"pull_request": {"body": GOOD_PR} | fields})
        assert (result.exit_code, result.findings, cause in result.stderr) == (2, [], True), result
