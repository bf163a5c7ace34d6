"""`anchorgate ci` with a token, using the real gh and a fake API server."""

import pytest

from support.bodies import GOOD_PR, GOOD_REVIEW
from support.ci import TICKET_COMMENT, Change, get_notes, get_rule_ids
from support.github import DISCONNECT, REPOSITORY, Reply, build_error_reply
from support.pull_requests import build_review, serve_pull_request

MANDATE_CONFIG = '[mandate.families]\none = ["writer"]\nother = ["reader"]\n'


@pytest.mark.parametrize(
    ("event_body", "current_body", "exit_code"), [("", GOOD_PR, 0), (GOOD_PR, None, 1)], ids=["fixed", "emptied"]
)
def test_rerun_fetches_current_body(repo, github, event_body, current_body, exit_code):
    change = Change(repo)
    github.set_response("GET", "pulls/7", change.build_pull_request(current_body))
    result = change.run_pr_event(event_body, env={"CLICOLOR_FORCE": "1", "GH_FORCE_TTY": "1", "GH_REPO": "some/other"})
    assert (result.exit_code, get_notes(result)) == (exit_code, "")
    assert [(request.method, request.path) for request in github.requests] == [("GET", "pulls/7")]


def test_rerun_does_not_keep_stale_exemption(repo, github):
    change = Change(repo, {"anchorgate.toml": "[pr]\nskip-drafts = true"})
    github.set_response("GET", "pulls/7", change.build_pull_request(""))
    assert (
        change.run_github_event("pull_request", {"pull_request": change.build_pull_request("", draft=True)}).exit_code
        == 1
    )


@pytest.mark.parametrize("config", ["[pr]", ""])
def test_rerun_after_target_branch_change_exits_2(repo, github, config):
    change = Change(repo, {"anchorgate.toml": config})
    github.set_response("GET", "pulls/7", change.build_pull_request())
    result = change.run_github_event(
        "pull_request", {"pull_request": change.build_pull_request(base={"ref": "v1", "sha": change.base})}
    )
    assert (result.exit_code, 'now targets "main"' in result.stderr) == (2, True)


@pytest.mark.parametrize(("state", "exit_code"), [("APPROVED", 1), ("DISMISSED", 0)])
def test_rerun_fetches_current_review(repo, github, state, exit_code):
    change = Change(repo)
    github.set_response("GET", "pulls/7", change.build_pull_request()).set_response(
        "GET", "pulls/7/reviews/80", build_review("reader", state, "Fine.")
    )
    assert change.run_review_event(build_review("reader", "approved", GOOD_REVIEW)).exit_code == exit_code


def test_requests_go_to_enterprise_server(repo, github):
    change = Change(repo)
    github.set_response("GET", "pulls/7", change.build_pull_request())
    assert change.run_pr_event(env={"GITHUB_SERVER_URL": "https://git.example.com"}).exit_code == 0
    assert [request.host for request in github.requests] == ["git.example.com"]


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (build_error_reply(403, "API rate limit exceeded"), "rate limit"),
        (build_error_reply(401, "Bad credentials"), "Bad credentials"),
        (Reply(503, b"<html>"), "503"),
        (Reply(200, b"<html>"), "not JSON"),
        (Reply(200, {}), "has no body"),
        (DISCONNECT, "could not complete"),
    ],
)
def test_api_error_exits_2_and_files_are_still_checked(repo, github, response, cause):
    github.set_response("GET", "pulls/7", response)
    result = Change(repo, head={"new.py": TICKET_COMMENT}).run_pr_event()
    assert (result.exit_code, result.json["bodies"], get_rule_ids(result)) == (2, [], ["ticket-ref"])
    assert cause in result.stderr


def test_mandate_uses_base_config_and_all_review_pages(repo, github):
    change = Change(repo, {"anchorgate.toml": MANDATE_CONFIG}, {"anchorgate.toml": ""})
    serve_pull_request(github, "writer")
    result = change.run_pr_event()
    assert (result.exit_code, result.json["checked"]["mandates"]) == (1, 1)
    assert "removes the [mandate] policy" in result.stdout

    skipped = change.run_pr_event(GOOD_PR, "--skip-mandate")
    assert (skipped.exit_code, "mandate was not checked" in get_notes(skipped)) == (0, True)

    comment_reviews = [build_review("reader", "COMMENTED", "")] * 110
    serve_pull_request(github, "writer", reviews=[*comment_reviews, build_review("reader"), *comment_reviews])
    assert change.run_pr_event().exit_code == 0
    assert change.run_review_event(build_review("reader", "approved")).json["checked"] == {"mandates": 1}


def test_missing_api_fields_fall_back_to_event_payload(repo, github):
    change = Change(repo, {"anchorgate.toml": "[pr]\n[review]"})
    del repo.env["GH_REPO"]
    github.set_response("GET", "pulls/7", {"body": GOOD_PR}).set_response("GET", "pulls/7/reviews/80", {"body": "Why?"})
    event = {"number": 7, "pull_request": {"body": ""}, "repository": {"full_name": REPOSITORY}}
    no_repository_env = {"GITHUB_REPOSITORY": ""}
    assert change.run_github_event("pull_request", event, env=no_repository_env).exit_code == 0
    comment_result = change.run_github_event(
        "pull_request_review", event | {"review": {"id": 80, "state": "commented"}}, env=no_repository_env
    )
    assert (comment_result.exit_code, comment_result.json["skipped"]) == (0, {"plain_comment": 1})

    github.requests.clear()
    result = change.run_github_event("pull_request", {"pull_request": {"body": ""}}, "--comment")
    assert (result.exit_code, github.requests, "with no number" in get_notes(result)) == (1, [], True)


def test_mandate_without_token_exits_2(repo):
    result = Change(repo, {"anchorgate.toml": MANDATE_CONFIG}).run_pr_event()
    assert (result.exit_code, "set GH_TOKEN" in result.stderr) == (2, True)
