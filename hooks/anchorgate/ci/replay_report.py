"""The text output of `replay`: one line per rejected body, then the number of rejections per reason."""

from collections import Counter, defaultdict

from anchorgate.core.findings import Finding
from anchorgate.core.messages import format_count, format_value
from anchorgate.core.report import Report
from anchorgate.reporters.escaping import escape_workflow_commands
from anchorgate.reporters.summary_line import CHECKED_NOUNS, format_summary_line

GENERIC_REASON = "does not follow its template"


def render_report(report: Report) -> str:
    """Return the rejected bodies, the totals for each kind of body, the notes and the summary line."""
    findings = report.get_sorted_findings()
    lines, reason_counts_by_kind = _summarize_rejections(report, findings)
    if lines:
        lines.append("")
    body_counts = Counter(body.kind for body in report.bodies)
    rejected_counts = Counter(body.kind for body in report.bodies if body.rejection)
    for kind, body_count in sorted(body_counts.items()):
        rejected_count = rejected_counts[kind]
        total = format_count(body_count, *CHECKED_NOUNS[f"{kind}_bodies"])
        lines.append(f"{rejected_count:,} of {total} would be rejected ({rejected_count / body_count:.0%})")
        lines += (f"{count:>7,}  {reason}" for reason, count in reason_counts_by_kind[kind].most_common())
    lines += (f"note: {note}" for note in dict.fromkeys(report.notes))
    if report.checked:
        lines.append(format_summary_line(report, findings))
    return "".join(f"{escape_workflow_commands(line)}\n" for line in lines)


def _summarize_rejections(report: Report, findings: list[Finding]) -> tuple[list[str], dict[str, Counter[str]]]:
    """Return one line per rejected body, and for each kind of body the number of rejections per reason."""
    findings_by_path = defaultdict(list)
    for finding in findings:
        if finding.rule != "body-template":
            findings_by_path[finding.location.path].append(finding)
    lines = []
    reason_counts_by_kind: dict[str, Counter[str]] = defaultdict(Counter)
    for body in report.bodies:
        if not body.rejection:
            continue
        body_findings = findings_by_path[body.path]
        missing_anchors = [f"missing {format_value(name)}" for name in body.rejection.missing_visible]
        messages = missing_anchors + [finding.message for finding in body_findings]
        lines.append(f"{body.path}: {'; '.join(messages) or GENERIC_REASON}")
        reasons = missing_anchors + sorted({finding.rule for finding in body_findings})
        reason_counts_by_kind[body.kind].update(reasons or [GENERIC_REASON])
    return lines, reason_counts_by_kind
