"""Finds the pointers that YAML aliases and merge keys give to one list."""

import re
from collections import defaultdict
from collections.abc import Iterator

from anchorgate.parsers.data.document import Document
from anchorgate.parsers.data.pointers import Pointer
from anchorgate.parsers.data.references import DocumentNode

ANCHOR_PATTERN = re.compile(r"(?<![^\s\[{,])&[^\s&]")


class AliasIndex:
    """A loader may copy an aliased list, so lists are identified by their span in the text."""

    def __init__(self) -> None:
        # Computing a span is slow, so a pointer stays here until a list with the same `repr` is looked up.
        self._unlocated_pointers: dict[Document, dict[str, list[Pointer]]] = {}
        self._pointers_by_span: dict[tuple[Document, tuple[int, int]], list[Pointer]] = defaultdict(list)

    def find_sharing_pointers(self, node: DocumentNode) -> list[Pointer]:
        """Return the other pointers to the list `node` in its document."""
        document = node.document
        if document not in self._unlocated_pointers:
            self._unlocated_pointers[document] = _index_lists(document)
        for pointer in self._unlocated_pointers[document].pop(repr(node.value), ()):
            self._pointers_by_span[document, document.get_span(pointer)].append(pointer)
        pointers = self._pointers_by_span[document, document.get_span(node.pointer)]
        return [pointer for pointer in pointers if pointer != node.pointer]


def _index_lists(document: Document) -> dict[str, list[Pointer]]:
    """Return the pointers to the lists of scalars by their `repr`. There are none in a document without anchors."""
    pointers_by_repr = defaultdict(list)
    if ANCHOR_PATTERN.search(document.text):
        for pointer, values in _iter_scalar_lists(document.data, ()):
            pointers_by_repr[repr(values)].append(pointer)
    return pointers_by_repr


def _iter_scalar_lists(value: object, pointer: Pointer) -> Iterator[tuple[Pointer, list[object]]]:
    if isinstance(value, dict):
        for key, child in value.items():
            yield from _iter_scalar_lists(child, (*pointer, key))
    elif isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
        for index, child in enumerate(value):
            yield from _iter_scalar_lists(child, (*pointer, index))
    elif isinstance(value, list):
        yield pointer, value
