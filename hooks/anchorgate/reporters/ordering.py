"""The order of findings in outputs that are truncated."""

import os

from anchorgate.core.findings import Finding
from anchorgate.core.report import Report


def sort_by_priority(report: Report) -> list[Finding]:
    """Return errors before warnings, and within a severity, body and policy findings before findings in code."""
    return sorted(report.get_sorted_findings(), key=get_priority_key)


def get_priority_key(finding: Finding) -> tuple[bool, bool]:
    is_warning = finding.severity != "error"
    # A reviewer can see these in the diff.
    is_in_code = finding.rule != "weakened-policy" and os.path.isabs(finding.location.path)
    return is_warning, is_in_code
