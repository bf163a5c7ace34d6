"""Splits a template into its preamble, its sections and its footer."""

import re
from itertools import pairwise
from typing import NamedTuple

from anchorgate.gates.body.anchor_matching import WORD
from anchorgate.gates.body.markdown.line_builder import BOLD_RANK, Line
from anchorgate.init.template_wording import CHECKLIST_TITLE, RELEASE_NOTE_LABEL, is_summary_title

MAX_TITLE_LENGTH = 100  # Applies to bold and underlined lines.
THEMATIC_BREAK = re.compile(r" {0,3}([-*_])(?: *\1){2,} *")


class Block(NamedTuple):
    """Consecutive lines without a title."""

    lines: list[Line]
    prompt: str  # The source up to the first checkbox, including comments.

    @property
    def items(self) -> list[Line]:
        return [line for line in self.lines if line.has_checkbox]


class Section(NamedTuple):
    title: Line
    block: Block
    has_subsection: bool


class TemplateParts(NamedTuple):
    preamble: Block
    sections: list[Section]
    footer: Block  # The end of the last section, if it is about another subject.


def split_template(lines: list[Line], source_lines: list[str]) -> TemplateParts:
    """Split the template whose rendered lines are `lines`, and whose source is `source_lines`."""

    def build_block(start: int, end: int) -> Block:
        """Return the block from line number `start` up to, and without, `end`."""
        block_lines = [line for line in lines if start <= line.number < end]
        prompt_end = next((line.number for line in block_lines if line.has_checkbox), end)
        prompt = "\n".join(source_lines[start - 1 : prompt_end - 1])
        # Both characters mark emphasis, but a regular expression takes `_` for part of the word.
        return Block(block_lines, prompt.replace("_", "*"))

    titles = list(filter(_is_title, lines))
    end = len(source_lines) + 1
    if not titles:
        return TemplateParts(build_block(1, end), [], build_block(end, end))
    footer_start = _find_footer_start(titles[-1], build_block(titles[-1].number + 1, end), source_lines) or end
    sections = [
        Section(title, build_block(title.number + 1, next_title.number), next_title.rank > title.rank)
        for title, next_title in pairwise(titles)
    ]
    sections.append(Section(titles[-1], build_block(titles[-1].number + 1, footer_start), has_subsection=False))
    return TemplateParts(build_block(1, titles[0].number), sections, build_block(footer_start, end))


def _is_title(line: Line) -> bool:
    if not 0 < line.rank <= BOLD_RANK or not WORD.search(line.text):
        return False
    is_prose = line.is_sentence or line.list_depth > 0 or len(line.text) > MAX_TITLE_LENGTH
    return line.is_explicit_heading or not is_prose


def _find_footer_start(title: Line, block: Block, source_lines: list[str]) -> int | None:
    """Return the line number at which the last section's `block` stops being about `title`, or None."""
    # The line directly below a title can be its underline.
    numbers = range(title.number + 2, len(source_lines) + 1)
    starts = [number for number in numbers if THEMATIC_BREAK.fullmatch(source_lines[number - 1])]
    for line in block.lines:
        if line.list_depth > 0:
            continue
        is_release_note = RELEASE_NOTE_LABEL.match(line.text) and not re.search(r"(?i)release|change ?log", title.text)
        is_checklist = CHECKLIST_TITLE.search(line.text) and not CHECKLIST_TITLE.search(title.text)
        if is_release_note or (is_checklist and block.items):
            starts.append(line.number)
    if block.items and is_summary_title(title.text):
        starts.append(block.items[0].number)
    return min(starts, default=None)
