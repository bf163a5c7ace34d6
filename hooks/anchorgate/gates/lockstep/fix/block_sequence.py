"""Edits a YAML block sequence."""

import re
from collections.abc import Iterator

from anchorgate.gates.lockstep.fix.layout import ItemSpan, SequenceLayout, TextEdit, find_line_start

REST_OF_LINE = re.compile(r"[^\r\n]*(?P<newline>\r\n?|\n)")
DASH_PATTERN = re.compile(r"- +(?=[^\s#])")


def create_block_edits(
    text: str, layout: SequenceLayout, removed_indexes: set[int], insertion_index: int, new_items: list[str]
) -> Iterator[TextEdit]:
    """Yield the edits that remove `removed_indexes` and insert `new_items` at `insertion_index`.

    An item is removed with its whole line, including a trailing comment. `text` must end with a line break.
    """
    for index, item in enumerate(layout.items):
        line_start = find_line_start(text, item.delimiter_offset)
        rest_of_line = REST_OF_LINE.match(text, item.end)
        assert rest_of_line
        line_end = rest_of_line.end()
        if index in removed_indexes:
            yield TextEdit(line_start, line_end, "")
        if index + 1 == insertion_index:
            prefix = _get_item_prefix(text, item, line_start)
            new_lines = (prefix + new_item + rest_of_line["newline"] for new_item in new_items)
            yield TextEdit(line_end, line_end, "".join(new_lines))


def _get_item_prefix(text: str, item: ItemSpan, line_start: int) -> str:
    """Return the indentation, the dash and the spaces that precede `item`."""
    indentation = " " * (item.delimiter_offset - line_start)
    if dash := DASH_PATTERN.match(text, item.delimiter_offset):
        return indentation + dash[0]
    return indentation + "- "
