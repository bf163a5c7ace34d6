"""Finds the unchecked items that contradict an approval."""

import re

from anchorgate.gates.body.content import ContentLine
from anchorgate.gates.body.placeholders import is_content, is_null_answer

NOT_BLOCKING = (
    r"non[- ]?block(?:ing|ers?)|(?:not|n't) (?:a |merge[- ])?block(?:ing|ers?)?"
    r"|(?:no|neither|none|nothing)(?: of \w+)?(?: (?:is|are|here))? (?:merge[- ])?block(?:s|ing|ers?)?"
)
DEFERRAL = r"optional|nits?|nitpicks?|follow[- ]?ups?|post-merge|after merg(?:e|ing)|nice[- ]to[- ]have|suggestions?"
# In an item, the phrase must be a tag, because "Use non-blocking I/O" and "Make it optional" are tasks.
ITEM_TAG = (
    r"(?i)(?:^\W*|[(\[]|[,;.:–—-] )(?:this )?(?:is |does ?|can be (?:an? )?)?"
    rf"(?:{NOT_BLOCKING}|{DEFERRAL})(?: (?:the )?merge)?(?: ?[:,;.()\]–—]| - |$)"
)
# A sentence below a list that applies to all of its items.
LIST_CONCLUSION = (
    r"(?i)(?:(?:(?:all|both)(?: of)? )?(?:these|the above)|all|both|this)(?: items?)? (?:is |are |do(?:es)? ?)?"
    rf"(?:{NOT_BLOCKING}|{DEFERRAL})\.?|(?=no|neither)(?:{NOT_BLOCKING})(?: (?:the )?merge)?\.?"
)
BLOCKING_ITEM_TAG = r"(?i)\W*(?:blocking|blocker|required)[:)\]]"
LEAD_IN_PHRASE = rf"(?i)\b(?:{NOT_BLOCKING})\b|^\W*(?:{DEFERRAL})\b"
REQUIREMENT = r"(?i)\b(?:block(?:s|ing|ers?)|must|before merg(?:e|ing))\b"


def has_blocking_task(content: list[ContentLine]) -> bool:
    """Return whether `content` has an unchecked task that neither it nor the text around it calls non-blocking."""
    tasks: list[ContentLine] = []
    for line in content:
        if _is_unchecked_task(line):
            if re.match(BLOCKING_ITEM_TAG, line.text) or re.fullmatch(BLOCKING_ITEM_TAG, f"{line.emphasized_prefix}:"):
                return True
            tasks.append(line)
        elif tasks and not line.list_depth and re.fullmatch(LIST_CONCLUSION, line.text):
            while tasks and tasks[-1].lead_in == line.lead_in:
                tasks.pop()
    blocking_lead_ins = set(filter(_is_blocking_lead_in, {task.lead_in for task in tasks}))
    return any(task.lead_in in blocking_lead_ins and not _has_non_blocking_tag(task) for task in tasks)


def _has_non_blocking_tag(task: ContentLine) -> bool:
    """Return whether `task` has a tag that is delimited by punctuation or, at its start, by emphasis."""
    if re.search(ITEM_TAG, task.text):
        return True
    remainder = task.text.removeprefix(task.emphasized_prefix)
    return bool(re.fullmatch(ITEM_TAG, task.emphasized_prefix)) and not re.search(REQUIREMENT, remainder)


def _is_unchecked_task(line: ContentLine) -> bool:
    if line.is_checked is not False or line.strikethrough_text:
        return False
    return is_content(line.text) and (bool(line.link_targets) or not is_null_answer(line.text))


def _is_blocking_lead_in(text: str) -> bool:
    remainder, phrase_count = re.subn(LEAD_IN_PHRASE, "", text)
    return not phrase_count or bool(re.search(REQUIREMENT, remainder))
