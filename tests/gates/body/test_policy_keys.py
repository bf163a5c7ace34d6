"""`severity`, `resolves = "any"`, `ticket-pattern`, `optional`, `lead` and `pattern`."""

import json

import pytest

TESTING = "## Testing\n\nRan it.\n"


def write_policy(project, anchors, settings='resolves = "optional"'):
    return project.write({"anchorgate.toml": f"[pr]\n{settings}\nvisible = [{anchors}]"})


@pytest.mark.parametrize(
    ("anchor", "expected_by_text"),
    [
        (
            '{ heading = "Migration", optional = true, min-length = 12 }',
            {"": None, "## Migration": None, "## Migration\nN/A": None, "## Migration\nRun it.": ["short-anchor"]},
        ),
        (
            '{ heading = "Summary", lead = true }',
            {
                "Retries.": None,
                "## Summary\nRetries.": None,
                "": [],
                "Fixes #3": [],
                "<!-- Retries. -->": [],
                "TODO": ["empty-anchor"],
            },
        ),
        (
            """{ label = "Runbook", pattern = 'https://\\S+' }""",
            {
                "Runbook: https://example.com/a": None,
                "Runbook: [uploads](https://example.com/a)": None,
                "Runbook: ask\n\nhttps://example.com/a": ["anchor-value"],
                "Runbook: ask <!-- https://example.com/a -->": ["anchor-value"],
            },
        ),
    ],
)
def test_anchor_key(project, check_bodies, anchor, expected_by_text):
    write_policy(project, f'{{ heading = "Testing" }}, {anchor}')
    expected = {f"{text}\n\n{TESTING}": rule_ids for text, rule_ids in expected_by_text.items()}
    assert check_bodies(list(expected)) == expected


@pytest.mark.parametrize(
    ("resolves", "accepted_texts", "rejected_texts"),
    [
        (
            "any",
            ["This fixes #4.", "Refs #4", "Part of PAY-8.", "See [the ticket](https://example.com/PAY-8)."],
            ["", "See #4.", "`PAY-8`", "```\nFixes #4\n```", "<!-- PAY-8 -->"],
        ),
        ("required", ["Resolves PAY-8"], ["Refs PAY-8", "Part of PAY-8."]),
    ],
)
def test_ticket_requirement(project, check_bodies, resolves, accepted_texts, rejected_texts):
    write_policy(project, '{ heading = "Testing" }', f"resolves = '{resolves}'\nticket-pattern = 'PAY-\\d+'")
    results = check_bodies([f"{text}\n\n{TESTING}" for text in accepted_texts + rejected_texts])
    assert list(results.values()) == [None] * len(accepted_texts) + [[]] * len(rejected_texts)


def test_invalid_pattern_is_config_error(project):
    result = write_policy(project, '{ label = "Runbook", pattern = "(?=a)" }').run("pr-body")
    assert result.exit_code == 2
    assert "(?=a) is not an RE2 expression" in result.stderr


def test_warning_severity_reports_and_never_blocks(project):
    write_policy(project, '{ heading = "Testing" }', 'severity = "warning"')
    result = project.run_json("pr-body", stdin="Done.")
    assert (result.exit_code, [finding["severity"] for finding in result.json["findings"]]) == (0, ["warning"])
    for command in ("gh pr create -b done", 'gh pr create -b "$(make body)"'):
        tool_call = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": command}}
        assert project.run("agent-hook", stdin=json.dumps(tool_call)).exit_code == 0


def test_rejection_without_hidden_anchors_lists_every_missing_anchor(project):
    stdout = write_policy(project, '{ heading = "Why" }, { heading = "How" }', "").run("pr-body", stdin="Done.").stdout
    assert '"Why", "How" and "Resolves #N" are missing' in stdout
    assert "more is checked" not in stdout


def test_label_content_does_not_fill_enclosing_section(project, check_bodies):
    write_policy(project, '{ heading = "Testing" }, { label = "Release Notes" }')
    assert list(check_bodies(["## Testing\n\nRelease Notes:\n\n- Retries uploads"]).values()) == [["empty-anchor"]]
