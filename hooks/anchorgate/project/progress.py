"""A progress bar for long runs."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

PROGRESS_DELAY_SECONDS = 0.5


def track_progress(items: Iterable[Item], total: int, unit: str) -> Iterable[Item]:
    """Yield `items`, and show a progress bar after `PROGRESS_DELAY_SECONDS` if standard error is a terminal."""
    if total <= 1 or not sys.stderr.isatty():
        return items
    return _track_after_delay(iter(items), total, unit)


def _track_after_delay(items: Iterator[Item], total: int, unit: str) -> Iterator[Item]:
    start_time = time.monotonic()
    for completed_count, item in enumerate(items, 1):
        yield item
        if time.monotonic() - start_time > PROGRESS_DELAY_SECONDS:
            from tqdm import tqdm  # noqa: PLC0415

            yield from tqdm(items, initial=completed_count, total=total, unit=unit, leave=False)
