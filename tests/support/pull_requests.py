"""Builders for the GitHub API responses of a pull request, its reviews and its timeline."""

from datetime import UTC, datetime, timedelta

from support.bodies import GOOD_REVIEW
from support.github import REPOSITORY, Reply

HEAD_SHA = "b" * 40
OLD_SHA = "a" * 40


def format_time_ago(**duration):
    return f"{datetime.now(UTC) - timedelta(**duration):%Y-%m-%dT%H:%M:%SZ}"


def build_user(login):
    return login and {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"}


def build_review(login, state="APPROVED", body=GOOD_REVIEW, **fields):
    return {
        "id": 80,
        "node_id": "PRR_80",
        "user": build_user(login),
        "state": state,
        "body": body,
        "commit_id": HEAD_SHA,
        "html_url": f"https://github.com/{REPOSITORY}/pull/7#pullrequestreview-80",
        "submitted_at": "2026-03-02T10:00:00Z",
    } | fields


def build_comment_event(login):
    return {
        "event": "commented",
        "actor": build_user(login),
        "user": build_user(login),
        "body": "Looking.",
        "created_at": format_time_ago(),
    }


def build_timeline_event(event_type, **duration):
    return {"event": event_type, "created_at": format_time_ago(**duration)}


def build_review_request_event(login):
    return build_timeline_event("review_requested") | {"requested_reviewer": build_user(login)}


def serve_pull_request(github, author, *, number=7, reviews=(), timeline=(), **fields):
    """Register a pull request that was opened an hour ago by default. Review requests update it, as on GitHub."""
    events = list(timeline)
    pull_request = {
        "number": number,
        "state": "open",
        "user": build_user(author),
        "head": {"sha": HEAD_SHA},
        "labels": [],
        "draft": False,
        "created_at": format_time_ago(hours=1),
        "closed_at": None,
        "requested_reviewers": [],
    } | fields

    def add_reviewers(request):
        pull_request["requested_reviewers"] += map(build_user, request.body["reviewers"])
        events.extend(map(build_review_request_event, request.body["reviewers"]))
        return Reply(201, pull_request)

    def remove_reviewers(request):
        remaining_reviewers = [
            reviewer
            for reviewer in pull_request["requested_reviewers"]
            if reviewer["login"] not in request.body["reviewers"]
        ]
        pull_request["requested_reviewers"] = remaining_reviewers
        return pull_request

    github.set_response("GET", f"pulls/{number}", pull_request)
    github.set_response("GET", f"pulls/{number}/reviews", list(reviews))
    github.set_response("GET", f"issues/{number}/timeline", events)
    github.set_response("POST", f"pulls/{number}/requested_reviewers", add_reviewers)
    github.set_response("DELETE", f"pulls/{number}/requested_reviewers", remove_reviewers)
    return pull_request
