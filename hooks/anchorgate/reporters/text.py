"""The `text` format: `path:line:column: rule message` for each finding, then the notes and the summary line."""

from collections.abc import Iterator

from anchorgate.core.findings import Finding
from anchorgate.core.report import Report
from anchorgate.reporters.escaping import escape_workflow_commands, format_location
from anchorgate.reporters.summary_line import format_summary_line

ANSI_CODES_BY_STYLE = {"location": "1", "error": "1;31", "warning": "1;33", "label": "36", "clean": "32"}


def render_report(report: Report, *, use_color: bool = False) -> str:
    """Return `report` as lines of text, with ANSI colors if `use_color` is true."""
    findings = report.get_sorted_findings()
    lines = [line for finding in findings for line in format_finding(finding, use_color=use_color)]
    note_label = _apply_style("note:", "label", use_color)
    lines += (f"{note_label} {escape_workflow_commands(note)}" for note in report.notes)
    if report.checked:
        summary_line = escape_workflow_commands(format_summary_line(report, findings))
        style = "error" if report.exit_code else "clean"
        lines.append(_apply_style(summary_line, style, use_color))
    return "\n".join([*lines, ""])


def format_finding(finding: Finding, *, use_color: bool = False) -> Iterator[str]:
    """Yield the escaped lines of `finding`: its message, excerpt, related locations and hint."""
    location = _apply_style(escape_workflow_commands(f"{format_location(finding.location)}:"), "location", use_color)
    rule = finding.rule
    if finding.severity == "warning":
        rule += " (warning)"
    yield f"{location} {_apply_style(rule, finding.severity, use_color)} {escape_workflow_commands(finding.message)}"
    if finding.excerpt:
        yield escape_workflow_commands(f"  | {finding.excerpt}")
    for related in finding.related:
        yield escape_workflow_commands(f"  {format_location(related.location)}: {related.message}")
    if finding.hint:
        yield f"  {_apply_style('hint:', 'label', use_color)} {escape_workflow_commands(finding.hint)}"


def _apply_style(text: str, style: str, use_color: bool) -> str:
    if not use_color:
        return text
    return f"\x1b[{ANSI_CODES_BY_STYLE[style]}m{text}\x1b[0m"
