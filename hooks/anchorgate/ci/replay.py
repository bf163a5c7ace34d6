"""The body gate for past pull requests and their reviews."""

from concurrent.futures import ThreadPoolExecutor

from anchorgate.ci.posted_bodies import check_pull_request, check_review, is_active_review
from anchorgate.config.model import Config
from anchorgate.core.messages import format_count
from anchorgate.core.report import Report
from anchorgate.gates.body.config import BODY_KINDS
from anchorgate.gates.body.runner import load_body_checker
from anchorgate.github.client import GitHubClient
from anchorgate.github.models import PullRequest, Review, parse_pull_request, parse_review
from anchorgate.github.payload import Payload
from anchorgate.project.progress import track_progress

# More concurrent requests can trigger GitHub's secondary rate limit.
MAX_CONCURRENT_REQUESTS = 6


def replay_pull_requests(client: GitHubClient, pr_count: int, config: Config, report: Report) -> None:
    """Check the latest `pr_count` pull requests. `report` keeps the partial results if a request fails."""
    kinds = [kind for kind in BODY_KINDS if kind in config.tables] or list(BODY_KINDS)
    checkers = {kind: load_body_checker(config, kind) for kind in kinds}
    for kind in BODY_KINDS:
        if kind in checkers:
            # A roll-out with `severity = "warning"` is when a team needs to see what would be rejected.
            checkers[kind].policy = checkers[kind].policy._replace(severity="error")
            report.merge(checkers[kind].create_report())
        else:
            report.notes.append(f"the config has no [{kind}] table, so those bodies were skipped, as `ci` skips them")
    pull_requests = _fetch_latest_pull_requests(client, pr_count)
    report.scope = f"the last {format_count(len(pull_requests), 'pull request')}"
    should_check_reviews = "review" in checkers and checkers["review"].policy.enabled

    def fetch_reviews(pull_request: PullRequest) -> list[Review]:
        if not should_check_reviews:
            return []
        reviews = (parse_review(Payload(item)) for item in client.get_all(f"pulls/{pull_request.number}/reviews"))
        return list(filter(is_active_review, reviews))

    executor = ThreadPoolExecutor(MAX_CONCURRENT_REQUESTS)
    try:
        results = zip(pull_requests, executor.map(fetch_reviews, pull_requests), strict=True)
        for pull_request, reviews in track_progress(results, len(pull_requests), "PR"):
            pr_name = f"PR #{pull_request.number}"
            if "pr" in checkers:
                path = _format_body_path(pr_name, pull_request.author)
                report.merge(check_pull_request(checkers["pr"], pull_request, path))
            for position, review in enumerate(reviews, 1):
                path = _format_body_path(f"{pr_name} review {review.id or position}", review.author)
                report.merge(check_review(checkers["review"], pull_request, review, path))
    finally:
        executor.shutdown(cancel_futures=True)


def _fetch_latest_pull_requests(client: GitHubClient, pr_count: int) -> list[PullRequest]:
    items = client.get_first(pr_count, "pulls", state="all", sort="created", direction="desc")
    # A pull request that is opened between two page requests makes another one appear on both pages.
    return list(dict.fromkeys(parse_pull_request(Payload(item).require_key("number")) for item in items))


def _format_body_path(name: str, author: str) -> str:
    if author:
        return f"<{name} by {author}>"
    return f"<{name}>"
