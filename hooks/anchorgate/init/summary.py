"""The output of `anchorgate init`."""

from anchorgate.core.messages import join_words

MAX_LINE_COUNT = 25
MAX_DRIFT_LINE_COUNT = 5
MAX_LISTED_ITEM_COUNT = 3


class Summary:
    """The lines of each part of the output. Only the number of `drifts` depends on the size of the project."""

    def __init__(self) -> None:
        self.discoveries: list[str] = []
        self.drifts: list[str] = []
        self.changes: list[str] = []
        self.warnings: list[str] = []
        self.next_step: str | None = None

    def render_lines(self) -> list[str]:
        """Return at most `MAX_LINE_COUNT` lines. Drifts, and then blank lines, fill what the other parts leave."""
        warnings = [f"Warning: {warning}" for warning in self.warnings]
        next_steps = [f"Next: {self.next_step}"] if self.next_step else []
        free_line_count = MAX_LINE_COUNT - len([*self.discoveries, *self.changes, *warnings, *next_steps])
        drifts = self.drifts[: min(free_line_count, MAX_DRIFT_LINE_COUNT)]
        parts = list(filter(None, (self.discoveries + drifts, self.changes, warnings, next_steps)))
        separator = [""] if len(drifts) + len(parts) <= free_line_count else []
        lines: list[str] = []
        for part in parts:
            lines += separator + part if lines else part
        return lines


def format_items(items: list[str], max_count: int = MAX_LISTED_ITEM_COUNT) -> str:
    """Return "a, b and c", or "a, b, c and 4 more" for more than `max_count` items."""
    if len(items) > max_count:
        items = [*items[:max_count], f"{len(items) - max_count:,} more"]
    return join_words(items, "and")
