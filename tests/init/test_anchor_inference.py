"""The anchors that `init` infers from a template's wording."""

import tomllib

import pytest

TEMPLATE_PATH = ".github/pull_request_template.md"
WHY = "## Why\n<!-- The reason. -->\n\n"
BOXES = "- [ ] I read the guide\n- [ ] I ran the linter\n"
LEAD_SUMMARY = {"heading": "Summary", "aliases": ["Description"], "lead": True}


def infer_anchors(repo, template):
    assert repo.write({TEMPLATE_PATH: template}).run("init").exit_code == 0
    return tomllib.loads(repo.read("anchorgate.toml"))["pr"]["visible"]


def test_notices_and_conditional_sections_get_no_anchor(repo):
    sections = [
        "## Licence\nContributions are published under the MIT licence.",
        "## What happens next\nA maintainer will review this within a week.",
        "## Background\n<!-- If the ticket explains it, this section is not needed. -->",
        "## Bug fix\nIf this PR fixes a bug, give its cause.",
        "## Migration\n<!-- Only needed when the schema changes. -->",
        "## Rollback\n_Only needed for schema changes._",
        "## Security\n> [!WARNING]\n> Do not report vulnerabilities here.",
        "## API\n<!-- Fill this in only if the API changes. -->",
        "## Release\n<!-- Required only for releases. -->",
        "## Design\n<!-- Not needed for small changes. -->",
        "## Cause\n<!-- You don't need to fill this in if there is a ticket. -->",
        "## Mirror\nThis repository is a read-only mirror.",
        "## Benchmarks (for performance changes)",
        "## Upgrade\n<!-- The steps. Delete if there are none. -->",
        "## Maintainer checklist\n- [ ] Labelled",
        f"## New Feature Submissions:\n{BOXES}",
        f"## Changes to Core Features\n{BOXES}",
        f"## Bug fix checklist\n{BOXES}",
    ]
    assert infer_anchors(repo, WHY + "\n\n".join(sections)) == [{"heading": "Why"}]


def test_sections_that_need_answer_in_every_case_get_anchor(repo):
    prompts_by_title = {
        "Risk": '<!-- If there is a risk, name it. Otherwise write "None". -->',
        "Does it break callers?": "<!-- If so, list them. -->",
        "Licence impact": "Describe each new dependency's licence.",
        "Testing": "<!-- Do not delete this section. -->",
        "Rollout": "Don't leave this blank.",
        "Impact": "<!-- Do not remove or skip this section. -->",
        "Discovery": "<!-- When did you notice it, and how? -->",
        "Evidence": "We need to know how you tested this.",
        "Approach": "A few words on the approach.",
    }
    template = "".join(f"## {title}\n{prompt}\n\n" for title, prompt in prompts_by_title.items())
    assert infer_anchors(repo, template) == [{"heading": title} for title in prompts_by_title]


def test_request_for_a_title_is_not_a_request_for_a_summary(repo):
    prompt = '<!-- Please give your PR a title in the form "area: short description". -->\n'
    assert infer_anchors(repo, prompt + WHY) == [{"heading": "Why"}]


def test_checklist_mode_follows_prompt(repo):
    sections = {
        f"## A (select one)\n{BOXES}": "one",
        f"## B\n<!-- Tick exactly one. -->\n{BOXES}": "one",
        "## C\n- [ ] Yes\n- [ ] No, it does not\n": "one",
        f"## D\nCheck one or more.\n{BOXES}": "any",
        f"## E\nCheck all that apply.\n{BOXES}": "any",
        f"## F\nAll boxes must be checked.\n{BOXES}": "all",
        f"## G\n_Tick a single box._\n{BOXES}": "one",
        f"## H (one only)\n{BOXES}": "one",
        f"## I\nPut an x in one box.\n{BOXES}": "one",
        f"## J\nCheck one or several.\n{BOXES}": "any",
        f"## New Pull Request Checklist\n{BOXES}": "any",
        f"## K\nConfirm all of the following.\n{BOXES}": "all",
        f"## L\nDescribe what you ran.\n{BOXES}": None,
    }
    assert [anchor.get("checklist") for anchor in infer_anchors(repo, "\n".join(sections))] == list(sections.values())


@pytest.mark.parametrize(
    ("template", "summary_anchor"),
    [
        (f"<!-- Describe your change. -->\n\n{BOXES}", LEAD_SUMMARY),
        (f"<!-- What did you change, and why? -->\n\n{BOXES}", LEAD_SUMMARY),
        (f"## Summary\n<!-- Why. -->\n\n{BOXES}", {"heading": "Summary", "lead": True}),
        (f"## Summary\n<!-- Why. -->\n\n---\n\nBefore you submit:\n\n{BOXES}", {"heading": "Summary", "lead": True}),
    ],
)
def test_summary_and_checklist_without_heading_are_both_required(repo, template, summary_anchor):
    assert infer_anchors(repo, template) == [summary_anchor, {"heading": "Checklist", "checklist": "any", "lead": True}]
    checked_boxes = BOXES.replace("[ ]", "[x]")
    expected_by_body = {
        f"Retries.\n\n{checked_boxes}": True,
        f"## Summary\nRetries.\n## Checks\n{checked_boxes}": True,
        checked_boxes: False,
        f"Retries.\n\n{BOXES}": False,
        "Retries.\n\n- [x] done": False,
    }
    files = {f"{index}.md": body for index, body in enumerate(expected_by_body)}
    results = repo.write(files).run_json("pr-body", *files).json["bodies"]
    assert [body["ok"] for body in results] == list(expected_by_body.values())


@pytest.mark.parametrize(
    ("footer", "expected_labels"),
    [
        ("Test plan:\n\n- Your steps", [{"label": "Test plan"}]),
        ("Notes:\n\n- Reviews take a week.", []),
        ("Our rules:\n\n- Be brief.\n- Be kind.", []),
    ],
)
def test_footer_label_with_placeholder_item_is_required(repo, footer, expected_labels):
    assert infer_anchors(repo, f"{WHY}---\n\n{footer}\n") == [{"heading": "Why"}, *expected_labels]


@pytest.mark.parametrize("separator", ["", "---\n\n"])
def test_trailing_label_after_optional_section_is_required(repo, separator):
    template = f"{WHY}## Screenshots\n\n{separator}Release Notes:\n\n- N/A or Added ...\n"
    assert infer_anchors(repo, template) == [{"heading": "Why"}, {"label": "Release Notes"}]
    assert repo.run("pr-body", stdin="## Why\nIt fails.\n\nRelease Notes:\n\n- N/A").exit_code == 0
    assert repo.run("pr-body", stdin=template.replace("<!-- The reason. -->", "It fails.")).exit_code == 1
