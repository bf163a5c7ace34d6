"""Describes a project's specs and enums, and writes the suggested bindings."""

from collections import Counter
from collections.abc import Iterator

from anchorgate.config.model import Config
from anchorgate.core.messages import format_count, format_error, format_path, format_value, join_words
from anchorgate.core.report import Report
from anchorgate.gates.lockstep.suggest.runner import append_bindings, find_suggestions
from anchorgate.gates.lockstep.suggest.selection import Suggestion, filter_by_status
from anchorgate.init.spec_selection import SpecSelection
from anchorgate.init.summary import Summary, format_items
from anchorgate.reporters.escaping import format_location

SUGGEST_HINT = "`anchorgate lockstep --suggest` lists them."


def describe_specs(specs: SpecSelection) -> str:
    """Return one line that names the live specs and counts the others."""
    description = "Found no OpenAPI spec."
    if specs.live_paths:
        description = f"Found {format_count(len(specs.live_paths), 'spec')}: {format_items(specs.live_paths)}."
    exclusions = []
    if specs.frozen_paths:
        exclusions.append(format_count(len(specs.frozen_paths), "frozen version"))
    if specs.copy_paths:
        exclusions.append(format_count(len(specs.copy_paths), "bundle or copy", "bundles or copies"))
    if specs.skipped_count:
        exclusions.append(format_count(specs.skipped_count, "test, vendored or generated spec"))
    if not exclusions:
        return description
    return f"{description} Excluded {join_words(exclusions, 'and')}."


def survey_bindings(config: Config, summary: Summary, *, write_bindings: bool) -> bool:
    """Add the unbound enums and schemas to `summary`. Return whether suggested bindings remain unwritten."""
    report = Report()
    suggestions = find_suggestions(config, report)
    if report.errors:
        summary.warnings.append(f"some enums were not read: {format_error(report.errors[0])}")
    equal_count = len(filter_by_status(suggestions, "equal"))
    summary.discoveries += _describe_suggestions(suggestions)
    if suggestions:
        summary.discoveries[-1] += f" {SUGGEST_HINT}"
    summary.drifts += map(_describe_drift, filter_by_status(suggestions, "drift"))
    if not write_bindings:
        return equal_count > 0
    if path := append_bindings(suggestions, config):
        summary.changes.append(f"Added {format_count(equal_count, 'binding')} to {format_path(path, config.root)}.")
    else:
        summary.changes.append("Found no binding to add.")
    return False


def _describe_suggestions(suggestions: list[Suggestion]) -> Iterator[str]:
    enum_counts = Counter(suggestion.status for suggestion in suggestions if not suggestion.target.has_fields)
    field_counts = Counter(suggestion.status for suggestion in suggestions if suggestion.target.has_fields)
    if enum_counts:
        yield (
            f"Found {format_count(enum_counts.total(), 'unbound enum')}: {enum_counts['equal']} equal to the source "
            f"code, {enum_counts['drift']} drifted, {enum_counts['unbound']} with no identified source."
        )
    if field_counts:
        yield (
            f"Found the source of {format_count(field_counts.total(), 'unbound field list')}: "
            f"{field_counts['equal']} equal to it, {field_counts['drift']} drifted."
        )


def _describe_drift(drift: Suggestion) -> str:
    source = drift.matches[0]
    differences = [
        f"only the {side} has {format_items(list(map(format_value, values)))}"
        for side, values in (("spec", source.only_in_spec), ("source", source.only_in_source))
        if values
    ]
    locations = map(format_location, (drift.target.get_location(), source.value_set.get_location()))
    return f"  Drift in {source.value_set.name}: {'; '.join(differences)} ({', '.join(locations)})"
