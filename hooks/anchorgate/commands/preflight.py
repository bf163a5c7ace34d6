"""`anchorgate preflight`."""

from argparse import SUPPRESS, ArgumentParser, Namespace

from anchorgate.commands.body_options import add_metadata_options, get_body_metadata
from anchorgate.commands.options import add_config_and_format_options, add_hook_option, enable_error_details
from anchorgate.commands.scope_options import add_scope_options, select_scope
from anchorgate.config.loader import load_config
from anchorgate.config.model import Config
from anchorgate.core.errors import CannotCheck
from anchorgate.core.findings import STDIN
from anchorgate.core.report import Report
from anchorgate.files.scope import Scope, select_branch_changes, select_paths
from anchorgate.gates.base import RunContext
from anchorgate.runner import run_file_gates


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="check these files instead of the branch's changes")
    for kind, noun in (("pr", "pull request"), ("review", "review")):
        help_text = f"also check this {noun} body; - is standard input"
        parser.add_argument(f"--{kind}-body", action="append", default=[], metavar="FILE", help=help_text)
    # The MCP server checks a PR body itself, and passes its text for the breaking-change gate.
    parser.add_argument("--pr-text", action="append", default=[], help=SUPPRESS)
    add_metadata_options(parser)
    add_scope_options(parser)
    add_hook_option(parser, "check the commit, the pushed range, or else the branch")
    add_config_and_format_options(parser)
    enable_error_details(parser)


def run(args: Namespace, report: Report) -> None:
    config = load_config(args.config)
    if STDIN in args.pr_body and STDIN in args.review_body:
        raise CannotCheck("only one body can come from standard input")
    texts_by_kind = {"pr": args.pr_text}
    for kind, names in (("pr", args.pr_body), ("review", args.review_body)):
        if names:
            from anchorgate.gates.body.diff_loader import create_branch_diff  # noqa: PLC0415
            from anchorgate.gates.body.runner import load_body_checker  # noqa: PLC0415

            # A body describes the whole branch, whichever files the other gates check.
            diff = create_branch_diff(config, args.base, from_index=args.staged)
            checker = load_body_checker(config, kind)
            report.merge(checker.check_files(names, get_body_metadata(args, kind), diff))
            texts_by_kind[kind] = checker.file_texts
    body_name = next(filter(_is_body_name, args.files), None)
    if body_name and not (args.pr_body or args.review_body):
        report.notes.append(f"to check {body_name} as a body, put --pr-body or --review-body before it")
    scope = select_scope(args, config, report) or _select_default_scope(args, config, report)
    report.merge(run_file_gates(RunContext(config, scope, lambda: texts_by_kind["pr"])))


def _select_default_scope(args: Namespace, config: Config, report: Report) -> Scope:
    if not args.hook:
        return select_branch_changes(config.root, config.base)
    from anchorgate.files.hook_scope import select_whole_change  # noqa: PLC0415

    with report.catch_errors():
        return select_whole_change(config.root, config.base)
    return select_paths([])  # The bindings need no base revision, so they are still checked.


def _is_body_name(name: str) -> bool:
    return name.lower().endswith(".md") and any(word in name.lower() for word in ("body", "review"))
