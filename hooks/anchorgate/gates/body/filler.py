"""Detects a body whose sections have content, but no information."""

from collections import Counter
from collections.abc import Iterator

from anchorgate.core.findings import Finding, Location
from anchorgate.gates.body import rules
from anchorgate.gates.body.anchor_matching import find_words
from anchorgate.gates.body.content import ContentLine, join_content
from anchorgate.gates.body.outline import Outline
from anchorgate.gates.body.placeholders import is_junk, is_negative_statement, is_null_answer
from anchorgate.gates.body.policy import Anchor, BodyPolicy
from anchorgate.gates.body.template import Template

MIN_DUPLICATE_LENGTH = 25
LOREM_IPSUM = (
    "lorem ipsum dolor sit amet consectetur adipiscing elit sed do eiusmod tempor incididunt ut labore et dolore magna "
    "aliqua enim ad minim veniam quis nostrud exercitation ullamco laboris nisi aliquip ex ea commodo consequat duis"
)
LOREM_WORDS = frozenset(LOREM_IPSUM.split())
LONG_LOREM_WORDS = frozenset(word for word in LOREM_WORDS if len(word) >= len("lorem"))
HINT = "say in each section what is specific to this change"

Sections = dict[Anchor, list[ContentLine]]


def check_filler(outline: Outline, policy: BodyPolicy, template: Template, path: str) -> Iterator[Finding]:
    """Yield at most one finding. It has no location and names no section, which could be a hidden anchor."""
    sections: Sections = {}
    for anchor in policy.anchors:
        content = list(template.iter_authored_content(anchor, join_content(outline.find_occurrences(anchor))))
        if content and anchor.is_free_text:
            sections[anchor] = content
    if _has_lorem_ipsum_anywhere(sections, outline, template):
        message = "the text is lorem ipsum"
    elif _are_all_filler(sections, outline, template):
        message = "every section has the same text or a null answer"
    elif _has_duplicate_sections(sections, template):
        message = "two sections have the same text"
    else:
        return
    yield rules.FILLER_CONTENT.create_finding(message, Location(path), hint=HINT)


def _find_other_lines(outline: Outline, template: Template) -> list[ContentLine]:
    """Return the author's lines that are outside every anchor."""
    return [line for line in outline.find_unanchored_content() if template.is_authored(line.text)]


def _has_lorem_ipsum_anywhere(sections: Sections, outline: Outline, template: Template) -> bool:
    if all(LONG_LOREM_WORDS.isdisjoint(find_words(line.text)) for line in outline.lines):
        return False
    return any(map(_has_lorem_ipsum, (*sections.values(), _find_other_lines(outline, template))))


def _has_lorem_ipsum(content: list[ContentLine]) -> bool:
    """Return whether the prose of `content` has lorem ipsum. Beside prose, code and quotes can be sample data."""
    prose_lines = [line for line in content if line.kind == "text"]
    return any(_is_lorem_ipsum(find_words(line.text)) for line in prose_lines or content)


def _is_lorem_ipsum(words: tuple[str, ...]) -> bool:
    if words[:3] == ("lorem", "ipsum", "dolor"):
        return True
    lorem_words = [word for word in words if word in LOREM_WORDS]
    return len(LONG_LOREM_WORDS.intersection(words)) > 1 and 4 * len(lorem_words) >= 3 * len(words)


def _are_all_filler(sections: Sections, outline: Outline, template: Template) -> bool:
    """Return whether `sections` are all null answers or identical, and the other lines do not make up for that."""
    texts = list(map(_join_text, sections.values()))
    if len(texts) <= 1:
        return False
    if all(map(is_junk, texts)):
        return True
    informative_texts = [_join_text(content) for content in sections.values() if _has_informative_line(content)]
    is_one_repeated_text = len(informative_texts) > 1 and len(set(informative_texts)) == 1
    if informative_texts and not is_one_repeated_text:
        return False
    other_texts = (_join_text([line]) for line in _find_other_lines(outline, template))
    return not any(_is_informative(text) and text not in informative_texts for text in other_texts)


def _has_duplicate_sections(sections: Sections, template: Template) -> bool:
    """Return whether two headings have the same long text. One reason can explain why both have nothing to report."""
    headed_contents = [content for anchor, content in sections.items() if anchor.form == "heading"]
    counts_by_text = Counter(map(_join_text, headed_contents))
    for content in headed_contents:
        text = _join_text(content)
        if counts_by_text[text] == 1 or len(text) < MIN_DUPLICATE_LENGTH or is_negative_statement(content[0].text):
            continue
        if any(template.is_authored(line.text) for line in content):
            return True
    return False


def _has_informative_line(content: list[ContentLine]) -> bool:
    return _is_informative(_join_text(content)) and any(_is_informative(_join_text([line])) for line in content)


def _is_informative(text: str) -> bool:
    return not is_null_answer(text) and not is_junk(text)


def _join_text(content: list[ContentLine]) -> str:
    """Return the case-folded words of `content`, with link targets, which distinguish one image from another."""
    texts = dict.fromkeys(text for line in content for text in (line.text, *line.link_targets))
    return " ".join(find_words(" ".join(texts)))
