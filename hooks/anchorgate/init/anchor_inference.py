"""Infers anchors from a template. A section or label that may be optional gets no anchor."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from anchorgate.gates.body.anchor_matching import WORD, split_words, strip_decoration
from anchorgate.gates.body.markdown.line_builder import Line
from anchorgate.gates.body.policy import Anchor
from anchorgate.gates.body.trailers import TICKET_WORDS
from anchorgate.init import template_wording as wording
from anchorgate.init.template_sections import Block, Section, TemplateParts, split_template

LABEL_LINE = re.compile(r"(?P<name>[^:|]{2,40}?) ?(?::| \|)(?: (?P<value>.*))?")
PLACEHOLDER = re.compile(r"[<\[({].*[>\])}]|[\W_]*|TODO|TBD")
CHOICES = re.compile(r"[<\[(]?(?P<choices>[\w-]+(?: ?[/|] ?[\w-]+)+)[>\])]?")
RANGE = re.compile(r"\b([01]) ?(?:-|–|\.\.|to) ?([1-9]\d*)\b")
TITLE_SUFFIX = re.compile(r" ?\([^()]*\)\W*$|[^\w?)\]]+$")
PAGE_TITLE_WORDS = {"pull", "merge", "request", "pr", "mr", "review", "template"}
MAX_LABEL_WORD_COUNT = 4
LEAD_SUMMARY = Anchor("heading", "Summary", aliases=("Description",), lead=True)


def infer_anchors(lines: list[Line], source_lines: list[str]) -> list[Anchor]:
    """Return the anchors that a template requires. `lines` are its rendered lines, and `source_lines` its source."""
    parts = split_template(lines, source_lines)
    anchors = [*_infer_lead_summary(parts), *_infer_labels(parts.preamble.lines, source_lines)]
    for section in _iter_required_sections(parts.sections, source_lines):
        anchors += _infer_section_anchors(section, source_lines)
    anchors += _infer_headless_checklist(parts)
    anchors += _infer_footer_labels(parts.footer, source_lines)
    # Authors often open with their summary and delete its heading.
    if (
        anchors
        and anchors[0].form == "heading"
        and anchors[0].is_free_text
        and wording.is_summary_title(anchors[0].name)
    ):
        anchors[0] = anchors[0]._replace(lead=True)
    return list({split_words(anchor.name): anchor for anchor in anchors}.values())


def _infer_lead_summary(parts: TemplateParts) -> Iterator[Anchor]:
    """Yield an anchor for the opening summary, if the preamble asks for one and no section does."""
    if any(wording.is_summary_title(section.title.text) for section in parts.sections):
        return
    prompt = parts.preamble.prompt
    if wording.SUMMARY_REQUEST.search(prompt) and not re.search(r"(?i)sections? below|following sections", prompt):
        yield LEAD_SUMMARY


def _infer_headless_checklist(parts: TemplateParts) -> Iterator[Anchor]:
    """Yield an anchor for the checkboxes in the preamble, or else in the footer."""
    block = parts.preamble
    if not block.items and parts.sections and not parts.sections[-1].block.items:
        block = parts.footer
    has_named_checklist = any(split_words(section.title.text)[:1] == ("checklist",) for section in parts.sections)
    if block.items and not _has_only_conditional_items(block) and not has_named_checklist:
        mode = wording.infer_checklist_mode(block.prompt, [item.text for item in block.items])
        yield Anchor("heading", "Checklist", checklist=mode, lead=True)


def _infer_footer_labels(footer: Block, source_lines: list[str]) -> Iterator[Anchor]:
    """Yield the labels in `footer`. A list of one item below a label is the placeholder of its value."""
    lines = footer.lines
    list_items = [line for line in lines if line.list_depth > 0]
    if len(list_items) == 1 and not footer.items and not list_items[0].link_targets:
        lines = [
            line for line in lines if not line.list_depth and not wording.OPTIONAL_TITLE.search(line.text.rstrip(":"))
        ]
    yield from _infer_labels(lines, source_lines)


def _iter_required_sections(sections: list[Section], source_lines: list[str]) -> Iterator[Section]:
    optional_rank = 0  # The rank of the enclosing optional title, or 0 if there is none.
    for section in sections:
        title = section.title
        if 0 < optional_rank < title.rank:
            continue
        optional_rank = 0
        if wording.OPTIONAL_TITLE.search(strip_decoration(title.text)):
            optional_rank = title.rank
        elif not _is_optional(section, source_lines):
            yield section


def _is_optional(section: Section, source_lines: list[str]) -> bool:
    """Return whether the prompt or the checkboxes of `section` allow an author to leave it unchanged."""
    title, block = section.title, section.block
    prompt = " ".join(block.prompt.split())
    if wording.is_optional_text(f"{prompt} {source_lines[title.number - 1]}"):
        return True
    is_question = "?" in title.text
    # A question needs an answer in either case, and so does a summary.
    if wording.is_conditional(prompt) and not is_question and not wording.is_summary_title(title.text):
        return True
    if not block.items:
        return wording.is_notice(title.text, " ".join(line.text for line in block.lines)) and not _asks_in_comment(
            prompt
        )
    if wording.CHANGE_KIND_TITLE.fullmatch(title.text):  # The checklist applies to one kind of change.
        return True
    # A single unchecked checkbox under a question means "no".
    return (len(block.items) == 1 and is_question) or _has_only_conditional_items(block)


def _asks_in_comment(prompt: str) -> bool:
    return any(wording.REQUEST.search(comment) for comment in re.findall(r"<!--(.*?)-->", prompt))


def _has_only_conditional_items(block: Block) -> bool:
    return all(wording.CONDITION.search(item.text) for item in block.items)


def _infer_section_anchors(section: Section, source_lines: list[str]) -> list[Anchor]:
    """Return the labels in `section`, after an anchor for its title unless that only groups other anchors."""
    block = section.block
    labels = list(_infer_labels(block.lines, source_lines))
    has_only_subsections = section.has_subsection and not block.lines and not WORD.search(block.prompt)
    is_page_title = section.has_subsection and PAGE_TITLE_WORDS.issuperset(split_words(section.title.text))
    if has_only_subsections or is_page_title or _has_only_labels(section, len(labels), source_lines):
        return labels
    return [_build_title_anchor(section), *labels]


def _build_title_anchor(section: Section) -> Anchor:
    title, block = section.title, section.block
    name = TITLE_SUFFIX.sub("", strip_decoration(title.text)) or title.text
    anchor = Anchor("heading", name)
    # Authors often answer a bold question or introduction on the same line, which only a label allows.
    if not title.is_explicit_heading and title.text.endswith((":", "?")) and "(" not in title.text:
        anchor = Anchor("label", name)
    if not block.items:
        return anchor
    mode = wording.infer_checklist_mode(f"{title.text}. {block.prompt}", [item.text for item in block.items])
    # If the section asks for a description, that answers it as well as a checked item does.
    if (
        mode == "any"
        and wording.SUMMARY_REQUEST.search(block.prompt)
        and not wording.CHECKLIST_TITLE.search(title.text)
    ):
        return anchor
    return anchor._replace(checklist=mode)


def _has_only_labels(section: Section, label_count: int, source_lines: list[str]) -> bool:
    """Return whether every line of `section` is a label, and they form a list or follow the title directly."""
    lines = section.block.lines
    content_lines = [line for line in lines if line.kind != "header-row"]
    if not lines or label_count < len(content_lines):
        return False
    preceding_source = " ".join(source_lines[section.title.number : lines[0].number - 1])
    return lines[0].list_depth > 0 or not WORD.search(preceding_source)


def _infer_labels(lines: list[Line], source_lines: list[str]) -> Iterator[Anchor]:
    for line, next_line in zip_longest(lines, lines[1:]):
        if line.kind not in ("text", "row") or line.has_checkbox:
            continue
        if anchor := _infer_label(line, next_line, source_lines[line.number - 1]):
            yield anchor


def _infer_label(line: Line, next_line: Line | None, source_line: str) -> Anchor | None:
    """Return the anchor for `line` if it is a label followed by choices, a range or a placeholder."""
    match = LABEL_LINE.fullmatch(line.text)
    if not match or re.search(wording.OPTIONAL_PHRASE, source_line, re.IGNORECASE):
        return None
    name = match["name"]
    value = match["value"] or ""
    if not 0 < len(WORD.findall(name)) <= MAX_LABEL_WORD_COUNT or not TICKET_WORDS.isdisjoint(split_words(name)):
        return None
    if value != "N/A" and (choices := CHOICES.fullmatch(value)):
        return Anchor("label", name, one_of=tuple(re.split(r" ?[/|] ?", choices["choices"])))
    if bounds := RANGE.search(source_line.partition(":")[2]):
        return Anchor("label", name, range=(int(bounds[1]), int(bounds[2])))
    if wording.RELEASE_NOTE_LABEL.match(line.text) and not line.list_depth:
        return Anchor("label", name)
    # In a list or table of fields, authors fill in only those that apply.
    introduces_list = next_line is not None and next_line.list_depth > line.list_depth
    is_field = line.list_depth > 0 or introduces_list or line.kind == "row"
    if PLACEHOLDER.fullmatch(value) and (name.startswith("[") or not is_field):
        return Anchor("label", name)
    return None
