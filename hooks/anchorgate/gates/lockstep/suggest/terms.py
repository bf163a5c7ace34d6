"""Normalizes names and values, so that comparisons ignore letter case, separators and plurals."""

import re
from functools import cache

Terms = frozenset[str]

SEPARATORS = b"_-"
PUNCTUATION = bytes(byte for byte in range(128) if not chr(byte).isalnum())
# Converts to lower case, and replaces each kind of quote with `"`.
FOLDING_TABLE = bytes.maketrans(b"'`", b'""').lower()
WORD_TABLE = bytes.maketrans(PUNCTUATION, b" " * len(PUNCTUATION))
NAME_WORD = re.compile(r"[A-Z]+(?![^\W\dA-Z_])\d*|[A-Z]?[^\W\dA-Z_]+\d*|\d+")
INFLECTION_SUFFIX = re.compile(r"(?:ies|(?<=s)es|(?<=x)es|(?<![su])s|y|e)$")
# Words that can occur in the name of any list of values.
STOP_WORDS = """a all allowed an api as available by choice const constant enum fmt for from known list of option
    possible schema str string supported the to v valid value"""
SYNONYMS = {
    "state": "status",
    "kind": "type",
    "authentication": "auth",
    "configuration": "config",
    "difference": "diff",
    "environment": "env",
    "information": "info",
    "memory": "mem",
    "organization": "org",
    "reference": "ref",
    "repository": "repo",
}


def fold_text(content: bytes) -> bytes:
    """Return `content` in lower case and without `SEPARATORS`, so that `in-progress` equals `InProgress`."""
    return content.translate(FOLDING_TABLE, SEPARATORS)


def fold_value(value: object) -> bytes:
    """Return `str(value)` as `fold_text` gives it."""
    return fold_text(str(value).encode(errors="replace"))


def normalize_value(value: object) -> bytes:
    """Return `value` folded and without punctuation. A value such as `<=`, which has only punctuation, keeps it."""
    folded_value = fold_value(value)
    return folded_value.translate(None, PUNCTUATION) or folded_value


@cache
def extract_terms(name: str) -> Terms:
    """Return the word stems of `name` without stop words; `VALID_TASK_STATES` and `taskStatus` give the same set."""
    return _extract_stems(name) - _extract_stems(STOP_WORDS)


def collect_terms(*names: str) -> Terms:
    """Return the terms of all `names`."""
    return frozenset().union(*map(extract_terms, names))


def list_stems(text: str) -> list[str]:
    """Return the stem of each word in `text`, in order."""
    return list(map(_get_stem, NAME_WORD.findall(text)))


@cache
def _extract_stems(name: str) -> Terms:
    return frozenset(list_stems(name))


@cache
def _get_stem(word: str) -> str:
    """Strip up to two suffixes, so that `policies` and `policy` both give `polic`. The result is never empty."""
    word = word.lower()
    word = SYNONYMS.get(word.removesuffix("s"), word)
    stem = INFLECTION_SUFFIX.sub("", word) or word
    return INFLECTION_SUFFIX.sub("", stem) or word
