"""The OpenAPI gate: selects the specs in scope, and checks each one."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from anchorgate.core.errors import CannotCheck
from anchorgate.core.messages import format_count, format_path, join_words
from anchorgate.core.report import Report
from anchorgate.files.paths import is_data_file, is_within
from anchorgate.files.snapshots import WorkingTreeSnapshot
from anchorgate.gates.base import RunContext, Weakening
from anchorgate.project.discovery import filter_declared_specs
from anchorgate.project.progress import track_progress

MIN_PARALLEL_BYTES = 2 << 20
MAX_SPEC_WEAKENING_COUNT = 3


def check_files(context: RunContext) -> Report:
    """Check the specs that `context.scope` selects."""
    report = Report("specs")
    selector = SpecSelector(context)
    spec_paths = selector.select_specs()
    report.merge(selector.report)
    if not spec_paths:  # Most commits change no spec, and do not need the checks imported.
        return report
    from anchorgate.gates.openapi.runner import SpecChecker
    from anchorgate.gates.openapi.shared_findings import merge_shared_findings

    checker = SpecChecker(context)
    results: Iterator[tuple[Report, Counter[str]]] = map(checker.check_spec, spec_paths)
    if _should_parallelize(context, spec_paths):
        from anchorgate.project.parallel import map_in_processes

        results = map_in_processes(checker.check_spec, spec_paths)
    preexisting_counts: Counter[str] = Counter()
    for spec_report, counts in track_progress(results, len(spec_paths), "spec"):
        report.merge(spec_report)
        preexisting_counts += counts
    report.findings = merge_shared_findings(report.findings)
    if preexisting_counts:
        totals = join_words((format_count(count, name) for name, count in sorted(preexisting_counts.items())), "and")
        report.notes.append(f"left out {totals} from before the change; `anchorgate openapi FILE` shows all")
    return report


def find_file_weakenings(base: RunContext, head: RunContext) -> Iterator[Weakening]:
    """Yield each spec that leaves the gate, because `openapi.files` narrows or the spec is now skipped."""
    has_same_patterns = base.documents.spec_patterns == head.documents.spec_patterns
    has_relevant_change = any(
        is_data_file(path) or path.endswith(".gitattributes") for path in head.scope.changed_paths
    )
    if has_same_patterns and base.config.root == head.config.root and not has_relevant_change:
        return
    head_spec_paths = set(head.documents.spec_paths)
    new_paths = head.scope.bases[0].get_new_paths()
    paths = (new_paths.get(old_path, old_path) for old_path in base.documents.spec_paths)
    dropped_paths = [path for path in paths if path not in head_spec_paths and head.scope.snapshot.is_file(path)]
    # One pattern can exclude every frozen version of a spec.
    if head.config.path and not has_same_patterns and len(dropped_paths) > MAX_SPEC_WEAKENING_COUNT:
        names = ", ".join(format_path(path, head.config.root) for path in dropped_paths)
        yield Weakening(head.config.path, f"takes {len(dropped_paths)} specs out of the OpenAPI gate: {names}")
        return
    for path in dropped_paths:
        yield Weakening(path, "takes this spec out of the OpenAPI gate")


class SpecSelector:
    """Maps a scope to spec paths. `report` collects the errors, notes and skip counts of the selection."""

    def __init__(self, context: RunContext) -> None:
        self._context = context
        self._documents = context.documents
        self._finder = context.documents.finder
        self.report = Report()

    def select_specs(self) -> list[str]:
        scope = self._context.scope
        if scope.mode == "all":
            return self._select_discovered_specs(lambda path: True)
        if scope.mode == "named":
            return list(dict.fromkeys(spec_path for path in scope.files for spec_path in self._resolve_argument(path)))
        changed_paths = scope.changed_paths
        if not changed_paths:
            return []
        self._note_unlisted_specs(scope.files)
        spec_paths = self._select_discovered_specs(changed_paths.__contains__)
        return [path for path in spec_paths if self._documents.is_affected(path, changed_paths)]

    def _select_discovered_specs(self, is_in_scope: Callable[[str], bool]) -> list[str]:
        """Return all of the project's specs, and report the skipped files for which `is_in_scope` is true."""
        for error in self._documents.pattern_errors:
            self.report.add_error(error)
        for path, reason in self._finder.skip_reasons.items():
            if not is_in_scope(path):
                continue
            if reason == "not_a_spec":
                self.report.notes.append(f"skipped {format_path(path)}: not a spec")
            else:
                self.report.skipped[f"{reason}_spec"] += 1
        return self._documents.spec_paths

    def _note_unlisted_specs(self, paths: list[str]) -> None:
        """Name the specs among `paths` that `openapi.files` does not select."""
        if self._documents.spec_patterns is None:
            return
        unlisted_paths = set(filter(is_data_file, paths)).difference(
            self._documents.spec_paths, self._finder.skip_reasons
        )
        for path in filter_declared_specs(self._documents, sorted(unlisted_paths)):
            self.report.notes.append(f"skipped {format_path(path)}: openapi.files does not select this spec")

    def _resolve_argument(self, path: str) -> list[str]:
        """Map a directory to the specs in it, and a part of a spec to the specs that reference it."""
        if not os.path.isdir(path):
            return self._finder.find_referencing_specs(path) or [path]
        is_in_directory = partial(is_within, directory=path)
        spec_paths = list(filter(is_in_directory, self._select_discovered_specs(is_in_directory)))
        self._note_unlisted_specs(self._documents.snapshot.list_files(path))
        if not spec_paths and not any(map(is_in_directory, self._context.config.nested_roots)):
            self.report.add_error(CannotCheck("no spec found in this directory; name the files", path))
        return spec_paths


def _should_parallelize(context: RunContext, spec_paths: list[str]) -> bool:
    """Return whether enough work remains for other processes while the largest spec is checked."""
    # A base revision is read through one git process, which workers cannot share.
    if context.scope.bases or type(context.scope.snapshot) is not WorkingTreeSnapshot:
        return False
    sizes = [os.path.getsize(path) for path in spec_paths if os.path.isfile(path)]
    return sum(sizes) - max(sizes, default=0) > MIN_PARALLEL_BYTES
