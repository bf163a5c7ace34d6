"""The `[breaking]` table. It has no keys: its presence enables the gate."""

from collections.abc import Iterator

from anchorgate.config.model import Config


def is_enabled(config: Config) -> bool:
    return "breaking" in config.tables


def find_weakenings(old: Config, new: Config) -> Iterator[str]:
    """Yield the removal of the table."""
    if is_enabled(old) and not is_enabled(new):
        yield "removes [breaking], which turns off the breaking-change gate"
