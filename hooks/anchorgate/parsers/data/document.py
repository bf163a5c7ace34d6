"""A YAML or JSON file as plain data. Source positions are computed only when a finding needs one."""

from functools import cached_property
from typing import TYPE_CHECKING, Protocol

from anchorgate.core.errors import CannotCheck
from anchorgate.core.findings import DataLocation, Location
from anchorgate.parsers.data.pointers import Pointer
from anchorgate.parsers.data.result import MAX_DEPTH, AliasLimitError, DepthLimitError, ParseError, ParseResult
from anchorgate.parsers.line_index import LineIndex

if TYPE_CHECKING:
    from anchorgate.parsers.data.references import DocumentNode


class PositionIndex(Protocol):
    """Maps pointers to offsets in a document's text."""

    def find_offset(self, pointer: Pointer) -> int:
        """Return the offset of the key or list item at `pointer`, or of its nearest existing ancestor."""

    def get_span(self, pointer: Pointer) -> tuple[int, int]:
        """Return the start and end offsets of the value at `pointer`."""


class Document:
    """The parsed `text` of the file at `path`.

    `errors` lists syntax errors and duplicate keys. If `is_parsed` is false, `data` is None and `errors` is not empty.
    The constructor raises `CannotCheck` if `text` exceeds the depth or alias limit.
    """

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        # By the `id` of a `$ref` mapping, the value that a bundler replaces it with. `DocumentNode` reads through it.
        self.inlined_values: dict[int, DocumentNode] = {}
        self._line_index = LineIndex(text)
        self._is_json = path.lower().endswith(".json")
        try:
            self.data, self.errors, self.is_parsed = self._parse_text()
        except (DepthLimitError, RecursionError):
            raise CannotCheck(f"nesting depth exceeds the limit of {MAX_DEPTH} levels", path) from None
        except AliasLimitError as error:
            raise CannotCheck(str(error), path) from None
        # A parser reports the text after a conflict marker, so the marker is reported instead.
        if not self.is_parsed and (marker_offset := f"\n{text}".find("\n<<<<<<< ")) >= 0:
            self.errors = (ParseError("unresolved merge conflict marker", marker_offset),)

    def get_location(self, pointer: Pointer) -> Location:
        """Return the location of the key or list item at `pointer`, or of its nearest existing ancestor."""
        return self.get_offset_location(self._positions.find_offset(pointer), pointer)

    def get_offset_location(self, offset: int, pointer: Pointer = ()) -> Location:
        """Return the location of `offset` in `text`, such as the offset of a `ParseError`."""
        location = DataLocation(self.path, *self._line_index.get_position(offset))
        location.pointer = pointer
        return location

    def get_span(self, pointer: Pointer) -> tuple[int, int]:
        """Return the start and end offsets of the value at `pointer`. For an alias, return those of its anchor."""
        return self._positions.get_span(pointer)

    def _parse_text(self) -> ParseResult:
        if self._is_json or self.text.startswith("{"):
            from anchorgate.parsers.data.json_loader import load_json  # noqa: PLC0415

            # JSON with another extension is also valid YAML, but position lookup would be slow as YAML.
            result = load_json(self.text)
            self._is_json = self._is_json or result.is_parsed
            if self._is_json:
                return result
        from anchorgate.parsers.data.yaml.loader import load_yaml  # noqa: PLC0415

        return load_yaml(self.text)

    @cached_property
    def _positions(self) -> PositionIndex:
        if self._is_json:
            from anchorgate.parsers.data.json_positions import JsonPositions  # noqa: PLC0415

            return JsonPositions(self.text, has_duplicate_keys=bool(self.errors))
        from anchorgate.parsers.data.yaml.positions import YamlPositions  # noqa: PLC0415

        return YamlPositions(self.text)
