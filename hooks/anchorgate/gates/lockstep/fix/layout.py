"""The offsets of the items and delimiters of one sequence, from ruamel's scanner. A JSON array is a flow sequence."""

from typing import NamedTuple

from ruamel.yaml import tokens

from anchorgate.parsers.data.yaml.nodes import create_parser, substitute_characters

DELIMITER_TOKEN_TYPES = (tokens.BlockEntryToken, tokens.FlowEntryToken, tokens.FlowSequenceStartToken)
ITEM_TOKEN_TYPES = (tokens.ScalarToken, tokens.AliasToken, tokens.AnchorToken, tokens.TagToken)


class TextEdit(NamedTuple):
    """Replaces the characters from `start` to `end` with `text`."""

    start: int
    end: int
    text: str


class ItemSpan(NamedTuple):
    delimiter_offset: int  # Of the dash, bracket or comma before the item.
    start: int
    end: int
    style: str | None = None  # The scalar style, such as `"`. None for a plain scalar.

    @property
    def is_empty(self) -> bool:
        return self.start == self.end


class SequenceLayout(NamedTuple):
    is_flow: bool
    items: list[ItemSpan]
    content_span: tuple[int, int]  # The offsets between the brackets of a flow sequence.
    trailing_comma_offset: int | None = None


def scan_layout(text: str, start: int, end: int) -> SequenceLayout:
    """Return the layout of the sequence at `text[start:end]`, with offsets into `text`."""
    is_flow = False
    items: list[ItemSpan] = []
    # Only a block sequence needs its indentation. A flow sequence may start a megabyte into a line.
    indentation = ""
    if text[start] != "[":
        indentation = " " * (start - find_line_start(text, start))
    base_offset = start - len(indentation)
    for token in create_parser().scan(indentation + substitute_characters(text[start:end])):
        token_start, token_end = base_offset + token.start_mark.index, base_offset + token.end_mark.index
        if isinstance(token, tokens.FlowSequenceStartToken):
            is_flow = True
        if isinstance(token, DELIMITER_TOKEN_TYPES):
            items.append(ItemSpan(token_start, token_end, token_end))
        elif items and isinstance(token, ITEM_TOKEN_TYPES):
            item = items[-1]
            if item.is_empty:
                item = item._replace(start=token_start)
            # The token of a block scalar includes the line breaks after it.
            item_end = token_start + len(text[token_start:token_end].rstrip("\r\n \t"))
            items[-1] = item._replace(end=item_end, style=getattr(token, "style", None))
    content_span = (items[0].delimiter_offset + 1, end - 1)
    if not is_flow or not items[-1].is_empty:
        return SequenceLayout(is_flow, items, content_span)
    if len(items) == 1:
        return SequenceLayout(is_flow, [], content_span)
    return SequenceLayout(is_flow, items[:-1], content_span, trailing_comma_offset=items[-1].delimiter_offset)


def find_line_start(text: str, offset: int) -> int:
    """Return the offset of the start of the line that contains `offset`. A line ends with LF or CR."""
    after_line_feed = text.rfind("\n", 0, offset) + 1
    after_carriage_return = text.rfind("\r", after_line_feed, offset) + 1
    return max(after_line_feed, after_carriage_return)
