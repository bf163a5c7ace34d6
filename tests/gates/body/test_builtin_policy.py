"""The built-in policies. Each case replaces one substring of a valid body."""

import pytest

from anchorgate.gates.body.defaults import DEFAULT_POLICIES
from support.bodies import GOOD_PR, GOOD_REVIEW

VALID_BODIES = {"pr": GOOD_PR, "review": GOOD_REVIEW}
IMPACT = "60 - uploads fail daily"
TEST_EVIDENCE = "Ran `pytest tests/upload`: 14 passed."

ACCEPTED_EDITS = {
    "pr": [
        ("## Test Evidence", "### 🧪 2. TEST evidence (local):"),
        ("## Test Evidence", "Test Evidence\n---"),
        ("## Test Evidence", "<h3>Test&nbsp;Evidence</h3>"),
        ("## Test Evidence", "**Test Evidence**"),
        ("## Test Evidence", "## Checks / Test Evidence"),
        ("## Test Evidence", "<details><summary>Test Evidence</summary>"),
        ("## Test Evidence", "## ℹ️ Test Evidence"),
        ("## Test Evidence", "**Test Evidence** (local)"),
        ("## Test Evidence", "##\xa0Test Evidence"),
        ("Authored by", "Authored-by:"),
        (TEST_EVIDENCE, "TODO comments are gone, and the suite passes."),
        (TEST_EVIDENCE, "<details><summary>Output</summary>\n\n14 passed\n\n</details>"),
        ("Resolves #12", "Resolves https://github.com/acme/api/issues/12#issuecomment-1"),
        ("giving up.", "giving up. Fixes https://example.com/acme/api/issues/13 upstream."),
        ("Evidence: the", "**Evidence**: the"),
        ("Evidence: the", "- `Evidence:` the"),
        ("Evidence: the", "Evidence:\n- the"),
        (TEST_EVIDENCE, "N/A"),
        (TEST_EVIDENCE, "```\n14 passed\n```"),
        (TEST_EVIDENCE, "**Unit tests**\n\nAll pass."),
        (TEST_EVIDENCE, "![a green run](run.png)"),
        ("Resolves #12", "**Resolves** acme/api#12."),
        ("Resolves #12", "resolves: https://github.com/acme/api/issues/12"),
        ("giving up.", "giving up. This fixes #12, and `fixes #13` is only code."),
        ("\n", "\r\n"),
    ],
    "review": [
        (IMPACT, "0"),
        (IMPACT, "60/100"),
        (IMPACT, "60 points"),
        (IMPACT, "60 Only uploads change"),
        (IMPACT, "~~50~~ → 60"),
        (IMPACT, "50 -> **60**"),
        (IMPACT, "unchanged from prior review (60)"),
        (IMPACT, "unchanged at 60"),
        (f"- [IMPACT]: {IMPACT}", "\n[IMPACT]: 60\n"),
        (f"- [IMPACT]: {IMPACT}", "\n| Metric | Score |\n|-|-|\n| `[IMPACT]` | 60 |\n"),
        ("small repair", "small repair\n- [EFFORT_PROFILE]: Small repair - as said"),
        (IMPACT, "60\n- [IMPACT]: 60 - as said"),
    ],
}
REJECTED_EDITS = {
    "pr": [
        ("## Test Evidence", "See the Test Evidence below.", []),
        ("## Test Evidence", "> ## Test Evidence", []),
        ("Resolves #12", "This resolves #12 at last.", ["closing-keyword"]),
        ("Resolves #12", "Refs #12", []),
        ("giving up.", "giving up. It does not close #13.", ["closing-keyword"]),
        (TEST_EVIDENCE, "", ["empty-anchor"]),
        (TEST_EVIDENCE, "_TBD_", ["empty-anchor"]),
        (TEST_EVIDENCE, "TODO: add tests", ["empty-anchor"]),
        (TEST_EVIDENCE, "TBD - will fill in later", ["empty-anchor"]),
        (TEST_EVIDENCE, "🤖 Generated with [an agent](https://example.com)\n\nCo-Authored-By: agent", ["empty-anchor"]),
        (
            TEST_EVIDENCE,
            "The commands you ran and what they reported. Pasted output or a table is fine.",
            ["empty-anchor"],
        ),
        (TEST_EVIDENCE, "<details><summary>Output</summary></details>", ["empty-anchor"]),
        (TEST_EVIDENCE, "<!-- later -->", ["empty-anchor"]),
        (TEST_EVIDENCE, "- [ ] TODO", ["empty-anchor"]),
        (TEST_EVIDENCE, "Resolves #13", ["empty-anchor"]),
        ("the new unit test fails without the change.", "", ["empty-anchor"]),
    ],
    "review": [
        (IMPACT, "9000", ["anchor-value"]),
        (IMPACT, "8/10", ["anchor-value"]),
        (IMPACT, "87.5", ["anchor-value"]),
        (IMPACT, "8 (out of 10)", ["anchor-value"]),
        (IMPACT, "15 points off", ["anchor-value"]),
        (IMPACT, "60\n- [IMPACT]: 8/10", ["anchor-value"]),
        (IMPACT, "unchanged", ["anchor-value"]),
        (IMPACT, "touches 40 files", ["anchor-value"]),
        (IMPACT, "60\n- [IMPACT]: 70", ["anchor-value"]),
        ("small repair", "small repair\n- [EFFORT_PROFILE]: heavy lift", ["anchor-value"]),
    ],
}


def check_edits(project, kind, edits):
    """Check one file per `(old, new, ...)` in `edits`. Return the result and each file's rule ids."""
    assert all(old in VALID_BODIES[kind] for old, *_ in edits)
    files = {f"{index}.md": VALID_BODIES[kind].replace(old, new).encode() for index, (old, new, *_) in enumerate(edits)}
    result = project.write(files).run_json(f"{kind}-body", *files)
    return result, [[rule for rule, path, _ in result.findings if path == name] for name in files]


@pytest.mark.parametrize("kind", VALID_BODIES)
def test_valid_formatting_variations_are_accepted(project, kind):
    result, rules = check_edits(project, kind, ACCEPTED_EDITS[kind])
    assert [edit for edit, rule_ids in zip(ACCEPTED_EDITS[kind], rules, strict=True) if rule_ids] == []
    assert result.exit_code == 0


@pytest.mark.parametrize("kind", VALID_BODIES)
def test_invalid_edits_are_rejected(project, kind):
    result, rules = check_edits(project, kind, REJECTED_EDITS[kind])
    assert rules == [["body-template", *expected] for *_, expected in REJECTED_EDITS[kind]]
    assert result.exit_code == 1


@pytest.mark.parametrize("kind", VALID_BODIES)
def test_unmodified_template_has_one_finding_per_anchor(project, kind):
    result = project.run_json(f"{kind}-body", "--reveal", stdin=project.run("template", kind).stdout)
    content_rules = [rule for rule, *_ in result.findings if rule in ("empty-anchor", "anchor-value")]
    assert len(content_rules) == len(DEFAULT_POLICIES[kind].anchors)


def test_rejection_names_first_missing_anchor_and_lists_all(project):
    body = GOOD_REVIEW.replace("[IMPACT]", "[REACH]").replace("[COMPLEXITY]", "[EFFORT]")
    rejection = project.run_json("review-body", stdin=body).json["bodies"][0]["rejection"]
    message = rejection.pop("message")
    assert rejection == {
        "error": "PR Review Template Validation Failed",
        "code": "PR_REVIEW_TEMPLATE_VALIDATION_FAILED",
        "missing_visible": ["[IMPACT]", "[COMPLEXITY]"],
        "skill": None,
        "template": "anchorgate template review",
    }
    assert "[IMPACT]" in message
    assert "[COMPLEXITY]" not in message
    assert "--reveal" not in message


def test_json_contains_scores_and_closed_tickets(project):
    assert project.run_json("review-body", stdin=GOOD_REVIEW).json["bodies"][0]["values"] == {
        "ARCH_ALIGNMENT": 90,
        "CONTENT_COMPLETENESS": 85,
        "EXECUTION_QUALITY": 80,
        "PRODUCTIVITY": 100,
        "IMPACT": 60,
        "COMPLEXITY": 20,
    }
    body = f"{GOOD_PR}\nResolves https://github.com/acme/web/issues/3\n\nRefs #4"
    assert project.run_json("pr-body", stdin=body).json["bodies"][0]["closes"] == ["#12", "acme/web#3"]


def test_unreadable_body_exits_2_and_other_bodies_are_checked(project):
    project.write({"good.md": GOOD_PR, "latin.md": b"caf\xe9", "huge.md": b"a" * (2**20 + 1), "deep.md": "<div>" * 200})
    result = project.run_json("pr-body", "missing.md", "latin.md", "huge.md", "deep.md", "good.md")
    assert result.exit_code == 2
    assert [body["path"] for body in result.json["bodies"]] == ["good.md"]
    for expected_message in (
        "missing.md: no such file",
        "latin.md: line 1 is not UTF-8",
        "limit of 1 MiB",
        "limit of 128 levels",
    ):
        assert expected_message in result.stderr


def test_deeply_nested_lists_and_quotes_are_checked(project):
    prefixes_by_name = {"quote.md": ">" * 60_000, "list.md": "- " * 30_000, "brackets.md": "[" * 60_000}
    project.write({name: f"{GOOD_PR}\n{prefix}a" for name, prefix in prefixes_by_name.items()})
    assert project.run("pr-body", *prefixes_by_name).exit_code == 0
    assert project.run("pr-body", stdin=GOOD_PR.replace("Evidence: the", "- - - - > Evidence: the")).exit_code == 1
