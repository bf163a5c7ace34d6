"""The body gate's rules. Only the heuristic ones have a configurable severity."""

from anchorgate.core.rules import Rule

BODY_TEMPLATE = Rule(
    "body-template",
    "A PR or review body does not follow its template.",
    "Read the template that the message names and fill in every part. More is checked than the message names, "
    "so adding only what it mentions is rarely enough.",
    is_configurable=False,
)
EMPTY_ANCHOR = Rule(
    "empty-anchor",
    "A section or label is present, but has no content.",
    'Write your own text. "None.", "N/A", a table or a code block counts. A comment, "TODO", "TBD" or the '
    "template's placeholder does not.",
    is_configurable=False,
)
SHORT_ANCHOR = Rule(
    "short-anchor",
    "A section is shorter than the config's `min-length`.",
    "Only your own text counts: no comment, placeholder or repeated line.",
    is_configurable=False,
)
UNTICKED_CHECKLIST = Rule(
    "unticked-checklist",
    "A checklist does not have the checked items that the config's `checklist` requires.",
    "Write `[x]` to check an item. If all items are required, keep one that does not apply and strike it through.",
    is_configurable=False,
)
EARLY_APPROVAL = Rule(
    "early-approval",
    "A review approves while it has unchecked items that block approval.",
    "Check the items that are done, mark the others as non-blocking, or request changes.",
    is_configurable=False,
)
ANCHOR_VALUE = Rule(
    "anchor-value",
    "A score, a choice or a match of `pattern` is missing, out of range, or given twice with different values.",
    "Programs parse these values. Put the whole number or the choice first, then a dash and your reason.",
    is_configurable=False,
)
CLOSING_KEYWORD = Rule(
    "closing-keyword",
    "GitHub would close a ticket that has no `Resolves` line.",
    'GitHub applies a closing keyword even in "does not close". Give the ticket a `Resolves` line of its own, or '
    "write `Refs` to leave it open.",
    is_configurable=False,
)
FILLER_CONTENT = Rule(
    "filler-content",
    "The sections of a body have text, but no information.",
    'Every section is identical or a null answer such as "N/A" or "See above", two sections have the same text of 25 '
    "or more characters, or the text is lorem ipsum. Say in each section what is specific to this change.",
)
UNSUPPORTED_CLAIM = Rule(
    "unsupported-claim",
    "A PR body says that tests were added, but the diff has none.",
    "The diff changes no test file and adds no test or assertion. Commit the tests, or correct the statement. "
    "A checked checkbox is a statement too.",
    default_severity="warning",
)
UNRELATED_BODY = Rule(
    "unrelated-body",
    "A PR body names three or more identifiers in backticks, and its diff has none of them.",
    "The body may describe another change, or an earlier version of this one. Update it.",
    default_severity="warning",
)

RULES = (
    BODY_TEMPLATE,
    EMPTY_ANCHOR,
    SHORT_ANCHOR,
    UNTICKED_CHECKLIST,
    EARLY_APPROVAL,
    ANCHOR_VALUE,
    CLOSING_KEYWORD,
    FILLER_CONTENT,
    UNSUPPORTED_CLAIM,
    UNRELATED_BODY,
)
