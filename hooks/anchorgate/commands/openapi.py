"""`anchorgate openapi`."""

import gc
from argparse import ArgumentParser, Namespace

from anchorgate.commands.options import add_config_and_format_options, add_hook_option
from anchorgate.commands.scope_options import resolve_file_arguments
from anchorgate.config.loader import load_config
from anchorgate.core.report import Report
from anchorgate.files.scope import select_paths, select_project
from anchorgate.gates.base import RunContext
from anchorgate.runner import run_file_gates


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="a spec; default: all of the project's specs")
    add_config_and_format_options(parser)
    add_hook_option(parser, "treat the files as a change, and check the specs that it affects")


def run(args: Namespace, report: Report) -> None:
    gc.set_threshold(1_000_000)  # Parsed specs are kept until exit, so scanning them frees nothing.
    config = load_config(args.config)
    paths = resolve_file_arguments(args, report)
    scope = select_project()
    if args.hook:
        from anchorgate.files.hook_scope import select_hook_changes  # noqa: PLC0415

        # pre-commit's file list respects the user's `exclude`, but omits deleted files.
        changes = select_hook_changes(config.root, config.base) or select_paths([])
        scope = changes._replace(files=paths, description=None)
    elif args.files:
        scope = scope._replace(files=paths, mode="named")
    report.merge(run_file_gates(RunContext(config, scope), ["openapi"]))
