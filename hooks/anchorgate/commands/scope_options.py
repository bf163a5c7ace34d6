"""The arguments and options that select the files of a run."""

from argparse import ArgumentParser, Namespace

from anchorgate.config.model import Config
from anchorgate.core.errors import CannotCheck
from anchorgate.core.report import Report
from anchorgate.files.scope import Scope, resolve_paths, select_branch_changes, select_paths, select_staged


def add_scope_options(parser: ArgumentParser) -> None:
    parser.add_argument("--staged", action="store_true", help="check the staged changes, read from the index")
    parser.add_argument("--base", metavar="REF", help="check the changes since the merge base with REF")
    parser.add_argument("--all", action="store_true", help="check every line of every file")


def resolve_file_arguments(args: Namespace, report: Report) -> list[str]:
    """Return the absolute paths of `args.files`, and add an error to `report` for each missing one."""
    paths, errors = resolve_paths(args.files)
    for error in errors:
        report.add_error(error)
    return paths


def select_scope(args: Namespace, config: Config, report: Report) -> Scope | None:
    """Return the scope that the file arguments and scope options select, or None if there are none."""
    if args.all and (args.staged or args.base is not None):
        raise CannotCheck("--all cannot be combined with --staged or --base")
    if args.base == "":
        raise CannotCheck("--base is empty; pass a branch, tag or commit")
    paths = resolve_file_arguments(args, report)
    if args.base:
        changes = select_branch_changes(config.root, args.base, from_index=args.staged, is_revision=True)
    elif args.staged:
        changes = select_staged(config.root)
    elif args.files:
        return select_paths(paths)
    elif args.all:
        return select_paths([config.root])._replace(description="all files", mode="all")
    else:
        return None
    if args.files:
        return changes.restrict_to(paths)
    return changes
