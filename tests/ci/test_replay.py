"""`anchorgate replay`."""

import threading

import pytest

from support.bodies import GOOD_PR
from support.ci import HIDDEN_ANCHOR, TEMPLATE_FILES, VALID_TEMPLATE_BODY
from support.github import build_error_reply
from support.pull_requests import build_review, build_user
from support.terminal import run_in_terminal


def serve_pull_requests(github, *pull_requests):
    """Each of `pull_requests` is a body and its reviews, newest first."""
    list_items = []
    for number, (body, reviews) in zip(range(len(pull_requests), 0, -1), pull_requests, strict=True):
        list_items.append({"number": number, "body": body, "user": build_user("writer"), "title": HIDDEN_ANCHOR})
        github.set_response("GET", f"pulls/{number}/reviews", reviews)
    github.set_response("GET", "pulls", list_items)


def test_output_lists_rejected_bodies_and_reasons(project, github):
    reviews = [
        build_review("a"),
        build_review("b", body="[IMPACT]: 900", id=81),
        build_review("c", "COMMENTED", ""),
        build_review("d", "PENDING"),
    ]
    serve_pull_requests(
        github, (GOOD_PR, reviews), (GOOD_PR.replace("Evidence:", ""), []), (GOOD_PR.replace("## Deltas", ""), [])
    )
    result = project.run("replay")
    lines = result.stdout.splitlines()
    assert (result.exit_code, github.writes) == (1, [])
    assert lines[0].startswith('<PR #3 review 81 by b>: missing "[ARCH_ALIGNMENT]"; ')
    assert "[IMPACT] is 900" in lines[0]
    assert lines[1:8] == [
        '<PR #2 by writer>: missing "Evidence"',
        "<PR #1 by writer>: does not follow its template",
        "",
        "2 of 3 PR bodies would be rejected (67%)",
        '      1  missing "Evidence"',
        "      1  does not follow its template",
        "1 of 2 review bodies would be rejected (50%)",
    ]
    assert lines[-1].endswith("Skipped 1 plain comment.")


def test_last_option_paginates_and_unconfigured_kind_is_not_fetched(project, github):
    serve_pull_requests(github, *[(GOOD_PR, [])] * 130, (None, []))
    result = project.write({"next.toml": "[pr]"}).run_json("replay", "--last", "130", "--config", "next.toml")
    assert (result.exit_code, result.json["checked"]) == (0, {"pr_bodies": 130})
    assert [(request.path, request.query["state"]) for request in github.requests] == [("pulls", "all")] * 2
    assert "no [review] table" in result.json["notes"][0]


def test_warning_severity_gives_same_output_as_error_severity(project, github):
    serve_pull_requests(github, (GOOD_PR, [build_review("a", body="[IMPACT]: 900")]), ("Adds retries.", []))
    expected = project.write({"anchorgate.toml": "[pr]\n[review]"}).run("replay")
    config = '[pr]\nseverity = "warning"\n[review]\nseverity = "warning"'
    result = project.write({"anchorgate.toml": config}).run("replay")
    assert (result.exit_code, result.stdout) == (1, expected.stdout)
    assert "1 of 2 PR bodies would be rejected" in result.stdout
    assert "1 of 1 review body would be rejected" in result.stdout


def test_all_review_pages_are_fetched(project, github):
    serve_pull_requests(github, (GOOD_PR, [build_review("a", id=number) for number in range(120)]))
    assert project.run_json("replay").json["checked"] == {"pr_bodies": 1, "review_bodies": 120}


@pytest.mark.parametrize("format", ["text", "json", "github", "sarif", "gitlab"])
def test_output_names_no_hidden_anchor(project, github, format):
    serve_pull_requests(
        github, (VALID_TEMPLATE_BODY, []), ("## Plan\n\nRetry.", []), (f"## Plan\n\nRetry.\n\n## {HIDDEN_ANCHOR}", [])
    )
    rejected = project.write(TEMPLATE_FILES).run("replay", "--format", format)
    invalid_policy = project.write({"template.md": "## Plan"}).run("replay", "--format", format)
    assert (rejected.exit_code, invalid_policy.exit_code) == (1, 2)
    assert HIDDEN_ANCHOR not in repr(rejected) + repr(invalid_policy)


def test_rate_limit_exits_2_with_partial_results(project, github):
    serve_pull_requests(github, (None, []), *[(GOOD_PR, build_error_reply(403, "API rate limit exceeded"))] * 60)
    result = project.run("replay")
    assert (result.exit_code, "rate limit" in result.stderr) == (2, True)
    assert result.stdout.startswith("<PR #61 by writer>: missing")
    assert len(github.requests) < 25


def test_repository_without_pull_requests(project, github):
    serve_pull_requests(github)
    assert project.run("replay").stdout == "Checked 0 PR bodies, 0 review bodies (the last 0 pull requests): clean.\n"
    assert project.run("replay", "--last", "0").exit_code == 2


def test_slow_replay_shows_progress_bar_in_terminal(project, github):
    serve_pull_requests(github, (GOOD_PR, lambda _: threading.Event().wait(0.7) or []), (GOOD_PR, []))
    assert "1/2" in run_in_terminal(project, "replay")
