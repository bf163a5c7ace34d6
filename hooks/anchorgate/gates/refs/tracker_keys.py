"""Distinguishes a tracker key of the form `KEY-N` from the name of a part, a standard or a version.

The shape alone is no evidence. A ticket is cited or used as a tag, and a name is used like any other noun.
"""

import re

from anchorgate.gates.refs import vocabulary
from anchorgate.gates.refs.context import CandidateContext
from anchorgate.gates.refs.file_evidence import FileEvidence

PROPOSAL_ID = r"[A-Z][IE]P-\d{1,3}|AIP-\d+"  # An improvement or enhancement proposal, such as a PEP.
FREQUENCY_BAND = r"\w+\d\d-\d+"  # Such as `EU863-870`.
GPIO_PIN = r"P[A-K]-(?:\d|1[0-5])"  # A port letter and a bit number.
KEY_SIZES = ("128", "192", "256", "384", "512", "1024", "2048", "4096")  # These follow the name of an algorithm.
CLAUSE_END = r"\s*(?:[.,;:)\]—–]|-+ |\*/|-->|\"{3}|\Z)| \(| (?:and|where|which)\b"
DATASHEET_TOPIC = (
    r"(?i) (?:(?:init|initiali[sz]ation|power[- ](?:on|up)|reset) sequence|register map|timing diagram"
    r"|(?:command|instruction) set|app(?:lication)? note|errata)\b"
)
PRODUCT_PHRASE = r"(?i)\b(?:(?:driver|support|library|firmware|definitions?) for|(?:id|address) of|defined by) \Z"


def is_key_ticket(text: str, context: CandidateContext, evidence: FileEvidence) -> bool:
    """Return whether `text`, whose key is not configured, refers to a ticket."""
    key, _, number = text.partition("-")
    if _is_other_name(text, context):
        return False
    if context.previous_word in vocabulary.TRACKER_WORDS or context.next_word in vocabulary.TICKET_NOUNS:
        return True
    if key in evidence.cited_keys and not context.is_quoted:
        return True
    if _is_product_name(key + number, context, evidence):
        return False
    if context.previous_word in vocabulary.CITATION_WORDS:
        return True
    ends_uppercase_name = re.search(r"\b[A-Z]{3,} [A-Z]{3,} \Z", context.before) is not None
    if context.is_quoted or context.previous_word in vocabulary.PUBLICATION_WORDS or ends_uppercase_name:
        return False
    is_pin = re.fullmatch(GPIO_PIN, text) and not context.has_nearby_word(vocabulary.HISTORY_WORDS)
    if is_pin or re.fullmatch(FREQUENCY_BAND, text):
        return False
    if len(number) == 1:
        return number != "1" and (_is_tag(context) or context.previous_word in vocabulary.WEAK_CITATION_WORDS)
    if _is_tag(context) or key in evidence.tagged_keys or context.has_nearby_word(vocabulary.HISTORY_WORDS):
        return True
    # A key that ends in a digit is usually a connector pin, as in `CN7-21`.
    return not key[-1].isdigit() and _stands_alone(number, context)


def _is_other_name(text: str, context: CandidateContext) -> bool:
    """Return whether `text` is a version, a proposal, or part of a longer name, a path or a character class."""
    is_continuation = re.search(r"(?:\w[-.]|[\\$])\Z", context.before[-2:])
    if is_continuation or re.match(r"-[0-9A-Z]|\.[a-z.]\w|\][+*{]", context.after):
        return True
    key, _, number = text.partition("-")
    is_version = len(number) < 3 and key.rstrip("0123456789") in vocabulary.VERSIONED_NAMES
    return is_version or re.fullmatch(PROPOSAL_ID, text) is not None


def _is_product_name(identifier: str, context: CandidateContext, evidence: FileEvidence) -> bool:
    """`identifier` is the candidate without its hyphen, which is how code spells the name of a part."""
    if not vocabulary.PRODUCT_NOUNS.isdisjoint((context.previous_word, context.next_word)):
        return True
    if context.has_nearby_word(vocabulary.HARDWARE_WORDS) or re.search(PRODUCT_PHRASE, context.before):
        return True
    return re.match(DATASHEET_TOPIC, context.after) is not None or identifier in evidence.model_identifiers


def _is_tag(context: CandidateContext) -> bool:
    return context.before[-1:] + context.after[:1] in ("[]", "()") or context.after.startswith(": ")


def _stands_alone(number: str, context: CandidateContext) -> bool:
    """Return whether the key starts a comment or a parenthesis, or is the entire object of its clause."""
    ends_clause = re.match(CLAUSE_END, context.after) is not None
    if context.starts_comment or context.follows_directive or context.before.endswith(("(", ". ", " - ", "— ", ": ")):
        return ends_clause or (len(number) > 2 and number not in KEY_SIZES)
    if context.before.endswith(", ") and context.after.startswith(")"):
        return True
    return ends_clause and context.previous_word in vocabulary.WORDS_BEFORE_KEY
