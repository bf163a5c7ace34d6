"""Finds each occurrence of an anchor in a body, and the content that belongs to it."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from anchorgate.gates.body.anchor_matching import AnchorMatcher, split_words
from anchorgate.gates.body.content import AnchorOccurrence, ContentLine, join_content, to_content_line
from anchorgate.gates.body.markdown.line_builder import BOLD_RANK, SUMMARY_RANK, Line
from anchorgate.gates.body.policy import Anchor
from anchorgate.gates.body.trailers import (
    AUTHOR_WORDS,
    MENTION_SUBJECT_WORDS,
    is_mention_line,
    is_signature,
    is_ticket_line,
)

MAX_HEADING_RANK = 6


class OutlineOptions(NamedTuple):
    """The settings that an `Outline` takes from a policy and its template."""

    matcher: AnchorMatcher
    ticket_anchors: Collection[Anchor] = ()  # The anchors for which a ticket line is content.
    group_members: Mapping[Anchor, Collection[Anchor]] = {}  # The anchors that the template groups under a heading.
    ignored_anchors: Collection[Anchor] = ()


class Outline:
    """The anchors and sections of `lines`, without footnotes and the blocks that tools append.

    `matches_by_index` maps a line's index to its anchor and the text after the anchor's name.
    `ranks` has each line's effective heading rank, or 0 for text.
    """

    def __init__(self, lines: list[Line], options: OutlineOptions) -> None:
        self.lines = [line for line in lines if not line.is_appended]
        self.matches_by_index: dict[int, tuple[Anchor, str]] = {}
        self._options = options
        self._occurrences_by_anchor: dict[Anchor, list[AnchorOccurrence]] = {}
        self._indexes_by_anchor: dict[Anchor, list[int]] = defaultdict(list)
        for index, line in enumerate(self.lines):
            match = _match_line(line, options.matcher)
            if match is None:
                continue
            anchor, _ = match
            if anchor not in options.ignored_anchors:
                self.matches_by_index[index] = match
                self._indexes_by_anchor[anchor].append(index)
        self.ranks = [self._compute_rank(index) for index in range(len(self.lines))]

    def has_anchor(self, anchor: Anchor) -> bool:
        return anchor in self._indexes_by_anchor

    def find_occurrences(self, anchor: Anchor) -> list[AnchorOccurrence]:
        """Return the occurrences of `anchor`, in document order."""
        if anchor not in self._occurrences_by_anchor:
            occurrences = [
                AnchorOccurrence(self.lines[index].number, list(self._iter_content(index)))
                for index in self._indexes_by_anchor.get(anchor, ())
            ]
            if lead := self._find_lead(anchor):
                occurrences.insert(0, AnchorOccurrence(lead[0].number, lead))
            self._occurrences_by_anchor[anchor] = occurrences
        return self._occurrences_by_anchor[anchor]

    def find_unanchored_content(self) -> list[ContentLine]:
        """Return the lines that are not a heading, a trailer or part of an anchor."""
        contents = (join_content(self.find_occurrences(anchor)) for anchor in self._options.matcher.anchors)
        anchored_numbers = {line.number for content in contents for line in content}
        return [
            to_content_line(line)
            for index, line in enumerate(self.lines)
            if line.number not in anchored_numbers
            and not (self.ranks[index] or index in self.matches_by_index or is_signature(line) or is_ticket_line(line))
        ]

    def _find_lead(self, anchor: Anchor) -> list[ContentLine]:
        """Return the content that `anchor` has without its heading, because of `lead`."""
        if not anchor.lead or anchor in self._options.ignored_anchors:
            return []
        if not anchor.checklist:
            return list(self._iter_section(-1, MAX_HEADING_RANK, anchor))
        if self.has_anchor(anchor):
            return []
        # Authors add headings above a checklist that has none, so its items count anywhere.
        return [line for line in map(to_content_line, self.lines) if line.has_checkbox]

    def _iter_content(self, index: int) -> Iterator[ContentLine]:
        anchor, inline_text = self.matches_by_index[index]
        if inline_text:
            yield self._get_inline_content(index)
        if self.ranks[index]:
            yield from self._iter_section(index, self.ranks[index], anchor)
        else:
            yield from (to_content_line(self.lines[next_index]) for next_index in self._iter_continuation(index))

    def _get_inline_content(self, index: int) -> ContentLine:
        _, inline_text = self.matches_by_index[index]
        line = self.lines[index]
        return ContentLine(inline_text, line.number, link_targets=line.link_targets)

    def _iter_section(self, start: int, section_rank: int, anchor: Anchor) -> Iterator[ContentLine]:
        """Yield the content after index `start`, up to a heading whose rank is at most `section_rank`."""
        group_members = self._options.group_members.get(anchor, ())
        anchor_words = set(split_words(anchor.name))
        label_content_indexes: set[int] = set()
        lead_in = ""
        if start >= 0:
            _, _, lead_in = self.lines[start].text.partition("(")  # As in "Required actions (non-blocking)".
        for index in range(start + 1, len(self.lines)):
            line = self.lines[index]
            rank = self.ranks[index]
            other_anchor, inline_text = self.matches_by_index.get(index, (None, ""))
            is_group_member = other_anchor in group_members
            if other_anchor == anchor or (not is_group_member and 0 < rank <= section_rank):
                return
            if other_anchor is None:
                is_structure = rank or line.kind == "header-row" or index in label_content_indexes
                if not is_structure and not self._is_trailer(line, anchor):
                    yield to_content_line(line, lead_in)
                if not line.has_checkbox and (not line.list_depth or line.text.endswith(":")):
                    lead_in = line.text
            elif is_group_member or _is_related_label(other_anchor, anchor_words):
                yield self._get_inline_content(index)
            elif rank:
                return
            elif not inline_text:
                label_content_indexes.update(self._iter_continuation(index))

    def _iter_continuation(self, start: int) -> Iterator[int]:
        """Yield the index of each line of content below the label at index `start`.

        That is the rest of its paragraph and any nested list or, without inline text, the next block.
        """
        anchor, inline_text = self.matches_by_index[start]
        label_line = self.lines[start]
        if label_line.kind != "text":
            return
        block_index = label_line.block_index if inline_text else None
        for index in range(start + 1, len(self.lines)):
            line = self.lines[index]
            if self.ranks[index] == SUMMARY_RANK and not inline_text:
                continue
            if index in self.matches_by_index or self.ranks[index]:
                return
            if block_index is None:
                block_index = line.block_index
            is_nested = line.list_depth > label_line.list_depth
            is_sibling = line.block_index != label_line.block_index and label_line.list_depth > 0
            if not is_nested and (is_sibling or line.block_index != block_index):
                return
            if not self._is_trailer(line, anchor):
                yield index

    def _is_trailer(self, line: Line, anchor: Anchor) -> bool:
        """Return whether `line` is a signature, a mention or a ticket line, and `anchor` does not ask for one."""
        if is_signature(line):
            return AUTHOR_WORDS.isdisjoint(split_words(anchor.name))
        if is_mention_line(line):
            return MENTION_SUBJECT_WORDS.isdisjoint(split_words(anchor.name))
        return anchor not in self._options.ticket_anchors and is_ticket_line(line)

    def _compute_rank(self, index: int) -> int:
        """Return the effective heading rank of the line at `index`, or 0 if it is text."""
        line = self.lines[index]
        if not line.rank:
            return 0
        is_anchor = index in self.matches_by_index
        # A `<details>` element is part of the enclosing section, unless its summary is an anchor.
        if line.rank == SUMMARY_RANK and is_anchor:
            return BOLD_RANK - 1
        if line.is_explicit_heading:
            return line.rank
        if self._is_emphasized_text(index):
            return 0
        is_subordinate = line.text.endswith(":") or line.list_depth > 0 or (line.text.endswith(")") and not is_anchor)
        if line.rank == BOLD_RANK and is_subordinate:
            return BOLD_RANK + 1
        return line.rank

    def _is_emphasized_text(self, index: int) -> bool:
        """Return whether the bold or underlined line at `index` is text, and not a heading."""
        if index in self.matches_by_index:
            _, inline_text = self.matches_by_index[index]
            return bool(inline_text)
        line = self.lines[index]
        if line.has_checkbox:
            return True
        if line.text.endswith(":"):
            return False
        return line.is_sentence or self._is_last_in_section(index)

    def _is_last_in_section(self, index: int) -> bool:
        return index + 1 == len(self.lines) or self.lines[index + 1].rank > 0


def _match_line(line: Line, matcher: AnchorMatcher) -> tuple[Anchor, str] | None:
    """Return the anchor on `line` and the text after its name. Code and quotes never match."""
    if line.kind in ("code", "quote"):
        return None
    can_be_heading = line.rank > 0 and (line.is_explicit_heading or not line.is_sentence)
    if can_be_heading and (anchor := matcher.match_heading(line.text)):
        return anchor, ""
    return matcher.match_prefix(line.text)


def _is_related_label(anchor: Anchor, heading_words: set[str]) -> bool:
    """Return whether the text of `anchor` also counts for a heading, as `Evidence:` does under `Test Evidence`."""
    return anchor.form != "heading" and heading_words.issuperset(split_words(anchor.name))
