"""The result type of the YAML and JSON loaders, and their shared limits."""

from typing import Any, NamedTuple

from anchorgate.core.messages import format_value
from anchorgate.parsers.data.pointers import Pointer

MAX_DEPTH = 128
# As in the native loader, a key counts as one value, and a mapping or list as two.
BASE_ALIASED_VALUE_COUNT = 1_000_000
ALIASED_VALUES_PER_CHARACTER = 100
MAX_ALIASED_VALUE_COUNT = 10_000_000
MAX_ALIASED_CHARACTER_COUNT = 64_000_000


class DepthLimitError(Exception):
    """The document is nested more than `MAX_DEPTH` levels deep."""


class AliasLimitError(Exception):
    """Expanding the aliases exceeds `limit`, which is a number of `unit`."""

    def __init__(self, limit: int, unit: str) -> None:
        super().__init__(f"YAML aliases expand past the limit of {limit:,} {unit}")


class ParseError(NamedTuple):
    """A syntax error or duplicate key at `offset` in the text."""

    message: str
    offset: int
    first_key_offset: int | None = None  # For a duplicate key, the offset of its first occurrence.
    pointer: Pointer = ()  # The affected value, if the document is parsed.

    def shift_offsets(self, distance: int) -> "ParseError":
        """Return this error with `distance` added to its offsets."""
        if self.first_key_offset is None:
            return self._replace(offset=self.offset + distance)
        return self._replace(offset=self.offset + distance, first_key_offset=self.first_key_offset + distance)


class ParseResult(NamedTuple):
    """The loaded `data`. A parsed document can still have recoverable `errors`, such as duplicate keys."""

    data: Any
    errors: tuple[ParseError, ...] = ()
    is_parsed: bool = True


def create_failed_result(message: str, offset: int) -> ParseResult:
    """Return the result for text with an unrecoverable syntax error at `offset`."""
    return ParseResult(None, (ParseError(message, offset),), is_parsed=False)


def create_duplicate_key_error(key: str, offset: int, first_key_offset: int, mapping_pointer: Pointer) -> ParseError:
    """Return the error for `key` at `offset`, which its mapping already has at `first_key_offset`."""
    message = f"duplicate key {format_value(key)}; remove or rename one occurrence"
    return ParseError(message, offset, first_key_offset, (*mapping_pointer, key))


def get_aliased_value_limit(text: str) -> int:
    """Return the number of values that the aliases in `text` may expand to."""
    return min(BASE_ALIASED_VALUE_COUNT + ALIASED_VALUES_PER_CHARACTER * len(text), MAX_ALIASED_VALUE_COUNT)
