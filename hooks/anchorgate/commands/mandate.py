"""`anchorgate mandate`."""

from argparse import ArgumentParser, Namespace

from anchorgate.commands.options import add_config_and_format_options
from anchorgate.commands.pr_options import add_pr_arguments, parse_pr_arguments
from anchorgate.config.loader import load_config
from anchorgate.core.report import Report
from anchorgate.gates.mandate.gate import check_mandate


def add_arguments(parser: ArgumentParser) -> None:
    add_pr_arguments(parser)
    parser.add_argument(
        "--invite", action="store_true", help="request a reviewer from another family after mandate.invite-hours"
    )
    add_config_and_format_options(parser)


def run(args: Namespace, report: Report) -> None:
    client, pr_number = parse_pr_arguments(args)
    report.merge(check_mandate(client, pr_number, load_config(args.config), invite=args.invite))
