"""`anchorgate ci`."""

import os
import sys
from argparse import ArgumentParser, Namespace

from anchorgate.ci.github_actions import GitHubActions
from anchorgate.ci.gitlab_ci import GitLabCi, is_merge_request
from anchorgate.ci.runner import CiRunner, Platform
from anchorgate.commands.options import add_config_option, add_format_option
from anchorgate.commands.output import prepare_output, write_job_summary
from anchorgate.core.errors import CannotCheck
from anchorgate.core.report import Report
from anchorgate.reporters.escaping import format_repository_path

GITHUB_ACTIONS_VARIABLES = ("GITHUB_ACTIONS", "GITHUB_EVENT_NAME", "GITHUB_EVENT_PATH")


def add_arguments(parser: ArgumentParser) -> None:
    add_config_option(parser)
    add_format_option(parser, _get_log_format(), "github on GitHub Actions, else text")
    parser.add_argument(
        "--comment", action="store_true", help="on GitHub, report a failure in a PR comment, and delete it on a pass"
    )
    parser.add_argument("--skip-files", action="store_true", help="do not run the file gates")
    parser.add_argument("--skip-mandate", action="store_true", help="do not check the review mandate")


def run(args: Namespace, report: Report) -> None:
    platform = None
    with report.catch_errors():
        platform = _detect_platform(report)
        CiRunner(platform, args.config, report).check(skip_files=args.skip_files, skip_mandate=args.skip_mandate)
    if args.comment and platform and platform.event.pull_request:
        _update_comment(platform, platform.event.pull_request.number, report)
    if args.format in ("sarif", "gitlab"):
        # Standard output is redirected to a file, so the job log would otherwise be empty.
        print(prepare_output(report, _get_log_format()), end="", file=sys.stderr)
    elif args.format != "github" and _is_github_actions():
        write_job_summary(report)


def _is_github_actions() -> bool:
    return any(map(os.environ.get, GITHUB_ACTIONS_VARIABLES))


def _get_log_format() -> str:
    if _is_github_actions():
        return "github"
    return "text"


def _detect_platform(report: Report) -> Platform:
    if _is_github_actions():
        return GitHubActions(report.notes)
    if os.environ.get("GITLAB_CI") or is_merge_request():
        return GitLabCi(report.notes)
    raise CannotCheck(
        "this is not GitHub Actions or GitLab CI: neither GITHUB_EVENT_NAME nor GITLAB_CI is set; "
        "run `anchorgate preflight` instead"
    )


def _update_comment(platform: Platform, pr_number: int | None, report: Report) -> None:
    """Sync the PR comment with `report`. An error, as with a fork's read-only token, does not change the exit code."""
    from anchorgate.ci.pr_comment import MAX_COMMENT_BYTES, sync_comment  # noqa: PLC0415
    from anchorgate.reporters.job_summary import render_page  # noqa: PLC0415

    if not (isinstance(platform, GitHubActions) and platform.has_token and pr_number):
        report.notes.append("no comment was posted: --comment needs GitHub, GH_TOKEN and the pull request's number")
        return
    review = platform.event.review
    text = None
    if report.exit_code != 0:
        text = render_page(report, MAX_COMMENT_BYTES)
    elif review and not report.bodies:
        return  # A reply in a thread must not delete the comment about the reviewer's earlier review.
    body_name = f"review by {review.author}" if review else "PR"
    subject = f"{body_name} in {format_repository_path(os.getcwd())} {os.environ.get('GITHUB_JOB', '')}".strip()
    try:
        sync_comment(platform.client, pr_number, subject, text)
    except CannotCheck as error:
        report.notes.append(f"the comment, which needs `pull-requests: write`, was not updated: {error.message}")
