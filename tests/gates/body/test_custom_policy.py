"""Policies with a custom template and custom anchors."""

import pytest

CONFIG = """
[pr]
template = "template.md"
skill = "docs/writing.md"
resolves = "optional"
visible = [
  { heading = "Summary", aliases = ["Overview"], min-length = 20 },
  { label = "Risk", one-of = ["low", "high"] },
  { label = "Confidence", range = [1, 5] },
  { heading = "Kind", checklist = "any" },
  { heading = "Before merging", checklist = "all" },
  { heading = "Related issue" },
  { heading = "Area" },
  { heading = "Migration" },
]
hidden = [{ heading = "Rollback" }]
"""
TEMPLATE = """\
## Summary
Say what changes, and why it is
worth doing now.

Risk: low / high
Confidence: 1-5

## Kind
- [ ] Fix
- [ ] Feature

## Before merging
- [ ] Tests pass
- [ ] Docs updated

## Related issue
Resolves #

## Area
<!-- Delete those that do not apply. -->
- Server
- Client

## Migration
None

## Rollback
How to undo it.
"""
SUMMARY = "Uploads are retried twice before they fail."
PLACEHOLDER = "Say what changes, and why it is\nworth doing now."
VALID_BODY = (
    TEMPLATE.replace(PLACEHOLDER, SUMMARY)
    .replace("low / high", "Low, since it is behind a flag")
    .replace("1-5", "4")
    .replace("[ ]", "[x]")
    .replace("[x] Feature", "[ ] Feature")
    .replace("Resolves #", "Resolves #12")
    .replace("- Client\n", "")
    .replace("How to undo it.", "Revert it.")
)
EDITS = [
    ("## Summary", "# OVERVIEW", []),
    ("Risk: Low, since it is behind a flag", "Risk:\n- [ ] low\n- [x] high\n", []),
    ("[x] Fix", "[ x] Fix", []),
    ("[x] Docs updated", "[ ] ~~Docs updated~~", []),
    ("[x] Docs updated", "[ ] ~~Docs updated~~ (there are none)", []),
    ("[x] Docs updated", "~~[ ] Docs updated~~", []),
    ("[x] Docs updated", "[x] Docs updated: see the guide", []),
    ("[x] Docs updated", "[x] Tests pass", ["unticked-checklist"]),
    ("[x] Docs updated", "[x] Something else", ["unticked-checklist"]),
    (SUMMARY, "Say what changes, and why it is retries", ["short-anchor"]),
    (SUMMARY, "Retries" + "." * 30, ["short-anchor"]),
    (SUMMARY, "Say what changes, and TODO", ["empty-anchor"]),
    ("Risk: Low, since it is behind a flag", "Risk:\n- low\n- high\n", ["anchor-value"]),
    ("[x] Docs updated", "[~] Docs updated", []),
    (SUMMARY, f"{PLACEHOLDER}\n\n{SUMMARY}", []),
    (SUMMARY, PLACEHOLDER, ["empty-anchor"]),
    (SUMMARY, "_Say what changes, and why it is worth doing now_", ["empty-anchor"]),
    (SUMMARY, "Retries.", ["short-anchor"]),
    (SUMMARY, "Retries.\n" * 9, ["short-anchor"]),
    (SUMMARY, f"{PLACEHOLDER}\n\nRetries. <!-- a comment adds no length -->", ["short-anchor"]),
    ("Low, since it is behind a flag", "low / high", ["anchor-value"]),
    ("Low, since it is behind a flag", "medium", ["anchor-value"]),
    ("Risk: Low, since it is behind a flag", "Risk:\n- [x] low\n- [x] high\n", ["anchor-value"]),
    ("Confidence: 4", "Confidence: 6", ["anchor-value"]),
    ("[x] Fix", "[ ] Fix", ["unticked-checklist"]),
    ("- [x] Fix", "```\n- [x] Fix\n```", ["unticked-checklist"]),
    ("- [x] Fix", "> - [x] Fix\n", ["unticked-checklist"]),
    ("[x] Docs updated", "[ ] Docs updated", ["unticked-checklist"]),
    ("- [x] Docs updated\n", "", ["unticked-checklist"]),
    ("Resolves #12", "Resolves #", ["empty-anchor"]),
    ("- Server\n", "- Server\n- Client\n", ["empty-anchor"]),
]


@pytest.fixture
def configured_project(project):
    return project.write({"anchorgate.toml": CONFIG, "template.md": TEMPLATE})


def test_completed_template_passes_and_returns_values(configured_project):
    [body] = configured_project.run_json("pr-body", stdin=VALID_BODY).json["bodies"]
    assert (body["ok"], body["values"], body["closes"]) == (True, {"Risk": "low", "Confidence": 4}, ["#12"])


def test_each_edit_reports_expected_rules(configured_project):
    assert all(old in VALID_BODY for old, *_ in EDITS)
    files = {f"{index}.md": VALID_BODY.replace(old, new) for index, (old, new, _) in enumerate(EDITS)}
    findings = configured_project.write(files).run_json("pr-body", *files).findings
    actual_rules = [[rule for rule, path, line in findings if path == name and line] for name in files]
    assert [(*edit[:2], rules) for edit, rules in zip(EDITS, actual_rules, strict=True)] == EDITS


@pytest.mark.parametrize(
    ("choices", "expected_by_text"),
    [
        (["+1", "0", "-1"], {"-1": "-1", "+1, gladly": "+1", "+1 / 0 / -1": None, "1": None}),
        (["C", "C++", "C#"], {"c": "C", "C#": "C#", "**C++** mostly": "C++", "Cobol": None}),
        (["🟢", "🔴"], {"🔴": "🔴", "🟢 behind a flag": "🟢", "🟢 / 🔴": None}),
        (["low", "very high"], {"[ ] low [x] very high": "very high", "🔥 Very-High": "very high", "lowest": None}),
    ],
)
def test_choice_is_parsed_exactly(project, choices, expected_by_text):
    config = f'[pr]\nresolves = "optional"\nvisible = [{{ label = "Pick", one-of = {choices!r} }}]'
    files = {f"{index}.md": f"Pick: {text}" for index, text in enumerate(expected_by_text)}
    results = project.write({"anchorgate.toml": config, **files}).run_json("pr-body", *files).json["bodies"]
    assert [body["values"].get("Pick") for body in results] == list(expected_by_text.values())


def test_heading_in_unspaced_script_allows_numbering_and_suffix(project):
    config = '[pr]\ntemplate = "t.md"\nresolves = "optional"\nvisible = [{ heading = "概要" }]'
    bodies = {
        "a.md": "## 一、概要\n再試行",
        "b.md": "## ①概要と背景\n再試行",
        "c.md": "## 概要\n変更を\n書いてください",
    }
    project.write({"anchorgate.toml": config, "t.md": "## 概要\n変更を書いてください", **bodies})
    assert [body["ok"] for body in project.run_json("pr-body", *bodies).json["bodies"]] == [True, True, False]


def test_placeholder_in_hidden_anchor_fails_without_naming_it(configured_project):
    result = configured_project.run("pr-body", stdin=VALID_BODY.replace("Revert it.", "How to undo it."))
    assert result.exit_code == 1
    assert "docs/writing.md and the template template.md" in result.stdout
    assert "rollback" not in result.stdout.lower()


def test_reveal_names_hidden_anchor_except_in_ci(configured_project):
    body = VALID_BODY.replace("## Rollback", "## Undo")
    assert (
        'the hidden heading "Rollback" is missing' in configured_project.run("pr-body", "--reveal", stdin=body).stdout
    )
    ci_result = configured_project.run("pr-body", "--reveal", stdin=body, env={"GITHUB_ACTIONS": "true"})
    assert ci_result.exit_code == 2
    assert "Rollback" not in ci_result.stdout + ci_result.stderr


def test_unmodified_template_fails_even_if_its_defaults_are_valid(project):
    template = "Thanks for helping.\n\nRisk: low\n"
    config = '[pr]\ntemplate = "t.md"\nresolves = "optional"\nvisible = [{ label = "Risk", one-of = ["low", "high"] }]'
    project.write({"anchorgate.toml": config, "t.md": template})
    assert project.run("pr-body", "t.md").exit_code == 1
    assert project.run("pr-body", stdin=f"{template}\nRetries uploads.").exit_code == 0


def test_grouping_heading_is_satisfied_by_its_members(project):
    config = """
    [pr]
    template = "t.md"
    resolves = "optional"
    visible = [{ heading = "Testing" }, { heading = "Unit" }, { heading = "Summary" }, { heading = "Detail" }]
    """
    project.write({"anchorgate.toml": config, "t.md": "# Testing\n## Unit\n# Summary\n<!-- Why? -->\n## Detail\n"})
    body = "# Testing\n## Unit\nAll pass.\n# Summary\n## Detail\nRetries.\n"
    assert project.run_json("pr-body", stdin=body).findings == [("body-template", "-", None), ("empty-anchor", "-", 4)]


@pytest.mark.parametrize(
    ("old", "new", "expected_message"),
    [
        ("## Rollback", "<!-- ## Rollback -->", 'the heading "Rollback" is not in template.md'),
        ("Risk:", "Say the Risk:", 'the label "Risk" is not in template.md'),
        ("- [ ] Fix\n- [ ] Feature", "Fix or feature", '"Kind" has no checkboxes in template.md'),
    ],
)
def test_anchor_not_supported_by_template_is_config_error(configured_project, old, new, expected_message):
    configured_project.write({"template.md": TEMPLATE.replace(old, new)})
    for command in (["pr-body"], ["template", "pr"], ["preflight", "--all"]):
        result = configured_project.run(*command, stdin=VALID_BODY)
        assert result.exit_code == 2
        assert expected_message in result.stderr


def test_template_is_generated_if_none_is_configured(project):
    project.write({"anchorgate.toml": CONFIG.replace('template = "template.md"\n', "")})
    result = project.run_json("pr-body", "--reveal", stdin=project.run("template", "pr").stdout)
    assert result.exit_code == 1
    assert "is missing" not in result.stdout
