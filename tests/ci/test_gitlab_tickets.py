"""GitLab's closing pattern and ticket forms."""

import re

import pytest

from support.bodies import GOOD_PR
from support.ci import Change, get_rule_ids

ISSUE_URL = "https://code.example.com/shop/backend/api/-/issues/12"


def replace_ticket_line(ticket_line):
    return re.sub(r"Resolves #\d+", ticket_line, GOOD_PR)


@pytest.mark.parametrize(
    ("sentence", "expected_tickets"),
    [
        ("Implements #7 in part.", ["#7"]),
        ("This does not fix issue #7.", ["#7"]),
        ("Closing: issues #7, api#8 and shop/backend/api#9 for now.", ["#7", "api#8", "shop/backend/api#9"]),
        ("Fixing PAY-3, https://example.com/page, GL-7", ["#7"]),
        ("It fixed https://gitlab.com/shop/api/-/work_items/7.", ["shop/api#7"]),
        ("CLOSES #7", []),
        ("Closes:#7", []),
        ("The implementation #7 prefixes #8.", []),
        ("Closes gh-7, fixes !7 and fixes https://gitlab.com/shop/api/-/merge_requests/7", []),
        ("Fixes https://github.com/shop/api/issues/7", []),
    ],
)
def test_closing_pattern(repo, sentence, expected_tickets):
    result = Change(repo).run_gitlab_pipeline(f"{sentence}\n\n{GOOD_PR}")
    assert result.json["bodies"][0]["closes"][:-1] == expected_tickets
    assert get_rule_ids(result).count("closing-keyword") == len(expected_tickets)
    assert ("GitLab would close" in result.stdout) == bool(expected_tickets)


@pytest.mark.parametrize(
    ("ticket_line", "expected_exit_code"),
    [
        (f"Resolves {ISSUE_URL}", 0),
        ("Resolves api#12", 0),
        ("Resolves #12, #13 and shop/backend/api#14.", 0),
        ("RESOLVES #12", 1),
        ("Resolves PAY-12", 1),
        ("Resolves #12 or #13", 1),
    ],
)
def test_ticket_line(repo, ticket_line, expected_exit_code):
    assert Change(repo).run_gitlab_pipeline(replace_ticket_line(ticket_line)).exit_code == expected_exit_code


def test_local_run_uses_syntax_of_configured_ci(project):
    project.write({"body.md": replace_ticket_line(f"Resolves {ISSUE_URL}")})
    assert project.run("pr-body", "body.md").exit_code == 1
    project.write({".gitlab-ci.yml": ""})
    assert project.run("pr-body", "body.md").exit_code == 0
    project.write({".github/workflows/test.yml": ""})
    assert project.run("pr-body", "body.md").exit_code == 1
