"""Merges the findings that several specs report for one error in a part that they share."""

from collections import defaultdict

from anchorgate.core.findings import Finding, Location


def merge_shared_findings(findings: list[Finding]) -> list[Finding]:
    """Return one finding for each rule, message and location, with the related locations of all its copies."""
    groups: dict[tuple[str, str, Location], list[Finding]] = defaultdict(list)
    for finding in findings:
        groups[finding.rule, finding.message, finding.location].append(finding)
    return list(map(_merge_copies, groups.values()))


def _merge_copies(copies: list[Finding]) -> Finding:
    most_severe = min(copies, key=lambda finding: finding.severity != "error")
    related = dict.fromkeys(location for finding in copies for location in finding.related)
    return most_severe._replace(related=tuple(related))
