"""`anchorgate lockstep`."""

from argparse import ArgumentParser, Namespace

from anchorgate.commands.options import add_config_and_format_options
from anchorgate.config.loader import load_config
from anchorgate.config.model import Config
from anchorgate.core.errors import CannotCheck
from anchorgate.core.report import Report
from anchorgate.files.scope import select_project
from anchorgate.gates.base import RunContext
from anchorgate.project.monorepo import split_projects
from anchorgate.runner import run_file_gates


def add_arguments(parser: ArgumentParser) -> None:
    add_config_and_format_options(parser)
    parser.add_argument(
        "--suggest", action="store_true", help="print the enums that have drifted, and bindings for the others"
    )
    parser.add_argument("--write", action="store_true", help="with --suggest, append the bindings to the config")
    parser.add_argument("--fix", action="store_true", help="rewrite drifted enums from their source; exit 1 if any")


def run(args: Namespace, report: Report) -> str | None:
    if args.suggest and args.fix:
        raise CannotCheck("--suggest cannot be combined with --fix")
    if args.write and not args.suggest:
        raise CannotCheck("--write requires --suggest")
    config = load_config(args.config)
    if args.suggest:
        return _suggest_bindings(config, report, args.format, write=args.write)
    if args.fix:
        from anchorgate.gates.lockstep.fix.runner import EnumFixer  # noqa: PLC0415

        for project in split_projects(config, select_project(), report):
            report.merge(EnumFixer(project.config).fix_all())
    else:
        report.merge(run_file_gates(RunContext(config, select_project()), ["lockstep"]))
    return None


def _suggest_bindings(config: Config, report: Report, format_name: str, *, write: bool) -> str:
    from anchorgate.gates.lockstep.suggest.runner import append_bindings, find_suggestions  # noqa: PLC0415
    from anchorgate.reporters.suggestions import render_json, render_text  # noqa: PLC0415

    if format_name not in ("text", "json"):
        raise CannotCheck(f"--suggest reports no findings, so it has no {format_name} format; use text or json")
    suggestions = find_suggestions(config, report)
    written_path = None
    if write:
        with report.catch_errors():
            written_path = append_bindings(suggestions, config)
    if format_name == "json":
        return render_json(suggestions, config.root, report)
    return render_text(suggestions, config, report, written_path)
