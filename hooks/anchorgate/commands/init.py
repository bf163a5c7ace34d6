"""`anchorgate init`."""

from argparse import ArgumentParser, Namespace

from anchorgate.commands.options import enable_error_details
from anchorgate.core.report import Report
from anchorgate.init.agent_settings import AGENTS
from anchorgate.init.runner import Initializer, InitOptions
from anchorgate.reporters.escaping import escape_workflow_commands


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--pre-commit", action="store_true", help="add the hook to .pre-commit-config.yaml")
    parser.add_argument("--ci", action="store_true", help="write a GitHub workflow, or add a job to .gitlab-ci.yml")
    parser.add_argument("--bindings", action="store_true", help="add the suggested lockstep bindings to the config")
    parser.add_argument("--reviews", action="store_true", help="add a [review] table even if no review template exists")
    parser.add_argument(
        "--agent", action="append", default=[], choices=AGENTS, help="add the hook to this agent's settings; repeatable"
    )
    enable_error_details(parser)


def run(args: Namespace, report: Report) -> str:
    """Set up the project, and return the summary."""
    initializer = Initializer(InitOptions(args.reviews, args.pre_commit, args.ci, args.bindings, args.agent))
    initializer.run_steps(report)
    return "".join(f"{escape_workflow_commands(line)}\n" for line in initializer.summary.render_lines())
