"""Conversion of offsets to lines and columns, for `str` and for UTF-8 `bytes`."""

from typing import Any, NamedTuple

CHECKPOINT_INTERVAL = 1024


class Span(NamedTuple):
    """The offsets from `start` up to, but excluding, `end`."""

    start: int
    end: int

    def shift(self, distance: int) -> "Span":
        """Return this span with `distance` added to both offsets."""
        return Span(self.start + distance, self.end + distance)


class LineIndex:
    """Maps offsets from 0 to `len(content)` to lines. Only LF ends a line, and it belongs to the line that it ends.

    Listing every line of a large file is slow, so the index stores one checkpoint per `CHECKPOINT_INTERVAL` offsets,
    and only as far as the highest offset requested.
    """

    def __init__(self, content: str | bytes) -> None:
        self._content = content
        self._newline: Any = "\n" if isinstance(content, str) else b"\n"
        self._checkpoints = [(1, 0)]  # The number and the start offset of the line at each checkpoint.
        self._line_ends: dict[int, int] = {}  # By start offset, so that a very long line is scanned once.

    def get_line_number(self, offset: int) -> int:
        """Return the 1-based number of the line that contains `offset`."""
        return self._find_line(offset)[0]

    def get_line_span(self, offset: int) -> Span:
        """Return the span of the line that contains `offset`, without its LF."""
        _, start = self._find_line(offset)
        if start not in self._line_ends:
            end = self._content.find(self._newline, offset)
            if end < 0:
                end = len(self._content)
            self._line_ends[start] = end
        return Span(start, self._line_ends[start])

    def get_position(self, offset: int) -> tuple[int, int]:
        """Return the 1-based line and column of `offset`. The column counts characters, also for `bytes`."""
        line_number, start = self._find_line(offset)
        if isinstance(self._content, str):
            return line_number, offset - start + 1
        return line_number, len(self._content[start:offset].decode(errors="replace")) + 1

    def _find_line(self, offset: int) -> tuple[int, int]:
        """Return the number and the start offset of the line that contains `offset`."""
        checkpoint_index = offset // CHECKPOINT_INTERVAL
        while (count := len(self._checkpoints)) <= checkpoint_index:
            self._checkpoints.append(self._scan_from_checkpoint(count - 1, count * CHECKPOINT_INTERVAL))
        return self._scan_from_checkpoint(checkpoint_index, offset)

    def _scan_from_checkpoint(self, checkpoint_index: int, offset: int) -> tuple[int, int]:
        line_number, line_start = self._checkpoints[checkpoint_index]
        scan_start = checkpoint_index * CHECKPOINT_INTERVAL
        newline_count = self._content.count(self._newline, scan_start, offset)
        if newline_count:
            line_start = self._content.rfind(self._newline, scan_start, offset) + 1
        return line_number + newline_count, line_start
