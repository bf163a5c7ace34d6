"""The `json` format: one JSON object."""

from typing import Any

from anchorgate.core.errors import CannotCheck
from anchorgate.core.findings import BodyCheckResult, Finding, Location
from anchorgate.core.messages import format_path
from anchorgate.core.report import Report
from anchorgate.reporters.escaping import format_json_line


def render_report(report: Report) -> str:
    """Return `report` as one line of JSON."""
    return format_json_line(serialize_report(report))


def serialize_report(report: Report) -> dict[str, Any]:
    """Return `report` as a JSON-serializable object. Its keys are public."""
    return {
        "ok": report.exit_code == 0,
        "findings": [_serialize_finding(finding) for finding in report.get_sorted_findings()],
        "bodies": [_serialize_body(body) for body in report.bodies],
        "problems": [_serialize_error(error) for error in report.errors],
        "notes": report.notes,
        "checked": report.checked,
        "skipped": +report.skipped,  # Unary plus removes the zero counts.
    }


def _serialize_error(error: CannotCheck) -> dict[str, object]:
    return {"path": error.path and format_path(error.path), "line": error.line, "message": error.message}


def _serialize_finding(finding: Finding) -> dict[str, object]:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "message": finding.message,
        **_serialize_location(finding.location),
        "related": [
            {**_serialize_location(related.location), "message": related.message} for related in finding.related
        ],
        "hint": finding.hint,
    }


def _serialize_location(location: Location) -> dict[str, object]:
    return {"path": format_path(location.path), "line": location.line, "column": location.column}


def _serialize_body(body: BodyCheckResult) -> dict[str, object]:
    return {
        "kind": body.kind,
        "path": format_path(body.path),
        "ok": body.ok,
        "values": body.values,
        "texts": body.texts,
        "closes": body.closes,
        "rejection": body.rejection and body.rejection._asdict(),
    }
