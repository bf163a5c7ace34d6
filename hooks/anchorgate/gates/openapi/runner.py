"""Checks a spec, and compares its violations with those of the base revisions."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

from anchorgate.config.severity import get_severity
from anchorgate.core.errors import CannotCheck, GitError
from anchorgate.core.findings import Severity
from anchorgate.core.report import Report
from anchorgate.files.paths import is_data_file
from anchorgate.files.scope import BaseRevision
from anchorgate.files.snapshots import Snapshot
from anchorgate.gates.base import RunContext
from anchorgate.gates.openapi.check import find_violations
from anchorgate.gates.openapi.config import parse_config
from anchorgate.gates.openapi.violation import AnyViolation
from anchorgate.parsers.data.document import Document
from anchorgate.parsers.openapi.spec import Spec
from anchorgate.project.discovery import filter_declared_specs


class SpecChecker:
    """Checks single specs. The violations of each old spec are computed once."""

    def __init__(self, context: RunContext) -> None:
        self._context = context
        self._documents = context.documents
        self._openapi_config = parse_config(context.config)
        self._find_old_violations = cache(self._find_violations)
        self._moved_violations: dict[Snapshot, list[tuple[Spec, list[AnyViolation]]]] = {}

    def check_spec(self, path: str) -> tuple[Report, Counter[str]]:
        """Return the report for the spec at `path`, and the number of pre-existing violations of each severity."""
        report = Report()
        try:
            spec = self._documents.load_spec(path)
            unparsed_documents = [document for document in spec.documents.values() if not document.is_parsed]
            skipped_documents = [document for document in unparsed_documents if self._is_unchanged(document, spec)]
            violations = [
                violation
                for violation in self._find_violations(spec)
                if self._get_severity(violation) and violation.document not in skipped_documents
            ]
            new_violations = violations
            for base in self._context.scope.bases:
                new_violations = self._remove_preexisting(new_violations, spec, base)
        except CannotCheck as error:
            report.add_error(error)
            return report, Counter()
        if new_violations:
            from anchorgate.gates.openapi.findings import create_findings  # noqa: PLC0415

            report.findings += create_findings(new_violations, self._get_severity)
        for document in skipped_documents:
            report.add_error(_create_old_syntax_error(document))
        if not skipped_documents:
            report.checked["specs"] += 1
        return report, self._count_severities(violations) - self._count_severities(new_violations)

    def _is_unchanged(self, document: Document, spec: Spec) -> bool:
        """Return whether a base revision of `spec` already includes `document`, and the change does not edit it."""
        scope, path = self._context.scope, spec.root.document.path
        if not scope.bases or document.path in scope.changed_paths:
            return False
        old_specs = (self._load_old_spec(base.old_paths.get(path, path), base) for base in scope.bases)
        return any(old_spec and document.path in old_spec.documents for old_spec in old_specs)

    def _get_severity(self, violation: AnyViolation) -> Severity | None:
        """Return the configured severity of `violation`, or None if its rule is off."""
        config = self._context.config
        severity = get_severity(violation.rule.id, violation.document.path, violation.pointer, config=config)
        return None if severity == "off" else severity or violation.severity

    def _count_severities(self, violations: list[AnyViolation]) -> Counter[str]:
        return Counter(filter(None, map(self._get_severity, violations)))

    def _remove_preexisting(self, violations: list[AnyViolation], spec: Spec, base: BaseRevision) -> list[AnyViolation]:
        if not violations:
            return []
        from anchorgate.gates.openapi.baseline import remove_preexisting  # noqa: PLC0415
        from anchorgate.gates.openapi.node_mapping import NodeMapping  # noqa: PLC0415

        for old_spec, old_violations in self._iter_baselines(spec.root.document.path, base):
            if old_violations:
                mapping = NodeMapping(old_spec, spec, base.get_new_paths())
                violations = remove_preexisting(violations, old_violations, mapping)
            if not violations:
                break
        return violations

    def _iter_baselines(self, path: str, base: BaseRevision) -> Iterator[tuple[Spec, list[AnyViolation]]]:
        """Yield the old version of the spec at `path`, and then the other specs that its content may come from."""
        own_old_spec = self._load_old_spec(base.old_paths.get(path, path), base)
        if own_old_spec:
            yield own_old_spec, self._find_old_violations(own_old_spec)
        if base.snapshot not in self._moved_violations:
            self._moved_violations[base.snapshot] = list(self._find_moved_violations(base))
        yield from (entry for entry in self._moved_violations[base.snapshot] if entry[0] is not own_old_spec)

    def _find_moved_violations(self, base: BaseRevision) -> Iterator[tuple[Spec, list[AnyViolation]]]:
        """Yield each changed or deleted spec of `base`, with the violations whose nodes it no longer has."""
        from anchorgate.gates.openapi.baseline import get_violation_address  # noqa: PLC0415
        from anchorgate.gates.openapi.node_mapping import NodeMapping  # noqa: PLC0415

        new_paths = base.get_new_paths()
        old_paths = sorted(filter(is_data_file, {*new_paths, *base.deleted_paths}))
        for old_path in filter_declared_specs(self._documents.get_revision(base.snapshot), old_paths):
            old_spec = self._load_old_spec(old_path, base)
            if old_spec is None:
                continue
            violations = self._find_old_violations(old_spec)
            if violations and old_path in new_paths:
                mapping = NodeMapping(old_spec, self._documents.load_spec(new_paths[old_path]), new_paths)
                violations = [old for old in violations if not mapping.find_new_address(get_violation_address(old))]
            yield old_spec, violations

    def _load_old_spec(self, path: str | None, base: BaseRevision) -> Spec | None:
        """Return None for a new file or an unreadable one, which has no pre-existing violations."""
        try:
            return self._documents.get_revision(base.snapshot).load_spec(path) if path else None
        except GitError:
            raise
        except CannotCheck:
            return None

    def _find_violations(self, spec: Spec) -> list[AnyViolation]:
        return find_violations(spec, self._openapi_config)


def _create_old_syntax_error(document: Document) -> CannotCheck:
    error = document.errors[0]
    message = f"the spec cannot be fully checked, because of a syntax error from before the change: {error.message}"
    return CannotCheck(message, document.path, document.get_offset_location(error.offset).line)
