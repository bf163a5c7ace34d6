"""`anchorgate mcp`."""

import os
from argparse import ArgumentParser, Namespace

from anchorgate.commands.options import add_config_option
from anchorgate.commands.parser import parse_arguments
from anchorgate.commands.pr_options import add_repository_option
from anchorgate.core.errors import CannotCheck
from anchorgate.core.report import Report
from anchorgate.github.client import GitHubClient
from anchorgate.mcp_server.workspace import Workspace


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--directory", default=os.curdir, metavar="DIR", help="use DIR as the working directory")
    add_config_option(parser)
    add_repository_option(parser)


def run(args: Namespace, report: Report) -> str:
    try:
        # The MCP SDK is an optional dependency.
        from anchorgate.mcp_server.server import run_server  # noqa: PLC0415
    except ImportError as error:
        raise CannotCheck(f"the server requires the MCP SDK: run `pip install 'anchorgate[mcp]'` ({error})") from None
    try:
        os.chdir(args.directory)
    except OSError as error:
        raise CannotCheck(f"cannot change to the directory in --directory: {error.strerror}", args.directory) from None
    run_server(Workspace(args.config, GitHubClient(args.repo), _run_command))
    return ""


def _run_command(argv: list[str]) -> Report:
    args, report = parse_arguments(argv), Report()
    with report.catch_errors():
        args.run(args, report)
    return report
