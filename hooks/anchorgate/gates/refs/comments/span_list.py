"""A compact list of disjoint spans. A `Span` object for each comment can take 25 times the size of a file."""

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from anchorgate.parsers.line_index import Span


class SpanList:
    def __init__(self, sorted_spans: Iterable[Span] = ()) -> None:
        self._starts = array("Q")
        self._ends = array("Q")
        self.last = Span(0, 0)
        for span in sorted_spans:
            self.add_span(span)

    def __iter__(self) -> Iterator[Span]:
        return map(Span, self._starts, self._ends)

    def add_span(self, span: Span) -> None:
        """Append `span`, which must not start before the last span. If the two overlap, they are merged."""
        if span.start < self.last.end:
            self.last = Span(self.last.start, max(self.last.end, span.end))
            self._ends[-1] = self.last.end
            return
        self.last = span
        self._starts.append(span.start)
        self._ends.append(span.end)

    def find_next_span(self, offset: int) -> Span | None:
        """Return the first span that ends after `offset`."""
        index = bisect_right(self._ends, offset)
        if index == len(self._ends):
            return None
        return Span(self._starts[index], self._ends[index])

    def find_span(self, offset: int) -> Span | None:
        """Return the span that contains `offset`."""
        span = self.find_next_span(offset)
        if span and span.start <= offset:
            return span
        return None
