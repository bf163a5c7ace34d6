"""Rewrites drifting enums, and then checks every binding against the rewritten files."""

import os
from collections import defaultdict
from contextlib import suppress
from functools import cache

from anchorgate.config.model import Config
from anchorgate.config.severity import apply_severities, get_location_severity
from anchorgate.core.errors import CannotCheck
from anchorgate.core.findings import Location, RelatedLocation
from anchorgate.core.messages import format_path
from anchorgate.core.report import Report
from anchorgate.files.reading import decode_text, read_bytes
from anchorgate.files.scope import select_project
from anchorgate.gates.base import RunContext
from anchorgate.gates.lockstep import rules
from anchorgate.gates.lockstep.compare import find_differences
from anchorgate.gates.lockstep.fix.plan import EditPlanner, EnumEdit, FileSpan, FixError
from anchorgate.gates.lockstep.runner import BindingChecker
from anchorgate.gates.lockstep.value_set import Comparison
from anchorgate.parsers.openapi.directions import collect_sent_ids

FIELDS_MESSAGE = "--fix does not change properties or parameters, because their types are not compared"


class EnumFixer:
    """Implements `lockstep --fix`. An instance is used for one `fix_all` call."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._report = Report()
        self._context: RunContext  # That of the latest pass, whose documents the edits refer to.
        self._collect_sent_ids = cache(collect_sent_ids)
        self._failure_notes: list[RelatedLocation] = []  # For the enums that the latest pass could not fix.

    def fix_all(self) -> Report:
        """Return the findings that remain, with a note on each enum that was or could not be fixed."""
        edit_notes: list[RelatedLocation] = []
        comparisons = self._check_bindings()
        # An enum may be the source of another, so one pass can make a further pass necessary.
        for _ in range(len(comparisons) + 1):
            new_edits = [edit for edits in self._plan_edits(comparisons) for edit in self._rewrite_file(edits)]
            if not new_edits:
                break
            edit_notes += (RelatedLocation(edit.enum.get_location(), self._describe_edit(edit)) for edit in new_edits)
            comparisons = self._check_bindings()
        self._report.fixed_enum_count = len(edit_notes)
        for location, message in [*edit_notes, *dict.fromkeys(self._failure_notes)]:
            self._report.notes.append(f"{format_path(location.path)}:{location.line}: {message}")
        self._report.findings = apply_severities(self._report.findings, self._config)
        return self._report

    def _check_bindings(self) -> list[Comparison]:
        """Check the working tree, replace the report's findings with the result and return the comparisons."""
        self._report.findings.clear()
        self._report.checked.clear()
        self._context = RunContext(self._config, select_project())
        checker = BindingChecker(self._context)
        self._report.merge(checker.check_all())
        return checker.comparisons

    def _describe_edit(self, edit: EnumEdit) -> str:
        if edit.removed and self._is_accepted_in_requests(edit):
            return f"{edit.summary}; requests accept this enum, so the removal is a breaking change"
        return edit.summary

    def _is_accepted_in_requests(self, edit: EnumEdit) -> bool:
        documents = self._context.documents
        for path in dict.fromkeys([edit.enum.document.path, *documents.spec_paths]):
            with suppress(CannotCheck):  # The OpenAPI gate reports a spec that cannot be loaded.
                is_in_spec = documents.is_affected(path, {edit.enum.document.path})
                if is_in_spec and id(edit.schema) in self._collect_sent_ids(documents.load_spec(path)):
                    return True
        return False

    def _plan_edits(self, comparisons: list[Comparison]) -> list[list[EnumEdit]]:
        """Return the edits that fix `comparisons`, grouped by file."""
        self._failure_notes.clear()
        enum_comparisons = []
        for comparison in comparisons:
            if comparison.binding.take != "fields":
                enum_comparisons.append(comparison)
            elif self._has_drift(comparison, rules.FIELD_DRIFT.id):
                self._record_failure(comparison.spec.get_location(), FixError(FIELDS_MESSAGE))
        drifting_comparisons = [item for item in enum_comparisons if self._has_drift(item, rules.ENUM_DRIFT.id)]
        planner = EditPlanner(enum_comparisons, drifting_comparisons, cache(os.path.realpath))
        edits_by_path: dict[str, dict[FileSpan, EnumEdit]] = defaultdict(dict)
        for comparison in drifting_comparisons:
            try:
                edit = planner.plan_edit(comparison)
            except FixError as error:
                self._record_failure(comparison.spec.get_location(), error)
                continue
            span = planner.get_file_span(edit.enum)
            edits_by_path[span.real_path].setdefault(span, edit)
        return [list(edits_by_span.values()) for edits_by_span in edits_by_path.values()]

    def _has_drift(self, comparison: Comparison, rule_id: str) -> bool:
        """Return whether `comparison` has a drift, and `rule_id` is enabled for its spec."""
        if not any(find_differences(comparison)):
            return False
        return get_location_severity(rule_id, comparison.spec.get_location(), self._config) != "off"

    def _rewrite_file(self, edits: list[EnumEdit]) -> list[EnumEdit]:
        """Apply `edits`, which are all in one file, and return those that were written."""
        from anchorgate.files.writing import replace_file  # noqa: PLC0415

        document = edits[0].enum.document
        try:
            content = read_bytes(document.path)
            if decode_text(content, document.path) != document.text:
                raise CannotCheck("changed while it was being checked; run --fix again", document.path)
            new_text, applied_edits = self._apply_safe_edits(content.decode(), edits)
            if applied_edits:
                replace_file(document.path, new_text.encode())
        except CannotCheck as error:
            self._report.add_error(error)
            return []
        return applied_edits

    def _apply_safe_edits(self, raw_text: str, edits: list[EnumEdit]) -> tuple[str, list[EnumEdit]]:
        """Return the new text and the applied edits. If `edits` fail together, bisect; the next pass gets the rest."""
        from anchorgate.gates.lockstep.fix.rewrite import apply_edits  # noqa: PLC0415

        try:
            return apply_edits(raw_text, edits), edits
        except FixError as error:
            if len(edits) == 1:
                self._record_failure(edits[0].enum.get_location(), error)
                return raw_text, []
        middle = len(edits) // 2
        new_text, applied_edits = self._apply_safe_edits(raw_text, edits[:middle])
        if applied_edits:
            return new_text, applied_edits
        return self._apply_safe_edits(raw_text, edits[middle:])

    def _record_failure(self, location: Location, error: FixError) -> None:
        self._failure_notes.append(RelatedLocation(location, f"not fixed: {error}"))
