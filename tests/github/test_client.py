"""`GitHubClient`, using the real gh and a fake API server."""

import os
from unittest import mock

import pytest

from anchorgate.core.errors import CannotCheck
from anchorgate.github.client import GhError, GitHubClient
from support.github import DISCONNECT, NO_RESPONSE, Reply, build_error_reply
from support.github_api_spec import API_SPEC_PATH, find_spec_violations

REVIEWS_PATH = "pulls/7/reviews"


@pytest.fixture
def client(github, project):
    with mock.patch.dict(os.environ, project.env, clear=True):
        yield GitHubClient()


def test_get_all_fetches_every_page(client, github):
    reviews = [{"id": 2**40 + number, "body": "a\nb\u2028é"} for number in range(1, 251)]
    github.set_response("GET", REVIEWS_PATH, reviews)
    assert client.get_all(REVIEWS_PATH) == reviews
    assert len(github.requests) == 3


@pytest.mark.parametrize(("count", "item_count", "request_count"), [(0, 0, 0), (5, 5, 1), (130, 130, 2), (900, 250, 3)])
def test_get_first_fetches_only_required_pages(client, github, count, item_count, request_count):
    github.set_response("GET", "pulls", [{"number": number} for number in range(250)])
    assert [pull_request["number"] for pull_request in client.get_first(count, "pulls", state="all")] == list(
        range(item_count)
    )
    assert len(github.requests) == request_count


def test_error_on_later_page_raises(client, github):
    github.set_response(
        "GET",
        REVIEWS_PATH,
        lambda request: build_error_reply(502, "Bad Gateway") if "page" in request.query else [{"id": 1}] * 150,
    )
    with pytest.raises(GhError, match="server error"):
        client.get_all(REVIEWS_PATH)


def test_forced_color_does_not_affect_response(client, github):
    os.environ |= {"CLICOLOR_FORCE": "1", "GH_FORCE_TTY": "1"}
    github.set_response("GET", "pulls/7", {"number": 7}).set_response("GET", REVIEWS_PATH, [{"id": 1}])
    assert (client.get("pulls/7"), client.get_all(REVIEWS_PATH)) == ({"number": 7}, [{"id": 1}])


def test_write_accepts_empty_body_and_response(client, github):
    github.set_response("DELETE", "issues/comments/3", Reply(204))
    assert client.send("DELETE", "issues/comments/3") is None
    assert github.writes == [("DELETE", "issues/comments/3", None)]


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (build_error_reply(403, "API rate limit exceeded for user ID 1."), "rate limit exceeded; try again later"),
        (build_error_reply(429, "Too Many Requests"), "rate limit exceeded; try again later"),
        (
            build_error_reply(403, "Resource not accessible by integration"),
            "rejected POST pulls/7/reviews: Resource not",
        ),
        (Reply(503, b"<html>Unicorn</html>"), "server error.*may have succeeded"),
        (Reply(200, b"<html>Sign in</html>"), "not JSON"),
        (DISCONNECT, "could not complete.*may have succeeded"),
        (NO_RESPONSE, "did not answer.*may have succeeded"),
    ],
)
def test_failed_write_names_cause_and_is_not_retried(client, github, response, cause):
    os.environ["ANCHORGATE_GH_TIMEOUT"] = "4" if response is NO_RESPONSE else ""
    github.set_response("POST", REVIEWS_PATH, response)
    with pytest.raises(GhError, match=cause):
        client.send("POST", REVIEWS_PATH, {"body": "text", "event": "COMMENT"})
    assert len(github.writes) == 1


@pytest.mark.parametrize(
    ("variable", "value", "cause"),
    [
        ("PATH", "", "cannot run gh"),
        ("GH_TOKEN", "", "gh auth login"),
        ("ANCHORGATE_GH_TIMEOUT", "soon", "number of seconds"),
    ],
)
def test_startup_failure_names_cause(client, github, variable, value, cause):
    os.environ |= {"GH_ENTERPRISE_TOKEN": "", variable: value}
    with pytest.raises(CannotCheck, match=cause):
        client.get("pulls/7")
    assert not github.requests


def test_repository_can_include_host(client, github):
    github.set_response("GET", "pulls/7", {"number": 7})
    GitHubClient("git.example.com/acme/widgets").get("pulls/7")
    assert github.requests[0].host == "git.example.com"


@pytest.mark.skipif(not API_SPEC_PATH.exists(), reason="needs @octokit/openapi")
@pytest.mark.parametrize(
    ("method", "path", "query", "body"),
    [
        ("GET", "pulls/7/verdicts", {}, None),
        ("GET", "pulls/seven", {}, None),
        ("GET", "pulls", {"state": "merged"}, None),
        ("GET", "pulls", {"size": "5"}, None),
        ("POST", REVIEWS_PATH, {}, {"event": "APPROVED"}),
        ("POST", REVIEWS_PATH, {}, {"text": "misnamed"}),
        ("PUT", f"{REVIEWS_PATH}/1", {}, None),
    ],
)
def test_fake_server_detects_requests_that_violate_api_spec(method, path, query, body):
    assert find_spec_violations(method, f"/repos/acme/widgets/{path}", query, body)
