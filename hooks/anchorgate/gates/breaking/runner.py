"""Loads the two versions of each spec, from git or from two files."""

from contextlib import suppress
from functools import cache, cached_property
from typing import TYPE_CHECKING

from anchorgate.config.loader import load_config
from anchorgate.core.errors import CannotCheck
from anchorgate.core.findings import Location
from anchorgate.core.report import Report
from anchorgate.files.paths import is_data_file, is_within
from anchorgate.files.scope import diff_against, open_repository
from anchorgate.files.snapshots import GitSnapshot, Snapshot
from anchorgate.gates.base import RunContext
from anchorgate.gates.breaking.rules import RISKY_CHANGE
from anchorgate.project.documents import DocumentCache

if TYPE_CHECKING:
    from anchorgate.parsers.openapi.spec import Spec

COUNT_KEY = "changed_specs"


def compare_files(context: RunContext, old_path: str, new_path: str) -> Report:
    """Compare two files of the working tree."""
    from anchorgate.gates.breaking.check import SpecComparer  # noqa: PLC0415

    # The versions need separate objects, even for a file that both reference.
    old_spec = _load_complete_spec(DocumentCache(context.scope.snapshot, context.config), old_path)
    new_spec = _load_complete_spec(context.documents, new_path)
    report = Report()
    report.findings += SpecComparer(old_spec, new_spec, frozenset).list_findings()
    report.checked[COUNT_KEY] += 1
    return report


def check_changes(context: RunContext) -> Report:
    """Compare each spec that the change affects with its version in the base revision."""
    report, scope = Report(COUNT_KEY), context.scope
    is_staged = isinstance(scope.snapshot, GitSnapshot) and scope.snapshot.commit is None
    if not scope.bases or is_staged:
        if any(map(is_data_file, scope.files)):
            report.notes.append(
                "breaking changes were not checked, because only a branch's changes have a base version"
            )
        return report
    if scope.branch_start:  # No client uses what an earlier push added to the branch.
        root = context.config.root
        branch_scope = diff_against(open_repository(root), root, [scope.branch_start], _get_commit(scope.snapshot), "")
        context = context.create_context(context.config, branch_scope)
    report.merge(ChangeChecker(context).check_specs())
    return report


class ChangeChecker:
    def __init__(self, context: RunContext) -> None:
        self._context = context
        self._base = context.scope.bases[0]
        self._documents = context.documents
        self._base_documents = context.documents.get_revision(self._base.snapshot)
        self._load_subjects = cache(self._read_subjects)
        self._report = Report()

    def check_specs(self) -> Report:
        if not self._context.scope.changed_paths:
            return self._report
        for error in self._documents.pattern_errors:
            self._report.add_error(error)
        for path in self._changed_spec_paths:
            with self._report.catch_errors():
                self._check_spec(path)
        for old_path in self._list_deleted_spec_paths():
            with self._report.catch_errors():
                self._check_deleted_spec(old_path)
        return self._report

    @cached_property
    def _changed_spec_paths(self) -> list[str]:
        changed_paths = self._context.scope.changed_paths
        return [path for path in self._documents.spec_paths if self._documents.is_affected(path, changed_paths)]

    def _check_spec(self, path: str) -> None:
        old_path = self._base.old_paths.get(path, path)
        if old_path is None or not self._base.snapshot.is_file(old_path):
            _require_parsed_files(self._documents.load_spec(path))
        elif not self._base_documents.load_document(old_path).is_parsed:
            _require_parsed_files(self._documents.load_spec(path))
            # An error would block the change that repairs the file.
            message = "the spec was not compared, because its base version has a syntax error"
            self._report.findings.append(RISKY_CHANGE.create_finding(message, Location(path, 1, 1)))
        elif (old_spec := self._base_documents.load_spec(old_path)).version:
            self._compare_specs(old_spec, _load_complete_spec(self._documents, path))

    def _compare_specs(self, old_spec: "Spec", new_spec: "Spec") -> None:
        from anchorgate.gates.breaking.check import SpecComparer  # noqa: PLC0415

        self._report.findings += SpecComparer(old_spec, new_spec, self._load_subjects).list_findings()
        self._report.checked[COUNT_KEY] += 1

    def _list_deleted_spec_paths(self) -> list[str]:
        config = self._context.config
        compared_paths = set(map(self._base.old_paths.get, self._changed_spec_paths))
        paths = [path for path in self._base.deleted_paths if is_data_file(path) and is_within(path, config.root)]
        paths = [path for path in paths if path not in compared_paths]
        if not paths:
            return []
        # The change may have removed the spec from `openapi.files` too.
        if config.path:
            with suppress(CannotCheck):
                config = config._replace(tables=load_config(config.path, snapshot=self._base.snapshot).tables)
        return sorted(set(DocumentCache(self._base.snapshot, config).spec_paths).intersection(paths))

    def _check_deleted_spec(self, old_path: str) -> None:
        """Compare it with the changed spec that has its operations. git detects no rename if most lines differ."""
        from anchorgate.gates.breaking.check import check_deleted_spec, find_successor  # noqa: PLC0415

        old_spec = self._base_documents.load_spec(old_path)
        if old_spec.version is None:
            return
        renamed_paths = [path for path, former_path in self._base.old_paths.items() if former_path == old_path]
        paths = [*filter(is_data_file, renamed_paths), *self._changed_spec_paths]
        if new_spec := find_successor(old_spec, list(map(self._documents.load_spec, paths))):
            self._compare_specs(old_spec, new_spec)
            return
        self._report.findings += check_deleted_spec(old_spec, self._load_subjects)
        self._report.checked[COUNT_KEY] += 1

    def _read_subjects(self) -> frozenset[str]:
        from anchorgate.gates.breaking.acceptance import parse_subjects  # noqa: PLC0415

        git = open_repository(self._context.config.root)
        messages = git.read_commit_messages(_get_commit(self._base.snapshot), _get_commit(self._context.scope.snapshot))
        try:
            messages += self._context.load_pr_bodies()
        except CannotCheck as error:  # Without the body, fewer breaks are accepted, so nothing passes unchecked.
            self._report.notes.append(f"the PR body was not read for BREAKING CHANGE lines: {error.message}")
        return parse_subjects(messages)


def _get_commit(snapshot: Snapshot) -> str:
    """Return the commit of `snapshot`, or the one that the working tree is based on."""
    if isinstance(snapshot, GitSnapshot) and snapshot.commit:
        return snapshot.commit
    return "HEAD"


def _load_complete_spec(documents: DocumentCache, path: str) -> "Spec":
    """Return the spec at `path`, or raise `CannotCheck` if it cannot be compared."""
    spec = documents.load_spec(path)
    _require_parsed_files(spec)
    if spec.version is None:
        raise CannotCheck("not a Swagger 2.0 or OpenAPI 3.0 to 3.2 spec; check its `openapi` field", path)
    return spec


def _require_parsed_files(spec: "Spec") -> None:
    for document in spec.documents.values():
        if not document.is_parsed:
            error = document.errors[0]
            line = document.get_offset_location(error.offset).line
            raise CannotCheck(f"syntax error on line {line}: {error.message}", document.path)
