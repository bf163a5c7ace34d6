"""`anchorgate replay`."""

from argparse import ArgumentParser, Namespace

from anchorgate.ci.replay import replay_pull_requests
from anchorgate.ci.replay_report import render_report
from anchorgate.commands.options import add_config_and_format_options
from anchorgate.config.loader import load_config
from anchorgate.core.errors import CannotCheck
from anchorgate.core.report import Report
from anchorgate.github.client import GitHubClient


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--last", "-n", type=int, default=50, metavar="N", help="check the latest N pull requests; default: 50"
    )
    parser.add_argument("--repo", metavar="OWNER/NAME", help="the repository; default: GH_REPO, else the git remote")
    add_config_and_format_options(parser)


def run(args: Namespace, report: Report) -> str | None:
    if args.last < 1:
        raise CannotCheck(f"--last is {args.last}; expected a number greater than 0")
    config = load_config(args.config)
    # The partial results are displayed after an error such as a rate limit.
    with report.catch_errors():
        replay_pull_requests(GitHubClient(args.repo), args.last, config, report)
    if args.format == "text":
        return render_report(report)
    return None
