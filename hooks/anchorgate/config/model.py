"""The validated config. Each gate parses its own tables in its `config` module."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeVar

from anchorgate.core.errors import ConfigError
from anchorgate.files.snapshots import Snapshot

Item = TypeVar("Item")
KeyPath = tuple[str | int, ...]
Table = Mapping[str, Any]
Scalar = str | int | float | bool
ConfiguredSeverity = Literal["error", "warning", "off"]


class Override(NamedTuple):
    """One `[[overrides]]` table."""

    paths: tuple[str, ...]
    rules: Mapping[str, ConfiguredSeverity]
    pointers: tuple[str, ...] = ()  # Empty if the override applies to whole files.


class SeverityConfig(NamedTuple):
    """The `[rules]` and `[[overrides]]` tables."""

    rules: Mapping[str, ConfiguredSeverity]
    overrides: tuple[Override, ...]


class Config(NamedTuple):
    root: str  # The directory that the config's paths are relative to.
    path: str | None  # None if the project has no config file.
    snapshot: Snapshot  # The revision that the config was read from, and that its templates are read from.
    base: str | None
    tables: Table  # Already validated against `schema.json`.
    severities: SeverityConfig
    text: str = ""  # The content of `path`.
    is_explicit: bool = False  # Named by `--config`, so it also applies to directories that have their own config.
    nested_roots: frozenset[str] = frozenset()  # The directories under `root` that another config applies to.

    def find_line(self, *key_path: str | int) -> int | None:
        """Return the line of `key_path`, or of its nearest ancestor that the config has."""
        from anchorgate.config.key_lines import load_key_lines  # noqa: PLC0415

        return load_key_lines(self.text, self.path or "").find_line(key_path)

    def create_error(self, message: str, *key_path: str | int) -> ConfigError:
        """Return an error at the line of `key_path`."""
        return ConfigError(message, self.path, self.find_line(*key_path))


def to_keyword_arguments(table: Table) -> dict[str, Any]:
    """Convert `table` to the arguments of a NamedTuple: `_` replaces `-` in keys, and tuples replace lists."""
    arguments = {}
    for key, value in table.items():
        if isinstance(value, list):
            value = tuple(value)
        arguments[key.replace("-", "_")] = value
    return arguments


def subtract_items(items: Iterable[Item], other_items: Sequence[Item]) -> list[Item]:
    """Return the `items` that are not in `other_items`, in order."""
    return [item for item in items if item not in other_items]
