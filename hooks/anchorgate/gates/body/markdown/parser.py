"""Parses GitHub Flavored Markdown into rendered lines."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import pyromark

from anchorgate.core.errors import CannotCheck
from anchorgate.core.patterns import compile_lazily
from anchorgate.gates.body.markdown.line_builder import INVISIBLE_JOINER, MAX_DEPTH, DepthLimitError, Line, LineBuilder
from anchorgate.parsers.line_index import LineIndex

PARSER_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_GFM
)
HTML_EQUIVALENTS = {
    "Paragraph": "p",
    "BlockQuote": "blockquote",
    "CodeBlock": "pre",
    "List": "ul",
    "Item": "li",
    "TableHead": "thead",
    "TableRow": "tr",
    "TableCell": "td",
    "Strong": "b",
    "Strikethrough": "del",
    "Emphasis": "em",
    "Image": "image",
    "Link": "a",
    "FootnoteDefinition": "footnote",
}
CONTAINER_MARKER = r"(?:> ?|(?:[-+*]|\d{1,9}[.)]) )"
DEEP_MARKERS = compile_lazily(rf"^( *+{CONTAINER_MARKER}{{3}})({CONTAINER_MARKER}++)(?=[^\n])", re.MULTILINE)
DEEP_BRACKETS = compile_lazily(r"(\[\[\[|\]\]\])(?:(?<=\[)\[+|(?<=\])\]+)")


def parse_markdown(text: str, labels: Iterable[str], path: str | None) -> list[Line]:
    """Return the rendered lines of `text`. Raise `CannotCheck` for `path` if it is nested too deeply.

    `labels` remain text where CommonMark would parse `[IMPACT]: 85` as a link definition and hide it.
    """
    if label_patterns := [re.escape(label) for label in labels if label.startswith("[")]:
        text = re.sub(f"(?:{'|'.join(label_patterns)})(?=:)", rf"\g<0>{INVISIBLE_JOINER}", text, flags=re.IGNORECASE)
    if "\xa0" in text:
        text = re.sub(r"(?m)^( {0,3}#{1,6})\xa0", r"\1 ", text)
    # Nesting of lists, quotes and brackets beyond three levels does not change the result, but it slows parsing.
    text = DEEP_MARKERS.sub(_truncate_markers, text)
    text = DEEP_BRACKETS.sub(r"\1", text)
    try:
        return _build_lines(text)
    except DepthLimitError:
        raise CannotCheck(f"nesting exceeds the limit of {MAX_DEPTH} levels; close or remove tags", path) from None


def _truncate_markers(match: re.Match[str]) -> str:
    """Return the first three markers of a `DEEP_MARKERS` match. A quoted line remains quoted."""
    kept_markers, excess_markers = match.groups()
    if ">" in excess_markers:
        return f"{kept_markers}> "
    return kept_markers


def _build_lines(text: str) -> list[Line]:
    source = text.encode()
    line_index = LineIndex(source)
    builder = LineBuilder()
    html_fragments: list[str] = []
    html_line_number = 1
    events: Any = pyromark.events_with_range(text, options=PARSER_OPTIONS)
    if "[^" in text:
        events = _remove_unused_footnotes(list(events))
    for event, span in events:
        event_name, data = _unpack_variant(event)
        builder.line_number = line_index.get_line_number(span["start"])
        if event_name == "Html":
            if not html_fragments:
                html_line_number = builder.line_number
            html_fragments.append(data)
        elif event_name == "End" and data == "HtmlBlock":
            builder.line_number = html_line_number
            builder.add_html("".join(html_fragments))
            builder.end_block()
            html_fragments.clear()
        elif event_name == "Start":
            _start_element(builder, data, source, span["start"])
        elif event_name == "End":
            _end_element(builder, data)
        else:
            _add_leaf(builder, event_name, data)
    return builder.finish()


def _remove_unused_footnotes(events: list[Any]) -> Iterator[Any]:
    """Yield `events` without the definitions that nothing refers to, which GitHub does not render."""
    variants = [_unpack_variant(event) for event, _ in events]
    used_labels = {data.casefold() for name, data in variants if name == "FootnoteReference"}
    is_unused = False
    for event, (name, data) in zip(events, variants, strict=True):
        if name == "Start" and isinstance(data, dict) and "FootnoteDefinition" in data:
            is_unused = data["FootnoteDefinition"].casefold() not in used_labels
        if not is_unused:
            yield event
        elif name == "End" and data == "FootnoteDefinition":
            is_unused = False


def _start_element(builder: LineBuilder, element: Any, source: bytes, offset: int) -> None:
    name, attributes = _unpack_variant(element)
    if name == "Heading":
        level = int(attributes["level"].removeprefix("H"))
        builder.start_heading(level, is_underlined=not source.startswith(b"#", offset))
    elif name in ("Link", "Image"):
        builder.start_tag(HTML_EQUIVALENTS[name], attributes["dest_url"])
    elif name in HTML_EQUIVALENTS:
        builder.start_tag(HTML_EQUIVALENTS[name])


def _end_element(builder: LineBuilder, element: Any) -> None:
    name, _ = _unpack_variant(element)
    if name == "Heading":
        builder.end_tag("h1")  # Any heading's end tag closes a heading of any level.
    elif name in HTML_EQUIVALENTS:
        builder.end_tag(HTML_EQUIVALENTS[name])


def _add_leaf(builder: LineBuilder, event_name: str, data: Any) -> None:
    if event_name == "Text":
        builder.add_text(data)
    elif event_name == "InlineHtml":
        builder.add_html(data)
    elif event_name == "Code":
        builder.start_tag("code")
        builder.add_text(data)
        builder.end_tag("code")
    elif event_name in ("SoftBreak", "HardBreak"):
        builder.start_tag("br")
    elif event_name == "TaskListMarker":
        builder.is_checked = data


def _unpack_variant(variant: Any) -> tuple[str, Any]:
    """Return the name and data of a Rust enum variant, which pyromark represents as a string or a one-item dict."""
    if isinstance(variant, str):
        return variant, None
    [(name, data)] = variant.items()
    return name, data
