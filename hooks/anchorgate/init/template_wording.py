"""Recognizes what a template's English wording asks of an author."""

import re
from typing import Literal

from anchorgate.gates.body.anchor_matching import split_words
from anchorgate.gates.body.placeholders import REQUEST_VERBS

OPTIONAL_PHRASE = (
    r"optional|not (?:mandatory|required)|encouraged"
    r"|(?:if|where|when|as) (?:any|applicable|appropriate|available|possible|relevant|needed|necessary|required)"
)
OPTIONAL_TITLE = re.compile(
    rf"{OPTIONAL_PHRASE}|screenshot|recording|\b(?:additional|further|other|extra) |anything else|special notes"
    r"|\b(?:for|to) (?:\w+ )?(?:reviewer|maintainer)|^notes?$|who (?:can|should) review|\bonly\b.*\bif\b"
    r"|(?<!one )\bonly\)"
    r"|(?:^|\()(?:if|for) (?!what|whom)|\b(?:reviewer|maintainer)s?'?s? (?:checklist|notes|only)|^contact"
    r"|^(?:thank|welcome|please|before you|instructions|guidelines|how to contribute|reminder|important)",
    re.IGNORECASE,
)
PROHIBITION = re.compile(r"\b(?:do not|don['’]t|never) (?:delete|remove|skip|omit|ignore|leave)\b[^.;]*", re.IGNORECASE)
OPTIONAL_TEXT = re.compile(
    rf"^\W*(?:{OPTIONAL_PHRASE}|only (?:\w+ ){{0,4}}(?:if|when|for))\b|\(optional\)"
    rf"|\bleave (?:\w+ ){{0,2}}(?:blank|empty)"
    r"|\b(?:remove|delete|drop|omit|skip|ignore) (?:(?:this |it )?(?:if|when|unless)"
    r"|(?:this|the) (?:\w+ )?(?:section|part|heading))\b"
    r"|\bis optional|\b(?:section|this) (?:is not|isn't) (?:needed|required|necessary)|\bsometimes worth"
    r"|\b(?:can|may) be (?:left (?:out|blank|empty)|omitted|removed|deleted|skipped)"
    r"|^\W*(?:(?:required|needed|applies|(?:fill|complete) (?:\w+ ){0,3})\s?only (?:if|when|for|to)"
    r"|not (?:needed|necessary) (?:if|when|for)|(?:omit|skip) for)\b"
    r"|(?:\bno need|(?:\bnot|n['’]t) (?:need|have)) to (?:fill|complete)\b|\bdo not (?:edit|modify) this section"
    r"|\botherwise,? (?:remove|delete|omit|skip)"
    r"|\b(?:section|this) (?:is only|only applies|applies only)\b",
    re.IGNORECASE,
)
CONDITIONAL_OPENING = re.compile(
    r"\W*(?:if|when(?! (?:did|does|do|is|was|will|should)\b)|should this|in case"
    r"|for (?:\w+ ){1,3}(?:changes|prs|fixes|only))\b",
    re.IGNORECASE,
)
OTHER_CASE = re.compile(
    r"\b(?:otherwise|if (?:not|no|none)|n/a|(?:write|say|put|state) \W?(?:no|none|so))\b", re.IGNORECASE
)
CONDITION = re.compile(r"\b(?:if|when|where|optional|for new)\b", re.IGNORECASE)
NOTICE_TITLE = re.compile(
    r"licen[cs]|notice|legal|code of conduct|\bcla\b|disclaimer|\bterms\b|agreement", re.IGNORECASE
)
NOTICE_TEXT = re.compile(
    r"\bby (?:submitting|opening|contributing|sending|creating|making)\b"
    r"|\b(?:i|you) (?:hereby )?(?:agree|certify|confirm)"
    r"|\b(?:please|be sure to) (?:read|see|note|refer|be patient)|^\W*(?:thank|note:|see |read |we )"
    r"|^\W*(?:(?:all|your) )?(?:contributions?|pull requests|this (?:project|repo\w*)|our|maintainers) "
    r"|\bwill (?:\w+ ){0,2}(?:review|merg|clos|run|respond|reply|get back)|\bdo not (?:report|disclose)\b",
    re.IGNORECASE,
)
REQUEST = re.compile(
    rf"(?:^\W*|[.:!] +|please |briefly |then )(?:{REQUEST_VERBS})\b|\?|\b(?:(?:need|want|like) to|let us) know\b",
    re.IGNORECASE,
)
SUMMARY_REQUEST = re.compile(
    r"(?:^\W*|[.:!] +|please |briefly )(?:describe|explain|summari[sz]e|what does this (?:pr|pull request|change)"
    r"|what (?:did you change|changed|have you changed)"
    r"|an? (?:short|brief|clear)(?: and concise)? (?:description|summary)\b"
    r"|(?:add|write|provide|include|give|enter|replace)\b(?:(?!\btitle\b)[^.\n]){0,50}\b(?:description|summary))"
    r"(?![^.\n]{0,60}\btitle\b)",
    re.IGNORECASE | re.MULTILINE,
)
SUMMARY_WORDS = {"summary", "description", "overview"}
CHECKLIST_TITLE = re.compile(r"check ?list|\bchecks\b|before (?:you )?(?:submit|merg|send)|\bi confirm", re.IGNORECASE)
CHANGE_KIND_TITLE = re.compile(
    r"\W*(?:changes? to (?:\w+ ?){1,3}|(?:new (?!pr\b|pull |merge )(?:\w+ )?\w+"
    r"|features?|bug ?fix(?:es)?|refactor(?:ing)?s?)"
    r"(?: (?:submissions?|prs?|checklist))?)\W*",
    re.IGNORECASE,
)
CHECK_VERB = r"\b(?:check|tick|select|choose|pick|mark|confirm)"
ONE_BOX = re.compile(
    rf"(?:(?:{CHECK_VERB}|\bx in) (?:exactly |only |just |the )?|\b(?:exactly|only) )(?:one|1|a single)\b"
    r"(?! or (?:more|several|many|multiple))|\bone (?:box )?only\b|\bsingle[- ]choice",
    re.IGNORECASE,
)
ALL_BOXES = re.compile(
    rf"{CHECK_VERB}(?: off)? (?:all|every|each)\b(?![^.]{{0,40}}(?:appl|relevant|you can|as you))"
    r"|\b(?:all|every|each)\b[^.]{0,30}\b(?:must be (?:checked|ticked)|are (?:required|mandatory))",
    re.IGNORECASE,
)
RELEASE_NOTE_LABEL = re.compile(r"(?:release[ -]notes?|change ?log(?: entry)?):", re.IGNORECASE)


def is_optional_text(prompt: str) -> bool:
    """Return whether `prompt` allows an author to omit its section."""
    return bool(OPTIONAL_TEXT.search(PROHIBITION.sub("", prompt)))


def is_conditional(prompt: str) -> bool:
    """Return whether every sentence of `prompt` is for one case, and none says what to write in the other."""
    first_sentence, *other_sentences = re.split(r"(?<=[.?!])\s+(?=[A-Z])", prompt.strip())
    if not CONDITIONAL_OPENING.match(first_sentence) or OTHER_CASE.search(prompt):
        return False
    return not any(SUMMARY_REQUEST.match(sentence) for sentence in other_sentences)


def is_notice(title: str, prompt: str) -> bool:
    """Return whether a section informs the author and asks for nothing."""
    if REQUEST.search(prompt) or "?" in title or is_summary_title(title):
        return False
    return bool(NOTICE_TEXT.search(prompt) or (NOTICE_TITLE.search(title) and prompt.strip()))


def is_summary_title(title: str) -> bool:
    return not SUMMARY_WORDS.isdisjoint(split_words(title))


def infer_checklist_mode(prompt: str, item_texts: list[str]) -> Literal["all", "any", "one"]:
    """Return how many items `prompt` tells the author to check."""
    first_words = sorted(split_words(text)[:1] for text in item_texts)
    if ONE_BOX.search(prompt) or first_words == [("no",), ("yes",)]:
        return "one"
    if ALL_BOXES.search(prompt) and not any(map(CONDITION.search, item_texts)):
        return "all"
    return "any"
