"""The text that surrounds a candidate."""

import re

from anchorgate.core.patterns import compile_lazily
from anchorgate.gates.refs.candidates import Candidate

CONTEXT_BYTES = 80  # On each side of the candidate.
MAX_WORD_LENGTH = 30
COMMENT_PREFIX = compile_lazily(r"\s*(?:[#*]|//+|--) +")
# Chinese and Japanese have no spaces, so the last two characters stand for the word.
PREVIOUS_WORD = compile_lazily(
    r"(?P<word>(?<![0-9_A-Za-zÀ-ӿ])(?<!\w')[A-Za-zÀ-ӿ]+|[^\W\0-ӿ]{1,2})(?P<punctuation>[.:,)]?)\s*\Z"
)
COMMENT_START = r"(?:^|[#/*(]|--|\"{3})\s*\Z"
DIRECTIVE = r"(?i)(?:expect|ignore|disable|suppress|next|no)[-_:][a-z]+ \Z"
NEARBY_WORD = r"[A-Z]?[a-z]+|[A-Z][A-Z0-9]+(?![a-z])"
NEXT_WORD = compile_lazily(r" ([A-Za-z]+)\b")
ATTACHED_NAME = compile_lazily(r"(?<![\w./-])[\w./-]+\Z", re.ASCII)


class CandidateContext:
    """The text `before` and `after` a candidate on its line. A word that is absent is the empty string."""

    def __init__(self, candidate: Candidate, content: bytes) -> None:
        text_before = _read_text_before(content, candidate.start)
        self.before = text_before[-CONTEXT_BYTES:]
        self.after = content[candidate.end : candidate.end + CONTEXT_BYTES].partition(b"\n")[0].decode(errors="replace")
        self.previous_word = ""  # In lower case.
        self.directly_follows_word = False  # No punctuation is between `previous_word` and the candidate.
        if match := PREVIOUS_WORD.search(text_before[-MAX_WORD_LENGTH:]):
            self.previous_word = match["word"].lower()
            self.directly_follows_word = not match["punctuation"]

    @property
    def next_word(self) -> str:
        if match := NEXT_WORD.match(self.after):
            return match[1].lower()
        return ""

    @property
    def attached_name(self) -> str:
        """The repository or host name that ends where the candidate starts."""
        if match := ATTACHED_NAME.search(self.before):
            return match[0].lstrip("./-")
        return ""

    @property
    def starts_comment(self) -> bool:
        return re.search(COMMENT_START, self.before) is not None

    @property
    def follows_directive(self) -> bool:
        """Whether the previous word ends a tool's directive, such as `@ts-expect-error`."""
        return re.search(DIRECTIVE, self.before) is not None

    @property
    def nearby_text(self) -> str:
        return f"{self.before} {self.after}"

    def has_nearby_word(self, words: frozenset[str]) -> bool:
        """Return whether the line has one of the lower-case `words`, alone or as a part of an identifier."""
        return not words.isdisjoint(map(str.lower, re.findall(NEARBY_WORD, self.nearby_text)))

    @property
    def is_quoted(self) -> bool:
        return self.before.endswith(("'", '"')) and self.after[:1] == self.before[-1]


def _read_text_before(content: bytes, offset: int) -> str:
    """Return the line up to `offset`, or the previous line if a sentence wraps directly before `offset`."""
    lines = content[max(offset - 2 * CONTEXT_BYTES, 0) : offset].decode(errors="replace").split("\n")
    line_prefix = lines[-1]
    if len(lines) > 1 and COMMENT_PREFIX.fullmatch(line_prefix):
        previous_line = lines[-2]
        if previous_line.startswith(line_prefix) and previous_line[-1].isalpha():
            return previous_line + " "
    return line_prefix
