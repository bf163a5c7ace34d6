"""`anchorgate reviewers`."""

from argparse import ArgumentParser, Namespace

from anchorgate.commands.pr_options import add_pr_arguments, parse_pr_arguments
from anchorgate.core.errors import CannotCheck
from anchorgate.core.report import Report
from anchorgate.github.errors import serialize_error
from anchorgate.github.reviewers import ACTIONS, change_reviewers
from anchorgate.reporters.escaping import escape_workflow_commands, format_json_line


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=ACTIONS, help="add or remove review requests")
    add_pr_arguments(parser)
    _add_list_option(parser, "--reviewer", "LOGIN", "a user's login")
    _add_list_option(parser, "--team", "SLUG", "a team's slug, or OWNER/SLUG")
    parser.add_argument("--format", choices=("text", "json"), default="text", help="output format; default: text")


def run(args: Namespace, report: Report) -> str:
    try:
        client, pr_number = parse_pr_arguments(args)
        result = change_reviewers(client, pr_number, args.action, args.reviewer, args.team)
    except CannotCheck as error:
        report.add_error(error)
        result = serialize_error(error)
    if args.format == "json":
        return format_json_line(result)
    if report.errors:
        return ""
    return escape_workflow_commands(result["message"]) + "\n"


def _add_list_option(parser: ArgumentParser, flag: str, metavar: str, description: str) -> None:
    help_text = f"{description}; repeat the option or separate several values with commas"
    parser.add_argument(flag, action="extend", type=_split_names, default=[], metavar=metavar, help=help_text)


def _split_names(value: str) -> list[str]:
    return value.split(",")
