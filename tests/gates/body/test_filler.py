"""Text that fills a section without answering it, and similar text that does answer it."""

import pytest

from support.bodies import GOOD_PR

CONFIG = """
[pr]
template = "template.md"
resolves = "optional"
visible = [{ heading = "Summary" }, { heading = "Testing" }]
"""
TEMPLATE = "## Summary\n<!-- Why. -->\n\n## Testing\n<!-- How. -->\n\nCloses #\n"
SUMMARY = "Retries a failed upload twice before giving up."

NON_ANSWERS = [
    "{{ test_plan }}",
    "${{ inputs.test_plan }}",
    "${TEST_PLAN}",
    "$TEST_PLAN",
    "$(cat plan.md)",
    "Result: {{result}}",
    "```\n${OUTPUT}\n```",
    "{% include plan %}",
    "%TEST_PLAN%",
    "To be filled in",
    "_Will add later._",
    "Coming soon",
    "T.B.D.",
    "Not yet written",
    "Will be added before merge",
    "To be filled in by the author",
    "<TEST_PLAN>",
    "[[test_plan]]",
    "[TEST PLAN]",
    "__TEST_PLAN__",
    "[INSERT TEST RESULTS HERE]",
    "Sent from my iPhone",
    "WIP",
    "[Describe your tests here]",
    "Closes #31",
    "- Fixes acme/shop#31, fixes #32.",
    "Closes: https://github.com/acme/shop/issues/31",
    "Refs PAY-31",
    "This PR fixes issue #31.",
    "Related issue: #31",
    "Jira: PAY-31",
    "Follow-up to #31",
    "Reviewed-by: Writer <writer@example.com>",
    "Powered by Codex",
    "<!-- BEGIN AUTO-GENERATED SUMMARY -->\nAdds retries.\n<!-- END AUTO-GENERATED SUMMARY -->",
    "Made with [Cursor](https://cursor.com)",
    "---\n💘 Generated with Crush",
    "------\nhttps://chatgpt.com/codex/tasks/task_1",
    "---\n[Codex Task](https://chatgpt.com/codex/tasks/task_1)",
    "Link to Devin run: https://app.devin.ai/sessions/1\nRequested by: @writer",
    "*PR created automatically by Jules for task [1](https://jules.google.com/task/1) started by @writer*",
    '<a href="https://cursor.com/agents?id=1"><img alt="Open in Web" src="open.svg"></a>',
    "<!-- CURSOR_SUMMARY -->\n---\n\n> [!NOTE]\n> Adds retries.\n<!-- /CURSOR_SUMMARY -->",
    "<!-- greptile_comment -->\n\nAdds retries.",
    "<!-- START COPILOT CODING AGENT TIPS -->\n---\n\nYou can make Copilot smarter.",
    "## Summary by Sourcery\n\nAdds retries.\n\n### Testing\n\nAdds a test.",
    "<!-- readthedocs-preview shop start -->\n----\nDocumentation preview\n\n<!-- readthedocs-preview shop end -->",
    "<!-- start pr-codex -->\n\n### PR-Codex overview\nAdds retries.\n\n<!-- end pr-codex -->",
    "Stack from [ghstack](https://github.com/ezyang/ghstack) (oldest at bottom):\n* __->__ #12\n* #11",
    "---\nStack created with [Sapling](https://sapling-scm.com).\n* #3 (2 commits)\n* __->__ #2",
    "Generated with [Some Agent](https://agent.example)",
    "🤖 This PR was created by an AI agent.",
    "Written by Gemini CLI",
    "Differential Revision: D123456",
    "cc @writer, @acme/reviewers",
    "[^unused]: Ran it.",
    "[//]: # (Ran it.)",
    "> [!NOTE]",
    "\u3164",
]
ANSWERS = [
    "N/A",
    "See above.",
    "[NOT APPLICABLE]",
    "[MANUALLY TESTED]",
    "[TEST PLAN](https://example.com/plan)",
    "`MAX_RETRIES`",
    "Sent from my iPhone, and the upload arrived.",
    "Ran it with `${HOME}` unset.",
    "Rendered `{{name}}` in a template.",
    "To be safe, I ran it twice.",
    "Fixes #31, whose script now passes.",
    "Generated with protoc and compared by hand.",
    "Replaced the lorem ipsum on the landing page and viewed it.",
    "Pasted this input:\n\n```\nLorem ipsum dolor sit amet\n```",
    "The <script> tag and the <style> tag still load.",
    "<!-- CURSOR_SUMMARY -->\nAdds retries.\n<!-- /CURSOR_SUMMARY -->\n\nRan it.",
    "<!-- CURSOR_AGENT_PR_BODY_BEGIN -->\nRan it.\n<!-- CURSOR_AGENT_PR_BODY_END -->",
    "Stacked PRs:\n* #12\n* Ran it.",
    "Generated with [this script](https://example.com/run.sh)",
    "cc @writer, who ran it on Windows.",
    "Built with `make` and ran it.",
    "<!-- auto-generated: start -->\nAdds retries.\n<!-- auto-generated: end -->\n\nRan it.",
    "Coverage rose from 80% to 85%.",
    "Ran it.[^Run]\n\n[^run]: Twice.",
]


@pytest.fixture(autouse=True)
def write_policy(project):
    project.write({"anchorgate.toml": CONFIG, "template.md": TEMPLATE})


def build_body(summary, testing):
    return f"## Summary\n\n{summary}\n\n## Testing\n\n{testing}\n"


def test_placeholder_footer_or_unrendered_text_leaves_section_empty(check_bodies):
    bodies = [build_body(SUMMARY, text) for text in NON_ANSWERS]
    assert check_bodies(bodies) == {body: ["empty-anchor"] for body in bodies}


def test_similar_authored_text_is_content(check_bodies):
    bodies = [build_body(SUMMARY, text) for text in ANSWERS]
    assert check_bodies(bodies) == dict.fromkeys(bodies)


@pytest.mark.parametrize(
    ("heading", "text", "expected_rule_ids"),
    [
        ("Reviewers", "cc @writer", None),
        ("関連する課題", "Closes #31", None),
        ("テスト方法", "Closes #31", ["empty-anchor"]),
        ("Тестирование", "Closes #31", ["empty-anchor"]),
    ],
)
def test_trailer_answers_only_heading_that_can_ask_for_it(project, check_bodies, heading, text, expected_rule_ids):
    project.write({"anchorgate.toml": CONFIG.replace("Testing", heading), "template.md": f"## Summary\n## {heading}"})
    body = build_body(SUMMARY, text).replace("Testing", heading)
    assert check_bodies([body]) == {body: expected_rule_ids}


def test_filler_is_rejected(check_bodies):
    bodies = [
        build_body("x", "x"),
        build_body("asdf", "n/a"),
        build_body("As title", "N/A"),
        build_body("See ticket", "See issue"),
        build_body("See the linked issue.", "N/A"),
        build_body("Done", "Does not apply"),
        build_body("Nothing to add.\n\nN/A", "As described\n\nNone"),
        build_body("The title says it all.", "None."),
        build_body("See the PR title.", "Same as above"),
        build_body("Done.", "**done**"),
        build_body(SUMMARY, SUMMARY.upper()),
        build_body(SUMMARY, "Lorem ipsum."),
        build_body(SUMMARY, "Sed do eiusmod tempor incididunt ut labore."),
        build_body("N/A", "None\n\nCloses #3\n\nCo-authored-by: writer"),
        build_body("N/A", "N/A\n\n## Notes\n\nN/A"),
        f"{SUMMARY}\n\n{build_body('x', 'x')}",
    ]
    assert check_bodies(bodies) == {body: ["filler-content"] for body in bodies}


def test_null_answers_pass_if_another_part_has_information(check_bodies):
    reason = "Not applicable: only the changelog is edited."
    bodies = [
        f"{SUMMARY}\n\n{build_body('See above.', 'N/A')}",
        f"{SUMMARY}\n\n{build_body(reason, reason)}",
        build_body("N/A", f"N/A\n\n## Background\n\n{SUMMARY}"),
        build_body("![](before.png)", "![](after.png)"),
        build_body(SUMMARY, "See issue"),
        build_body("See [ticket](https://example.com/31)", "See issue"),
    ]
    assert check_bodies(bodies) == dict.fromkeys(bodies)


def test_filler_severity_is_configurable(project):
    project.write({"anchorgate.toml": f'{CONFIG}\n[rules]\nfiller-content = "warning"'})
    result = project.run_json("pr-body", stdin=build_body("x", "x"))
    assert (result.exit_code, result.findings) == (0, [("filler-content", "-", None)])


def test_filler_finding_names_no_hidden_anchor(project):
    body = GOOD_PR.replace("None.", "Lorem ipsum dolor sit amet.")
    result = project.write({"anchorgate.toml": ""}).run_json("pr-body", stdin=body)
    assert result.findings == [("body-template", "-", None), ("filler-content", "-", None)]
    assert "deltas" not in result.stdout.lower()


def test_closing_keyword_in_tool_block_or_link_is_reported_by_target(project):
    appendix = (
        "Closes [#9](https://github.com/other/lib/issues/9)\n\n<!-- START COPILOT CODING AGENT SUFFIX -->\n\nFixes #4"
    )
    result = project.run_json("pr-body", stdin=build_body(SUMMARY, f"Ran it.\n\n{appendix}"))
    assert result.json["bodies"][0]["closes"] == ["other/lib#9", "#4"]
