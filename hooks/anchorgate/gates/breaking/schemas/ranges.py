"""Determines whether the numeric ranges of several union branches together include another range."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from anchorgate.gates.breaking.comparison import Pair
from anchorgate.gates.breaking.schemas.constraints import compare_constraints, find_limit
from anchorgate.gates.breaking.schemas.variant import Variant

Boundary = tuple[float, bool]  # A number, and whether the boundary is just above it instead of just below it.


class Interval(NamedTuple):
    start: Boundary
    end: Boundary
    variant: Variant


def find_covering_targets(
    variants: Pair[list[Variant]], source: Variant, type_name: str, differs_only_in_bounds: Callable[[Variant], bool]
) -> list[Variant]:
    """Return targets that together accept each value of the numeric type `type_name` in `source`, or an empty list."""
    uncovered_start, end, _ = _create_interval(source, type_name)
    intervals = _iter_intervals((variants.create_pair(source, target) for target in variants.target), type_name)
    targets = []
    for interval in sorted(intervals, key=lambda interval: interval.start):
        if interval.start > uncovered_start:
            break
        target = interval.variant
        if interval.end > uncovered_start and (target.enum is not None or differs_only_in_bounds(target)):
            targets.append(target)
            uncovered_start = interval.end
            if uncovered_start >= end:
                return targets
    return []


def _iter_intervals(pairs: Iterable[Pair[Variant]], type_name: str) -> Iterator[Interval]:
    """Yield the range of each target, or one interval for each valid value of its enum."""
    for pair in pairs:
        values = pair.target.get_values(type_name)
        if values is None:
            yield _create_interval(pair.target, type_name)
            continue
        for value in values.values():
            if not compare_constraints(pair, type_name, [value]):
                start = _create_boundary(value, type_name, is_above=False)
                yield Interval(start, _create_boundary(value, type_name, is_above=True), pair.target)


def _create_interval(variant: Variant, type_name: str) -> Interval:
    minimum, is_minimum_exclusive = find_limit(variant, "minimum", type_name).strictness
    negated_maximum, is_maximum_exclusive = find_limit(variant, "maximum", type_name).strictness
    start = _create_boundary(minimum, type_name, is_above=is_minimum_exclusive)
    return Interval(start, _create_boundary(-negated_maximum, type_name, is_above=not is_maximum_exclusive), variant)


def _create_boundary(value: float, type_name: str, *, is_above: bool) -> Boundary:
    """Return a boundary that equals another if no value of the type `type_name` is between them."""
    if type_name == "integer":
        return (value + 1 if is_above else value), False
    return value, is_above and value % 1 != 0  # Integers are compared separately from other numbers.
