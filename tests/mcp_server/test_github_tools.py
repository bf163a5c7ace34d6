"""Tests the GitHub tools through the SDK's client and the real gh. Cases share a server, which is slow to start."""

from functools import partial

import pytest

from support.bodies import GOOD_REVIEW
from support.github import DISCONNECT, NO_RESPONSE, Reply, build_error_reply
from support.mcp_client import connect_to_server
from support.pull_requests import build_review, serve_pull_request

REVIEWS_PATH = "pulls/7/reviews"
CREATE_ARGUMENTS = {"action": "create", "pr_number": 7, "state": "APPROVED", "body": GOOD_REVIEW}
UPDATE_ARGUMENTS = {"action": "update", "pr_number": 7, "review_id": "80", "body": GOOD_REVIEW}
UNCHECKED_TASK_REVIEW = GOOD_REVIEW.replace("None.", "- [ ] Add a test for the limit.")
REJECTION_CODE = "PR_REVIEW_TEMPLATE_VALIDATION_FAILED"


@pytest.fixture
def server(project, github):
    with connect_to_server(project) as connection:
        yield connection


def test_rejected_review_sends_no_request(project, github, server):
    post_review = partial(server.call_tool, "manage_pr_review")
    for body in ("LGTM", GOOD_REVIEW.replace("Depth Floor", "Depth"), f"```\n{GOOD_REVIEW}```"):
        [expected] = project.run_json("review-body", stdin=body).json["bodies"]
        for arguments in (
            CREATE_ARGUMENTS,
            UPDATE_ARGUMENTS,
            {"action": "create", "state": "YES", "pr_number": "seven"},
        ):
            assert post_review(**arguments | {"body": body}) == expected["rejection"]
        assert "floor" not in str(expected["rejection"]).lower()

    invalid_score_response = post_review(**CREATE_ARGUMENTS | {"body": GOOD_REVIEW.replace(": 60", ": 9000")})
    assert invalid_score_response["code"] == REJECTION_CODE
    assert [(finding["rule"], finding["line"]) for finding in invalid_score_response["findings"]] == [
        ("anchor-value", 19)
    ]

    unchecked_task_response = post_review(**CREATE_ARGUMENTS | {"body": UNCHECKED_TASK_REVIEW})
    assert unchecked_task_response["code"] == REJECTION_CODE
    assert "required actions" not in str(unchecked_task_response).lower()

    assert "limit of 1 MiB" in post_review(**CREATE_ARGUMENTS | {"body": "x" * 2**21})["message"]

    for arguments, code, expected_message in [
        ({}, "MISSING", "action"),
        ({"action": "delete"}, "INVALID", "action"),
        ({"action": "create", "pr_number": "seven"}, "MISSING", "body"),
        (CREATE_ARGUMENTS | {"body": " \n"}, "MISSING", "body"),
        (CREATE_ARGUMENTS | {"body": ["text"]}, "INVALID", "body"),
        (CREATE_ARGUMENTS | {"state": None}, "MISSING", "state"),
        (CREATE_ARGUMENTS | {"state": "APPROVE"}, "INVALID", 'did you mean "APPROVED"'),
        (CREATE_ARGUMENTS | {"pr_number": None}, "MISSING", "pr_number"),
        *((CREATE_ARGUMENTS | {"pr_number": number}, "INVALID", "pr_number") for number in (0, 7.5, True, "7/../8")),
        (CREATE_ARGUMENTS | {"reviewId": "80"}, "INVALID", 'did you mean "review_id"'),
        (UPDATE_ARGUMENTS | {"review_id": None}, "MISSING", "review_id"),
        (UPDATE_ARGUMENTS | {"review_id": ""}, "MISSING", "review_id"),
        (UPDATE_ARGUMENTS | {"pr_number": None}, "MISSING", "pr_number"),
    ]:
        response = post_review(**arguments)
        assert (response["error"], response["code"]) == ("Bad Request", f"{code}_ARGUMENTS"), arguments
        assert expected_message in response["message"]
    assert github.requests == []


def test_valid_review_is_posted_verbatim(project, github, server):
    github.set_response("POST", REVIEWS_PATH, build_review("me"))
    assert server.call_tool("manage_pr_review", **CREATE_ARGUMENTS) == {
        "message": "Posted the review on PR 7.",
        "reviewId": "PRR_80",
        "databaseId": 80,
        "state": "APPROVED",
        "url": build_review("me")["html_url"],
        "submittedAt": build_review("me")["submitted_at"],
    }
    project.write({"notes": "private"})
    states_and_bodies = [
        ("REQUEST_CHANGES", UNCHECKED_TASK_REVIEW),
        ("REQUEST_CHANGES", f"--help $(touch made) `id` {{owner}} é😀\r\n\r\n{GOOD_REVIEW}"),
        *(("COMMENT", text) for text in ("@notes", "-", "true", "12")),
    ]
    for state, body in states_and_bodies:
        server.call_tool("manage_pr_review", **CREATE_ARGUMENTS | {"state": state, "body": body, "pr_number": "7"})
    sent_reviews = [(request.body["event"], request.body["body"]) for request in github.requests]
    assert sent_reviews == [("APPROVE", GOOD_REVIEW), *states_and_bodies]
    assert not (project.path / "made").exists()


def test_update_resolves_review_id_and_validates_against_existing_state(github, server):
    update_review = partial(server.call_tool, "manage_pr_review", **UPDATE_ARGUMENTS)
    serve_pull_request(github, "author", reviews=[build_review("other", id=79, node_id="PRR_79"), build_review("me")])
    github.set_response("PUT", f"{REVIEWS_PATH}/80", build_review("me"))
    nodes = {"PRR_80": {"pullRequest": {"number": 7}}, "I_1": {}}
    github.set_response("POST", "/graphql", lambda request: {"data": {"node": nodes[request.body["variables"]["id"]]}})

    def get_updated_bodies():
        return [body["body"] for method, _, body in github.writes if method == "PUT"]

    for id_arguments in ({}, {"review_id": 80}, {"review_id": "PRR_80"}, {"review_id": "PRR_80", "pr_number": None}):
        assert update_review(**id_arguments)["databaseId"] == 80
    for id_arguments in ({"review_id": "80/../79"}, {"review_id": "I_1", "pr_number": None}):
        assert update_review(**id_arguments)["code"] == "REVIEW_NOT_FOUND"

    github.set_response("GET", f"{REVIEWS_PATH}/80", build_review("me"))
    assert update_review(body="LGTM", state="COMMENT")["code"] == REJECTION_CODE
    assert update_review(body=UNCHECKED_TASK_REVIEW)["code"] == REJECTION_CODE
    assert get_updated_bodies() == [GOOD_REVIEW] * 4

    github.set_response("GET", f"{REVIEWS_PATH}/80", build_review("me", "CHANGES_REQUESTED"))
    update_review(body=UNCHECKED_TASK_REVIEW)
    github.set_response("GET", f"{REVIEWS_PATH}/80", build_review("me", "COMMENTED"))
    update_review(body="A plain remark.", state="COMMENT")
    assert get_updated_bodies()[4:] == [UNCHECKED_TASK_REVIEW, "A plain remark."]


def test_unknown_review_id_is_not_found(github, server):
    update_review = partial(server.call_tool, "manage_pr_review", **UPDATE_ARGUMENTS)
    for method in ("GET", "PUT"):
        github.set_response(method, f"{REVIEWS_PATH}/80", build_error_reply(404, "Not Found"))
    error = {"type": "NOT_FOUND", "message": "Could not resolve to a node with the global id of 'PRR_0'"}
    github.set_response("POST", "/graphql", {"data": {"node": None}, "errors": [error]})
    for arguments in ({}, {"body": UNCHECKED_TASK_REVIEW}, {"review_id": "PRR_0", "pr_number": None}):
        assert update_review(**arguments)["code"] == "REVIEW_NOT_FOUND"

    github.set_response("PUT", f"{REVIEWS_PATH}/80", build_error_reply(403, "Forbidden"))
    assert update_review()["code"] == "GH_CLI_ERROR"


def test_failed_post_is_reported_and_not_retried(project, github):
    project.env["ANCHORGATE_GH_TIMEOUT"] = "5"
    failures = [
        (
            build_error_reply(422, "Unprocessable Entity", errors=["Can not approve your own pull request"]),
            "your own pull",
        ),
        (Reply(502, b"<html></html>"), "HTTP 502"),
        (DISCONNECT, "EOF"),
        (NO_RESPONSE, "did not answer"),
    ]
    with connect_to_server(project) as server:
        for request_count, (failure, expected_message) in enumerate(failures, 1):
            github.set_response("POST", REVIEWS_PATH, failure)
            response = server.call_tool("manage_pr_review", **CREATE_ARGUMENTS)
            assert (response["error"], response["code"]) == ("GitHub CLI command failed", "GH_CLI_ERROR")
            assert expected_message in response["message"]
            assert len(github.requests) == request_count


def test_reviewers_are_added_and_removed(github, server):
    change_reviewers = partial(server.call_tool, "manage_pr_reviewers", pr_number=7, action="add")
    for arguments in (
        {},
        {"reviewers": [], "team_reviewers": []},
        {"reviewers": "one"},
        {"reviewers": [1]},
        {"reviewers": ["one"], "action": "invite"},
        {"reviewers": ["one"], "pr_number": None},
    ):
        assert change_reviewers(**arguments)["error"] == "Bad Request"
    assert github.requests == []

    serve_pull_request(github, "author")
    reviewer_arguments = {"reviewers": ["-x; id", "one"], "team_reviewers": ["core", "docs"]}
    add_response = change_reviewers(reviewers=["-x; id", "@one"], team_reviewers=["acme/core", "docs"])
    assert add_response == {"message": add_response["message"], "pr_number": 7, **reviewer_arguments}
    change_reviewers(action="remove", **reviewer_arguments)
    assert [(request.method, request.body) for request in github.requests] == [
        ("POST", reviewer_arguments),
        ("DELETE", reviewer_arguments),
    ]

    github.set_response("POST", "pulls/7/requested_reviewers", build_error_reply(403, "Must have push access"))
    assert change_reviewers(reviewers=["one"]) == {
        "error": "GitHub CLI command failed",
        "code": "GH_CLI_ERROR",
        "message": "GitHub rejected POST pulls/7/requested_reviewers: Must have push access (HTTP 403)",
        "details": "gh: Must have push access (HTTP 403)",
    }
