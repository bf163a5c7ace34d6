"""`when-paths`, `unsupported-claim` and `unrelated-body`."""

import pytest

from support.ci import Change, get_notes, get_rule_ids
from support.mcp_client import connect_to_server

CONFIG = """
[pr]
resolves = "optional"
visible = [{ heading = "Summary" }, { heading = "Rollback", when-paths = ["db/**", "!db/*.md"] }]
"""
EXPORTER = "def write_rows(rows):\n" + "".join(f"    step({number})\n" for number in range(30))
BASE_FILES = {
    "anchorgate.toml": CONFIG,
    "export.py": f"def load_session(): pass\n\n{EXPORTER}",
    "db/1.sql": "select 1;",
}
SOURCE_CHANGE = {"export.py": BASE_FILES["export.py"] + "    flush()\n"}
BODY = "## Summary\n\nStreams rows.\n\n"
CLAIM = f"{BODY}I added unit tests."
UNRELATED = f"{BODY}`TokenCache` calls `refresh_token` and `load_session()`."


def run_preflight(repo, body, *options):
    return repo.run_json("preflight", *options, "--pr-body", "-", stdin=body)


def find_reported_texts(repo, texts):
    """Check one untracked body per text, and return the texts that have a finding."""
    files = {f".git/{index}.md": BODY + text for index, text in enumerate(texts)}
    result = repo.write(files).run_json("preflight", *(f"--pr-body={name}" for name in files))
    assert result.exit_code == 0
    reported_paths = {path for _, path, _ in result.findings}
    return [text for text, name in zip(texts, files, strict=True) if name in reported_paths]


@pytest.mark.parametrize(
    ("head", "exit_code"),
    [({"db/2.sql": "select 2;"}, 1), ({"db/1.sql": None}, 1), ({"db/a.md": "A"}, 0), (SOURCE_CHANGE, 0)],
)
def test_when_paths_anchor_is_required_for_matching_change(repo, head, exit_code):
    change = Change(repo, BASE_FILES, head)
    assert run_preflight(repo, BODY).exit_code == exit_code
    assert run_preflight(repo, BODY, "--all").exit_code == exit_code
    assert change.run_pr_event(BODY).exit_code == exit_code
    assert change.run_gitlab_pipeline(BODY).exit_code == exit_code


def test_only_statement_that_tests_were_added_is_claim(repo):
    Change(repo, BASE_FILES, SOURCE_CHANGE)
    claims = [
        "Added a regression test.",
        "- Add tests for it",
        "Includes tests.",
        "New unit tests were added.",
        "- [x] I have added tests",
    ]
    other_texts = [
        "I have not added tests.",
        "No tests were added.",
        "- [ ] I have added tests",
        "- [x] Added tests (if needed)",
        "I will add tests later.",
        "Added a test helper.",
        "## Next steps\n- Add tests",
        "Added logging to the tests.",
        "Covered by the tests added in #12.",
        "> I added tests.",
        "```\nAdded tests\n```",
    ]
    assert find_reported_texts(repo, claims + other_texts) == claims


@pytest.mark.parametrize(
    "head",
    [
        {"tests/data.json": "{}"},
        {"src/ExportSuite.scala": "class A"},
        {"export.py": "assert True\n"},
        {"a.rs": "#[test]\n"},
    ],
)
def test_test_file_or_inline_test_supports_claim(repo, head):
    Change(repo, BASE_FILES, head)
    assert run_preflight(repo, CLAIM).findings == []


def test_body_is_unrelated_only_if_diff_has_no_named_identifier(repo):
    Change(repo, BASE_FILES, SOURCE_CHANGE)
    unrelated_texts = ["`TokenCache`, `refresh_token`, `load_session()`"]
    other_texts = [
        "`TokenCache`, `refresh_token`, `Exporter::write_rows`",
        "`TokenCache`, `refresh_token`, `flush()`",
        "`TokenCache` and `refresh_token`",
        "`make`, `true` and `README.md`",
        "Ran `test_one`, `CacheSuite` and `TestTokens`.",
    ]
    assert find_reported_texts(repo, unrelated_texts + other_texts) == unrelated_texts


def test_dependency_update_is_not_unrelated(repo):
    Change(repo, BASE_FILES, {"Cargo.toml": "[dependencies]", "Cargo.lock": "version = 4"})
    assert run_preflight(repo, UNRELATED).findings == []


def test_untracked_body_file_is_not_part_of_diff(repo):
    Change(repo, BASE_FILES, SOURCE_CHANGE)
    result = repo.write({"body.md": UNRELATED}).run_json("preflight", "--pr-body", "body.md")
    assert get_rule_ids(result) == ["unrelated-body"]


def test_ci_and_mcp_report_diff_rules(repo):
    change = Change(repo, BASE_FILES, SOURCE_CHANGE)
    assert get_rule_ids(change.run_pr_event(CLAIM)) == ["unsupported-claim"]
    with connect_to_server(repo) as server:
        responses = [
            server.call_tool("preflight", pr_body=CLAIM),
            server.call_tool("check_body", kind="pr", body=CLAIM),
        ]
    assert [[finding["rule"] for finding in response["findings"]] for response in responses] == [
        ["unsupported-claim"]
    ] * 2


@pytest.mark.parametrize(
    ("severity", "expected_rules"), [("off", []), ("error", ["body-template", "unsupported-claim"])]
)
def test_diff_rule_severity_is_configurable(repo, severity, expected_rules):
    config = f'{CONFIG}\n[rules]\nunsupported-claim = "{severity}"'
    Change(repo, BASE_FILES | {"anchorgate.toml": config}, SOURCE_CHANGE)
    assert get_rule_ids(run_preflight(repo, CLAIM)) == expected_rules


def test_pr_body_command_notes_that_it_has_no_diff(repo):
    Change(repo, BASE_FILES, {"db/2.sql": "select 2;"})
    result = repo.run_json("pr-body", stdin=CLAIM)
    assert (result.exit_code, result.findings) == (0, [])
    assert "when-paths were treated as optional" in get_notes(result)
    assert "unsupported-claim and unrelated-body did not run" in get_notes(result)


def test_missing_base_branch_fails_only_if_when_paths_needs_it(project):
    assert run_preflight(project.write(BASE_FILES), BODY, "--all").exit_code == 2
    project.write({"anchorgate.toml": '[pr]\nresolves = "optional"\nvisible = []'})
    result = run_preflight(project, CLAIM, "--all")
    assert result.exit_code == 0
    assert "did not run: not in a git repository" in get_notes(result)
