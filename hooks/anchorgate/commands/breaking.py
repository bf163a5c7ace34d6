"""`anchorgate breaking`."""

from argparse import ArgumentParser, Namespace

from anchorgate.commands.options import add_config_and_format_options, add_hook_option
from anchorgate.commands.scope_options import resolve_file_arguments
from anchorgate.config.loader import load_config
from anchorgate.config.model import Config
from anchorgate.config.severity import apply_severities
from anchorgate.core.errors import CannotCheck
from anchorgate.core.report import Report
from anchorgate.files.paths import find_repository_root
from anchorgate.files.scope import Scope, select_branch_changes, select_paths
from anchorgate.gates.base import RunContext
from anchorgate.gates.breaking.runner import compare_files
from anchorgate.runner import run_file_gates


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="OLD NEW", help="compare these two files instead of the branch")
    parser.add_argument("--base", metavar="REF", help="check the changes since the merge base with REF")
    add_hook_option(parser, "check the pushed branch, or else the current one")
    add_config_and_format_options(parser)


def run(args: Namespace, report: Report) -> None:
    config = load_config(args.config)
    if args.files:
        if len(args.files) != 2 or args.base is not None:
            raise CannotCheck("pass either two files, OLD and NEW, or no file and an optional --base")
        paths = resolve_file_arguments(args, report)
        if not report.errors:
            report.merge(compare_files(RunContext(config, select_paths([])), *paths))
            report.findings = apply_severities(report.findings, config)
        return
    if args.base == "":
        raise CannotCheck("--base is empty; pass a branch, tag or commit")
    if not find_repository_root(config.root):
        raise CannotCheck("not in a git repository, so there is no base version; pass two files, OLD and NEW")
    scope = _select_changes(args, config)
    report.merge(run_file_gates(RunContext(config, scope, enables_opt_in_gates=True), ["breaking"]))


def _select_changes(args: Namespace, config: Config) -> Scope:
    if args.hook and not args.base:
        from anchorgate.files.hook_scope import select_whole_change  # noqa: PLC0415

        return select_whole_change(config.root, config.base)
    return select_branch_changes(config.root, args.base or config.base, is_revision=bool(args.base))
