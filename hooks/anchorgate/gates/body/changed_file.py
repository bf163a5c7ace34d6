"""Finds the changed lines of a file in linear time, by counting lines instead of aligning them."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

CONTEXT_LINE_COUNT = 10


class ChangedFile(NamedTuple):
    """The two versions of a file. A version that does not exist is empty."""

    old_text: str
    new_text: str


def find_added_lines(old_text: str, new_text: str) -> Counter[str]:
    """Return the lines that occur more often in `new_text` than in `old_text`."""
    return Counter(new_text.splitlines()) - Counter(old_text.splitlines())


def iter_hunk_lines(file: ChangedFile) -> Iterator[str]:
    """Yield the added and removed lines of `file`, their context, and the declarations that enclose them."""
    yield from _iter_added_lines_with_context(file.old_text, file.new_text)
    yield from _iter_added_lines_with_context(file.new_text, file.old_text)


def _iter_added_lines_with_context(old_text: str, new_text: str) -> Iterator[str]:
    lines = new_text.splitlines()
    # Pairs of lines locate a moved line, and distinguish an added line from its duplicates.
    added_pairs = Counter(pairwise(["", *lines])) - Counter(pairwise(["", *old_text.splitlines()]))
    enclosing_lines: list[tuple[int, str]] = []  # With their indentation, from the outermost.
    yielded_count = 0
    for index, pair in enumerate(pairwise(["", *lines])):
        line = lines[index]
        # A line that starts with punctuation, such as `) {`, continues a declaration.
        if line.lstrip()[:1].isalpha():
            indentation = len(line) - len(line.lstrip())
            while enclosing_lines and enclosing_lines[-1][0] >= indentation:
                enclosing_lines.pop()
            enclosing_lines.append((indentation, line))
        if pair in added_pairs:
            yield from (text for _, text in enclosing_lines)
            enclosing_lines.clear()
            end = index + CONTEXT_LINE_COUNT + 1
            yield from lines[max(yielded_count, index - CONTEXT_LINE_COUNT) : end]
            yielded_count = end
