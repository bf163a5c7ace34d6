"""Offsets of the values in valid JSON text. The standard decoder reads each key and skips each value."""

import json
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from anchorgate.core.patterns import compile_lazily
from anchorgate.parsers.data.pointers import Pointer

PUNCTUATION = compile_lazily(r"[\s,:]*")
DECODER = json.JSONDecoder(object_pairs_hook=len)  # Objects are only skipped, so none is built.


class Member(NamedTuple):
    """The offsets of an object's key and its value. For an array item, they are equal."""

    start: int
    value_start: int


class JsonPositions:
    """The `PositionIndex` for the valid JSON `text`. A collection is scanned only as far as a lookup needs."""

    def __init__(self, text: str, *, has_duplicate_keys: bool) -> None:
        self._text = text
        self._has_duplicate_keys = has_duplicate_keys
        # By the offset of each collection: the members found so far, and an iterator over the others.
        self._scans: dict[int, tuple[dict[str | int, Member], Iterator[tuple[str | int, Member]]]] = {}

    def find_offset(self, pointer: Pointer) -> int:
        return self._find_member(pointer).start

    def get_span(self, pointer: Pointer) -> tuple[int, int]:
        start = self._find_member(pointer).value_start
        _, end = DECODER.raw_decode(self._text, start)
        return start, end

    def iter_duplicate_keys(self, pointer: Pointer) -> Iterator[tuple[str, int, int]]:
        """Yield each repeated key of the object at `pointer`, its offset, and the offset of its first occurrence."""
        first_members: dict[str | int, Member] = {}
        for key, member in self._iter_members(self._find_member(pointer).value_start):
            first_member = first_members.setdefault(key, member)
            if first_member is not member:
                yield str(key), member.start, first_member.start

    def _find_member(self, pointer: Pointer) -> Member:
        """Return the member at `pointer`, or its nearest existing ancestor."""
        root_start = self._skip_punctuation(0)
        member = Member(root_start, root_start)
        for key in pointer:
            child = self._find_child(member.value_start, key)
            if child is None:
                break
            member = child
        return member

    def _find_child(self, value_start: int, key: str | int) -> Member | None:
        if value_start not in self._scans:
            self._scans[value_start] = ({}, self._iter_members(value_start))
        members, remaining_members = self._scans[value_start]
        if self._has_duplicate_keys:  # The last occurrence of a key has its value.
            members.update(remaining_members)
        while key not in members and (entry := next(remaining_members, None)):
            members.update([entry])
        return members.get(key)

    def _iter_members(self, value_start: int) -> Iterator[tuple[str | int, Member]]:
        """Yield each key or index of the value at offset `value_start`, with its member. A scalar has none."""
        if not self._text.startswith(("{", "["), value_start):
            return
        is_object = self._text[value_start] == "{"
        offset = self._skip_punctuation(value_start + 1)
        for index in count():
            if self._text[offset] in "]}":
                return
            if is_object:
                key, key_end = DECODER.raw_decode(self._text, offset)
            else:
                key, key_end = index, offset
            member = Member(offset, self._skip_punctuation(key_end))
            yield key, member
            _, value_end = DECODER.raw_decode(self._text, member.value_start)
            offset = self._skip_punctuation(value_end)

    def _skip_punctuation(self, offset: int) -> int:
        match = PUNCTUATION.match(self._text, offset)
        assert match  # The pattern matches the empty string.
        return match.end()
