"""Filters findings to the references that a change adds. Editing the code beside one, or moving it, adds nothing."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import NamedTuple

from anchorgate.core.findings import Finding
from anchorgate.files.scope import BaseRevision
from anchorgate.files.snapshots import Snapshot


class Occurrence(NamedTuple):
    """A finding, with the text that identifies it in another revision."""

    finding: Finding
    comment: bytes  # The words of its comment that are on its line.
    lines: tuple[bytes, bytes, bytes]  # The line before it, its own and the line after it, without whitespace.

    @property
    def identity(self) -> Hashable:
        return self.finding.rule, self.finding.message, self.comment


OccurrenceLoader = Callable[[Snapshot, str], list[Occurrence]]

# If a comment occurs more often than before, the old occurrences are those with the most unchanged context.
CONTEXT_SLICES = (slice(0, 3), slice(1, 3), slice(0, 2), slice(1, 2), slice(0, 0))


class AddedLineFilter:
    """Compares `snapshot` with `base`. `load_occurrences` checks a file in either."""

    def __init__(self, base: BaseRevision, snapshot: Snapshot, load_occurrences: OccurrenceLoader) -> None:
        self._base = base
        self._snapshot = snapshot
        self._load_occurrences = load_occurrences

    def filter_occurrences(self, occurrences: list[Occurrence], path: str) -> list[Occurrence]:
        """Return the `occurrences` in `path` that the base revision has neither there nor in code that was moved."""
        old_path = self._base.old_paths.get(path)
        if occurrences and old_path:
            occurrences = _subtract_occurrences(occurrences, self._load_occurrences(self._base.snapshot, old_path))
        added_occurrences = []
        for occurrence in occurrences:
            if self._removed_counts[occurrence.identity] > 0:
                self._removed_counts[occurrence.identity] -= 1
            else:
                added_occurrences.append(occurrence)
        return added_occurrences

    @cached_property
    def _removed_counts(self) -> Counter[Hashable]:
        """The occurrences that the change removes from any file. Each one accounts for one added elsewhere."""
        new_paths = self._base.get_new_paths()
        removed_counts: Counter[Hashable] = Counter()
        for old_path in {*new_paths, *self._base.deleted_paths}:
            counts = _count_identities(self._load_occurrences(self._base.snapshot, old_path))
            if counts and old_path in new_paths:
                counts -= _count_identities(self._load_occurrences(self._snapshot, new_paths[old_path]))
            removed_counts.update(counts)
        return removed_counts


def _count_identities(occurrences: Iterable[Occurrence]) -> Counter[Hashable]:
    return Counter(occurrence.identity for occurrence in occurrences)


def _subtract_occurrences(occurrences: list[Occurrence], old_occurrences: list[Occurrence]) -> list[Occurrence]:
    for context in CONTEXT_SLICES:
        old_by_key = defaultdict(list)
        for old in old_occurrences:
            old_by_key[old.identity, old.lines[context]].append(old)
        unmatched_occurrences = []
        for occurrence in occurrences:
            if matches := old_by_key.get((occurrence.identity, occurrence.lines[context])):
                matches.pop()
            else:
                unmatched_occurrences.append(occurrence)
        occurrences = unmatched_occurrences
        old_occurrences = [old for matches in old_by_key.values() for old in matches]
    return occurrences
