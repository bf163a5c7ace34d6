"""`anchorgate ci` in GitLab pipelines."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from support.bodies import GOOD_PR
from support.ci import NULL_SHA, TICKET_COMMENT, Change, get_notes, get_rule_ids

FILLER = "Some words.\n\n" * 300
VALID_ONLY_IF_TRUNCATED = GOOD_PR + FILLER + "It fixes #99 too.\n"
API_PATH = "/api/v4/projects/31/merge_requests/7"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers["JOB-TOKEN"], self.headers["PRIVATE-TOKEN"]))
        status, content = self.server.responses.pop(0)
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(content if isinstance(content, bytes) else json.dumps(content).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def gitlab(project):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.responses = [], []
        api_url = f"http://127.0.0.1:{server.server_port}/api/v4"
        project.env |= {"CI_API_V4_URL": api_url, "CI_JOB_TOKEN": "job-secret", "no_proxy": "*"}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def build_merge_request_response(description, author="writer"):
    return 200, {"iid": 7, "description": description, "author": {"username": author}, "target_branch": "main"}


def test_merge_request_pipeline_checks_description_and_changes(repo):
    change = Change(repo, {"anchorgate.toml": "[pr]", "old.py": TICKET_COMMENT}, {"new.py": TICKET_COMMENT})
    result = change.run_gitlab_pipeline("", format="gitlab")
    assert (result.exit_code, [issue["location"]["path"] for issue in result.json]) == (1, ["new.py", "<PR body>"])
    assert result.stderr == change.run_gitlab_pipeline("", format=None).stdout
    assert "new.py:1:" in result.stderr


@pytest.mark.parametrize("flag", ["true", ""], ids=["flagged", "no-flag"])
def test_truncated_description_exits_2(repo, flag):
    result = Change(repo).run_gitlab_pipeline(VALID_ONLY_IF_TRUNCATED, CI_MERGE_REQUEST_DESCRIPTION_IS_TRUNCATED=flag)
    assert (result.exit_code, result.json["bodies"], result.json["checked"]["source_files"]) == (2, [], 1)
    assert "truncated the description at 2,700 characters" in result.stderr


def test_truncated_description_is_ignored_without_policy(repo):
    assert Change(repo, {}).run_gitlab_pipeline(FILLER).exit_code == 0


def test_full_description_is_fetched(repo, gitlab):
    change = Change(repo)
    gitlab.responses += [
        build_merge_request_response(VALID_ONLY_IF_TRUNCATED),
        build_merge_request_response(FILLER + GOOD_PR),
        build_merge_request_response(None),
    ]
    assert "closing-keyword" in get_rule_ids(change.run_gitlab_pipeline(VALID_ONLY_IF_TRUNCATED))
    assert change.run_gitlab_pipeline(FILLER + GOOD_PR, GITLAB_TOKEN="own-secret").exit_code == 0
    assert change.run_gitlab_pipeline(GOOD_PR).exit_code == 1
    assert gitlab.requests[:2] == [(API_PATH, "job-secret", None), (API_PATH, None, "own-secret")]


def test_unauthorized_job_token_falls_back_to_untruncated_variable(repo, gitlab):
    change = Change(repo)
    gitlab.responses += [(404, {}), (401, {})]
    result = change.run_gitlab_pipeline()
    assert (result.exit_code, "read from the job's variables" in get_notes(result)) == (0, True)
    assert change.run_gitlab_pipeline(VALID_ONLY_IF_TRUNCATED).exit_code == 2


def test_api_error_exits_2_without_printing_token(repo, gitlab):
    change = Change(repo)
    gitlab.responses += [(429, {}), (503, b""), (200, b"<html>"), (200, {}), (401, {})]
    for cause, token in (
        ("429", ""),
        ("503", ""),
        ("not JSON", ""),
        ("no description", ""),
        ("401", "secret"),
        ("malformed", "a\nsecret"),
    ):
        result = change.run_gitlab_pipeline(GITLAB_TOKEN=token)
        assert (result.exit_code, cause in result.stderr, "secret" in repr(result)) == (2, True, False), result


def test_token_is_not_sent_after_redirect(repo, gitlab):
    gitlab.responses += [(302, b""), (401, {})]
    Change(repo).run_gitlab_pipeline()
    assert gitlab.requests == [(API_PATH, "job-secret", None), ("/elsewhere", None, None)]


def test_job_user_is_not_used_as_author(repo, gitlab):
    change = Change(repo)
    gitlab.responses += [(404, {}), build_merge_request_response("", "renovate-bot")]
    assert change.run_gitlab_pipeline("", GITLAB_USER_LOGIN="renovate-bot").exit_code == 1
    assert change.run_gitlab_pipeline("").json["skipped"] == {"exempt_author": 1}


def test_labels_and_draft_state_are_read_from_variables(repo):
    change = Change(repo, {"anchorgate.toml": '[pr]\nskip-labels = ["release"]\nskip-drafts = true'})
    for name, value, exit_code in (
        ("LABELS", "bug,release", 0),
        ("DRAFT", "true", 0),
        ("TITLE", "Draft: retry", 0),
        ("TITLE", "Drafts are saved", 1),
    ):
        assert change.run_gitlab_pipeline("", **{f"CI_MERGE_REQUEST_{name}": value}).exit_code == exit_code


def test_policy_is_read_from_target_branch_tip(repo):
    change = Change(repo, {}, {"new.py": TICKET_COMMENT})
    tip = change.advance_main({"anchorgate.toml": "[pr]", "upstream.py": TICKET_COMMENT})
    expected = [("ticket-ref", "new.py", 1), ("body-template", "<PR body>", None)]
    change.use_clone()
    assert change.run_gitlab_pipeline("").findings == expected

    merged_result_variables = {"CI_COMMIT_SHA": change.create_test_merge(), "CI_MERGE_REQUEST_TARGET_BRANCH_SHA": tip}
    change.use_clone("--depth=2")
    assert change.run_gitlab_pipeline("", **merged_result_variables).findings == expected


def test_target_branch_of_fork_is_not_trusted(repo):
    change = Change(repo)
    change.advance_main({"anchorgate.toml": ""})
    change.use_clone()
    assert change.run_gitlab_pipeline("", CI_PROJECT_ID="99").exit_code == 1


def test_shallow_clone_error_suggests_git_depth(repo):
    change = Change(repo)
    change.use_clone("--depth=1")
    result = change.run_gitlab_pipeline()
    assert (result.exit_code, 'GIT_DEPTH: "0"' in result.stderr) == (2, True)


def test_branch_pipeline_runs_file_gates(repo):
    change = Change(repo, {"anchorgate.toml": "[pr]", "old.py": TICKET_COMMENT}, {"new.py": TICKET_COMMENT})
    variables = {"GITLAB_CI": "true", "CI_COMMIT_SHA": change.head, "CI_DEFAULT_BRANCH": "main"}
    for branch, before in (("main", change.base), ("feature", NULL_SHA)):
        result = repo.run_json("ci", env=variables | {"CI_COMMIT_BRANCH": branch, "CI_COMMIT_BEFORE_SHA": before})
        assert result.findings == [("ticket-ref", "new.py", 1)]


def test_scheduled_pipeline_does_not_report_existing_findings(repo):
    change = Change(repo, {"old.py": TICKET_COMMENT}, {"new.py": TICKET_COMMENT})
    variables = {"GITLAB_CI": "true", "CI_COMMIT_SHA": change.head, "CI_DEFAULT_BRANCH": "main"}
    variables |= {"CI_PIPELINE_SOURCE": "schedule", "CI_COMMIT_BEFORE_SHA": NULL_SHA}
    result = repo.run_json("ci", env=variables | {"CI_COMMIT_BRANCH": "main"})
    assert (result.exit_code, "pushes no commits" in get_notes(result)) == (0, True)
    result = repo.run_json("ci", env=variables | {"CI_COMMIT_BRANCH": "feature"})
    assert result.findings == [("ticket-ref", "new.py", 1)]


def test_merge_train_checks_only_its_own_merge_request(repo):
    repo.commit({"anchorgate.toml": "[pr]"})
    repo.run_git("checkout", "-q", "--detach")
    previous_result = repo.commit({"previous.py": TICKET_COMMENT})
    variables = {
        "CI_MERGE_REQUEST_IID": "7",
        "CI_MERGE_REQUEST_EVENT_TYPE": "merge_train",
        "CI_MERGE_REQUEST_DESCRIPTION": GOOD_PR,
        "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main",
        "CI_MERGE_REQUEST_TARGET_BRANCH_SHA": previous_result,
        "CI_COMMIT_SHA": repo.commit({"own.py": TICKET_COMMENT}),
    }
    assert repo.run_json("ci", env=variables).findings == [("ticket-ref", "own.py", 1)]
