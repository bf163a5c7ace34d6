"""The ticket-reference gate: checks whole files, or the lines that a change adds."""

import os
from collections import deque
from collections.abc import Iterator
from typing import TYPE_CHECKING

from anchorgate.config.loader import CONFIG_NAME, PYPROJECT_NAME
from anchorgate.config.severity import apply_severities
from anchorgate.core.errors import CannotCheck, GitError
from anchorgate.core.findings import Finding
from anchorgate.core.messages import format_count, format_value
from anchorgate.core.report import Report
from anchorgate.files.classification import classify_file, has_generated_notice, is_minified
from anchorgate.files.gitattributes import read_skip_attributes, read_skip_patterns
from anchorgate.files.globs import evaluate_patterns
from anchorgate.files.paths import find_repository_root
from anchorgate.files.reading import is_binary
from anchorgate.files.snapshots import Snapshot, WorkingTreeSnapshot
from anchorgate.gates.base import RunContext, Weakening
from anchorgate.gates.refs.added_lines import AddedLineFilter, Occurrence
from anchorgate.gates.refs.config import RefsConfig, RefsSettings, parse_config
from anchorgate.gates.refs.prefilter import CandidateFilter
from anchorgate.gates.refs.rules import TICKET_REF
from anchorgate.parsers.source.source_file import SourceFile
from anchorgate.project.cpu_count import get_cpu_count
from anchorgate.project.progress import track_progress
from anchorgate.project.sources import read_source

if TYPE_CHECKING:
    from anchorgate.gates.refs.check import FileChecker

# A syntax tree is many times the size of its source, so concurrent parsing is bounded.
MAX_CONCURRENT_BYTES = 4 << 20
MAX_CONCURRENT_FILES = 8 * get_cpu_count()
MIN_PARALLEL_FILE_COUNT = 1000
CHUNK_SIZE = 50
MINIFIED_LANGUAGES = ("javascript", "css")

# A file's findings, the key of its skip reason, or the error that prevented the check.
FileResult = list[Finding] | str | CannotCheck
FINAL_RESULT_TYPES = (list, str, CannotCheck)


def check_files(context: RunContext) -> Report:
    """Check the comments in the files of `context.scope`."""
    report = Report("source_files")
    checker = CommentChecker(context)
    paths = context.scope.files
    for result in track_progress(checker.check_paths(paths), len(paths), "file"):
        if isinstance(result, list):
            report.findings += result
            report.checked["source_files"] += 1
        elif isinstance(result, str):
            report.skipped[result] += 1
        else:
            report.add_error(result)
    if checker.preexisting_count > 0:
        total = format_count(checker.preexisting_count, "ticket reference")
        report.notes.append(f"left out {total} from before the change; `anchorgate refs FILE` shows all")
    return report


def find_file_weakenings(base: RunContext, head: RunContext) -> Iterator[Weakening]:
    """Yield each file and each `.gitattributes` pattern that the change turns into vendored or generated code."""
    yield from _find_attribute_weakenings(base, head)
    selector = SourceSelector(head)
    for path in head.scope.files:
        old_path = head.scope.bases[0].old_paths.get(path)
        if old_path is None or selector.select_source(head.scope.snapshot, path) != "generated":
            continue
        if isinstance(selector.select_source(head.scope.bases[0].snapshot, old_path, path), SourceFile):
            yield Weakening(path, "stops checking the comments in this file, which now counts as vendored or generated")


def _find_attribute_weakenings(base: RunContext, head: RunContext) -> Iterator[Weakening]:
    for path in head.scope.bases[0].old_paths:
        if os.path.basename(path) != ".gitattributes":
            continue
        new_patterns = read_skip_patterns(head.scope.snapshot, path) - read_skip_patterns(base.scope.snapshot, path)
        for pattern in sorted(new_patterns):
            yield Weakening(path, f"stops checking the comments in {format_value(pattern)}")


class SourceSelector:
    """Decides which files are checked, by the config and the git attributes of `context`."""

    def __init__(self, context: RunContext) -> None:
        self._root = context.config.root
        self._exclude_patterns = parse_config(context.config).exclude
        self._attributes_by_path = read_skip_attributes(context.scope.files, context.scope.snapshot, self._root)

    def select_source(self, snapshot: Snapshot, path: str, new_path: str = "") -> SourceFile | str | CannotCheck:
        """Return the file, the key of its skip reason, or an error. An old file has the attributes of `new_path`."""
        is_excluded = evaluate_patterns(path, self._exclude_patterns, self._root, at_any_depth=True)
        if is_excluded:
            return "excluded"
        can_skip = is_excluded is None  # A `!pattern` selects a file even if it is vendored or generated.
        attributes = self._attributes_by_path.get(new_path or path, {})
        if can_skip and classify_file(path, attributes, self._root, ("vendored", "generated")):
            return "generated"
        try:
            source = read_source(snapshot, path)
        except CannotCheck as error:
            return error
        if source is None:
            return "other_language"
        if is_binary(source.content):
            return "binary"
        if can_skip and "generated" not in attributes and _has_generated_content(source):
            return "generated"
        return source


class CommentChecker:
    def __init__(self, context: RunContext) -> None:
        self._scope = context.scope
        self._config = context.config
        self.preexisting_count = 0  # The references in the checked files that the change does not add.
        self._selector = SourceSelector(context)
        refs_config = parse_config(context.config)
        remote_urls = _list_remote_urls(refs_config, context.config.root)
        self._settings = RefsSettings(refs_config, context.config, remote_urls)
        self._added_line_filters = [
            AddedLineFilter(base, self._scope.snapshot, self._load_occurrences) for base in self._scope.bases
        ]

    def check_paths(self, paths: list[str]) -> Iterator[FileResult]:
        """Return one result for each of `paths`, in no particular order."""
        # A git revision is read through one git process, which workers cannot share.
        can_fork = type(self._scope.snapshot) is WorkingTreeSnapshot and not self._scope.bases
        if can_fork and len(paths) >= MIN_PARALLEL_FILE_COUNT:
            from anchorgate.project.parallel import map_in_processes

            return map_in_processes(lambda path: self._finish_check(self._start_check(path)), paths, CHUNK_SIZE)
        return map(self._finish_check, _buffer_checks(map(self._start_check, paths)))

    def _start_check(self, path: str) -> "FileChecker | FileResult":
        """Return the result at once if the file needs no parsing, as most do not; otherwise start the parser."""
        source = self._selector.select_source(self._scope.snapshot, path)
        if not isinstance(source, SourceFile):
            return source
        try:
            return self._create_file_checker(source) or []
        except CannotCheck as error:
            return error

    def _create_file_checker(self, source: SourceFile) -> "FileChecker | None":
        candidates = CandidateFilter(source, self._settings)
        if not candidates:
            return None
        from anchorgate.gates.refs.check import FileChecker

        return FileChecker(source, candidates, self._settings)

    def _load_occurrences(self, snapshot: Snapshot, path: str) -> list[Occurrence]:
        """Return the findings of `path` in `snapshot`. A file that cannot be checked has none."""
        try:
            source = read_source(snapshot, path) if snapshot.is_regular_file(path) else None
            checker = self._create_file_checker(source) if source else None
            return checker.collect_occurrences() if checker else []
        except GitError:
            raise
        except CannotCheck:
            return []

    def _collect_added_findings(self, check: "FileChecker") -> list[Finding]:
        if not self._added_line_filters:
            return check.collect_findings()
        occurrences = check.collect_occurrences()
        reference_count = self._count_references(occurrences)
        for added_line_filter in self._added_line_filters:
            occurrences = added_line_filter.filter_occurrences(occurrences, check.source.path)
        self.preexisting_count += reference_count - self._count_references(occurrences)
        return [occurrence.finding for occurrence in occurrences]

    def _count_references(self, occurrences: list[Occurrence]) -> int:
        findings = (occurrence.finding for occurrence in occurrences if occurrence.finding.rule == TICKET_REF.id)
        return len(apply_severities(findings, self._config))

    def _finish_check(self, check: "FileChecker | FileResult") -> FileResult:
        if isinstance(check, FINAL_RESULT_TYPES):
            return check
        try:
            findings = self._collect_added_findings(check)
        except CannotCheck as error:
            return error
        path = check.source.path
        # An excerpt of a config could name a hidden anchor.
        if path == self._config.path or os.path.basename(path) in (CONFIG_NAME, PYPROJECT_NAME):
            return [finding._replace(excerpt=None) for finding in findings]
        return findings


def _list_remote_urls(refs_config: RefsConfig, root: str) -> list[str]:
    """Start git only if `refs.allow-external` has no `refs.repository`."""
    if not refs_config.allow_external or refs_config.repository:
        return []
    from anchorgate.files.git import Git

    repository_root = find_repository_root(root)
    if repository_root is None:
        return []
    return Git(repository_root).list_remote_urls()


def _has_generated_content(source: SourceFile) -> bool:
    is_bundle = source.language.name in MINIFIED_LANGUAGES and is_minified(source.content)
    return is_bundle or has_generated_notice(source.content)


def _buffer_checks(checks: Iterator["FileChecker | FileResult"]) -> Iterator["FileChecker | FileResult"]:
    """Delay each running check while the next ones start, so that their parsers use every core."""
    running_checks: deque[FileChecker] = deque()
    running_bytes = 0
    for check in checks:
        if isinstance(check, FINAL_RESULT_TYPES):
            yield check
            continue
        running_checks.append(check)
        running_bytes += len(check.source.content)
        while len(running_checks) > MAX_CONCURRENT_FILES or running_bytes > MAX_CONCURRENT_BYTES:
            running_bytes -= len(running_checks[0].source.content)
            yield running_checks.popleft()
    yield from running_checks
