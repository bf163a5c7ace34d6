"""How the author, labels, draft status and review state affect a check."""

import pytest

from support.bodies import GOOD_PR, GOOD_REVIEW

AUTHOR_OR_LABEL = 'only-authors = ["agent-*"]\nonly-labels = ["ai"]'
REVIEW_WITH_UNCHECKED_TASK = GOOD_REVIEW.replace("None.", "- [x] Add a test\n- [ ] Cap the delay")


@pytest.mark.parametrize(
    ("setting", "options", "skip_reason"),
    [
        ("", "--author dependabot[bot]", "exempt_author"),
        ("", "--author app/renovate", "exempt_author"),
        ("", "--author dependabott", None),
        ("", "--author copilot-swe-agent[bot]", None),
        ("skip-authors = []", "--author dependabot[bot]", None),
        ('only-authors = ["*[bot]"]', "--author Coder[Bot]", None),
        ('only-authors = ["*[bot]"]', "--author robot", "exempt_author"),
        ('only-authors = ["*[bot]"]', "", None),
        ('skip-labels = ["no template"]', "--label docs --label No_Template", None),
        ('skip-labels = ["trivial"]', "--label docs --label Trivial", "exempt_label"),
        ('only-labels = ["agent/*"]', "--label agent/one", None),
        ('only-labels = ["agent/*"]', "--label docs", "exempt_label"),
        (AUTHOR_OR_LABEL, "--author agent-7", None),
        (AUTHOR_OR_LABEL, "--author writer --label ai", None),
        (AUTHOR_OR_LABEL, "--author writer --label docs", "exempt_author"),
        ("", "--author release-please[bot]", "exempt_author"),
        ("", "--author github-actions[bot]", None),
        ("", "--draft", None),
        ("skip-drafts = true", "--draft", "draft"),
        ("enabled = false", "", "disabled"),
    ],
)
def test_skip_reason_depends_on_config_and_metadata(project, setting, options, skip_reason):
    result = project.write({"anchorgate.toml": f"[pr]\n{setting}"}).run_json("pr-body", *options.split(), stdin="Bump.")
    if skip_reason:
        assert (result.exit_code, result.json["skipped"]) == (0, {skip_reason: 1})
    else:
        assert (result.exit_code, result.json["skipped"]) == (1, {})


def test_refs_line_is_sufficient_for_draft_or_linked_policy(project):
    body = GOOD_PR.replace("Resolves #12", "Refs #12 (the first half)")
    assert project.run("pr-body", stdin=body).exit_code == 1
    assert project.run("pr-body", "--draft", stdin=body).exit_code == 0
    assert project.run("preflight", "--all", "--draft", "--pr-body", "-", stdin=body).exit_code == 0
    assert project.write({"anchorgate.toml": '[pr]\nresolves = "linked"'}).run("pr-body", stdin=body).exit_code == 0


@pytest.mark.parametrize(
    ("state", "body", "expected_rules"),
    [
        ("APPROVED", REVIEW_WITH_UNCHECKED_TASK, ["early-approval"]),
        ("approve", REVIEW_WITH_UNCHECKED_TASK.replace("[ ]", "[x]"), []),
        ("APPROVED", GOOD_REVIEW.replace("None.", "- [ ] None"), []),
        ("APPROVED", f"{GOOD_REVIEW}\n## Ideas\n- [ ] Add jitter", []),
        ("APPROVED", "LGTM", ["body-template"]),
        ("changes_requested", REVIEW_WITH_UNCHECKED_TASK, []),
        ("COMMENT", "Why two retries? The [IMPACT] seems small.", []),
        ("COMMENT", "", []),
        ("COMMENT", "[IMPACT]: 50", ["body-template"]),
    ],
)
def test_findings_depend_on_review_state(project, state, body, expected_rules):
    result = project.run_json("review-body", "--state", state, stdin=body)
    assert [rule for rule, *_ in result.findings] == expected_rules
    assert "required action" not in result.stdout.lower()


def test_unknown_state_is_usage_error(project):
    result = project.run("review-body", "--state", "fine", stdin=GOOD_REVIEW)
    assert result.exit_code == 2
    assert "'fine' is not APPROVED" in result.stderr


GENERATED_REVERTS = [
    "Reverts acme/shop#12",
    "Reverts acme/shop#12\n\n## Summary by Sourcery\n\nRemoves retries.",
    f"This reverts commit {'0123abcd' * 5}.",
    "This reverts merge request !12",
]
WORKFLOW_BODIES = [
    "Reverts #12",
    "Reverts acme/shop#12\n\nIt broke uploads.",
    "# Description\nBackport of #12 to `release-1.2`.",
    "This is an automated cherry-pick of #12",
    ":robot: I have created a release *beep* *boop*\n---\n",
]
AUTHORED_BODIES = ["Reverts acme/shop#12 and adds retries.", "Adds retries.\n\nReverts #12", "Backport the retries."]


@pytest.mark.parametrize(
    ("options", "expected_checked_bodies"),
    [
        ([], WORKFLOW_BODIES + AUTHORED_BODIES),
        (["--author", "writer"], WORKFLOW_BODIES + AUTHORED_BODIES),
        (["--author", "coder[bot]"], WORKFLOW_BODIES + AUTHORED_BODIES),
        (["--author", "github-actions[bot]"], AUTHORED_BODIES),
    ],
)
def test_generated_opening_exempts_only_workflow_bot(project, options, expected_checked_bodies):
    files = {f"{index}.md": body for index, body in enumerate(GENERATED_REVERTS + WORKFLOW_BODIES + AUTHORED_BODIES)}
    result = project.write(files).run_json("pr-body", *options, *files)
    assert [files[body["path"]] for body in result.json["bodies"]] == expected_checked_bodies
    assert result.json["skipped"] == {"generated_body": len(files) - len(expected_checked_bodies)}


def test_generated_revert_is_checked_if_skip_generated_is_false(project):
    project.write({"anchorgate.toml": "[pr]\nskip-generated = false"})
    assert project.run("pr-body", stdin=GENERATED_REVERTS[0]).exit_code == 1
