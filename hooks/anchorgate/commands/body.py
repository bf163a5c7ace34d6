"""`anchorgate pr-body` and `anchorgate review-body`."""

import os
from argparse import ArgumentParser, Namespace

from anchorgate.commands.body_options import add_metadata_options, get_body_metadata
from anchorgate.commands.options import add_config_and_format_options, add_hook_option, enable_error_details
from anchorgate.config.loader import load_config
from anchorgate.core.errors import CannotCheck
from anchorgate.core.findings import STDIN
from anchorgate.core.report import Report
from anchorgate.gates.body.runner import load_body_checker


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="a body in Markdown; - or no file is standard input")
    add_metadata_options(parser)
    add_config_and_format_options(parser)
    add_hook_option(parser, "skip the files that the config names as templates")
    parser.add_argument("--reveal", action="store_true", help="for maintainers: name every anchor that failed")
    enable_error_details(parser)


def run(args: Namespace, report: Report) -> None:
    kind = args.command.removesuffix("-body")
    if args.reveal and (args.hook or os.environ.get("GITHUB_ACTIONS") or os.environ.get("GITLAB_CI")):
        raise CannotCheck("--reveal is for a maintainer's own terminal, not for a hook or a CI log")
    checker = load_body_checker(load_config(args.config), kind, redact_hidden=not args.reveal)
    report.merge(checker.check_files(args.files or [STDIN], get_body_metadata(args, kind), skip_templates=args.hook))
