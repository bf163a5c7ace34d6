"""Builds rendered lines from tags and text. Markdown elements and raw HTML both arrive as HTML tags."""

import re
from collections import defaultdict
from typing import Literal, NamedTuple

from anchorgate.gates.body.markdown.tool_blocks import is_in_stack_list, is_in_tool_block_after, is_tool_heading

INVISIBLE_JOINER = "\u2060"
HANGUL_FILLERS = "\u115f\u1160\u3164\uffa0"  # Unicode classifies these as letters.
INVISIBLE_CHARACTERS = dict.fromkeys(
    map(ord, f"{HANGUL_FILLERS}\u00ad\u200b\u200c\u200d\u200e\u200f\ufeff{INVISIBLE_JOINER}")
)
CELL_SEPARATOR = " | "
CODE_PLACEHOLDER = "`"
BOLD_RANK = 7
SUMMARY_RANK = 9
MAX_DEPTH = 128
TICKET_LINK_TEXT = r"[\w./-]*#\d+"

HEADING_LEVELS = {f"h{level}": level for level in range(1, 7)}
TAG_ALIASES = {"strong": "b", "s": "del", "strike": "del", "ol": "ul", "th": "td", "tt": "code", "kbd": "code"}
BLOCK_TAGS = {"p", "div", "pre", "blockquote", "ul", "li", "tr", "thead", "details", "summary", "dt", "dd", "hr"}
BLOCK_TAGS |= {*HEADING_LEVELS, "footnote"}
INLINE_TAGS = ("b", "del", "code", "em")
# Other tags are not limited: HTML allows an unclosed `p`, `li` or `td`, and prose such as `List<T>` opens unknown tags.
DEPTH_LIMITED_TAGS = {*INLINE_TAGS, "blockquote", "ul", "div", "details", "image"}

LineKind = Literal["text", "row", "header-row", "code", "quote"]


class Line(NamedTuple):
    """A rendered line. `number` is its line number in the source."""

    number: int
    kind: LineKind
    text: str  # Excludes strikethrough text.
    prose: str  # Includes strikethrough text, and excludes code.
    strikethrough_text: str
    rank: int  # A heading's level, BOLD_RANK for a bold line, SUMMARY_RANK for a `<summary>`, otherwise 0.
    is_explicit_heading: bool  # False for bold and underlined lines, which are often intended as text.
    list_depth: int
    block_index: int  # Equal for the lines of one paragraph.
    is_checked: bool | None  # None if the line has no checkbox.
    is_appended: bool  # The line is in a footnote or a tool's block, so it belongs to no section.
    link_targets: tuple[str, ...]  # The URLs of links and images.
    code_spans: tuple[str, ...]
    emphasized_prefix: str  # The bold or italic text that starts the line.

    @property
    def has_checkbox(self) -> bool:
        return self.is_checked is not None

    @property
    def is_sentence(self) -> bool:
        return self.text.endswith((".", "!"))


class DepthLimitError(Exception):
    """A tag is nested more than `MAX_DEPTH` levels deep."""


class LineBuilder:
    """Accumulates lines. The caller sets `line_number` before each event, and `is_checked` at each checkbox."""

    def __init__(self) -> None:
        self.line_number = 1
        self.is_checked: bool | None = None
        self._lines: list[Line] = []
        self._open_tag_counts: dict[str, int] = defaultdict(int)
        self._is_in_comment = False
        self._is_in_tool_block = False
        self._is_in_stack_list = False
        self._tool_heading_level = 0  # The level of the enclosing tool heading, or 0 if there is none.
        self._link_target: str | None = None
        self._block_index = 0
        self._reset_heading()
        self._reset_line()

    def start_heading(self, level: int, *, is_underlined: bool = False) -> None:
        self.end_block()
        self._heading_level = level
        self._is_in_explicit_heading = not is_underlined

    def start_tag(self, tag: str, url: str | None = None) -> None:
        """Open `tag`, whose link target or source is `url`. Raise `DepthLimitError` if it is nested too deeply."""
        tag = TAG_ALIASES.get(tag, tag)
        if url:
            self._link_targets.append(url)
        if tag == "a":
            self._link_target = url
        elif tag in HEADING_LEVELS:
            self.start_heading(HEADING_LEVELS[tag])
        elif tag == "br":
            self._break_line()
        elif tag in ("img", "video"):
            self.add_text(f"({tag})")
        else:
            self._open_container(tag)

    def end_tag(self, tag: str) -> None:
        tag = TAG_ALIASES.get(tag, tag)
        if tag in BLOCK_TAGS:
            self.end_block()
        if tag in HEADING_LEVELS:
            self._reset_heading()
        elif tag == "li":
            self.is_checked = None
        elif tag == "a":
            self._link_target = None
        if self._open_tag_counts[tag] > 0:
            self._open_tag_counts[tag] -= 1

    def add_text(self, text: str) -> None:
        if self._is_in_comment:
            return
        first_line, *other_lines = text.split("\n")
        self._append_fragment(first_line)
        for line in other_lines:
            self._break_line()
            self.line_number += 1
            self._append_fragment(line)

    def add_html(self, markup: str) -> None:
        # `html.parser` is slow to import, and many bodies contain no HTML.
        from anchorgate.gates.body.markdown.html import feed_html  # noqa: PLC0415

        # As in a browser, an unclosed comment hides everything until a later fragment closes it.
        if self._is_in_comment:
            markup = f"<!-- {markup}"
            self._is_in_comment = False
        self._is_in_comment = feed_html(markup, self)

    def add_comment(self, text: str) -> None:
        is_in_tool_block = is_in_tool_block_after(text, was_in_block=self._is_in_tool_block)
        if is_in_tool_block != self._is_in_tool_block:
            self._end_line()
            self._is_in_tool_block = is_in_tool_block
            self._tool_heading_level = 0

    def end_block(self) -> None:
        has_text = self._first_line_number > 0
        if self._prose_fragments:
            self._end_line()
        self._block_index += 1
        if has_text:
            self._reset_heading()
            self._link_target = None
            for tag in INLINE_TAGS:
                self._open_tag_counts[tag] = 0

    def finish(self) -> list[Line]:
        """End the last block and return all lines."""
        self.end_block()
        return self._lines

    def _reset_heading(self) -> None:
        self._heading_level = 0
        self._is_in_explicit_heading = False

    def _reset_line(self) -> None:
        self._first_line_number = 0  # Stays 0 while the line is blank.
        self._text_fragments: list[str] = []
        self._prose_fragments: list[str] = []
        self._strikethrough_fragments: list[str] = []
        self._non_bold_fragments: list[str] = []
        self._link_targets: list[str] = []
        self._code_spans: list[str] = []
        self._emphasized_prefix = ""

    def _open_container(self, tag: str) -> None:
        if tag == "image":
            self.add_text("(img)")
        elif tag in BLOCK_TAGS:
            self.end_block()
        elif tag == "td" and self._text_fragments:
            self.add_text(CELL_SEPARATOR)
        self._open_tag_counts[tag] += 1
        if self._open_tag_counts[tag] > MAX_DEPTH and tag in DEPTH_LIMITED_TAGS:
            raise DepthLimitError

    def _append_fragment(self, text: str) -> None:
        if not self._first_line_number and text.strip():
            self._first_line_number = self.line_number
            if self._open_tag_counts["b"] or self._open_tag_counts["em"]:
                self._emphasized_prefix = _join_fragments([text])
        if not self._open_tag_counts["b"]:
            self._non_bold_fragments.append(text)
        if self._open_tag_counts["del"]:
            self._strikethrough_fragments.append(text)
        else:
            self._text_fragments.append(text)
        if self._open_tag_counts["code"] or self._open_tag_counts["pre"]:
            self._prose_fragments.append(CODE_PLACEHOLDER)
            self._code_spans.append(text)
        elif self._link_target and re.fullmatch(TICKET_LINK_TEXT, text):
            self._prose_fragments.append(self._link_target)  # The target decides which ticket `[#9](URL)` refers to.
        else:
            self._prose_fragments.append(text)

    def _break_line(self) -> None:
        if self._open_tag_counts["td"] or self._is_in_explicit_heading:
            self._append_fragment(" ")
        else:
            self._end_line()

    def _end_line(self) -> None:
        if self._first_line_number:
            self._lines.append(self._build_line())
            self.is_checked = None
        self._reset_line()

    def _build_line(self) -> Line:
        text = _join_fragments(self._text_fragments)
        prose = text
        if self._prose_fragments != self._text_fragments:
            prose = _join_fragments(self._prose_fragments)
        kind = self._get_kind()
        rank, is_explicit_heading = self._get_rank(text, kind)
        if 0 < rank <= (self._tool_heading_level or BOLD_RANK):
            self._tool_heading_level = rank if is_tool_heading(text) else 0
        self._is_in_stack_list = is_in_stack_list(text, was_in_list=self._is_in_stack_list)
        is_tool_text = self._is_in_tool_block or self._is_in_stack_list or self._tool_heading_level > 0
        return Line(
            self._first_line_number,
            kind,
            text,
            prose,
            _join_fragments(self._strikethrough_fragments),
            rank,
            is_explicit_heading,
            self._open_tag_counts["ul"],
            self._block_index,
            self.is_checked,
            is_tool_text or self._open_tag_counts["footnote"] > 0,
            tuple(self._link_targets),
            tuple(self._code_spans),
            self._emphasized_prefix,
        )

    def _get_rank(self, text: str, kind: LineKind) -> tuple[int, bool]:
        """Return `rank` and `is_explicit_heading` for the current line."""
        if kind != "text":
            return 0, False
        if self._heading_level:
            return self._heading_level, self._is_in_explicit_heading
        if self._open_tag_counts["summary"]:
            return SUMMARY_RANK, True
        if self._is_bold_line() and any(map(str.isalpha, text)):
            return BOLD_RANK, False
        return 0, False

    def _is_bold_line(self) -> bool:
        """Return whether all letters of the current line are bold, except for a remark in parentheses."""
        has_bold_fragment = len(self._non_bold_fragments) < len(self._prose_fragments)
        return has_bold_fragment and not _has_letters_outside_parentheses("".join(self._non_bold_fragments))

    def _get_kind(self) -> LineKind:
        if self._open_tag_counts["pre"]:
            return "code"
        if self._open_tag_counts["blockquote"]:
            return "quote"
        if self._open_tag_counts["thead"]:
            return "header-row"
        if self._open_tag_counts["tr"]:
            return "row"
        return "text"


def _join_fragments(fragments: list[str]) -> str:
    """Concatenate `fragments`, remove invisible characters and collapse whitespace."""
    text = "".join(fragments)
    if not text.isascii():
        text = text.translate(INVISIBLE_CHARACTERS)
    return " ".join(text.split())


def _has_letters_outside_parentheses(text: str) -> bool:
    prefix, _, remainder = text.partition("(")
    _, _, suffix = remainder.rpartition(")")
    return any(map(str.isalpha, prefix + suffix))
