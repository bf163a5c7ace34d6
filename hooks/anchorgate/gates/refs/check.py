"""Reports each ticket reference in a file's comments, and each unused `ticket-ref-ok` marker."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from anchorgate.core.findings import Finding, Location
from anchorgate.core.patterns import compile_lazily
from anchorgate.core.rules import Rule
from anchorgate.gates.refs import rules
from anchorgate.gates.refs.added_lines import Occurrence
from anchorgate.gates.refs.candidates import MARKER, NEXT_LINE_MARKER, PATTERN_BY_KIND, Candidate
from anchorgate.gates.refs.comments.index import CommentIndex
from anchorgate.gates.refs.config import RefsSettings
from anchorgate.gates.refs.external import is_external
from anchorgate.gates.refs.prefilter import CandidateFilter
from anchorgate.gates.refs.todos import TodoIndex
from anchorgate.parsers.line_index import Span
from anchorgate.parsers.source.source_file import SourceFile

MARKER_PATTERN = compile_lazily(PATTERN_BY_KIND["marker"].encode())
EXCERPT_CONTEXT_BYTES = 100  # On each side of the finding.
MAX_FINDINGS_PER_LINE = 10  # A minified line can contain thousands of references.
REFERENCE_HINT = f"remove the reference, and give the reason if the comment does not; to keep it, add {MARKER}"
UNUSED_HINT_BY_MARKER = {
    MARKER: "remove it, or move it to the line that has the reference",
    NEXT_LINE_MARKER: "remove it, or move it directly above the line that has the reference",
}
MAX_IDENTITY_BYTES = 1000  # On each side of the finding.
NON_WORD_BYTES = bytes(byte for byte in range(128) if not chr(byte).isalnum())
TICKET_NUMBER = r"\d+"


class FileChecker:
    """Starts parsing `source` at once; `collect_findings` waits for the parser."""

    def __init__(self, source: SourceFile, candidates: CandidateFilter, settings: RefsSettings) -> None:
        self.source = source
        self._candidates = candidates
        self._settings = settings
        self._comments = CommentIndex(source.content, source.language, source.path, candidates.max_offset)
        self._todos = TodoIndex(self._comments)
        self._offsets: dict[Location, int] = {}
        self._unused_marker_by_offset: dict[int, str] = {}
        self._marker_offsets_by_line_start: dict[int, list[int]] = defaultdict(list)  # By the line that they exempt.

    def collect_findings(self) -> list[Finding]:
        """Return the findings in source order. Call this only once."""
        findings: list[Finding] = []
        lines = self._comments.lines
        candidates = self._candidates.iter_candidates(self._comments.find_next_comment_offset)
        for line, line_candidates in groupby(candidates, key=lambda candidate: lines.get_line_span(candidate.start)):
            findings += self._check_line(line, line_candidates)
        findings += self._report_unused_markers()
        return sorted(findings, key=lambda finding: (finding.location.line, finding.location.column))

    def collect_occurrences(self) -> list[Occurrence]:
        """Return the findings with the text that identifies each. Call this instead of `collect_findings`."""
        findings = self.collect_findings()
        if not findings:
            return []
        # Padded at both ends, so that the index is the line number.
        lines = [b"", *self.source.content.split(b"\n"), b""]
        get_line = cache(lambda line_number: b"".join(lines[line_number].split()))
        occurrences = []
        for finding in findings:
            line_number = finding.location.line or 0
            context = (get_line(line_number - 1), get_line(line_number), get_line(line_number + 1))
            occurrences.append(Occurrence(finding, self._get_comment_words(self._offsets[finding.location]), context))
        return occurrences

    def _get_comment_words(self, offset: int) -> bytes:
        line = self._comments.lines.get_line_span(offset)
        comment = self._comments.find_comment(offset) or line
        start = max(line.start, comment.start, offset - MAX_IDENTITY_BYTES)
        end = min(line.end, comment.end, offset + MAX_IDENTITY_BYTES)
        return self.source.content[start:end].translate(None, NON_WORD_BYTES)

    def _check_line(self, line: Span, candidates: Iterator[Candidate]) -> Iterator[Finding]:
        self._record_markers(line)
        references = self._collect_references(line, candidates)
        self._candidates.skip_to(line.end)
        marker_offsets = self._marker_offsets_by_line_start.get(line.start)
        if not marker_offsets:
            yield from self._report_references(references, line)
        elif references:
            for offset in marker_offsets:
                self._unused_marker_by_offset.pop(offset, None)

    def _collect_references(self, line: Span, candidates: Iterator[Candidate]) -> list[Candidate]:
        """Return the references on `line` that are not allowed. A link stands for its label, which is omitted."""
        references = []
        linked_numbers = set()
        for candidate in candidates:
            if not self._is_reportable(candidate, line):
                continue
            if candidate.kind == "url":
                linked_numbers.update(re.findall(TICKET_NUMBER, candidate.text))
            if not self._is_allowed(candidate):
                references.append(candidate)
            if len(references) > 2 * MAX_FINDINGS_PER_LINE:
                break
        return [reference for reference in references if not _is_link_label(reference, linked_numbers)]

    def _is_allowed(self, reference: Candidate) -> bool:
        settings = self._settings
        return settings.is_allowed(reference.text) or (settings.allow_external and is_external(reference, settings))

    def _report_references(self, references: list[Candidate], line: Span) -> Iterator[Finding]:
        is_truncated = len(references) > MAX_FINDINGS_PER_LINE
        for count, reference in enumerate(references[:MAX_FINDINGS_PER_LINE], 1):
            message = f"this comment cites {reference.text}, which will go stale"
            if is_truncated and count == MAX_FINDINGS_PER_LINE:
                message += "; further references on this line are omitted"
            yield self._create_finding(rules.TICKET_REF, message, REFERENCE_HINT, reference.start, line)

    def _record_markers(self, line: Span) -> None:
        """Record the first marker of each kind on `line` that is inside a comment."""
        offset_by_marker: dict[str, int] = {}
        for match in MARKER_PATTERN.finditer(self.source.content, line.start, line.end):
            if self._comments.find_comment(match.start()):
                offset_by_marker.setdefault(match[0].decode().lower(), match.start())
        for marker, offset in offset_by_marker.items():
            exempt_line_start = line.start if marker == MARKER else line.end + 1
            self._marker_offsets_by_line_start[exempt_line_start].append(offset)
            if not self._is_quoted_marker(offset):
                self._unused_marker_by_offset[offset] = marker

    def _report_unused_markers(self) -> Iterator[Finding]:
        for offset, marker in self._unused_marker_by_offset.items():
            message = f"this {marker} suppresses no finding"
            line = self._comments.lines.get_line_span(offset)
            yield self._create_finding(rules.UNUSED_TICKET_REF_OK, message, UNUSED_HINT_BY_MARKER[marker], offset, line)

    def _is_reportable(self, candidate: Candidate, line: Span) -> bool:
        if candidate.kind == "marker":
            return False
        comment = self._comments.find_comment(candidate.start)
        if comment is None:
            return False
        return self._settings.flag_todos or not self._todos.is_in_todo(comment, line)

    def _is_quoted_marker(self, marker_offset: int) -> bool:
        """Return whether the comment only mentions the marker, in quotes or backticks."""
        return self.source.content[marker_offset - 1] in b"`'\""

    def _create_finding(self, rule: Rule, message: str, hint: str, offset: int, line: Span) -> Finding:
        location = Location(self.source.path, *self._comments.lines.get_position(offset))
        self._offsets[location] = offset
        excerpt = _format_excerpt(self.source.content, offset, line)
        return rule.create_finding(message, location, hint=hint, excerpt=excerpt)


def _is_link_label(reference: Candidate, linked_numbers: set[str]) -> bool:
    return reference.kind != "url" and not linked_numbers.isdisjoint(re.findall(TICKET_NUMBER, reference.text)[-1:])


def _format_excerpt(content: bytes, offset: int, line: Span) -> str:
    """Return the text of `line` around `offset`, with an ellipsis at each truncated end."""
    start = max(line.start, offset - EXCERPT_CONTEXT_BYTES)
    end = min(line.end, offset + EXCERPT_CONTEXT_BYTES)
    excerpt = content[start:end].decode(errors="replace").strip()
    if start > line.start:
        excerpt = f"…{excerpt}"
    if end < line.end:
        excerpt = f"{excerpt}…"
    return excerpt
