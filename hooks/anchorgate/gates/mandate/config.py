"""The `[mandate]` table."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from anchorgate.config.model import Config, to_keyword_arguments


class MandateConfig(NamedTuple):
    """The field names are config keys."""

    families: Mapping[str, list[str]]
    fallback_days: float = 7
    invite_hours: float = 2
    discount_stale: bool = False


def parse_config(config: Config) -> MandateConfig | None:
    """Return None if the config has no `[mandate]` table."""
    if "mandate" not in config.tables:
        return None
    return MandateConfig(**to_keyword_arguments(config.tables["mandate"]))


def find_weakenings(old: Config, new: Config) -> Iterator[str]:
    """Yield any change to an existing mandate."""
    old_mandate, new_mandate = parse_config(old), parse_config(new)
    if old_mandate is None or old_mandate == new_mandate:
        return
    if new_mandate is None:
        yield "removes the [mandate] policy"
    else:
        yield "alters the [mandate] policy"
