"""`anchorgate reviewers`, using the real gh and a fake API server."""

from pathlib import Path

import pytest

from support.github import REPOSITORY, Reply, build_error_reply
from support.pull_requests import build_user, serve_pull_request

REVIEWERS_PATH = "pulls/7/requested_reviewers"


@pytest.fixture(autouse=True)
def pull_request(github):
    return serve_pull_request(github, "author")


def test_users_and_teams_are_sent_in_one_request(project, github):
    reviewer_options = ("--reviewer", "one, @two", "--reviewer", "one")
    result = project.run("reviewers", "add", "7", *reviewer_options, "--team", "@acme/core", "--team", "docs")
    assert result.stdout == "Requested a review of PR 7 from one, two, the team core and the team docs.\n"
    assert github.writes == [
        ("POST", REVIEWERS_PATH, {"reviewers": ["one", "two"], "team_reviewers": ["core", "docs"]})
    ]
    assert len(github.requests) == 1


def test_team_is_removed_without_users(project, github):
    result = project.run_json("reviewers", "remove", "7", "--team", "acme/core")
    assert (result.exit_code, result.json["pr_number"], result.json["team_reviewers"]) == (0, 7, ["core"])
    assert github.writes == [("DELETE", REVIEWERS_PATH, {"reviewers": [], "team_reviewers": ["core"]})]


def test_names_are_passed_to_gh_as_data(project, github):
    names = ["--help", "-X", "$(touch made)", "a'; touch made; '", "{owner}", "true", "12", "é\x1b[31m"]
    project.write({"notes": "private"})
    result = project.run("reviewers", "remove", "7", "--reviewer=@notes", *(f"--reviewer={name}" for name in names))
    assert github.requests[0].body["reviewers"] == ["notes", *names]
    assert not (project.path / "made").exists()
    assert "\x1b" not in result.stdout


@pytest.mark.parametrize(
    "arguments",
    [
        ["#7", "--repo", REPOSITORY],
        [f"{REPOSITORY}#7"],
        [f"https://github.com/{REPOSITORY}/pull/7/files?w=1"],
    ],
)
def test_pr_argument_formats(project, arguments):
    result = project.run("reviewers", "add", *arguments, "--reviewer", "one", env={"GH_REPO": "other/repository"})
    assert result.exit_code == 0, result


@pytest.mark.parametrize(
    ("remote", "hosts"),
    [
        (f"https://github.com/{REPOSITORY}.git", ["api.github.com"]),
        (f"https://git.example.com/{REPOSITORY}.git", ["git.example.com"] * 2),
    ],
)
def test_repository_and_host_are_detected_from_remote(repo, github, remote, hosts):
    hosts_config = "".join(f"{host}:\n  user: me\n  oauth_token: dummy\n" for host in ("github.com", "git.example.com"))
    Path(repo.env["GH_CONFIG_DIR"], "hosts.yml").write_text(hosts_config, encoding="utf-8")
    github.set_response("POST", "/graphql", {"data": {"repository": {"url": remote.removesuffix(".git")}}})
    repo.env["GH_REPO"] = ""
    assert "pass --repo" in repo.run("reviewers", "add", "7", "--reviewer", "one").stderr
    repo.run_git("remote", "add", "origin", remote)
    assert repo.run("reviewers", "add", "7", "--reviewer", "one").exit_code == 0
    assert [request.host for request in github.requests] == hosts


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["7"], "at least one reviewer or team"),
        (["7", "--reviewer", ""], "is empty"),
        (["7", "--team", "acme/"], "is empty"),
        (["0", "--team", "core"], "not a pull request's number"),
        (["7/../8", "--team", "core"], "not a pull request's number"),
        (["7", "--team", "core", "--repo", "widgets"], "invalid repository"),
    ],
)
def test_invalid_arguments_send_no_request(project, github, arguments, cause):
    result = project.run("reviewers", "add", *arguments)
    assert (result.exit_code, result.stdout, github.requests) == (2, "", [])
    assert cause in result.stderr


def test_api_error_includes_gh_stderr(project, github):
    github.set_response(
        "POST", REVIEWERS_PATH, build_error_reply(422, "Reviews may only be requested from collaborators.")
    )
    result = project.run_json("reviewers", "add", "7", "--reviewer", "one")
    assert (result.exit_code, result.json["code"], len(github.requests)) == (2, "GH_CLI_ERROR", 1)
    assert result.json["details"] == "gh: Reviews may only be requested from collaborators. (HTTP 422)"


def test_login_ignored_by_github_exits_2(project, github, pull_request):
    github.set_response(
        "POST",
        REVIEWERS_PATH,
        Reply(201, pull_request | {"requested_reviewers": [build_user("One"), build_user("Helper")]}),
    )
    result = project.run("reviewers", "add", "7", "--reviewer", "one,typo,helper-app[bot]")
    assert result.exit_code == 2
    assert "GitHub did not add typo to PR 7, so check the spelling; the others were requested" in result.stderr


@pytest.mark.parametrize("response", [{}, [], {"requested_reviewers": ["reader"]}])
def test_malformed_response_to_successful_request_exits_0(project, github, response):
    github.set_response("POST", "pulls/7/requested_reviewers", response)
    assert project.run("reviewers", "add", "7", "--reviewer", "reader").exit_code == 0


@pytest.mark.parametrize(
    ("login", "expected_login"),
    [
        ("app/helper", "helper[bot]"),
        (" @App/helper ", "helper[bot]"),
        ("app/helper[bot]", "helper[bot]"),
        ("helper[bot]", "helper[bot]"),
        ("apple", "apple"),
    ],
)
def test_login_is_sent_in_rest_api_form(project, github, login, expected_login):
    result = project.run_json("reviewers", "add", "7", "--reviewer", login, "--reviewer", expected_login)
    assert (result.exit_code, result.json["reviewers"]) == (0, [expected_login])
    assert github.requests[0].body["reviewers"] == [expected_login]
