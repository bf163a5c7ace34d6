"""The `gitlab` format: a Code Quality report, which is a list of Code Climate issues."""

from collections.abc import Iterator
from typing import NamedTuple

from anchorgate.core.findings import Location
from anchorgate.core.report import Report
from anchorgate.reporters.escaping import escape_control_characters, format_json_line, format_repository_path
from anchorgate.reporters.fingerprints import FingerprintGenerator

ISSUE_SEVERITIES = {"error": "major", "warning": "minor"}


class Issue(NamedTuple):
    check_name: str
    severity: str
    location: Location
    message: str
    excerpt: str | None = None


def render_report(report: Report) -> str:
    """Return a JSON array with one issue per error and finding."""
    fingerprints = FingerprintGenerator()
    serialized_issues = []
    for issue in _iter_issues(report):
        path = escape_control_characters(format_repository_path(issue.location.path))
        description = escape_control_characters(issue.message)
        line = issue.location.line or 1
        serialized_issues.append(
            {
                "type": "issue",
                "check_name": issue.check_name,
                "categories": ["Bug Risk"],
                "description": description,
                "severity": issue.severity,
                "fingerprint": fingerprints.generate_fingerprint(issue.check_name, issue.location, issue.excerpt),
                "location": {"path": path, "lines": {"begin": line, "end": line}},
            }
        )
    return format_json_line(serialized_issues)


def _iter_issues(report: Report) -> Iterator[Issue]:
    # Without the errors, a run that checked nothing would show every known issue as fixed.
    for error in report.errors:
        yield Issue("could-not-check", "blocker", Location(error.path or ".", error.line), error.message)
    for finding in report.get_sorted_findings():
        yield Issue(
            finding.rule, ISSUE_SEVERITIES[finding.severity], finding.location, finding.message, finding.excerpt
        )
