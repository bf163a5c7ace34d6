"""The body gate as a file gate: it validates the templates. `runner.py` checks the bodies."""

from collections.abc import Iterator

from anchorgate.core.report import Report
from anchorgate.gates.base import RunContext, Weakening


def check_files(context: RunContext) -> Report:
    """Validate each configured policy, so that a change to it cannot make every later body uncheckable."""
    report = Report()
    for kind in ("pr", "review"):
        if not context.config.tables.get(kind):
            continue
        from anchorgate.gates.body.runner import load_body_checker

        with report.catch_errors():
            load_body_checker(context.config, kind)
    return report


def find_file_weakenings(base: RunContext, head: RunContext) -> Iterator[Weakening]:
    """Yield nothing: only the config decides what a body must contain."""
    return iter(())
