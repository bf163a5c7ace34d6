"""The environment-dependent part of a command's output: terminal colors and the GitHub Actions job summary."""

import os
import sys
from importlib import import_module

from anchorgate.core.report import Report

MAX_JOB_SUMMARY_BYTES = 1 << 20


def prepare_output(report: Report, output_format: str) -> str:
    """Return `report` rendered in `output_format`. The `github` format also writes the job summary."""
    if output_format == "github":
        write_job_summary(report)
    reporter = import_module(f"anchorgate.reporters.{output_format}")
    if output_format == "text":
        return str(reporter.render_report(report, use_color=_should_use_color()))
    return str(reporter.render_report(report))


def write_job_summary(report: Report) -> None:
    """Append `report` to the file that GITHUB_STEP_SUMMARY names, if any. A write error becomes a note."""
    path = os.environ.get("GITHUB_STEP_SUMMARY")
    if not path:
        return
    from anchorgate.reporters.job_summary import render_page  # noqa: PLC0415

    try:
        with open(path, "ab") as file:
            # GitHub discards the whole summary of a step that exceeds the limit.
            file.write(render_page(report, MAX_JOB_SUMMARY_BYTES - file.tell()).encode())
    except OSError as error:
        report.notes.append(f"cannot write the job summary to GITHUB_STEP_SUMMARY: {error.strerror}")


def _should_use_color() -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    if os.environ.get("FORCE_COLOR", "") not in ("", "0"):
        return True
    # The legacy Windows console prints ANSI escape sequences literally.
    is_legacy_console = os.name == "nt" and "WT_SESSION" not in os.environ
    return os.environ.get("TERM") != "dumb" and not is_legacy_console and sys.stdout.isatty()
