"""The `sarif` format: SARIF 2.1.0, in the form that GitHub code scanning accepts."""

import os
from collections import Counter
from functools import lru_cache
from urllib.parse import quote

from anchorgate import __version__
from anchorgate.core.findings import Finding, Location
from anchorgate.core.messages import format_error
from anchorgate.core.report import Report
from anchorgate.core.rules import Rule, load_all_rules
from anchorgate.reporters.escaping import escape_control_characters, format_json_line, format_repository_path
from anchorgate.reporters.fingerprints import FingerprintGenerator
from anchorgate.reporters.ordering import get_priority_key

SCHEMA_URL = "https://json.schemastore.org/sarif-2.1.0.json"
MAX_RESULT_COUNT = 25_000  # GitHub rejects a run that has more.

JsonObject = dict[str, object]


def render_report(report: Report) -> str:
    """Return a SARIF log with one run. Errors and notes become tool execution notifications."""
    findings = report.get_sorted_findings()
    notifications = [_serialize_notification("error", format_error(error)) for error in report.errors]
    notifications += (_serialize_notification("note", note) for note in report.notes)
    fingerprints = FingerprintGenerator()
    results = [
        (finding, fingerprints.generate_fingerprint(finding.rule, finding.location, finding.excerpt))
        for finding in findings
    ]
    if len(results) > MAX_RESULT_COUNT:
        results.sort(key=lambda result: get_priority_key(result[0]))
        omitted_findings = [finding for finding, _ in results[MAX_RESULT_COUNT:]]
        notifications.append(_serialize_notification("warning", _describe_omitted_findings(omitted_findings)))
    rules = [_serialize_rule(rule) for rule in _load_reported_rules(findings)]
    run = {
        "tool": {"driver": {"name": "anchorgate", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": not report.errors, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "results": [_serialize_result(finding, fingerprint) for finding, fingerprint in results[:MAX_RESULT_COUNT]],
    }
    return format_json_line({"$schema": SCHEMA_URL, "version": "2.1.0", "runs": [run]})


def _describe_omitted_findings(findings: list[Finding]) -> str:
    counts_by_rule = Counter(finding.rule for finding in findings)
    counts = ", ".join(f"{count:,} {rule_id}" for rule_id, count in counts_by_rule.most_common())
    return (
        f"GitHub accepts at most {MAX_RESULT_COUNT:,} results, so the others were left out ({counts}); "
        "--format json lists every finding"
    )


def _load_reported_rules(findings: list[Finding]) -> list[Rule]:
    if not findings:
        return []  # Avoids importing every gate's rules.
    rule_ids = {finding.rule for finding in findings}
    return [rule for rule in load_all_rules().values() if rule.id in rule_ids]


def _serialize_notification(level: str, text: str) -> JsonObject:
    return {"level": level, "message": _serialize_message(text)}


def _serialize_rule(rule: Rule) -> JsonObject:
    return {
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": f"{rule.summary} {rule.explanation}"},
        "help": {"text": rule.explanation, "markdown": rule.explanation},
        "defaultConfiguration": {"level": rule.default_severity},
    }


def _serialize_result(finding: Finding, fingerprint: str) -> JsonObject:
    message = finding.message
    if finding.hint:
        message += f" (hint: {finding.hint})"
    result: JsonObject = {
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": _serialize_message(message),
        "locations": [_serialize_location(finding.location)],
        # The only key that GitHub reads.
        "partialFingerprints": {"primaryLocationLineHash": fingerprint},
    }
    if finding.related:
        result["relatedLocations"] = [
            {"id": number, **_serialize_location(related.location), "message": _serialize_message(related.message)}
            for number, related in enumerate(finding.related, 1)
        ]
    return result


def _serialize_location(location: Location) -> JsonObject:
    """GitHub rejects an upload in which any result has no file, so a body's name is used as its URI."""
    uri = _encode_uri(format_repository_path(location.path))
    region = {"startLine": location.line or 1, "startColumn": location.column or 1}
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


@lru_cache(maxsize=1024)
def _encode_uri(path: str) -> str:
    return quote(os.fsencode(path))


def _serialize_message(text: str) -> JsonObject:
    # SARIF parses `[text](target)` as a link even in a plain text message.
    return {"text": escape_control_characters(text).replace("](", "] (")}
