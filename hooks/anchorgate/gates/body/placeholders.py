"""Distinguishes content from placeholders, instructions and null answers."""

import re

from anchorgate.core.patterns import compile_lazily
from anchorgate.gates.body.anchor_matching import find_words

TODO_MARKERS = {"todo", "tbd", "tba", "tbc", "fixme", "wip", "placeholder"}
FILLER_WORDS = TODO_MARKERS | {"add", "fill", "here", "in", "later", "me", "out", "section", "this", "will", "write"}
# A marker in lower case, or without punctuation after it, can be the first word of a real sentence.
TODO_PREFIX = compile_lazily(r"\W*(?:TODO|TBD|TBA|FIXME)(?:\([^()]{0,40}\))?(?::| [-–—])")
MAX_TODO_WORD_COUNT = 4  # Including the marker.
MAX_PHRASE_WORD_COUNT = 9
# These match the case-folded words of a whole line, joined by spaces.
TODO_PHRASE = compile_lazily(
    r"to do|t b [acd]|xxx+|not (?:yet (?:written|filled in)|(?:written|filled in) yet)"
    r"|(?:(?:details|description) )?(?:coming soon|to (?:come|follow))|work in progress|object object|undefined"
    r"|(?:(?:to|will) be (?:added|completed|confirmed|determined|done|filled|provided|updated|written)"
    r"|(?:(?:i|we) )?(?:(?:will|ll) )?(?:add|complete|fill|update|write)(?= .*(?:later|soon)$)|(?:i )?(?:will )?fill)"
    r"(?: (?:in|out|this|it|me|section|details|here|later|soon|shortly|by (?:the )?author|before (?:merg|review)\w*))*"
)
NULL_ANSWER = compile_lazily(
    r"n a|na|none|no|nope|nil|null|nothing|not (?:applicable|needed|required|relevant)|ditto|same|self explanatory"
    r"|no comments?|nothing (?:to (?:add|say|report)|here)|does(?: not|n t) apply|as (?:described|titled|stated)"
    r"|(?:(?:please )?see|(?:same )?as(?: (?:per|in))?|per|in|refer to|what)?(?:^| )(?:the )?(?:pr )?"
    r"(?:above|below|title|summary|description|subject|diff|code|commits?(?: messages?)?"
    r"|(?:(?:linked|related|jira) )?(?:issue|ticket))"
    r"(?: (?:above|says(?: it)?(?: all)?|for details))?"
)
JUNK = compile_lazily(
    r"([a-z])\1*|asdf\w*|qwerty|abc|xyz|(?:foo|bar|baz|blah?| )+|test|text|stuff|something|filler|ok(?:ay)?|done"
)
# An unexpanded template or shell variable: {{name}}, ${{ name }}, ${NAME}, $(command), <%= name %>, {name}, $NAME,
# {% tag %} or %NAME%.
VARIABLE = r"\$?\{\{[^{}]*\}\}|\$\{[^{}]*\}|\$\([^()]*\)|[<{]%[^%]*%[>}]|\{\w+\}|\$[A-Z][A-Z_0-9]+\b|%[A-Z][A-Z_0-9]++%"
REQUEST_VERBS = (
    "describe|explain|list|provide|summari[sz]e|write|include|link|mention|say|state|tell|paste|replace|outline"
    "|specify|give|share|enter|insert|put|clarify|attach"
)
BRACKETED_REQUEST = rf"(?i)[\[(<](?:please |briefly )?(?:(?:{REQUEST_VERBS}|your) [^\[\]()<>]*|[\w ]+ here)[\])>]"
BRACKETED_NAME = r"[\[<]{1,2}[a-z]++(?:_[a-z]++)++[\]>]{1,2}"  # Such as <TEST_PLAN> or [[test_plan]].
# The upper-case name of a field, such as [TEST PLAN], or __TEST_PLAN__, which is rendered as TEST_PLAN.
# The words are limited, because [BREAKING CHANGE] and MAX_RETRIES are answers.
FIELD_NAME = (
    r"(?=[\[<]|[A-Z]*+_)[\[<_]*+(?:(?:ADD|INSERT|YOUR|PR|CHANGE|TEST|TESTING|RELEASE|ROLLBACK|VERIFICATION)[ _-])*+"
    r"(?:PLAN|SUMMARY|DESCRIPTION|DETAILS|NOTES|STEPS|RESULTS?|OUTPUT|EVIDENCE|MOTIVATION|CONTEXT|SCREENSHOTS?)"
    r"(?:[ _-](?:HERE|PLACEHOLDER))?[\]>_]*+"
)
INSTRUCTION = rf"(?i)^\W*(?:{REQUEST_VERBS}|please|briefly|if|do not|don't|e\.g|for example)\b|[?\[<…]|\.\.\.|__|:$"
NEGATIVE_STATEMENT = r"(?i)\W*(?:no|none|nothing|not|n/a|there (?:is|are) no|this \w+ (?:has no|does not))\b"
RULE_WORDS = {"if", "must", "or", "please", "should", "unless", "will", "without", "you", "your"}


def is_content(text: str) -> bool:
    """Return whether `text` has words, and is not a placeholder such as "TBD", "To be filled in" or `${NAME}`."""
    if "{" in text or "$" in text or "%" in text:
        text, variable_count = re.subn(VARIABLE, "", text)
        if variable_count and text.rstrip(" .").endswith(":"):
            return False
    words = find_words(text)
    if not words or _is_phrase(TODO_PHRASE, words):
        return False
    if text.startswith(("[", "(", "<")) and re.fullmatch(f"{BRACKETED_REQUEST}|{BRACKETED_NAME}", text):
        return False
    if text.isupper() and re.fullmatch(FIELD_NAME, text):
        return False
    if words[0] not in TODO_MARKERS:
        return True
    if FILLER_WORDS.issuperset(words):
        return False
    return len(words) > MAX_TODO_WORD_COUNT or not TODO_PREFIX.match(text)


def is_null_answer(text: str) -> bool:
    """Return whether `text` is an answer without information, such as "N/A" or "See above"."""
    return _is_phrase(NULL_ANSWER, find_words(text))


def is_junk(text: str) -> bool:
    """Return whether `text` is arbitrary input, such as "x" or "asdf"."""
    return _is_phrase(JUNK, find_words(text))


def is_instruction(text: str) -> bool:
    """Return whether the template line `text` is a request, a question or has a blank to fill in."""
    return bool(re.search(INSTRUCTION, text))


def is_negative_statement(text: str) -> bool:
    """Return whether `text` says that there is nothing to report, as "No migration is needed." does."""
    if not re.match(NEGATIVE_STATEMENT, text) or text.lower().startswith("no need to"):
        return False
    return RULE_WORDS.isdisjoint(find_words(text)) and not is_instruction(text)


def _is_phrase(pattern: re.Pattern[str], words: tuple[str, ...]) -> bool:
    return len(words) <= MAX_PHRASE_WORD_COUNT and bool(pattern.fullmatch(" ".join(words)))
