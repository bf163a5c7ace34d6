"""The breaking-change gate: pairs each changed spec with its base version. Most changes touch no spec."""

from collections.abc import Iterator

from anchorgate.core.report import Report
from anchorgate.gates.base import RunContext, Weakening
from anchorgate.gates.breaking.config import is_enabled


def check_files(context: RunContext) -> Report:
    """Compare the specs that `context.scope` changes, if the gate is enabled."""
    if not (context.enables_opt_in_gates or is_enabled(context.config)):
        return Report()
    from anchorgate.gates.breaking.runner import check_changes

    return check_changes(context)


def find_file_weakenings(base: RunContext, head: RunContext) -> Iterator[Weakening]:
    """Yield nothing: the OpenAPI gate reports a spec that leaves the project's specs."""
    yield from ()
