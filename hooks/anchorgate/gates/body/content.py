"""The content of an anchor."""

from typing import NamedTuple

from anchorgate.core.patterns import compile_lazily
from anchorgate.gates.body.markdown.line_builder import Line, LineKind

# A checkbox that Markdown renders as text. GitLab's `[~]` marks an item that does not apply.
TEXT_CHECKBOX = compile_lazily(r"\[ *(?:(?P<checked>[xX*✓✔✅☑])\ufe0f?|(?P<inapplicable>~))? *\] *")


class ContentLine(NamedTuple):
    """A line of an anchor's content. `text` excludes the anchor's name and the checkbox."""

    text: str
    number: int
    kind: LineKind = "text"
    is_checked: bool | None = None  # None if the line has no checkbox.
    list_depth: int = 0
    strikethrough_text: str = ""
    link_targets: tuple[str, ...] = ()
    lead_in: str = ""  # The nearest subheading, paragraph or item with a final colon above the line, in its section.
    emphasized_prefix: str = ""

    @property
    def has_checkbox(self) -> bool:
        return self.is_checked is not None

    @property
    def is_quote(self) -> bool:
        return self.kind == "quote"


class AnchorOccurrence(NamedTuple):
    line_number: int
    content: list[ContentLine]


def join_content(occurrences: list[AnchorOccurrence]) -> list[ContentLine]:
    return [line for occurrence in occurrences for line in occurrence.content]


def to_content_line(line: Line, lead_in: str = "") -> ContentLine:
    """Convert `line`, recognizing a checkbox that is written as text."""
    content_line = ContentLine(
        line.text,
        line.number,
        line.kind,
        line.is_checked,
        line.list_depth,
        line.strikethrough_text,
        line.link_targets,
        lead_in,
        line.emphasized_prefix,
    )
    if line.kind == "quote":
        return content_line._replace(is_checked=None, strikethrough_text="")
    if line.has_checkbox or line.kind != "text":
        return content_line
    if checkbox := TEXT_CHECKBOX.match(line.text):
        item_text = line.text[checkbox.end() :]
        if checkbox["inapplicable"]:
            return content_line._replace(text="", is_checked=False, strikethrough_text=item_text)
        return content_line._replace(text=item_text, is_checked=bool(checkbox["checked"]))
    if TEXT_CHECKBOX.match(line.strikethrough_text):
        return content_line._replace(is_checked=False)
    return content_line
