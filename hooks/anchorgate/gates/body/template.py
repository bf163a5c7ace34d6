"""A parsed template, which distinguishes an author's text from the template's own."""

import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest

from anchorgate.gates.body.anchor_matching import WORD, AnchorMatcher, casefold_text, find_words
from anchorgate.gates.body.content import ContentLine, join_content
from anchorgate.gates.body.markdown.line_builder import Line
from anchorgate.gates.body.markdown.parser import parse_markdown
from anchorgate.gates.body.outline import Outline, OutlineOptions
from anchorgate.gates.body.placeholders import TODO_MARKERS, is_content, is_instruction, is_negative_statement
from anchorgate.gates.body.policy import Anchor, BodyPolicy
from anchorgate.gates.body.trailers import TICKET_KEYWORD, TICKET_SUBJECT_WORDS, is_signature

# These count as content even if the template already contains them.
DEFAULT_ANSWERS = {("none",), ("n", "a"), ("na",), ("no",), ("not", "applicable")}
MIN_PROMPT_WORD_COUNT = 4  # Shorter text can be an answer that the template suggests.
MAX_PROMPT_LINE_COUNT = 50
MAX_DELETED_WORD_COUNT = 8
# Introduces an answer for one case: "If it does not:", "For a revert, use this sentence:" or "or".
ALTERNATIVE_LEAD_IN = r"(?i)\W*(?:(?:if|for|when|otherwise|or|(?:choose|pick|keep|use) one)\b.*:|or)\W*"
TEST_WORD_STEMS = ("test", "тест", "テスト", "動作確認", "测试", "測試", "验证", "테스트")
TICKET_PROMPT = rf"(?i)\b{TICKET_KEYWORD}:? ?#"
DELETION_PROMPT = r"(?i)\b(?:delete|remove)\b[^.]{0,60}\b(?:options?|those|others?|rest|appl(?:y|icable)|relevant)\b"

ContentKey = tuple[tuple[str, ...], bool, bool]  # The words, is_checked and is_quote.


class Template:
    """The template `text` of `policy`.

    A placeholder is a rendered line under an anchor. A prompt is the text of an HTML comment.
    """

    def __init__(self, policy: BodyPolicy, text: str) -> None:
        self.labels = [name for anchor in policy.anchors for name in anchor.all_names]
        lines = []
        # A built-in or generated template has only prompts, so it does not need parsing.
        if policy.template:
            lines = parse_markdown(text, self.labels, policy.template)
        self._source_lines = text.split("\n")
        options = OutlineOptions(AnchorMatcher(policy.anchors))
        self.outline = Outline(lines, options)
        self.outline_options = options._replace(
            ticket_anchors={anchor for anchor in policy.anchors if self._asks_for_ticket(anchor, policy)},
            group_members=dict(_find_groups(self.outline, self._source_lines)),
        )
        self.outline = Outline(lines, self.outline_options)
        self._placeholders = {anchor: self._find_placeholders(anchor) for anchor in policy.anchors}
        self._headless_items = {
            find_words(line.text)
            for anchor in policy.anchors
            if anchor.lead and anchor.checklist
            for line in self._placeholders[anchor]
        }
        self._line_keys = set(_iter_line_keys(lines))
        self._line_words = {find_words(line.text) for line in lines}
        self._prompts = set(_iter_prompts(text))

    def get_placeholders(self, anchor: Anchor) -> list[ContentLine]:
        return self._placeholders[anchor]

    def allows_deletion(self, anchor: Anchor) -> bool:
        """Return whether the template tells authors to delete the options of `anchor` that do not apply."""
        return bool(re.search(DELETION_PROMPT, self._get_section_source(anchor)))

    def is_authored(self, text: str) -> bool:
        """Return whether `text` is content, and not a line of the template."""
        return is_content(text) and find_words(text) not in self._line_words

    def iter_authored_content(self, anchor: Anchor, content: list[ContentLine]) -> Iterator[ContentLine]:
        """Yield the lines of `content` that the author wrote, checked or selected."""
        placeholders = [line for line in self.get_placeholders(anchor) if find_words(line.text) not in DEFAULT_ANSWERS]
        if len(placeholders) == 1 and is_negative_statement(placeholders[0].text):
            placeholders = []
        if _is_rewrapped(content, placeholders) or self._is_uncommented_prompt(content):
            return
        # An author selects an offered answer by deleting the alternatives.
        if not set(map(_get_content_key, content)).issuperset(map(_get_content_key, placeholders)):
            offered_answers = set(_iter_offered_answers(placeholders))
            placeholders = [line for line in placeholders if line not in offered_answers]
        placeholder_keys = {key for line in placeholders for key in _iter_prefix_keys(line)}
        for line in content:
            if not is_content(line.text) or _get_content_key(line) in placeholder_keys:
                continue
            if line.has_checkbox and not anchor.checklist and find_words(line.text) in self._headless_items:
                continue
            if _join_words([line]) not in self._prompts or is_negative_statement(line.text):
                yield line

    def is_unmodified(self, lines: list[Line]) -> bool:
        """Return whether `lines` have exactly the template's content, or no content."""
        line_keys = set()
        for key in _iter_line_keys(lines):
            if key not in self._line_keys:
                return False
            line_keys.add(key)
        return not line_keys or line_keys == self._line_keys

    def _find_placeholders(self, anchor: Anchor) -> list[ContentLine]:
        content = join_content(self.outline.find_occurrences(anchor))
        if not (anchor.lead and anchor.checklist) or self.outline.has_anchor(anchor):
            return content
        # A checklist without a heading is before the first heading, or else after the last one.
        heading_numbers = [line.number for line in self.outline.lines if line.is_explicit_heading] or [0]
        lead_items = [line for line in content if line.number < heading_numbers[0]]
        return lead_items or [line for line in content if line.number > heading_numbers[-1]]

    def _asks_for_ticket(self, anchor: Anchor, policy: BodyPolicy) -> bool:
        """Return whether a ticket line answers `anchor`, according to its name or the first paragraph below it."""
        if not TICKET_SUBJECT_WORDS.isdisjoint(find_words(anchor.name)):
            return True
        if policy.requires_ticket_line or anchor.lead:
            return False
        first_paragraph, _, _ = self._get_section_source(anchor).strip().partition("\n\n")
        # The subject of a name in another script is not known, unless it has a common word for a test.
        name = " ".join(find_words(anchor.name))
        is_unknown_subject = not name.isascii() and not any(stem in name for stem in TEST_WORD_STEMS)
        return is_unknown_subject or ("#" in first_paragraph and bool(re.search(TICKET_PROMPT, first_paragraph)))

    def _get_section_source(self, anchor: Anchor) -> str:
        """Return the source from `anchor` to the next heading, with comments; all of it for a `lead` anchor."""
        outline = self.outline
        for start, (other_anchor, _) in outline.matches_by_index.items():
            if other_anchor == anchor:
                later_headings = (line for line in outline.lines[start + 1 :] if line.is_explicit_heading)
                end = next((line.number - 1 for line in later_headings), None)
                return "\n".join(self._source_lines[outline.lines[start].number : end])
        if anchor.lead:
            return "\n".join(self._source_lines)
        return ""

    def _is_uncommented_prompt(self, content: list[ContentLine]) -> bool:
        return 1 < len(content) < MAX_PROMPT_LINE_COUNT and _join_words(content) in self._prompts


def _iter_prompts(text: str) -> Iterator[str]:
    """Yield the concatenated words of each HTML comment in `text` that is long enough to be a prompt."""
    _, *fragments = text.split("<!--")
    for fragment in fragments:
        words = find_words(fragment.partition("-->")[0])
        if len(words) >= MIN_PROMPT_WORD_COUNT:
            yield "".join(words)


def _iter_offered_answers(placeholders: list[ContentLine]) -> Iterator[ContentLine]:
    """Yield the `placeholders` that are complete answers: list options, negative statements and alternatives."""
    for line, next_line in zip_longest(placeholders, placeholders[1:]):
        if line.has_checkbox or is_instruction(line.text) or re.fullmatch(ALTERNATIVE_LEAD_IN, line.text):
            continue
        precedes_or = next_line is not None and find_words(next_line.text) == ("or",)
        is_alternative = precedes_or or re.fullmatch(ALTERNATIVE_LEAD_IN, line.lead_in)
        if line.list_depth > 0 or is_alternative or is_negative_statement(line.text):
            yield line


def _find_groups(outline: Outline, source_lines: list[str]) -> Iterator[tuple[Anchor, list[Anchor]]]:
    """Yield each heading that only groups other anchors, with those anchors.

    Such a heading is followed by a list or table of labels, or by another anchor with no prompt in between.
    """
    lines, ranks, matches = outline.lines, outline.ranks, outline.matches_by_index
    for start, (heading, _) in matches.items():
        if not ranks[start]:
            continue
        end = next((index for index in range(start + 1, len(lines)) if 0 < ranks[index] <= ranks[start]), len(lines))
        section_indexes = [index for index in range(start + 1, end) if lines[index].kind != "header-row"]
        if not section_indexes or section_indexes[0] not in matches:
            continue
        first_line = lines[section_indexes[0]]
        has_prompt = any(WORD.search(text) for text in source_lines[lines[start].number : first_line.number - 1])
        if first_line.list_depth > 0 or first_line.kind == "row" or not has_prompt:
            yield heading, [matches[index][0] for index in section_indexes if index in matches]


def _is_rewrapped(content: list[ContentLine], placeholders: list[ContentLine]) -> bool:
    """Return whether `content` differs from `placeholders` only in line breaks and punctuation."""
    if not placeholders or _summarize_markup(content) != _summarize_markup(placeholders):
        return False
    return _join_words(content) == _join_words(placeholders)


def _join_words(lines: Iterable[ContentLine]) -> str:
    return "".join(word for line in lines for word in find_words(line.text))


def _summarize_markup(lines: list[ContentLine]) -> tuple[int, bool]:
    """Return the number of checked items in `lines`, and whether any line is a quote."""
    return sum(1 for line in lines if line.is_checked), any(line.is_quote for line in lines)


def _get_content_key(line: ContentLine) -> ContentKey:
    words = tuple(word for word in find_words(line.text) if word not in TODO_MARKERS)
    return words, bool(line.is_checked), line.is_quote


def _iter_prefix_keys(placeholder: ContentLine) -> Iterator[ContentKey]:
    """Yield the key of `placeholder`, and its keys after deleting a suffix such as `[REPLACE ME]`."""
    words, is_checked, is_quote = _get_content_key(placeholder)
    yield words, is_checked, is_quote
    min_word_count = max(MIN_PROMPT_WORD_COUNT, len(words) - MAX_DELETED_WORD_COUNT)
    for word_count in range(min_word_count, len(words)):
        yield words[:word_count], is_checked, is_quote


def _iter_line_keys(lines: list[Line]) -> Iterator[tuple[str, bool, bool]]:
    for line in lines:
        if not line.is_appended and is_content(line.text) and not is_signature(line):
            yield casefold_text(line.text), bool(line.is_checked), line.kind == "quote"
