"""A report as a Markdown page, for the job summary and the PR comment.

User-supplied text appears only in `<code>` inside an HTML block. GitHub does not parse Markdown in such a block, and
creates no links or mentions in code.
"""

from collections.abc import Iterator
from html import escape

from anchorgate.core.findings import Finding
from anchorgate.core.messages import format_error
from anchorgate.core.report import Report
from anchorgate.reporters.escaping import escape_workflow_commands, format_location
from anchorgate.reporters.ordering import sort_by_priority
from anchorgate.reporters.summary_line import format_summary_line

STATUS_BY_EXIT_CODE = {0: "passed", 1: "failed", 2: "could not check"}
TABLE_TEMPLATE = "<table>\n<tr><th>Severity</th><th>Location</th><th>Message</th></tr>\n{}</table>\n\n"
TRUNCATION_TEMPLATE = "{:,} more omitted because of the size limit. The job log lists all of them.\n"
RESERVED_TEMPLATE_BYTES = 200


def render_page(report: Report, max_bytes: int) -> str:
    """Return `report` as a page of at most `max_bytes`, omitting the last rows if necessary.

    The result is empty if the page exceeds `max_bytes` even without rows.
    """
    findings = sort_by_priority(report)
    page = f"\n### anchorgate {STATUS_BY_EXIT_CODE[report.exit_code]}\n\n"
    if report.checked:
        page += f"<p>{_format_code(format_summary_line(report, findings))}</p>\n\n"
    remaining_bytes = max_bytes - len(page.encode()) - RESERVED_TEMPLATE_BYTES
    rows = []
    for row in _iter_rows(report, findings):
        remaining_bytes -= len(row.encode())
        if remaining_bytes < 0:
            break
        rows.append(row)
    if rows:
        page += TABLE_TEMPLATE.format("".join(rows))
    omitted_count = len(report.errors) + len(report.notes) + len(findings) - len(rows)
    if omitted_count:
        page += TRUNCATION_TEMPLATE.format(omitted_count)
    if len(page.encode()) > max_bytes:
        return ""
    return page


def _iter_rows(report: Report, findings: list[Finding]) -> Iterator[str]:
    for error in report.errors:
        yield _format_row("not checked", "", _format_code(format_error(error)))
    for note in report.notes:
        yield _format_row("note", "", _format_code(note))
    for finding in findings:
        lines = [f"{finding.rule} {finding.message}"]
        lines += (f"{format_location(related.location)}: {related.message}" for related in finding.related)
        if finding.hint:
            lines.append(f"hint: {finding.hint}")
        location_html = _format_code(format_location(finding.location))
        yield _format_row(finding.severity, location_html, "<br>".join(map(_format_code, lines)))


def _format_row(severity: str, location_html: str, message_html: str) -> str:
    return f"<tr><td>{severity}</td><td>{location_html}</td><td>{message_html}</td></tr>\n"


def _format_code(text: str) -> str:
    # Bots search a comment's source for `@NAME`, even inside code.
    html = escape(escape_workflow_commands(text), quote=False).replace("@", "&#64;")
    return f"<code>{html}</code>"
