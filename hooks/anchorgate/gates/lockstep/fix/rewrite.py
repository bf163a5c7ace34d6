"""Applies enum edits to the text of a file, and parses the result to verify that nothing else changed."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from typing import Any

from ruamel.yaml.error import YAMLError

from anchorgate.gates.lockstep.fix.block_sequence import create_block_edits
from anchorgate.gates.lockstep.fix.flow_sequence import create_flow_edits
from anchorgate.gates.lockstep.fix.layout import SequenceLayout, TextEdit, scan_layout
from anchorgate.gates.lockstep.fix.plan import EnumEdit, FixError
from anchorgate.gates.lockstep.fix.scalars import serialize_scalar
from anchorgate.parsers.data.document import Document
from anchorgate.parsers.data.pointers import get_value_at
from anchorgate.parsers.data.references import DocumentNode

BYTE_ORDER_MARK = "\ufeff"
LINE_END = re.compile(r"\r\n?|\n")
UNSAFE_EDIT_REASON = "the edit would also change other data, such as a YAML anchor that is in use"


def apply_edits(raw_text: str, edits: list[EnumEdit]) -> str:
    """Return `raw_text` with `edits` applied, or raise `FixError`. Its BOM and its line endings are preserved."""
    text = raw_text.removeprefix(BYTE_ORDER_MARK)
    has_final_newline = text.endswith(("\r", "\n"))
    if not has_final_newline:
        text += _detect_newline(text)
    new_text = _apply_text_edits(text, sorted(_create_text_edits(text, edits)))
    if not has_final_newline:
        new_text = new_text.removesuffix("\n").removesuffix("\r")
    _verify_edits(new_text, edits)
    if raw_text.startswith(BYTE_ORDER_MARK):
        return BYTE_ORDER_MARK + new_text
    return new_text


def _detect_newline(text: str) -> str:
    if match := LINE_END.search(text):
        return match[0]
    return "\n"


def _apply_text_edits(text: str, sorted_edits: list[TextEdit]) -> str:
    segments = []
    offset = 0
    for edit in sorted_edits:
        segments += [text[offset : edit.start], edit.text]
        offset = edit.end
    return "".join(segments) + text[offset:]


def _create_text_edits(text: str, edits: list[EnumEdit]) -> Iterator[TextEdit]:
    # A document's offsets count each CRLF as one character.
    crlf_offsets = [match.start() - index for index, match in enumerate(re.finditer("\r\n", text))]
    for edit in edits:
        document_span = edit.enum.document.get_span(edit.enum.pointer)
        start, end = (offset + bisect_left(crlf_offsets, offset) for offset in document_span)
        try:
            layout = scan_layout(text, start, end)
        except YAMLError:
            raise FixError(UNSAFE_EDIT_REASON) from None
        style_counts = _count_string_styles(edit.enum, layout)
        new_items = [serialize_scalar(value, style_counts, is_flow=layout.is_flow) for value in edit.added]
        create_edits = create_flow_edits if layout.is_flow else create_block_edits
        yield from create_edits(text, layout, edit.removed_indexes, edit.insertion_index, new_items)


def _count_string_styles(enum: DocumentNode, layout: SequenceLayout) -> Counter[str | None]:
    """Count the strings of `enum` by scalar style. Without strings, assume double quotes in JSON and plain in YAML."""
    styles = [item.style for item, value in zip(layout.items, enum.value, strict=True) if isinstance(value, str)]
    if styles:
        return Counter(styles)
    if enum.document.text.lstrip().startswith(("{", "[")):
        return Counter(['"'])
    return Counter([None])


def _verify_edits(new_text: str, edits: list[EnumEdit]) -> None:
    """Raise `FixError` unless `new_text` parses to the old data with exactly `edits` applied."""
    old_document = edits[0].enum.document
    new_document = Document(old_document.path, LINE_END.sub("\n", new_text))
    if not new_document.is_parsed:
        raise FixError(UNSAFE_EDIT_REASON)
    expected_changes = {(repr(edit.enum.value), repr(edit.new_values)) for edit in edits}
    if not _has_only_expected_changes(old_document.data, new_document.data, expected_changes):
        raise FixError(UNSAFE_EDIT_REASON)
    for edit in edits:
        if repr(get_value_at(new_document.data, edit.enum.pointer)) != repr(edit.new_values):
            raise FixError(UNSAFE_EDIT_REASON)


def _has_only_expected_changes(old: Any, new: Any, expected_changes: set[tuple[str, str]]) -> bool:
    """Return whether each difference between `old` and `new` is an (old, new) pair in `expected_changes`.

    Changes are matched by value, because a YAML alias repeats them at other pointers. `repr` distinguishes 1 from true.
    """
    if old == new:
        return True
    if isinstance(old, dict) and isinstance(new, dict):
        if list(old) != list(new):
            return False
        return all(_has_only_expected_changes(old[key], new[key], expected_changes) for key in old)
    if repr(old) == repr(new) or (repr(old), repr(new)) in expected_changes:
        return True
    if not isinstance(old, list) or not isinstance(new, list) or len(old) != len(new):
        return False
    item_pairs = zip(old, new, strict=True)
    return all(_has_only_expected_changes(old_item, new_item, expected_changes) for old_item, new_item in item_pairs)
