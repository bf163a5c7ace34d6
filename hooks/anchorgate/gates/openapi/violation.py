"""The values that checks yield. Line numbers are computed on demand: the baseline comparison needs none."""

from collections.abc import Collection, Iterable
from functools import reduce
from typing import Any, NamedTuple

from anchorgate.core.findings import Location, RelatedLocation, Severity
from anchorgate.core.rules import Rule
from anchorgate.gates.openapi import rules
from anchorgate.parsers.data.document import Document
from anchorgate.parsers.data.pointers import Pointer, format_pointer
from anchorgate.parsers.data.references import DocumentNode
from anchorgate.parsers.data.result import ParseError

MAX_DISPLAYED_KEY_COUNT = 4
MAX_DISPLAYED_KEY_LENGTH = 120

# The `id` of a mapping, and a key.
FieldId = tuple[int, str]


def get_field_ids(key: str, *mappings: Any) -> tuple[FieldId, ...]:
    """Return the id of the field `key` in each of `mappings`."""
    return tuple((id(mapping), key) for mapping in mappings)


class Violation(NamedTuple):
    """A violation of `rule` in the data at `node`."""

    rule: Rule
    # The baseline compares it, so it must not contain a line number or a list index.
    message: str
    node: DocumentNode
    key: Pointer = ()  # The reported position, relative to `node`.
    related: Iterable[tuple[DocumentNode, str]] = ()
    # An unknown name, and the candidates for a "did you mean" suggestion.
    suggestion_input: tuple[str, Collection[str]] = ("", ())
    # The violation is dropped if another one lists any of these under `misspelled_fields`.
    missing_fields: tuple[FieldId, ...] = ()
    misspelled_fields: tuple[FieldId, ...] = ()
    # Violations with the same cause and message become one finding, such as all references to a deleted schema.
    cause: object = None
    is_warning: bool = False  # Overrides the rule's default severity.
    show_pointer: bool = True  # False if `message` identifies the node by itself.
    hint: str | None = None

    @property
    def document(self) -> Document:
        return self._reported_node.document

    @property
    def _reported_node(self) -> DocumentNode:
        """The position of `key`, which is in another file if a bundler inlines a value that contains it."""
        node = reduce(DocumentNode.get_child, self.key[:-1], self.node)
        return node._replace(pointer=(*node.pointer, *self.key[-1:]))

    @property
    def pointer(self) -> Pointer:
        """The reported position in `document`."""
        return self._reported_node.pointer

    @property
    def severity(self) -> Severity:
        if self.is_warning:
            return "warning"
        return self.rule.default_severity

    def format_message(self) -> str:
        if not self.show_pointer:
            return self.message
        return f"{_abbreviate_pointer(self.node.pointer)}: {self.message}"

    def get_location(self) -> Location:
        return self._reported_node.get_location()

    def get_related_locations(self) -> list[RelatedLocation]:
        return [RelatedLocation(node.get_location(), message) for node, message in self.related]


class ParseViolation:
    """A syntax error or duplicate key in `document`, with the interface of `Violation`."""

    suggestion_input = ("", ())
    cause = None
    hint = None

    def __init__(self, document: Document, error: ParseError) -> None:
        self.document = document
        self.rule = rules.PARSE_ERROR
        if error.first_key_offset is not None:
            self.rule = rules.DUPLICATE_KEY
        self.severity = self.rule.default_severity
        self.message = error.message
        self.pointer = error.pointer
        self._error = error

    def format_message(self) -> str:
        return self.message

    def get_location(self) -> Location:
        return self.document.get_offset_location(self._error.offset, self.pointer)

    def get_related_locations(self) -> list[RelatedLocation]:
        if self._error.first_key_offset is None:
            return []
        return [RelatedLocation(self.document.get_offset_location(self._error.first_key_offset), "first used here")]


AnyViolation = Violation | ParseViolation


def _abbreviate_pointer(pointer: Pointer) -> str:
    """Format the last `MAX_DISPLAYED_KEY_COUNT` keys of `pointer`."""
    text = format_pointer(tuple(map(_truncate_key, pointer[-MAX_DISPLAYED_KEY_COUNT:])))
    if len(pointer) > MAX_DISPLAYED_KEY_COUNT:
        return f"…{text}"
    return text or "top level"


def _truncate_key(key: str | int) -> str | int:
    if isinstance(key, int):
        return key
    return key[:MAX_DISPLAYED_KEY_LENGTH]
