"""Bodies that answer a section in a way that its template offers."""

import pytest

from support.bodies import GOOD_REVIEW

ALTERNATIVES = "**If the schema changes:**\n\n- [ ] Step one\n\n**If it does not:**\n\nThe schema is unchanged."
KINDS = "- [ ] Bug fix (a change that breaks no caller)\n- [ ] New feature\n  - [ ] Behind a flag"
SUMMARY = "## Summary\n\nRetries uploads.\n\n"


@pytest.mark.parametrize(
    ("keys", "section", "accepted_answers", "rejected_answers"),
    [
        ("", ALTERNATIVES, ["The schema is unchanged.", "- [ ] Add the column"], [ALTERNATIVES, "- [ ] Step one"]),
        ("", "Describe the steps.\n\nor\n\nThe schema is unchanged.", ["The schema is unchanged."], ["or"]),
        ("", "No migration is needed.", ["No migration is needed."], [""]),
        ("", "<!-- No migration is needed. -->", ["No migration is needed."], [""]),
        ("", "No PR will be merged without this.", ["Ran it."], ["No PR will be merged without this."]),
        ("", "- Describe the steps.\n- Is it reversible?", ["- One step"], ["- Is it reversible?"]),
        ("", "Describe the steps.\n\nNone", ["Describe the steps.\n\nNone"], ["Describe the steps."]),
        ("", "Closes #", ["Closes #3"], ["Closes #"]),
        (
            ', checklist = "one"',
            KINDS,
            ["- [x] Bug fix", "- [x] New feature\n  - [x] Behind a flag"],
            [KINDS, KINDS.replace("[ ]", "[x]"), "- [x] done", f"{KINDS}\n- [x] done", "- [ ] New feature"],
        ),
        (
            ', checklist = "any"',
            f"Delete the options that are not relevant.\n\n{KINDS}",
            ["- [ ] New feature", "- Bug fix"],
            [KINDS, "- Something"],
        ),
        (', checklist = "all"', "- [ ] Step 1\n- [ ] Step 2", ["- [x] Add the column"], ["- [ ] Add it", "- [x] TODO"]),
        (
            ', one-of = ["online", "offline"]',
            "Pick one:\n\n- online: no lock\n- offline: needs a window",
            ["Pick one:\n\n- offline: needs a window", "Online", "- [ ] online\n- [x] offline"],
            ["Pick one:\n\n- online: no lock\n- offline: needs a window", "Banana"],
        ),
    ],
)
def test_section_accepts_only_answers(project, check_bodies, keys, section, accepted_answers, rejected_answers):
    anchors = f'[{{ heading = "Summary" }}, {{ heading = "Migration"{keys} }}]'
    config = f'[pr]\ntemplate = "t.md"\nresolves = "optional"\nvisible = {anchors}'
    project.write({"anchorgate.toml": config, "t.md": f"## Summary\n\n## Migration\n\n{section}\n"})
    answers = accepted_answers + rejected_answers
    results = check_bodies([f"{SUMMARY}## Migration\n\n{answer}\n" for answer in answers])
    assert [
        answer for answer, rules in zip(answers, results.values(), strict=True) if rules is None
    ] == accepted_answers


@pytest.mark.parametrize(
    ("anchor", "accepted_lines", "rejected_lines"),
    [
        ('heading = "Test"', ["## Tests", "## Tests run"], ["## Testimony"]),
        ('heading = "Type of change"', ["## Types of changes"], ["## Types"]),
        ('heading = "Dependencies"', ["## Dependency", "## Dependency (new)"], ["## Dependency graph"]),
        ('label = "Release Notes"', ["Release note:"], ["Release:"]),
    ],
)
def test_name_matches_in_singular_and_plural(project, check_bodies, anchor, accepted_lines, rejected_lines):
    project.write({"anchorgate.toml": f'[pr]\nresolves = "optional"\nvisible = [{{ {anchor} }}]'})
    results = check_bodies([f"{line}\nRetries." for line in accepted_lines + rejected_lines])
    assert list(results.values()) == [None] * len(accepted_lines) + [[]] * len(rejected_lines)


def test_plainly_stated_score_is_parsed(project):
    expected_by_text = {
        "unchanged at 72 from the last review - same scope": 72,
        "unchanged from prior review — 64.": 64,
        "unchanged from cycle 2, 64; same scope": 64,
        "unchanged. 72": 72,
        "unchanged. 3 files moved": None,
        "now 91": 91,
        "is now 91 that the gap is closed": 91,
        "holding at 72 in this round": 72,
        "72 unchanged from the last review": 72,
        "bumped to 91": 91,
        "revised: 91": 91,
        "42 unchanged files": None,
        "reduced to 3 files": None,
        "was 70, now 91": 91,
        "raised from 70 to 91": 91,
        "91, up from 70": 91,
        "prior 70 -> 91": 91,
        "unchanged from review 3, nothing new": None,
        "unchanged - 3 files": None,
        "now 3 tests fail": None,
        "down 15": None,
        "3 from the list": None,
    }
    files = {f"{index}.md": f"[IMPACT]: {text}" for index, text in enumerate(expected_by_text)}
    project.write({"anchorgate.toml": '[review]\nvisible = [{ label = "[IMPACT]", range = [0, 100] }]', **files})
    scores = [body["values"].get("IMPACT") for body in project.run_json("review-body", *files).json["bodies"]]
    assert dict(zip(expected_by_text, scores, strict=True)) == expected_by_text


def test_approval_allows_only_non_blocking_unchecked_items(check_bodies):
    non_blocking_sections = [
        "- [ ] Add jitter (non-blocking)",
        "- [ ] Nit: rename it",
        "- [ ] **Non-blocking** rename x",
        "- [ ] _Nit_ rename x",
        "- [ ] **Follow-up:** add jitter",
        "- [ ] Add jitter — not a blocker",
        "- [ ] Add jitter (does not block merge)",
        "- [ ] Add jitter; this can be a follow-up",
        "- [ ] Add jitter\n- [ ] Rename it\n\nNone of these block the merge.",
        "- [ ] Add jitter\n\nThis is non-blocking.",
        "**Non-blocking:**\n- [ ] Add jitter",
        "Two ideas, neither blocking:\n\n- [ ] Add jitter\n- [ ] Rename it",
        "### Optional\n- [ ] Add jitter",
    ]
    blocking_sections = [
        "- [ ] Use non-blocking I/O",
        "- [ ] Use **non-blocking** I/O",
        "- [ ] **Non-blocking I/O** is missing",
        "- [ ] **Optional** arguments must be validated",
        "Optional:\n- [ ] **Blocking** cap the delay",
        "- [ ] See [issue](https://example.com/31)",
        "- [ ] Make the delay optional",
        "- [ ] Cap the delay\n\nNon-blocking:\n- [ ] Add jitter",
        "Non-blocking:\n- [ ] Add jitter\n\nBefore merging:\n- [ ] Cap the delay",
        "One blocking and one non-blocking item:\n- [ ] Cap the delay",
        "Must fix:\n- [ ] Cap the delay\n\nIdeas:\n- [ ] Add jitter\n\nThese are optional.",
        "- [ ] Cap the delay\n\nThese are not optional.",
        "These are not optional:\n- [ ] Cap the delay",
    ]
    expected = {GOOD_REVIEW.replace("None.", section): None for section in non_blocking_sections}
    expected |= {GOOD_REVIEW.replace("None.", section): ["early-approval"] for section in blocking_sections}
    expected[GOOD_REVIEW.replace("None.", "- [ ] Add jitter").replace("Actions", "Actions (non-blocking)")] = None
    assert check_bodies(list(expected), "--state", "APPROVED", kind="review") == expected
