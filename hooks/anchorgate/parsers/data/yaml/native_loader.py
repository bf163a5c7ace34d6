"""Loads YAML with `yaml_rs`, and corrects its deviations from YAML 1.2's core schema.

`yaml_rs` discards the source text of a scalar. So `STRING_MARK` is inserted into any text that it would misread if
that text were a scalar. The mark makes such a scalar a string, has no effect elsewhere, and is removed after loading.
"""

import re
from typing import Any

from anchorgate.core.patterns import compile_lazily
from anchorgate.parsers.data.result import MAX_DEPTH, AliasLimitError, DepthLimitError, get_aliased_value_limit
from anchorgate.parsers.import_stubs import stub_module

with stub_module("pathlib", Path=str):  # `yaml_rs` uses `Path` only to write a file.
    import yaml_rs

MERGE_KEY = "<<"
STATUS_CODES = range(100, 600)
STRING_MARK = "\ufdd0"  # A Unicode noncharacter.
TAG_MARK = f"@{STRING_MARK}"  # No node may start with "@", so this turns a tag into a syntax error.
# YAML forbids these. `yaml_rs` accepts them, and treats NUL as the end of the file.
CONTROL_CODES = [code for code in range(32) if code not in b"\t\n\r"]
MAX_PREFIX_LENGTH = 200
MAX_INTEGER_BITS = 8000

# For speed, each pattern that searches a whole file starts with a literal. `re` compiles the others on first use.
# `yaml_rs` overflows its stack on deep nesting. Block nesting takes at least one column for every two levels.
DEEPLY_NESTED_LINE = compile_lazily(rb"\n[ \t?:-]{1000}")
SCALAR_END = r"(?=[ \t]*+(?:[\n,\]}#]|\Z))"
NODE_START = r"(?:\A|[\[{,\n]|[-:?][ \t]|[\"']:|[&!]\S*[ \t])[ \t]*+"
NUMBER_START = rf"{NODE_START}[\d_.eE+-]*+\Z"
# Each row is a pattern, a pattern for the preceding text, and the mark to insert before a match.
AMBIGUOUS_TEXTS = (
    # `1_000`, `0b11`, `0XF` and `-0xF`, which `yaml_rs` reads as numbers.
    (rf"_[\d.eE+-]*+{SCALAR_END}", NUMBER_START, STRING_MARK),
    (
        rf"0(?<![\w.]0)(?:[bBOX]|(?<=[-+]0)[ox]|[ox][\da-fA-F]*+[-+_])[\da-fA-F_]*+{SCALAR_END}",
        NUMBER_START,
        STRING_MARK,
    ),
    # A quoted `<<`, which is not a merge key.
    (r"""<<["'][ \t]*+:""", r"""["']\Z""", STRING_MARK),
    # A tag that JSON has no type for, which `yaml_rs` ignores.
    (r"!(?!\s|!(?:str|int|float|bool|null|map|seq)[\s,\]}])", rf"{NODE_START}\Z", TAG_MARK),
)
NON_STRING_KEY = r"(?<![^\s{,])(?:[-+]?\.?\d[\w.+-]*+|~|(?i:true|false|null|[-+]?\.inf|\.nan))(?=[ \t]*+:\s)"
DOCUMENT_MARKER = r"\n(?:---|\.\.\.)(?!\S)"
STREAM_PREFIX = r"(?:\s++|[#%].*+)*+"


class UnsupportedYamlError(Exception):
    """`yaml_rs` rejects the text or may load it incorrectly."""


def load_natively(text: str, *, mark_keys: bool = False, allow_duplicates: bool = False) -> Any:
    """Return the value of the document `text`, or raise `UnsupportedYamlError`.

    `mark_keys` adds support for keys such as `1.10` and `true`, at the cost of a slow search.
    """
    if _has_unsafe_characters(text):
        raise UnsupportedYamlError
    marked_text = _insert_marks(text)
    if mark_keys:
        marked_text = re.sub(NON_STRING_KEY, rf"\g<0>{STRING_MARK}", marked_text)
    data = _call_library(marked_text, allow_duplicates)
    # Multiple documents are returned as a list.
    if isinstance(data, list) and re.search(DOCUMENT_MARKER, re.sub(STREAM_PREFIX, "", text, count=1)):
        raise UnsupportedYamlError
    root = [data]
    _Normalizer(len(marked_text) > len(text), allow_duplicates).normalize_collection(root, -1)
    return root[0]


def _has_unsafe_characters(text: str) -> bool:
    """Return whether `text` has a control character or a deeply nested line. Bytes are faster to search."""
    content = b"\n" + text.encode(errors="replace")
    return any(code in content for code in CONTROL_CODES) or bool(DEEPLY_NESTED_LINE.search(content))


def _insert_marks(text: str) -> str:
    marks_by_offset = {
        match.start(): mark
        for pattern, prefix_pattern, mark in AMBIGUOUS_TEXTS
        for match in re.finditer(pattern, text)
        if re.search(prefix_pattern, text[max(0, match.start() - MAX_PREFIX_LENGTH) : match.start()])
    }
    pieces: list[str] = []
    start = 0
    for offset in sorted(marks_by_offset):
        pieces += (text[start:offset], marks_by_offset[offset])
        start = offset
    return "".join([*pieces, text[start:]])


def _call_library(text: str, allow_duplicates: bool) -> Any:
    value_limit = get_aliased_value_limit(text)
    policy = yaml_rs.DuplicateKeyPolicy.LastWins if allow_duplicates else yaml_rs.DuplicateKeyPolicy.Error
    alias_limits = yaml_rs.AliasLimits(max_total_replayed_events=value_limit, max_replay_stack_depth=MAX_DEPTH)
    try:
        return yaml_rs.loads(text, parse_datetime=False, alias_limits=alias_limits, duplicate_key_policy=policy)
    except (ValueError, TypeError) as error:
        reason = str(error).rpartition("\n")[2]
        if reason.endswith("recursion limit exceeded") or reason.startswith("alias replay stack"):
            raise DepthLimitError from None
        if reason.startswith("alias replay limit"):
            raise AliasLimitError(value_limit, "values") from None
        raise UnsupportedYamlError from None


class _Normalizer:
    """Converts the library's result to JSON data, in place."""

    def __init__(self, has_marks: bool, allow_duplicates: bool) -> None:
        self._has_marks = has_marks
        self._allow_duplicates = allow_duplicates

    def normalize_collection(self, collection: Any, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise DepthLimitError
        is_mapping = type(collection) is dict
        has_marks = self._has_marks
        has_irregular_key = False
        for key, child in collection.items() if is_mapping else enumerate(collection):
            child_type = type(child)
            if child_type is str:
                if has_marks and STRING_MARK in child:
                    collection[key] = _remove_marks(child)
            elif child_type is dict or child_type is list:
                self.normalize_collection(child, depth + 1)
            elif child_type is set or (child_type is int and child.bit_length() > MAX_INTEGER_BITS):
                raise UnsupportedYamlError
            if is_mapping and (type(key) is not str or key == MERGE_KEY or (has_marks and STRING_MARK in key)):
                has_irregular_key = True
        if has_irregular_key:
            self._normalize_keys(collection)

    def _normalize_keys(self, mapping: dict[Any, Any]) -> None:
        """Convert each key of `mapping` to its source text, and apply its merge key."""
        # Any other non-string key has lost its source text: 1.10 has become 1.1.
        if not all(type(key) is str or (type(key) is int and key in STATUS_CODES) for key in mapping):
            raise UnsupportedYamlError
        merge_sources = _pop_merge_sources(mapping)
        normalized = {_remove_marks(str(key)): child for key, child in mapping.items()}
        if len(normalized) < len(mapping) and not self._allow_duplicates:
            raise UnsupportedYamlError
        mapping.clear()
        for source in (*reversed(merge_sources), normalized):
            mapping.update(source)


def _pop_merge_sources(mapping: dict[Any, Any]) -> list[Any]:
    """Remove and return the mappings under the merge key. A `<<` with any other value is an ordinary key."""
    sources = mapping.get(MERGE_KEY)
    if not isinstance(sources, list):
        sources = [sources]
    if not all(isinstance(source, dict) for source in sources):
        return []
    del mapping[MERGE_KEY]
    return sources


def _remove_marks(text: str) -> str:
    return text.replace(TAG_MARK + "!", "!").replace(STRING_MARK, "")
