"""Decides whether the checkboxes of a section satisfy its anchor's `checklist`."""

import re

from anchorgate.gates.body.anchor_matching import split_words
from anchorgate.gates.body.content import ContentLine
from anchorgate.gates.body.placeholders import is_content
from anchorgate.gates.body.policy import Anchor
from anchorgate.gates.body.template import Template

# An item that the author replaces, such as "Step one", "Test A" or "Other: ___".
EXAMPLE_ITEM = r"(?i)(?:step|item|task|test|change) (?:\d|[a-c]|one|two|three)(?: ?\(.*)?$|other\b\W*(?:$|\()|\[.*\]$"
ITEM_DETAIL = r" [-–—(]|:"

WordSet = frozenset[str]


def is_checklist_complete(anchor: Anchor, content: list[ContentLine], template: Template) -> bool:
    """Return whether `content` has the checked items that `anchor.checklist` requires."""
    template_items = [line for line in template.get_placeholders(anchor) if line.has_checkbox]
    fixed_items = [item for item in template_items if is_content(item.text) and not re.match(EXAMPLE_ITEM, item.text)]
    items = [line for line in content if line.has_checkbox]
    accepted_items = items
    # An author's own item counts only if the template has an example item, or none at all.
    if fixed_items and fixed_items == template_items:
        accepted_items = _filter_template_items(items, fixed_items)
    if anchor.lead:
        items = accepted_items  # The others belong to other sections.
    checked_items = [item for item in accepted_items if item.is_checked and is_content(item.text)]

    if anchor.checklist == "all":
        are_all_checked = all(item.is_checked or item.strikethrough_text for item in items)
        return bool(checked_items) and are_all_checked and _has_all_items(fixed_items, items)
    if not checked_items and template.allows_deletion(anchor):
        remaining_items = _filter_template_items(content, fixed_items)
        if len(remaining_items) < len(fixed_items):
            checked_items = [item for item in remaining_items if item.text]
    if anchor.checklist == "any" or not checked_items:
        return bool(checked_items)
    # An option can have checkboxes of its own below it.
    top_depth = min(item.list_depth for item in checked_items)
    return len([item for item in checked_items if item.list_depth == top_depth]) == 1


def _filter_template_items(items: list[ContentLine], template_items: list[ContentLine]) -> list[ContentLine]:
    """Return the `items` that are one of `template_items`, possibly edited or without its explanation."""
    word_sets = {_get_word_set(item) for item in template_items}
    word_sets |= {frozenset(split_words(re.split(ITEM_DETAIL, item.text)[0])) for item in template_items}
    item_word_sets = map(_get_word_set, items)
    return [
        item
        for item, item_words in zip(items, item_word_sets, strict=True)
        if any(_is_match(item_words, words) for words in word_sets)
    ]


def _has_all_items(required_items: list[ContentLine], items: list[ContentLine]) -> bool:
    """Return whether each of `required_items` matches a different one of `items`, so that none was deleted."""
    unmatched_sets = list(dict.fromkeys(map(_get_word_set, items)))
    required_sets = set(map(_get_word_set, required_items))
    # Exact matches are assigned first.
    for required_words in sorted(required_sets, key=lambda words: (words not in unmatched_sets, sorted(words))):
        if not unmatched_sets:
            return False
        closest_words = max(unmatched_sets, key=lambda words: (len(words & required_words), -len(words)))
        if not _is_match(closest_words, required_words):
            return False
        unmatched_sets.remove(closest_words)
    return True


def _is_match(words: WordSet, template_words: WordSet) -> bool:
    """Return whether `words` include half of `template_words`. An item can contain blanks that the author fills in."""
    return 2 * len(words & template_words) >= len(template_words) > 0


def _get_word_set(item: ContentLine) -> WordSet:
    return frozenset(split_words(f"{item.text} {item.strikethrough_text}"))
