"""The text and JSON output of `lockstep --suggest`."""

import os

from anchorgate.config.model import Config
from anchorgate.core.findings import Location
from anchorgate.core.messages import format_count, format_path
from anchorgate.core.report import Report
from anchorgate.gates.lockstep.suggest.runner import get_table_name
from anchorgate.gates.lockstep.suggest.selection import Suggestion, filter_by_status
from anchorgate.gates.lockstep.suggest.toml_output import (
    build_binding_table,
    format_bindings,
    format_drifts,
    format_unbound,
)
from anchorgate.reporters.escaping import format_json_line
from anchorgate.reporters.json import serialize_report


def render_text(suggestions: list[Suggestion], config: Config, report: Report, written_path: str | None) -> str:
    """Return the drifts, the bindings and the unbound targets as TOML. The bindings were added to `written_path`."""
    if not suggestions and not report.errors:
        if report.checked["specs"]:
            return "# No enum is left to bind.\n"
        return "# There is no spec here. Name yours in the config, as `files` under [openapi].\n"
    blocks = [
        format_drifts(suggestions, config.root),
        format_bindings(suggestions, config.root, get_table_name(config)),
        format_unbound(suggestions, config.root),
    ]
    if written_path:
        binding_count = len(filter_by_status(suggestions, "equal"))
        blocks.append(f"# Added {format_count(binding_count, 'binding')} to {os.path.basename(written_path)}.\n")
    return "\n".join(filter(None, blocks))


def render_json(suggestions: list[Suggestion], root: str, report: Report) -> str:
    """Return `report` and `suggestions` as one line of JSON. The paths in each binding are relative to `root`."""
    enums = [suggestion for suggestion in suggestions if not suggestion.target.has_fields]
    fields = [suggestion for suggestion in suggestions if suggestion.target.has_fields]
    lists = {
        "suggestions": filter_by_status(enums, "equal"),
        "unbound": [*filter_by_status(enums, "drift"), *filter_by_status(enums, "unbound")],
        "field_suggestions": filter_by_status(fields, "equal"),
        "field_drifts": filter_by_status(fields, "drift"),
    }
    entries = {key: [_serialize_suggestion(item, root) for item in items] for key, items in lists.items()}
    return format_json_line(serialize_report(report) | entries)


def _serialize_suggestion(suggestion: Suggestion, root: str) -> dict[str, object]:
    target, status, reason, matches = suggestion
    entry = {**_serialize_location(target.get_location()), "pointer": target.pointer, "reason": reason}
    others = [
        {**_serialize_location(match.value_set.get_location()), "name": match.value_set.name} for match in matches
    ]
    if status == "unbound":
        return entry | {"drift": False, "others": others}
    source = matches[0]
    entry["binding"] = build_binding_table(suggestion, root)
    if status == "equal":
        return entry | {"source": _serialize_location(source.value_set.get_location()), "others": others[1:]}
    differences = {"only_in_spec": source.only_in_spec, "only_in_source": source.only_in_source}
    return entry | {"drift": True, "others": others} | differences


def _serialize_location(location: Location) -> dict[str, object]:
    return {"path": format_path(location.path), "line": location.line}
