"""The last line of a report: the counts of checked inputs, results and skipped inputs."""

from collections import Counter

from anchorgate.core.findings import Finding
from anchorgate.core.messages import format_count
from anchorgate.core.report import Report

# Each table maps a count's key to its singular and plural noun, in display order.
CHECKED_NOUNS = {
    "pr_bodies": ("PR body", "PR bodies"),
    "review_bodies": ("review body", "review bodies"),
    "specs": ("spec", "specs"),
    "changed_specs": ("changed spec", "changed specs"),
    "bindings": ("binding", "bindings"),
    "source_files": ("source file", "source files"),
    "mandates": ("review mandate", "review mandates"),
}
SKIPPED_NOUNS = {
    "test_spec": ("spec in test data", "specs in test data"),
    "vendored_spec": ("vendored spec", "vendored specs"),
    "generated_spec": ("generated spec", "generated specs"),
    "config": ("config in test data or vendored code", "configs in test data or vendored code"),
    "other_language": ("file in a language it does not know", "files in languages it does not know"),
    "binary": ("binary file", "binary files"),
    "generated": ("vendored or generated file", "vendored or generated files"),
    "excluded": ("excluded file", "excluded files"),
    "disabled": ("body whose gate is turned off", "bodies whose gate is turned off"),
    "exempt_author": ("body by an exempt author", "bodies by exempt authors"),
    "exempt_label": ("body that its labels exempt", "bodies that their labels exempt"),
    "generated_body": ("revert, backport or release PR", "revert, backport or release PRs"),
    "draft": ("draft", "drafts"),
    "plain_comment": ("plain comment", "plain comments"),
    "template": ("template", "templates"),
}
RESULT_NOUNS = {
    "fixed": ("enum fixed", "enums fixed"),
    "error": ("error", "errors"),
    "warning": ("warning", "warnings"),
    "unchecked": ("input could not be checked", "inputs could not be checked"),
}


def format_summary_line(report: Report, findings: list[Finding]) -> str:
    """Return the summary of `report`. `findings` are its deduplicated findings."""
    result_counts: Counter[str] = Counter(finding.severity for finding in findings)
    result_counts["unchecked"] = len(report.errors)
    result_counts["fixed"] = report.fixed_enum_count
    line = f"Checked {_format_counts(report.checked, CHECKED_NOUNS)}"
    if report.scope:
        line += f" ({report.scope})"
    # Unary plus removes the zero counts.
    line += f": {_format_counts(+result_counts, RESULT_NOUNS) or 'clean'}."
    if skipped_counts := +report.skipped:
        line += f" Skipped {_format_counts(skipped_counts, SKIPPED_NOUNS)}."
    return line


def _format_counts(counts: Counter[str], nouns_by_key: dict[str, tuple[str, str]]) -> str:
    return ", ".join(format_count(counts[key], *nouns) for key, nouns in nouns_by_key.items() if key in counts)
