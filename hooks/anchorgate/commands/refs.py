"""`anchorgate refs`."""

import os
from argparse import ArgumentParser, Namespace

from anchorgate.commands.options import add_config_and_format_options, add_hook_option
from anchorgate.commands.scope_options import add_scope_options, resolve_file_arguments, select_scope
from anchorgate.config.loader import load_config
from anchorgate.config.model import Config
from anchorgate.core.report import Report
from anchorgate.files.scope import Scope, select_branch_changes, select_paths
from anchorgate.gates.base import RunContext
from anchorgate.runner import run_file_gates


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="PATH", help="a file or directory; default: the working directory")
    add_scope_options(parser)
    add_config_and_format_options(parser)
    add_hook_option(parser, 'treat arguments as file names, even if they start with "-"')
    help_text = "check only added lines: those of pre-commit's commit range, or else the index, or else the branch"
    parser.add_argument("--new", action="store_true", help=help_text)


def run(args: Namespace, report: Report) -> None:
    config = load_config(args.config)
    report.merge(run_file_gates(RunContext(config, _select_refs_scope(args, config, report)), ["refs"]))


def _select_refs_scope(args: Namespace, config: Config, report: Report) -> Scope:
    """Keep the base revisions, which restrict the check to added lines, only for `--new` and `--base`."""
    if args.new and not (args.base is not None or args.staged or args.all):
        from anchorgate.files.hook_scope import select_hook_changes  # noqa: PLC0415

        changes = select_hook_changes(config.root, config.base)
        changes = changes or select_branch_changes(config.root, config.base, include_untracked=not args.hook)
        if args.files:
            return changes.restrict_to(resolve_file_arguments(args, report))
        return changes
    scope = select_scope(args, config, report) or select_paths([os.getcwd()])
    if args.base or args.new:
        return scope
    return scope._replace(bases=())
