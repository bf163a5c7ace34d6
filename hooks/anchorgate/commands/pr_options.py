"""The arguments that identify a pull request."""

import re
from argparse import ArgumentParser, Namespace

from anchorgate.core.messages import format_value
from anchorgate.github.client import GitHubClient
from anchorgate.github.errors import build_invalid_argument_error

# Matches `N`, `#N`, `OWNER/NAME#N` and a URL. Only a URL may have a suffix, such as `/files`.
PR_ARGUMENT_PATTERN = re.compile(
    r"(?:(?P<repository_url>https?://[^/]+/[^/]+/[^/]+)/pull/|(?P<repository_name>[^#]+)#|#?)"
    r"0*(?P<number>[1-9][0-9]{0,9})"
    r"(?(repository_url)(?:[/?#].*)?)"
)


def add_repository_option(parser: ArgumentParser) -> None:
    help_text = "the repository; default: GH_REPO, else the git remote"
    parser.add_argument("--repo", "-R", metavar="[HOST/]OWNER/NAME", help=help_text)


def add_pr_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("pull_request", metavar="PR", help="a pull request's number or URL")
    add_repository_option(parser)


def parse_pr_arguments(args: Namespace) -> tuple[GitHubClient, int]:
    """Return the repository's client and the PR number. A repository in the PR argument overrides --repo."""
    match = PR_ARGUMENT_PATTERN.fullmatch(args.pull_request.strip())
    if not match:
        raise build_invalid_argument_error(f"{format_value(args.pull_request)} is not a pull request's number or URL")
    repository = match["repository_url"] or match["repository_name"] or args.repo
    return GitHubClient(repository), int(match["number"])
