"""Distinguishes a ticket number after `#` from a color, an ordinal, an HTML entity or a part of a standard."""

import re

from anchorgate.gates.refs import vocabulary
from anchorgate.gates.refs.context import CandidateContext
from anchorgate.gates.refs.file_evidence import FileEvidence

FILE_SUFFIX = r"\.(?:html?|md|pdf|svg|txt|xml|json|ya?ml|php)\Z"
ASSEMBLY_OPERAND = r"(?:[\]>]|\b(?:[a-z]\d\d?|sp|pc|lr)), ?\Z"
CITATION_PHRASE = r"(?i)\b(?:see also|(?:related|follow[ -]?up) to|(?:depends|blocked) on) \Z"
TICKET_STATUS_PHRASE = r" (?:(?:is|was) (?:fixed|merged|closed)|lands|landed|ships)\b"
LABEL_NOUN = r"(?:\b[A-Z]|(?:^|[#/*\[])\s*)[a-z]+ \Z"
LOG_TIMESTAMP = r"\d\d:\d\d:\d\d[\d.,]*Z? \Z"  # A process id follows it.
STACK_FRAME_ADDRESS = r" +0x[0-9a-f]{6}"
TRANSLATED_COLOR_WORD = (
    r"(?i)色|背景|색|カラー|цвет|\bфон|farb|couleur|colore|\bcor\b|fondo|fundo|kleur|kolor|renk|màu|färg"
)
COLOR_SYNTAX = r"(?i)#(?=0|\d*[a-f])(?:[0-9a-f]{3}){1,2}\b|\b0x[0-9a-f]{6}\b|^\s*(?:\$|--)[\w-]+:"


def find_repository_prefix(text: str, context: CandidateContext) -> str | None:
    """Return the name attached to `text`, as in `numpy#N`, unless it is a file or a standard, as in `PKCS#11`."""
    name = context.attached_name
    if not name or re.search(FILE_SUFFIX, name) or re.match(r"\.[a-z]{2,4}\b", context.after):
        return None
    if name.upper() in vocabulary.STANDARDS or name.lower() in vocabulary.NUMBERED_NOUNS:
        return None
    if name.count("/") == 1 or name.lower() in vocabulary.CITATION_WORDS:
        return name
    if len(name) == 1 or not name[0].isalpha():
        return None
    previous_words = context.before.removesuffix(name).lower().split()
    is_cited = bool(previous_words) and previous_words[-1] in vocabulary.CITATION_WORDS
    digit_count = len(text.removeprefix("#"))
    if digit_count > 2 or (digit_count == 2 and is_cited):
        return name
    return None


def is_hash_ticket(text: str, context: CandidateContext, evidence: FileEvidence) -> bool:
    """Return whether `text`, of the form `#N`, refers to a ticket."""
    digits = text.removeprefix("#")
    previous_word = context.previous_word
    if context.before.endswith(("&", "&amp;", "\\", "$")) or previous_word.upper() in vocabulary.STANDARDS:
        return False
    if re.search(LOG_TIMESTAMP, context.before) or re.match(STACK_FRAME_ADDRESS, context.after):
        return False
    if previous_word in vocabulary.CITATION_WORDS:
        return True
    if _follows_numbered_noun(digits, context):
        return False
    if len(digits) > 2:
        return re.search(CITATION_PHRASE, context.before) is not None or not _is_color(digits, context)
    if _is_in_sequence(int(digits), evidence.short_numbers) or re.search(ASSEMBLY_OPERAND, context.before):
        return False
    if previous_word in vocabulary.WEAK_CITATION_WORDS:
        return True
    if len(digits) == 1:
        is_parenthesized = context.before.endswith(" (") and context.after.startswith(")") and digits != "1"
        is_cited = re.search(CITATION_PHRASE, context.before) or re.match(TICKET_STATUS_PHRASE, context.after)
        return is_parenthesized or bool(is_cited)
    # After a noun, two digits are an ordinal: "test #12".
    return previous_word in vocabulary.CONNECTIVES or context.follows_directive or not context.directly_follows_word


def _follows_numbered_noun(digits: str, context: CandidateContext) -> bool:
    """Return whether the number is an ordinal or an id, as in "step #2" and "invoice #1200"."""
    if not context.directly_follows_word or context.follows_directive:
        return False
    # A noun that is capitalized or starts the comment is a label, as in "Thread #1234", whatever the number's length.
    if len(digits) < 4 or re.search(LABEL_NOUN, context.before):
        return context.previous_word in vocabulary.NUMBERED_NOUNS
    return context.previous_word in vocabulary.HIGH_NUMBERED_NOUNS


def _is_in_sequence(number: int, file_numbers: set[int]) -> bool:
    """Return whether `number` is in a numbered list: `file_numbers` has 1 and 2, or three consecutive numbers."""
    if number < 3:
        return file_numbers.issuperset((1, 2))
    return any(file_numbers.issuperset(range(first, first + 3)) for first in range(number - 2, number + 1))


def _is_color(digits: str, context: CandidateContext) -> bool:
    if len(digits) not in (3, 6) or context.previous_word in ("in", "for", "by"):
        return False
    is_value = context.before.endswith(("'", '"', "=")) or (context.after.startswith(";") and ":" in context.before)
    if is_value or context.previous_word in vocabulary.COLOR_WORDS:
        return True
    is_gray = digits[: len(digits) // 3] * 3 == digits
    has_round_channels = len(digits) == 6 and digits[1::2] in (digits[::2], "000")
    is_label = context.starts_comment and re.match(r"(?::| [-–—]) \w+ \w+ \w", context.after) is not None
    if (is_gray or has_round_channels) and not is_label and not context.has_nearby_word(vocabulary.DEFECT_WORDS):
        return True
    # A nearby color is weak evidence, so the digits must also resemble a color.
    if len(digits) == 3 and len(set(digits)) == 3:
        return False
    has_color_syntax = any(re.search(pattern, context.nearby_text) for pattern in (COLOR_SYNTAX, TRANSLATED_COLOR_WORD))
    return has_color_syntax or context.has_nearby_word(vocabulary.COLOR_WORDS)
