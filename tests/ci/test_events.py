"""The checks for each GitHub event, without a token."""

import json

import pytest

from support.bodies import GOOD_PR, GOOD_REVIEW
from support.ci import LOCKSTEP_FILES, NULL_SHA, TICKET_COMMENT, Change, get_notes, get_rule_ids
from support.github_output import RenderedPage, parse_workflow_commands
from support.pull_requests import build_review
from support.tools import load_npm_json


@pytest.mark.parametrize("event", ["pull_request", "pull_request_target"])
def test_pull_request_event_checks_body_and_changes(repo, event):
    change = Change(repo, {"anchorgate.toml": "[pr]", "old.py": TICKET_COMMENT}, {"new.py": TICKET_COMMENT})
    result = change.run_pr_event("Small fix.", event=event)
    assert result.exit_code == 1
    assert result.findings == [("ticket-ref", "new.py", 1), ("body-template", "<PR body>", None)]
    assert "no GH_TOKEN" in get_notes(result)


def test_default_format_on_github_writes_annotations_and_summary(repo):
    change = Change(repo, head={"new.py": TICKET_COMMENT})
    result = change.run_pr_event(None, format=None)
    assert [command.name for command in parse_workflow_commands(result.stdout)] == ["error", "error", "notice"]
    assert "<PR body>" in RenderedPage(change.summary).exit_code


@pytest.mark.parametrize("format", ["text", "json", "sarif", "gitlab"])
def test_every_format_writes_summary_once(repo, format):
    change = Change(repo)
    result = change.run_pr_event(format=format)
    assert (result.exit_code, change.summary.count("anchorgate passed")) == (0, 1)
    assert ("Checked 1 PR body" in result.stderr) is (format in ("sarif", "gitlab"))


def test_null_body_equals_empty_body(repo):
    change = Change(repo)
    assert change.run_pr_event(None).json == change.run_pr_event("").json
    assert change.run_pr_event(None).exit_code == 1


def test_body_over_65536_characters_is_not_truncated(repo):
    assert Change(repo).run_pr_event("Some words.\n\n" * 20_000 + GOOD_PR).exit_code == 0


def test_body_kind_without_table_is_skipped_with_note(repo):
    change = Change(repo, {})
    for result, table in (
        (change.run_pr_event(""), "[pr]"),
        (change.run_review_event(build_review("reader", body="")), "[review]"),
    ):
        assert (result.exit_code, result.json["bodies"]) == (0, [])
        assert f"no {table} table" in get_notes(result)


@pytest.mark.parametrize(
    ("fields", "exit_code", "skipped"),
    [
        ({"author": "dependabot[bot]"}, 0, {"exempt_author": 1}),
        ({"labels": [{"name": "release"}]}, 0, {"exempt_label": 1}),
        ({"draft": True}, 0, {"draft": 1}),
        ({"author": None}, 1, {}),
    ],
)
def test_author_labels_and_draft_state_are_passed_to_policy(repo, fields, exit_code, skipped):
    change = Change(repo, {"anchorgate.toml": '[pr]\nskip-labels = ["release"]\nskip-drafts = true'})
    result = change.run_github_event("pull_request", {"pull_request": change.build_pull_request("Bump.", **fields)})
    assert (result.exit_code, result.json["skipped"]) == (exit_code, skipped)


def test_closing_keywords_apply_only_to_default_branch(repo):
    change = Change(repo)
    assert change.run_pr_event().json["bodies"][0]["closes"] == ["#12"]
    result = change.run_github_event(
        "pull_request", {"pull_request": change.build_pull_request(base={"ref": "v1", "sha": change.base})}
    )
    assert (result.exit_code, result.json["bodies"][0]["closes"]) == (0, [])
    assert "no ticket will close" in get_notes(result)


@pytest.mark.parametrize(
    ("state", "body", "exit_code", "checked_count"),
    [
        ("approved", GOOD_REVIEW, 0, 1),
        ("approved", None, 1, 1),
        ("changes_requested", "No.", 1, 1),
        ("commented", "[IMPACT]: 85", 1, 1),
        ("commented", None, 0, 0),  # A reply to an inline comment.
        ("dismissed", "No.", 0, 0),
        ("pondered", GOOD_REVIEW, 2, 0),
    ],
    ids=lambda value: str(value)[:17],
)
def test_review_event_checks_only_review_body(repo, state, body, exit_code, checked_count):
    result = Change(repo, head={"new.py": TICKET_COMMENT}).run_review_event(build_review("reader", state, body))
    assert (result.exit_code, result.json["checked"]) == (exit_code, {"review_bodies": checked_count})


def test_merge_group_checks_only_files(repo):
    change = Change(repo, LOCKSTEP_FILES | {"anchorgate.toml": LOCKSTEP_FILES["anchorgate.toml"] + "[pr]"})

    def run_merge_group():
        return change.run_github_event(
            "merge_group", {"merge_group": {"base_sha": change.base, "head_sha": change.head}}
        )

    assert (run_merge_group().exit_code, "anchorgate passed" in change.summary) == (0, True)
    change.commit_files({"status.py": 'STATUSES = ["open"]\n'})
    assert get_rule_ids(run_merge_group()) == ["enum-drift"]


def test_push_to_default_branch_checks_pushed_commits(repo):
    change = Change(repo, {"old.py": TICKET_COMMENT}, {"first.py": TICKET_COMMENT})
    change.commit_files({"second.py": TICKET_COMMENT})
    assert [path for _, path, _ in change.run_push_event(change.base).findings] == ["first.py", "second.py"]


def test_push_to_other_branch_checks_changes_since_merge_base(repo):
    change = Change(repo, {}, {"new.py": TICKET_COMMENT})
    before = change.head
    change.advance_main({"upstream.py": TICKET_COMMENT})
    repo.run_git("merge", "-q", "--no-edit", "main")
    change.commit_files({})
    for before_sha in (before, NULL_SHA, "f" * 40):
        assert change.run_push_event(before_sha, "feature").findings == [("ticket-ref", "new.py", 1)]


def test_push_with_unknown_before_sha_checks_all_files(repo):
    change = Change(repo, {"old.py": TICKET_COMMENT})
    for before_sha in (NULL_SHA, "f" * 40):
        assert change.run_push_event(before_sha).findings == [("ticket-ref", "old.py", 1)]


def test_new_branch_without_commits_has_no_changes(repo):
    change = Change(repo, {"old.py": TICKET_COMMENT})
    assert change.run_push_event(NULL_SHA, "fresh", after=change.base).exit_code == 0


def test_branch_deletion_is_skipped(repo):
    change = Change(repo)
    result = change.run_push_event(change.head, after=NULL_SHA)
    assert (result.exit_code, "deleted" in get_notes(result)) == (0, True)


def test_invalid_payload_exits_2_with_cause(repo):
    change = Change(repo)
    causes = [
        (b"", "not valid JSON"),
        (json.dumps({"pull_request": change.build_pull_request()}).encode()[:-9], "not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        (b"\xff", "not UTF-8"),
        (b"[]", "not a JSON object"),
        (b"{}", "has no pull_request"),
        ({"pull_request": change.build_pull_request(["a list"])}, "pull_request.body is not a string"),
        ({"pull_request": change.build_pull_request(number="7/../8")}, "pull_request.number is not an integer"),
        ({"pull_request": change.build_pull_request(base={"sha": "--output=x"})}, "base.sha is not a commit SHA"),
    ]
    for payload, cause in causes:
        result = change.run_github_event("pull_request", payload)
        assert (result.exit_code, cause in result.stderr, result.json["ok"]) == (2, True, False), result
    assert "could not check" in change.summary


def test_missing_or_unsupported_event_exits_2(repo):
    change = Change(repo)
    for result, cause in (
        (repo.run("ci"), "not GitHub Actions or GitLab CI"),
        (change.run_github_event("issues", {}), 'the event "issues" has no change'),
        (change.run_pr_event(env={"GITHUB_EVENT_PATH": "absent.json"}), "GITHUB_EVENT_PATH: no such file"),
        (change.run_pr_event(cwd=".."), "not in a git repository"),
    ):
        assert (result.exit_code, cause in result.stderr) == (2, True), result


@pytest.mark.parametrize("name", ["pull_request", "pull_request_review", "push", "merge_group"])
def test_published_example_payloads(repo, name):
    """Only the SHAs are replaced, with commits of the test repository."""
    change = Change(repo, head={"new.py": TICKET_COMMENT})
    [examples] = [
        webhook["examples"]
        for webhook in load_npm_json("@octokit/webhooks-examples/api.github.com/index.json")
        if webhook["name"] == name
    ]
    expected = {"pull_request": {"body-template", "ticket-ref"}, "pull_request_review": set()}.get(name, {"ticket-ref"})
    assert examples
    for example in examples:
        if pull_request := example.get("pull_request"):
            pull_request["base"]["sha"], pull_request["head"]["sha"] = change.base, change.head
        elif group := example.get("merge_group"):
            group["base_sha"], group["head_sha"] = change.base, change.head
        elif not example["deleted"]:
            example["after"] = change.head
        result = change.run_github_event(name, example)
        assert (set(get_rule_ids(result)), result.stderr) == (set() if example.get("deleted") else expected, "")
