"""Matches a line to an anchor's name, ignoring letter case, emoji, numbering and punctuation."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from anchorgate.core.patterns import compile_lazily
from anchorgate.gates.body.policy import Anchor

WORD = compile_lazily(r"[^\W_]+")
EMOJI_CODE = r":[a-z0-9_+-]{1,40}:"
NUMBERING = r"(?:(?:step|part|section) )?\d{1,3}(?:\.\d{1,3}){0,4}(?!\w)|(?:[ivx]{1,5}|[a-z])[.)](?!\w)"
HAN_NUMBERING = r"[一二三四五六七八九十]{1,3}[、.)]"
# Excludes an opening bracket, which can be part of a label, and a quotation mark, which means the line only cites one.
DECORATION = compile_lazily(rf"""(?:{EMOJI_CODE}|{NUMBERING}|{HAN_NUMBERING}|[^\w\["“>]|_)*+""")
SEPARATOR = r"[*_`]* ?(?:\([^()]{0,60}\) ?)?(?:[:=|–—]|-+(?= |$)|$)[*_`]*"
MAX_HEADING_LENGTH = 300
MAX_INVARIANT_WORD_LENGTH = 3
# Emoji and circled numbers that NFKC would convert to letters and digits.
PICTOGRAMS = dict.fromkeys((*map(ord, "ℹⓂ™㊗㊙"), *range(ord("①"), ord("⑳") + 1)), "•")
UNSPACED_SCRIPTS_START = "\u2e80"  # Han, kana and Hangul have higher code points.


def casefold_text(text: str) -> str:
    """Return `text` NFKC-normalized and case-folded."""
    if text.isascii():
        return text.lower()
    # In chunks, because normalizing a long run of combining marks takes quadratic time.
    chunks = (text[start : start + MAX_HEADING_LENGTH] for start in range(0, len(text), MAX_HEADING_LENGTH))
    return "".join(map(_normalize_chunk, chunks)).casefold()


def _normalize_chunk(chunk: str) -> str:
    if unicodedata.is_normalized("NFKC", chunk):
        return chunk
    return unicodedata.normalize("NFKC", chunk.translate(PICTOGRAMS))


@lru_cache(maxsize=1024)  # Several checks split the same line.
def find_words(text: str) -> tuple[str, ...]:
    """Return the case-folded runs of letters and digits in `text`."""
    return tuple(WORD.findall(casefold_text(text)))


def split_words(text: str) -> tuple[str, ...]:
    """Return `find_words(text)`, or the whitespace-separated tokens if `text` has only symbols."""
    return find_words(text) or tuple(text.split())


def normalize_title(text: str) -> str:
    """Return `text` case-folded, without leading emoji, numbering or punctuation."""
    folded_text = casefold_text(text)
    if decoration := DECORATION.match(folded_text):
        return folded_text[decoration.end() :]
    return folded_text


def strip_decoration(text: str) -> str:
    """Return `normalize_title(text)` in the original letter case."""
    return _restore_case(normalize_title(text), text)


class AnchorMatcher:
    """Matches a line to at most one of `anchors`, so that one heading cannot satisfy several. Longer names win."""

    def __init__(self, anchors: tuple[Anchor, ...]) -> None:
        self.anchors = anchors
        names = [(name, anchor) for anchor in anchors for name in anchor.all_names]
        names += [(name.removesuffix("?"), anchor) for name, anchor in names if name.endswith("?")]
        names.sort(key=lambda pair: -len(pair[0]))
        self._headings: list[tuple[tuple[str, ...], Anchor]] = []
        self._prefixes: list[tuple[str, Anchor]] = []
        for name, anchor in names + _inflect_labels(names):
            normalized_name = normalize_title(name) or name
            if anchor.form == "heading":
                self._headings.append((split_words(normalized_name), anchor))
            else:
                self._prefixes.append((" ".join(normalized_name.replace("-", " ").split()), anchor))
        self._singular_headings = [(_singularize_words(words), words, anchor) for words, anchor in self._headings]
        self._prefix_names = tuple(name for name, _ in self._prefixes)

    def match_heading(self, text: str) -> Anchor | None:
        """Return the heading anchor whose name starts `text`, or follows a slash in it, in singular or plural."""
        text = text[:MAX_HEADING_LENGTH]
        for title_words in _iter_titles(text):
            for name_words, anchor in self._headings:
                if _has_word_prefix(title_words, name_words):
                    return anchor
        for title_words in _iter_titles(text.partition("(")[0]):
            singular_title = _singularize_words(title_words)
            for singular_name, name_words, anchor in self._singular_headings:
                # A plural name needs the whole title: "Change type" is not a heading for "Changes".
                allows_suffix = singular_name[-1] == name_words[-1]
                if singular_title == singular_name or (
                    allows_suffix and _has_word_prefix(singular_title, singular_name)
                ):
                    return anchor
        return None

    def match_prefix(self, text: str) -> tuple[Anchor, str] | None:
        """Return the label or line anchor that starts `text`, and the text after it."""
        normalized_text = normalize_title(text)
        unhyphenated_text = normalized_text.replace("-", " ")
        if not unhyphenated_text.startswith(self._prefix_names):
            return None
        for name, anchor in self._prefixes:
            if not unhyphenated_text.startswith(name):
                continue
            remainder = normalized_text[len(name) :]
            if separator := re.match(SEPARATOR, remainder):
                return anchor, _restore_case(remainder[separator.end() :], text).strip(" |")
            # "Evidence suggests" is a sentence, but "[IMPACT] 85" can only be a label.
            if not name[-1].isalnum() or (anchor.form == "line" and not remainder[0].isalnum()):
                return anchor, _restore_case(remainder, text).strip()
        return None


def _singularize_words(words: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(map(_singularize, words))


def _singularize(word: str) -> str:
    """Return `word` without a regular English plural ending. A word of up to three letters is usually not a plural."""
    if len(word) <= MAX_INVARIANT_WORD_LENGTH or not word.endswith("s") or word.endswith("ss"):
        return word
    if word.endswith("ies"):
        return word.removesuffix("ies") + "y"
    if word.endswith(("xes", "sses", "shes", "tches")):
        return word.removesuffix("es")
    return word.removesuffix("s")


def _inflect_labels(names: list[tuple[str, Anchor]]) -> list[tuple[str, Anchor]]:
    """Return the singular and the plural of each label in `names` that ends with a letter."""
    labels = [(name, anchor) for name, anchor in names if anchor.form == "label" and name[-1].isalpha()]
    return [(form, anchor) for name, anchor in labels for form in (_singularize(name), f"{name}s")]


def _has_word_prefix(title_words: tuple[str, ...], name_words: tuple[str, ...]) -> bool:
    if title_words[: len(name_words)] == name_words:
        return True
    is_unspaced_script = name_words[-1] > UNSPACED_SCRIPTS_START
    return is_unspaced_script and "".join(title_words).startswith("".join(name_words))


def _restore_case(folded_suffix: str, text: str) -> str:
    """Return the suffix of `text` that folds to `folded_suffix`, or `folded_suffix` if folding changed its length."""
    suffix = text[len(text) - len(folded_suffix) :]
    if casefold_text(suffix) == folded_suffix:
        return suffix
    return folded_suffix


def _iter_titles(heading: str) -> Iterator[tuple[str, ...]]:
    """Yield the words of `heading`, then the words after each slash in it."""
    segments = heading.split("/")
    for start in range(len(segments)):
        title = "/".join(segments[start:])
        yield split_words(normalize_title(title) or title)
