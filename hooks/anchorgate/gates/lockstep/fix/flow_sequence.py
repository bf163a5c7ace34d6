"""Edits a YAML flow sequence or a JSON array.

The text between the brackets is modeled as N items and the N + 1 gaps around them. A gap consists of whitespace,
comments and at most one comma.
"""

import re
from collections.abc import Iterator

from anchorgate.gates.lockstep.fix.layout import SequenceLayout, TextEdit

# Replaces the comma of a gap, to distinguish it from a comma in a comment. A spec cannot contain this character.
COMMA_SENTINEL = "\0"
INLINE_WHITESPACE = " \t"
# Matches if the item after the gap starts its line.
LINE_OPENING = re.compile(r"(?P<newline>\r\n?|\n)(?P<indentation>[ \t]*)\Z")
# Matches if the item before the gap is the last one on its line.
LINE_CLOSING = re.compile(r"(?P<rest_of_line>[^\r\n]*)(?P<newline>\r\n?|\n)")


def create_flow_edits(
    text: str, layout: SequenceLayout, removed_indexes: set[int], insertion_index: int, new_items: list[str]
) -> Iterator[TextEdit]:
    """Yield the edit that removes `removed_indexes` and inserts `new_items` at `insertion_index`."""
    items = [text[item.start : item.end] for item in layout.items]
    is_removed = [index in removed_indexes for index in range(len(items))]
    gaps = _extract_gaps(text, layout)
    if new_items:
        items[insertion_index:insertion_index] = new_items
        is_removed[insertion_index:insertion_index] = [False] * len(new_items)
        gaps[insertion_index : insertion_index + 1] = _split_gap(gaps, insertion_index, len(new_items))
    segments = [gaps[0]]
    for index, item in enumerate(items):
        next_gap = gaps[index + 1]
        if is_removed[index]:
            segments[-1] = _merge_gaps(segments[-1], next_gap, is_last_item=index == len(items) - 1)
        else:
            segments += [item, next_gap]
    yield TextEdit(*layout.content_span, "".join(segments).replace(COMMA_SENTINEL, ","))


def _extract_gaps(text: str, layout: SequenceLayout) -> list[str]:
    """Return the gaps of the sequence, with each separating comma replaced by `COMMA_SENTINEL`."""
    content_start, content_end = layout.content_span
    starts = [content_start, *(item.end for item in layout.items)]
    ends = [*(item.start for item in layout.items), content_end]
    comma_offsets = [None, *(item.delimiter_offset for item in layout.items[1:]), layout.trailing_comma_offset]
    gaps = []
    for start, end, comma_offset in zip(starts, ends, comma_offsets, strict=False):
        if comma_offset is None:
            gaps.append(text[start:end])
        else:
            gaps.append(text[start:comma_offset] + COMMA_SENTINEL + text[comma_offset + 1 : end])
    return gaps


def _split_gap(gaps: list[str], index: int, item_count: int) -> list[str]:
    """Return the gaps that replace `gaps[index]` around `item_count` new items, formatted like the previous item."""
    gap = gaps[index]
    inner_gap_count = item_count - 1
    if index == 0:
        return ["", *[_find_inline_separator(gaps)] * inner_gap_count, gap]
    opening = LINE_OPENING.search(gaps[index - 1])
    if opening is None:
        return [*[_find_inline_separator(gaps)] * item_count, gap]
    separator = COMMA_SENTINEL + opening[0]
    closing = LINE_CLOSING.match(gap)
    if closing is None:
        return [*[separator] * item_count, gap]
    # A comment at the end of the line stays with the previous item.
    first_gap = closing[0] + opening["indentation"]
    last_gap = gap[closing.start("newline") :]
    if COMMA_SENTINEL in closing["rest_of_line"]:
        last_gap = COMMA_SENTINEL + last_gap
    else:
        first_gap = COMMA_SENTINEL + first_gap
    return [first_gap, *[separator] * inner_gap_count, last_gap]


def _find_inline_separator(gaps: list[str]) -> str:
    """Return the first gap between two items on one line, or a comma and a space if there is none."""
    for gap in gaps[1:-1]:
        if gap.strip(INLINE_WHITESPACE) == COMMA_SENTINEL:
            return gap
    return COMMA_SENTINEL + " "


def _merge_gaps(before: str, after: str, *, is_last_item: bool) -> str:
    """Return the gap that replaces the gaps `before` and `after` a removed item."""
    if before == after and "#" not in after:
        return before
    if COMMA_SENTINEL in after:
        after = after.replace(COMMA_SENTINEL, "")
    else:
        before = before.replace(COMMA_SENTINEL, "")
    opening, closing = LINE_OPENING.search(before), LINE_CLOSING.match(after)
    if opening and closing:
        return before[: opening.end("newline")] + after[closing.end() :]
    if closing:
        return before.rstrip(INLINE_WHITESPACE) + after
    if is_last_item and "#" not in before:
        return before.rstrip() + after
    return before + after.lstrip(INLINE_WHITESPACE)
