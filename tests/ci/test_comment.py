"""`anchorgate ci --comment`."""

import pytest

from support.bodies import GOOD_PR, GOOD_REVIEW
from support.ci import TICKET_COMMENT, Change, get_notes
from support.github import Reply, build_error_reply
from support.github_output import PAGE_TAGS, RenderedPage
from support.pull_requests import build_review, build_user

WORKFLOW_LOGIN = "github-actions[bot]"


class CommentThread:
    """The comments on a pull request. The first 100 are by another user."""

    def __init__(self, github, change):
        self.github, self.change = github, change
        self.login = WORKFLOW_LOGIN
        self.comments = [{"id": number, "user": build_user("reader"), "body": "Hm."} for number in range(100)]
        github.set_response("GET", "issues/7/comments", self.comments).set_response(
            "POST", "issues/7/comments", self.create_comment
        )
        github.set_response("GET", "/user", build_error_reply(403, "Resource not accessible by integration"))

    def create_comment(self, request):
        comment = {"id": 1000 + len(self.github.requests), "user": build_user(self.login), **request.body}
        self.comments.append(comment)
        path = f"issues/comments/{comment['id']}"
        self.github.set_response("PATCH", path, lambda request: comment.update(request.body) or comment)
        self.github.set_response("DELETE", path, lambda _: self.comments.remove(comment) or Reply(204))
        return Reply(201, comment)

    @property
    def created_bodies(self):
        return [comment["body"] for comment in self.comments[100:]]

    def edit_body(self, body):
        self.github.set_response("GET", "pulls/7", self.change.build_pull_request(body))
        return self.change.run_pr_event(body, "--comment")

    def submit_review(self, state, body):
        self.github.set_response("GET", "pulls/7/reviews/80", build_review("reader", state, body))
        return self.change.run_review_event(build_review("reader", state.lower(), body), "--comment")


@pytest.fixture
def thread(repo, github):
    return CommentThread(github, Change(repo))


@pytest.mark.parametrize("login", [WORKFLOW_LOGIN, "machine-user"])
def test_comment_is_updated_in_place_and_deleted_on_pass(thread, github, login):
    if login != WORKFLOW_LOGIN:
        thread.login = login
        github.set_response("GET", "/user", build_user(login))
    thread.edit_body("")
    thread.edit_body("")
    thread.edit_body(GOOD_PR + "\nIt fixes #99 too.")
    [comment] = thread.created_bodies
    assert "closing-keyword" in comment
    thread.edit_body(GOOD_PR)
    thread.edit_body(GOOD_PR)
    assert thread.created_bodies == []
    assert [method for method, _, _ in github.writes] == ["POST", "PATCH", "DELETE"]


def test_marker_in_another_users_comment_is_ignored(thread, github):
    thread.edit_body("")
    thread.comments[-1]["user"] = build_user("writer")
    thread.edit_body(GOOD_PR)
    thread.edit_body("")
    assert [method for method, _, _ in github.writes] == ["POST", "POST"]


def test_only_valid_review_deletes_review_comment_and_keeps_pr_comment(thread):
    thread.edit_body("")
    thread.submit_review("APPROVED", "Fine.")
    thread.submit_review("COMMENTED", None)
    assert len(thread.created_bodies) == 2
    thread.submit_review("APPROVED", GOOD_REVIEW)
    assert ["PR body" in comment for comment in thread.created_bodies] == [True]


def test_pass_in_another_job_keeps_comment(thread):
    thread.edit_body("")
    thread.change.repo.env["GITHUB_JOB"] = "other"
    assert (thread.edit_body(GOOD_PR).exit_code, len(thread.created_bodies)) == (0, 1)


def test_server_error_keeps_comment(thread, github):
    thread.edit_body("")
    github.set_response("GET", "pulls/7", Reply(503, b""))
    assert thread.change.run_pr_event(GOOD_PR, "--comment").exit_code == 2
    assert ["could not check" in comment for comment in thread.created_bodies] == [True]


def test_read_only_token_does_not_change_exit_code(thread, github):
    github.set_response("POST", "issues/7/comments", build_error_reply(403, "Resource not accessible by integration"))
    result = thread.edit_body("")
    assert (result.exit_code, len(github.writes)) == (1, 1)
    assert "pull-requests: write" in get_notes(result)


def test_comment_is_within_size_limit_and_has_no_mentions(thread):
    thread.change.commit_files({"@someone <img src=x> #3.py": TICKET_COMMENT * 500})
    thread.edit_body("@someone <script> ::error::x")
    [comment] = thread.created_bodies
    assert 60_000 < len(comment.encode()) <= 65_536
    assert "@" not in comment
    assert set(RenderedPage(comment).tags) <= PAGE_TAGS
    assert "#" not in RenderedPage(comment).plain_text


def test_missing_token_adds_note(repo):
    result = Change(repo).run_pr_event("", "--comment")
    assert (result.exit_code, "no comment was posted" in get_notes(result)) == (1, True)
