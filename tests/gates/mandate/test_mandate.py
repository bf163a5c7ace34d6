"""`anchorgate mandate`."""

from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anchorgate.config.loader import load_config
from anchorgate.gates.mandate.gate import check_mandate
from anchorgate.reporters.text import render_report
from support.bodies import GOOD_REVIEW
from support.github import FakeGitHub, Reply, Request, build_error_reply
from support.in_process import run_in_process
from support.pull_requests import (
    OLD_SHA,
    build_comment_event,
    build_review,
    build_review_request_event,
    build_timeline_event,
    build_user,
    format_time_ago,
    serve_pull_request,
)

FAMILIES_CONFIG = """
[mandate.families]
north = ["north-1", "@North-2", "north-app", "both"]
south = ["south-app[bot]", "south-1", "both"]
"""
FALLBACK_DUE_TIME = format_time_ago(days=7, minutes=5)
INVITE_DUE_TIME = format_time_ago(hours=2, minutes=5)
INVITATION = ("POST", "pulls/7/requested_reviewers", {"reviewers": ["south-1"], "team_reviewers": []})


class InProcessGitHub(FakeGitHub):
    """A client that calls the fake server directly, because running gh is too slow for the parametrized tests."""

    def send(self, method, path, body=None):
        response = self.handle_request(Request(method, path, {}, body, "api.github.com"))
        if isinstance(response, Reply):
            return response.content
        return response

    def get(self, path):
        return self.send("GET", path)

    get_all = get


class RunResult(NamedTuple):
    exit_code: int
    stdout: str
    writes: list


@pytest.fixture
def run_mandate(project):
    def run(*, invite=False, author="north-1", settings="", **pr_fields):
        project.write({"anchorgate.toml": f"[mandate]\n{settings}\n{FAMILIES_CONFIG}"})
        client = InProcessGitHub()
        serve_pull_request(client, author, **pr_fields)
        report = check_mandate(client, 7, load_config(None, directory=str(project.path)), invite=invite)
        return RunResult(report.exit_code, render_report(report), client.writes)

    return run


def test_approval_on_later_page_is_found(project, github):
    serve_pull_request(
        github, "north-1", reviews=[build_review("north-2", "COMMENTED", "")] * 130 + [build_review("south-1")]
    )
    result = project.write({"anchorgate.toml": FAMILIES_CONFIG}).run_json("mandate", "7")
    assert (result.exit_code, result.json["notes"]) == (0, ["PR 7 meets the mandate: approved by south-1"])


def test_engagement_on_later_page_is_found(project, github):
    serve_pull_request(
        github,
        "north-1",
        created_at=FALLBACK_DUE_TIME,
        timeline=[build_comment_event("north-2")] * 120 + [build_comment_event("south-1")],
    )
    result = project.write({"anchorgate.toml": FAMILIES_CONFIG}).run_json("mandate", "7")
    assert (result.exit_code, result.findings) == (1, [("missing-approval", "<PR 7>", None)])


@pytest.mark.parametrize(
    ("author", "reviews"),
    [
        ("north-1", [build_review("south-1")]),
        ("north-1", [build_review("person")]),
        ("person", [build_review("north-1")]),
        ("person", [build_review("other-person")]),
        (None, [build_review("north-1")]),
        (
            "north-1",
            [build_review("south-1"), build_review("south-1", "COMMENTED", ""), build_review("south-1", "PENDING", "")],
        ),
        ("north-1", [build_review("south-1", "CHANGES_REQUESTED"), build_review("south-1")]),
        ("north-1", [build_review("south-1", "DISMISSED"), build_review("south-1")]),
        ("north-1", [build_review("south-1", body=GOOD_REVIEW.replace("\n", "\r\n"))]),
    ],
)
def test_approval_from_outside_author_family_passes(run_mandate, author, reviews):
    result = run_mandate(invite=True, author=author, reviews=reviews, created_at=INVITE_DUE_TIME)
    assert result.exit_code == 0, result
    assert f"approved by {reviews[-1]['user']['login']}" in result.stdout
    assert not result.writes


@pytest.mark.parametrize(
    ("author", "reviews", "reason"),
    [
        ("north-1", [], "outside the family north of its author, north-1"),
        ("person", [], "other than its author, person"),
        ("person", [build_review("person")], "person approved, but is the author"),
        ("north-1", [build_review("north-2")], "north-2 approved, but is in the author's family"),
        ("north-app[bot]", [build_review("NORTH-1")], "is in the author's family"),
        ("north-1", [build_review("both")], "is in the author's family"),
        ("both", [build_review("south-1")], "is in the author's family"),
        ("north-1", [build_review("south-1", "DISMISSED")], "was dismissed"),
        ("north-1", [build_review("south-1"), build_review("south-1", "DISMISSED")], "was dismissed"),
        (
            "north-1",
            [build_review("south-1"), build_review("south-1", "CHANGES_REQUESTED")],
            "south-1 requests changes",
        ),
        (
            "north-1",
            [
                build_review("south-1", "CHANGES_REQUESTED", submitted_at="2026-03-02T11:00:00Z"),
                build_review("south-1"),
            ],
            "south-1 requests changes",
        ),
        ("north-1", [build_review("south-1", "COMMENTED")], "missing-approval"),
        ("north-1", [build_review("south-1", "PENDING", submitted_at=None)], "missing-approval"),
        ("north-1", [build_review(None)], "missing-approval"),
        ("north-1", [build_review("south-1", body="LGTM")], "rejects the review body"),
        ("north-1", [build_review("south-1", body=None)], "rejects the review body"),
        ("north-1", [build_review("south-1"), build_review("south-1", body="")], "rejects the review body"),
    ],
)
def test_invalid_approval_does_not_count(run_mandate, author, reviews, reason):
    result = run_mandate(author=author, reviews=reviews)
    assert result.exit_code == 1, result
    assert reason in result.stdout


def test_output_does_not_name_missing_hidden_anchor(run_mandate):
    result = run_mandate(reviews=[build_review("south-1", body=GOOD_REVIEW.replace("Depth Floor", "Depth"))])
    assert result.exit_code == 1
    assert "floor" not in result.stdout.lower()


def test_any_approval_body_is_valid_if_review_gate_is_disabled(run_mandate):
    assert run_mandate(settings="[review]\nenabled = false", reviews=[build_review("south-1", body="")]).exit_code == 0


def test_only_authors_exempts_other_reviewers_from_body_check(run_mandate):
    settings = '[review]\nonly-authors = ["south-*"]'
    exit_codes = [
        run_mandate(settings=settings, reviews=[build_review(login, body="")]).exit_code
        for login in ("person", "south-1")
    ]
    assert exit_codes == [0, 1]


STATES = st.sampled_from(["APPROVED", "CHANGES_REQUESTED", "COMMENTED", "DISMISSED", "PENDING"])


@given(st.lists(st.tuples(st.sampled_from(["north-1", "north-2", "south-1", "person"]), STATES)), st.booleans())
def test_reviews_from_author_family_do_not_affect_result(run_mandate, reviews, is_old):
    def get_exit_code(selected_reviews):
        return run_mandate(
            reviews=[build_review(*entry) for entry in selected_reviews],
            created_at=FALLBACK_DUE_TIME if is_old else INVITE_DUE_TIME,
        ).exit_code

    assert get_exit_code(reviews) == get_exit_code([entry for entry in reviews if not entry[0].startswith("north")])


@pytest.mark.parametrize(("commit", "expected_sha"), [(OLD_SHA, "aaaaaaa"), (None, "deleted")])
def test_stale_approval_is_reported_or_discounted(run_mandate, commit, expected_sha):
    reviews = [build_review("south-1", commit_id=commit)]
    counted, discounted = run_mandate(reviews=reviews), run_mandate(settings="discount-stale = true", reviews=reviews)
    assert (counted.exit_code, discounted.exit_code) == (0, 1)
    assert (
        f"stale-approval (warning) south-1 approved an older commit ({expected_sha}; the head is bbbbbbb)"
        in counted.stdout
    )
    assert f"south-1 approved an older commit ({expected_sha}" in discounted.stdout


def test_head_approval_suppresses_stale_approval_warning(run_mandate):
    result = run_mandate(reviews=[build_review("south-1", commit_id=OLD_SHA), build_review("person")])
    assert "note: south-1 approved an older commit" in result.stdout
    assert "stale-approval" not in result.stdout


@pytest.mark.parametrize(
    "pr_fields",
    [
        {},
        {"author": "person"},
        {"created_at": format_time_ago(days=30), "timeline": [build_timeline_event("ready_for_review", days=8)]},
        {"created_at": format_time_ago(hours=13), "settings": "fallback-days = 0.5"},
        {
            "reviews": [
                build_review("north-2"),
                build_review("linter[bot]", "COMMENTED"),
                build_review("south-1", "PENDING"),
            ]
        },
        {
            "timeline": [
                *map(build_comment_event, ("north-2", "github-actions[bot]", "person", None)),
                build_review_request_event("south-1"),
            ]
        },
    ],
)
def test_fallback_passes_without_engagement(run_mandate, pr_fields):
    result = run_mandate(**{"created_at": FALLBACK_DUE_TIME} | pr_fields)
    assert result.exit_code == 0, result
    assert "passes by fallback" in result.stdout


@pytest.mark.parametrize(
    "pr_fields",
    [
        {"created_at": format_time_ago(days=6, hours=23)},
        {"settings": "fallback-days = 1e300"},
        {"draft": True},
        {"closed_at": format_time_ago(days=6)},
        {
            "created_at": format_time_ago(days=30),
            "timeline": [build_timeline_event("ready_for_review", days=days) for days in (20, 1)],
        },
        {"timeline": [build_timeline_event("reopened", days=1)]},
        {"timeline": [build_comment_event("south-1")]},
        {"reviews": [build_review("south-app[bot]", "COMMENTED", "")]},
        {"reviews": [build_review("south-1", "DISMISSED")]},
        {"reviews": [build_review("south-1", body="LGTM")]},
        {"reviews": [build_review("person", "CHANGES_REQUESTED")]},
    ],
)
def test_fallback_does_not_apply(run_mandate, pr_fields):
    result = run_mandate(**{"created_at": FALLBACK_DUE_TIME} | pr_fields)
    assert result.exit_code == 1, result


def test_reviewer_is_invited_once_even_if_request_is_removed(project, github):
    serve_pull_request(github, "north-1", created_at=INVITE_DUE_TIME)
    first = project.write({"anchorgate.toml": FAMILIES_CONFIG}).run("mandate", "7", "--invite")
    assert (first.exit_code, github.writes) == (1, [INVITATION])
    assert "invited south-1" in first.stdout
    assert project.run("reviewers", "remove", "7", "--reviewer", "south-1").exit_code == 0
    assert "a review was already requested from south-1" in project.run("mandate", "7", "--invite").stdout
    assert [method for method, *_ in github.writes] == ["POST", "DELETE"]


@pytest.mark.parametrize(
    "pr_fields",
    [
        {"created_at": format_time_ago(minutes=31), "settings": "invite-hours = 0.5"},
        {
            "timeline": [
                build_review_request_event("north-2"),
                build_review_request_event("person"),
                build_timeline_event("review_requested"),
            ]
        },
    ],
)
def test_reviewer_is_invited_when_due(run_mandate, pr_fields):
    assert run_mandate(invite=True, **{"created_at": INVITE_DUE_TIME} | pr_fields).writes == [INVITATION]


@pytest.mark.parametrize(
    ("pr_fields", "reason"),
    [
        ({"created_at": format_time_ago(hours=1)}, "less than 2 hours"),
        ({"timeline": [build_timeline_event("ready_for_review", minutes=5)]}, "less than 2 hours"),
        ({"draft": True}, "it is a draft"),
        ({"closed_at": format_time_ago()}, "it is closed"),
        ({"reviews": [build_review("south-1", "CHANGES_REQUESTED")]}, "south-1 already engaged"),
        ({"requested_reviewers": [build_user("south-1")]}, "already requested from south-1"),
        ({"author": "both"}, "no login in another family"),
    ],
)
def test_invitation_is_skipped_with_reason(run_mandate, pr_fields, reason):
    result = run_mandate(invite=True, **{"created_at": INVITE_DUE_TIME} | pr_fields)
    assert reason in result.stdout
    assert not result.writes


def test_invitation_requires_invite_option(run_mandate):
    assert not run_mandate(created_at=INVITE_DUE_TIME).writes


def test_invitation_error_is_reported_with_findings(project, github):
    serve_pull_request(github, "north-1", created_at=INVITE_DUE_TIME)
    github.set_response(
        "POST", INVITATION[1], build_error_reply(422, "Reviews may only be requested from collaborators.")
    )
    result = project.write({"anchorgate.toml": FAMILIES_CONFIG}).run("mandate", "7", "--invite")
    assert (result.exit_code, github.writes) == (2, [INVITATION])
    assert "collaborators" in result.stderr
    assert "missing-approval" in result.stdout


@pytest.mark.parametrize("path", ["pulls/7", "pulls/7/reviews", "issues/7/timeline"])
def test_server_error_does_not_pass_by_fallback(project, github, path):
    serve_pull_request(github, "north-1", created_at=FALLBACK_DUE_TIME)
    github.set_response("GET", path, Reply(503, b"<html></html>"))
    result = project.write({"anchorgate.toml": FAMILIES_CONFIG}).run("mandate", "7")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "GitHub returned a server error" in result.stderr


def test_incomplete_response_exits_2_only_if_required_field_is_invalid(project, github):
    approval = {"user": {"login": "south-1"}, "state": "approved", "body": GOOD_REVIEW}
    pr_fields = {"user": {"login": "north-1"}}
    for response, reviews, settings, exit_code, expected_text in (
        (pr_fields, [approval], "", 0, "approved by south-1"),
        (pr_fields, [{"user": {"login": "south-1"}, "state": "APPROVED"}], "", 1, "rejects the review body"),
        (pr_fields | {"created_at": INVITE_DUE_TIME}, [], "", 1, "missing-approval"),
        (pr_fields, [approval], "discount-stale = true", 2, "has no head.sha"),
        ({}, [approval], "", 2, "has no user"),
        (pr_fields | {"created_at": "today"}, [], "", 2, "created_at is not an ISO 8601 timestamp"),
        (pr_fields, approval, "", 2, "is not a list"),
    ):
        github.set_response("GET", "pulls/7", response).set_response("GET", "pulls/7/reviews", reviews)
        project.write({"anchorgate.toml": f"[mandate]\n{settings}\n{FAMILIES_CONFIG}"})
        result = run_in_process(project, "mandate", "7")
        assert (result.exit_code, expected_text in repr(result)) == (exit_code, True), result


def test_missing_mandate_table_exits_2(project, github):
    result = project.run("mandate", "7")
    assert (result.exit_code, github.requests) == (2, [])
    assert "no [mandate] table" in result.stderr
