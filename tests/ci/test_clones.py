"""Shallow, sparse and partial clones, and checkouts of other commits."""

import pytest

from support.bodies import GOOD_PR
from support.ci import LOCKSTEP_FILES, NULL_SHA, TICKET_COMMENT, Change, get_notes, get_rule_ids

EXPECTED_FINDINGS = [("ticket-ref", "new.py", 1)]


@pytest.fixture
def change(repo):
    return Change(repo, head={"new.py": TICKET_COMMENT})


def test_later_target_branch_commits_are_excluded(change):
    """The event's base may be older than the first parent of the test merge commit."""
    tip = change.advance_main({"upstream.py": TICKET_COMMENT})
    stale_base, change.base = change.base, tip
    assert change.run_pr_event().findings == EXPECTED_FINDINGS
    change.create_test_merge()
    assert change.run_pr_event().findings == EXPECTED_FINDINGS
    change.base = stale_base
    assert change.run_pr_event().findings == EXPECTED_FINDINGS


def test_depth_2_clone_of_test_merge_is_sufficient(change):
    change.create_test_merge()
    change.use_clone("--depth=2")
    assert change.run_pr_event().findings == EXPECTED_FINDINGS


def test_shallow_clone_error_suggests_fetch_depth(change):
    change.use_clone("--depth=1")
    results = [change.run_pr_event(), change.run_push_event(change.base), change.run_push_event(NULL_SHA, "feature")]
    change.create_test_merge()
    change.use_clone("--depth=1")
    results.append(change.run_pr_event())
    change.base = change.advance_main({"upstream.py": ""})
    change.use_clone("--depth=1", "--no-single-branch")
    results.append(change.run_pr_event())
    for result in results:
        assert (result.exit_code, result.findings, "`fetch-depth: 0`" in result.stderr) == (2, [], True), result


def test_pull_request_target_reads_head_commit_instead_of_working_tree(repo):
    change = Change(repo, LOCKSTEP_FILES, {"status.py": 'STATUSES = ["open"]\n', "new.py": TICKET_COMMENT})
    repo.run_git("checkout", "-q", "main")
    assert get_rule_ids(change.run_pr_event(event="pull_request_target")) == ["ticket-ref", "enum-drift"]
    assert repo.run_git("status", "--short", "--branch") == "## main"


def test_pull_request_target_without_head_commit_exits_2(change):
    change.use_clone("--single-branch", "--branch=main")
    result = change.run_pr_event(event="pull_request_target")
    assert (result.exit_code, result.json["checked"]) == (2, {"pr_bodies": 1})
    assert f"git fetch origin {change.head}" in result.stderr

    result = change.run_pr_event(GOOD_PR, "--skip-files", event="pull_request_target")
    assert (result.exit_code, result.json["checked"]) == (0, {"pr_bodies": 1})
    assert "files were not checked" in get_notes(result)


def test_sparse_checkout_checks_all_changed_files(repo):
    change = Change(repo, head={"src/new.py": TICKET_COMMENT})
    change.use_clone("--sparse")
    assert not (change.clone.path / "src").exists()
    assert change.run_pr_event().findings == [("ticket-ref", "src/new.py", 1)]


def test_generated_files_are_not_checked_but_can_be_bound(repo):
    generated = {"status.py": LOCKSTEP_FILES["status.py"], "scratch.py": TICKET_COMMENT}
    change = Change(repo, {name: text for name, text in LOCKSTEP_FILES.items() if name not in generated})
    repo.write(generated)
    result = change.run_pr_event()
    assert (result.exit_code, result.json["checked"]["bindings"]) == (0, 1)


def test_project_in_subdirectory(repo):
    change = Change(repo, {"api/anchorgate.toml": "[pr]"}, {"api/new.py": TICKET_COMMENT, "web/new.py": TICKET_COMMENT})
    assert change.run_pr_event("", cwd="api").findings == [*EXPECTED_FINDINGS, ("body-template", "<PR body>", None)]


def test_git_error_reading_base_config_does_not_fall_back(repo):
    change = Change(repo, head={"anchorgate.toml": "[pr]\nenabled = false\n"})
    blob = repo.run_git("rev-parse", "main:anchorgate.toml")
    (repo.path / ".git" / "objects" / blob[:2] / blob[2:]).unlink()
    assert change.run_pr_event("", "--skip-files").exit_code == 2
