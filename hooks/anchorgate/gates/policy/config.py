"""Weakenings of `[rules]` and `[[overrides]]`, the tables that apply to every gate."""

from collections.abc import Iterator
from itertools import combinations, product
from typing import NamedTuple

from anchorgate.config.model import Config, ConfiguredSeverity, SeverityConfig
from anchorgate.core.messages import format_value
from anchorgate.core.rules import load_all_rules

STRICTNESS = {"off": 0, "warning": 1, "error": 2}


class SeverityKey(NamedTuple):
    rule_id: str
    pattern: str | None  # None for an entry of `[rules]`.
    pointer: str | None = None  # None if the entry applies to whole files.

    def format_scope(self) -> str:
        if self.pointer is None:
            return format_value(self.pattern)
        return f"{format_value(self.pattern)} at {format_value(self.pointer)}"


Severities = dict[SeverityKey, ConfiguredSeverity]


def find_weakenings(old: Config, new: Config) -> Iterator[str]:
    """Yield each lowered severity, and each reordering that lets a lower severity take precedence."""
    old_severities = _flatten_severities(old.severities)
    new_severities = _flatten_severities(new.severities)
    for key in old_severities | new_severities:
        old_severity = _get_effective_severity(key, old_severities)
        new_severity = _get_effective_severity(key, new_severities)
        is_added_or_removed = (key in old_severities) != (key in new_severities)
        if is_added_or_removed and _is_exception(key, old_severities) and _is_exception(key, new_severities):
            old_severity, new_severity = new_severity, old_severity
        if STRICTNESS[new_severity] >= STRICTNESS[old_severity]:
            continue
        description = f"lowers {key.rule_id} from {old_severity} to {new_severity}"
        if key.pattern:
            description += f" in {key.format_scope()}"
        yield description
    yield from _find_reorderings(old_severities, new_severities)


def _is_exception(key: SeverityKey, severities: Severities) -> bool:
    """Return whether `key` is a `!pattern` that withdraws an override in `severities`, instead of applying one."""
    has_override = any(
        other.rule_id == key.rule_id and other.pattern not in (None, key.pattern) for other in severities
    )
    return has_override and (key.pattern or "").startswith("!")


def _flatten_severities(config: SeverityConfig) -> Severities:
    """Return every configured severity in order of precedence, lowest first."""
    severities: Severities = {SeverityKey(rule_id, None): severity for rule_id, severity in config.rules.items()}
    for override in config.overrides:
        pointers: tuple[str | None, ...] = override.pointers or (None,)
        for (rule_id, severity), pattern, pointer in product(override.rules.items(), override.paths, pointers):
            key = SeverityKey(rule_id, pattern, pointer)
            severities.pop(key, None)
            severities[key] = severity
    return severities


def _get_effective_severity(key: SeverityKey, severities: Severities) -> ConfiguredSeverity:
    """Return the severity of the entry with the highest precedence that covers `key`, or else the rule's default."""
    covering_keys = {key, SeverityKey(key.rule_id, key.pattern), SeverityKey(key.rule_id, None)}
    for candidate in reversed(severities):
        if candidate in covering_keys:
            return severities[candidate]
    return load_all_rules()[key.rule_id].default_severity


def _find_reorderings(old: Severities, new: Severities) -> Iterator[str]:
    new_indexes = {key: index for index, key in enumerate(new) if key.pattern and old.get(key) == new[key]}
    unchanged_keys = [key for key in old if key in new_indexes]
    for earlier, later in combinations(unchanged_keys, 2):
        is_later_stricter = earlier.rule_id == later.rule_id and STRICTNESS[old[later]] > STRICTNESS[old[earlier]]
        if is_later_stricter and new_indexes[earlier] > new_indexes[later]:
            yield (
                f"lets the lower severity of {earlier.rule_id} in {earlier.format_scope()} "
                f"take precedence over {later.format_scope()}"
            )
