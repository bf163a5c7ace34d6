"""The `github` format: GitHub Actions annotations."""

import os

from anchorgate.core.errors import CannotCheck
from anchorgate.core.findings import Finding, Location
from anchorgate.core.messages import format_error
from anchorgate.core.report import Report
from anchorgate.reporters.escaping import escape_workflow_commands, format_repository_path
from anchorgate.reporters.ordering import sort_by_priority
from anchorgate.reporters.summary_line import format_summary_line
from anchorgate.reporters.text import format_finding


def render_report(report: Report) -> str:
    """Return one workflow command per error, finding and note, followed by the summary line."""
    findings = sort_by_priority(report)
    lines = [
        *map(_format_error_annotation, report.errors),
        *map(_format_finding_annotation, findings),
        *map(_format_notice, report.notes),
    ]
    if report.checked:
        lines.append(escape_workflow_commands(format_summary_line(report, findings)))
    return "\n".join([*lines, ""])


def _format_error_annotation(error: CannotCheck) -> str:
    message = escape_workflow_commands(format_error(error))
    return _format_command("error", "could not check", Location(error.path or "", error.line), message)


def _format_finding_annotation(finding: Finding) -> str:
    # The job log shows only the message, so the message repeats the location.
    message = "\n".join(format_finding(finding))
    return _format_command(finding.severity, finding.rule, finding.location, message)


def _format_notice(note: str) -> str:
    return f"::notice title=anchorgate::{_escape_data(escape_workflow_commands(note))}"


def _format_command(command_name: str, title: str, location: Location, message: str) -> str:
    properties = []
    if os.path.isabs(location.path):
        path = escape_workflow_commands(format_repository_path(location.path))
        properties += [f"file={_escape_property(path)}", f"line={location.line or 1}"]
        if location.line and location.column:
            properties.append(f"col={location.column}")
    properties.append(f"title=anchorgate ({title})")
    return f"::{command_name} {','.join(properties)}::{_escape_data(message)}"


def _escape_data(text: str) -> str:
    """Percent-encode a command's message. `escape_workflow_commands` has already escaped carriage returns."""
    return text.replace("%", "%25").replace("\n", "%0A")


def _escape_property(text: str) -> str:
    return _escape_data(text).replace(":", "%3A").replace(",", "%2C")
