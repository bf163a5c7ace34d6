"""Discards, without parsing, the candidates that are not references or cannot be inside a comment."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

from anchorgate.core.patterns import compile_lazily
from anchorgate.gates.refs.candidates import Candidate, CandidateScanner
from anchorgate.gates.refs.config import RefsSettings
from anchorgate.parsers.source.source_file import SourceFile

C_COMMENT_START = compile_lazily(rb"/[/*]")
# From this many candidates on, classifying each costs more than querying the syntax tree for the comments first.
STREAMING_THRESHOLD = 1000


class CandidateFilter:
    """The markers in `source`, and the candidates that would be reported if they were inside a comment."""

    def __init__(self, source: SourceFile, settings: RefsSettings) -> None:
        self._source = source
        self._settings = settings
        self._scanner = CandidateScanner(source.content, settings)
        self._buffered_candidates: list[Candidate] = []
        self._candidate_stream: Iterator[Candidate] | None = None
        if source.language.has_only_c_comments:
            candidates = _filter_by_c_delimiters(self._scanner, source.content)
        else:
            candidates = iter(self._scanner)
        first_candidates = list(islice(candidates, STREAMING_THRESHOLD))
        if len(first_candidates) == STREAMING_THRESHOLD:
            self._candidate_stream = chain(first_candidates, candidates)
        elif first_candidates:
            self._buffered_candidates = list(self._filter_references(first_candidates))

    def __bool__(self) -> bool:
        return bool(self._buffered_candidates or self._candidate_stream)

    @property
    def max_offset(self) -> int:
        """An upper bound for the end offset of every candidate."""
        return max((candidate.end for candidate in self._buffered_candidates), default=len(self._source.content))

    def iter_candidates(self, find_next_comment_offset: Callable[[int], int]) -> Iterator[Candidate]:
        """Return the candidates in source order. Call this only once.

        `find_next_comment_offset` returns the first offset from its argument on that may be in a comment.
        """
        if self._candidate_stream is None:
            return iter(self._buffered_candidates)
        return self._filter_references(self._skip_code(self._candidate_stream, find_next_comment_offset))

    def skip_to(self, offset: int) -> None:
        """Stop scanning for candidates that start before `offset`."""
        self._scanner.skip_to(offset)

    def _skip_code(
        self, candidates: Iterator[Candidate], find_next_comment_offset: Callable[[int], int]
    ) -> Iterator[Candidate]:
        for candidate in candidates:
            comment_offset = find_next_comment_offset(candidate.start)
            if comment_offset == candidate.start:
                yield candidate
            else:
                self.skip_to(comment_offset)

    def _filter_references(self, candidates: Iterable[Candidate]) -> Iterator[Candidate]:
        # Most runs find no candidate, and do not need the classifier and its compiled patterns.
        from anchorgate.gates.refs.classifier import iter_references  # noqa: PLC0415

        return iter_references(candidates, self._source.content, has_custom_keys=bool(self._settings.keys))


def _filter_by_c_delimiters(scanner: CandidateScanner, content: bytes) -> Iterator[Candidate]:
    """Yield the candidates that follow a `//` on their line, or a `/*` that is not yet closed."""
    # The offsets of the last delimiters before the current candidate.
    newline = line_comment_start = block_start = block_end = -1
    search_start = next_comment_start = 0
    for candidate in scanner:
        search_end = candidate.start
        if candidate.kind == "custom":
            search_end += len("//")  # A custom pattern may begin with the comment's opening delimiter.
        newline = max(newline, content.rfind(b"\n", search_start, candidate.start))
        line_comment_start = max(line_comment_start, content.rfind(b"//", max(search_start, newline), search_end))
        block_start = max(block_start, content.rfind(b"/*", search_start, search_end))
        block_end = max(block_end, content.rfind(b"*/", max(search_start, block_start), candidate.start))
        is_block_open = block_start >= 0 and block_end <= block_start + 1  # `/*/` does not close a comment.
        if line_comment_start > newline or is_block_open:
            yield candidate
        elif candidate.end > next_comment_start:
            delimiter = C_COMMENT_START.search(content, candidate.start)
            if delimiter is None:
                return
            next_comment_start = delimiter.start()
            # The slashes may belong to a URL, which must be matched in full.
            scanner.skip_to(next_comment_start - len("https:"))
        search_start = max(candidate.start - 1, 0)
