"""Finds, from bytes alone, the sites where a file may list a target's values, so that few files are parsed."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, chain
from math import ceil
from typing import Literal, NamedTuple

from anchorgate.gates.lockstep.suggest.names import compare_file_role, extract_path_terms
from anchorgate.gates.lockstep.suggest.targets import MIN_DISTINCTIVE_COUNT, Target
from anchorgate.gates.lockstep.suggest.terms import WORD_TABLE, fold_text, fold_value, list_stems, normalize_value
from anchorgate.parsers.source.source_file import SourceFile

MIN_SHARED_COUNT = 2
MIN_SHARED_RATIO = 0.6  # Of the target's values.
MAX_GAP_BYTES = 1200  # Between two values of one site. It allows for a doc comment or the body of a `case`.
MAX_LIST_GAP_BYTES = 150  # On average.
MAX_ENUM_BYTES = 10_000
NAME_PREFIXES = (b"valid", b"supported", b"allowed")
NAME_SUFFIXES = (b"", b"s", b"es", b"enum", b"choices", b"options", b"values", b"types")
MAX_UNRELATED_FILE_COUNT = 150  # Per target.
ANCHOR_COUNT = 2
MAX_LINE_PREFIX_BYTES = 200
COMMENT_PREFIXES = (b"*", b"//", b"# ", b"/*")
MEMBER_END = re.compile(rb"[ \t]*(?:[,;=:(){}\]|>\n]|//)")
DECLARATION_KEYWORD = re.compile(rb"\b(?:enum|enum :|class|type|const|var|val|static)$")
ASSIGNMENT = re.compile(rb"[ \t]*(?::[^=\n]{0,80})?=[^=]")
COMPARISON_PREFIX = re.compile(rb'(?:^(?:case|when)\b.*|[=!]=\s*"?[\w.:]*|equals\w*\("?)$')
DECLARATION_END = re.compile(rb"\s};?\n|\]\)|\n(?:class|def) ")

SearchKey = frozenset[bytes] | bytes  # The folded values of a target, or one of its folded names.
SiteKind = Literal["enum", "list", "scattered", "comparison", "name", "enum name"]


class Site(NamedTuple):
    """A group of values in `source`, or a declared name."""

    source: SourceFile
    offsets: tuple[int, ...]  # Of each value or of the name, ascending.
    shared_ratio: float  # The part of the searched values that is here; 0 for a name.
    kind: SiteKind


class SiteIndex:
    """The search keys of `targets`, indexed so that one pass over a file serves all of them."""

    def __init__(self, targets: list[Target]) -> None:
        self._distinctive_keys: set[SearchKey] = set()
        self._terms_by_key: dict[SearchKey, set[str]] = defaultdict(set)
        self._remaining_file_counts: Counter[SearchKey] = Counter()
        for target in targets:
            for key in list_search_keys(target):
                self._terms_by_key[key] |= target.spec_names.all_terms
                self._remaining_file_counts[key] += MAX_UNRELATED_FILE_COUNT
                if _is_distinctive(target):
                    self._distinctive_keys.add(key)
        keys = self._terms_by_key.keys()
        self._names = {key for key in keys if isinstance(key, bytes)}
        self._groups_by_value: dict[bytes, list[frozenset[bytes]]] = defaultdict(list)
        for key in keys:
            if isinstance(key, frozenset):
                for value in key:
                    self._groups_by_value[value].append(key)
        self._values = set(self._groups_by_value)
        self._tokens = self._values | self._names

    def find_sites(self, source: SourceFile) -> list[tuple[SearchKey, Site]]:
        """Return the sites in `source`, each with the key that it matches."""
        text = _FoldedText(source, self._tokens)
        sites: list[tuple[SearchKey, Site]] = []
        for name in sorted(text.words & self._names):
            sites += ((name, text.create_name_site(offset)) for offset in text.find_declarations(name))
        present_values = (text.words | text.literals) & self._values
        counts = Counter(chain.from_iterable(map(self._groups_by_value.__getitem__, present_values)))
        for group, count in counts.items():
            if count < _get_min_count(group) or not self._should_search(group, source.path):
                continue
            if group_sites := list(text.find_value_sites(group, is_distinctive=group in self._distinctive_keys)):
                self._remaining_file_counts[group] -= 1
                sites += ((group, site) for site in group_sites)
        return sites

    def _should_search(self, group: frozenset[bytes], path: str) -> bool:
        """Once values such as `string` and `number` prove to be everywhere, search only related and model files."""
        if self._remaining_file_counts[group] > 0 or compare_file_role(path).score:
            return True
        return not self._terms_by_key[group].isdisjoint(extract_path_terms(path))


def _get_min_count(group: frozenset[bytes]) -> int:
    return max(MIN_SHARED_COUNT, ceil(MIN_SHARED_RATIO * len(group)))


def list_search_keys(target: Target) -> list[SearchKey]:
    """Return the keys of the sites that may be the source of `target`.

    A search by name finds what has no literal values: implicit numbers, or constants from another file.
    """
    keys: list[SearchKey] = []
    strings = frozenset(fold_value(value) for value in target.values if isinstance(value, str))
    if len(strings) >= MIN_SHARED_COUNT:
        keys.append(strings)
    if not target.names:
        return keys
    names = ["".join(reversed(target.names[:2]))]
    if target.is_named_schema or not strings:
        names.append(target.names[0])
    if target.is_named_schema or len(target.names) > 1 or not strings:
        keys += dict.fromkeys(normalize_value(name) + suffix for name in names for suffix in NAME_SUFFIXES)
    if len(list_stems(target.names[0])) > 1:  # Many unrelated lists are called `ALLOWED_TYPES`.
        own_name = normalize_value(target.names[0])
        keys += (prefix + own_name + suffix for prefix in NAME_PREFIXES for suffix in (b"", b"s", b"es"))
    return keys


def _is_distinctive(target: Target) -> bool:
    """Return whether the values of `target` are unlikely to be unrelated identifiers, even outside an enum."""
    if target.is_registry or len(target.values) >= MIN_DISTINCTIVE_COUNT:
        return True
    return all(len(list_stems(str(value))) > 1 for value in target.values)


class _FoldedText:
    """The folded content of one file. Offsets refer to `content`, except in a `Site`."""

    def __init__(self, source: SourceFile, searched_tokens: set[bytes]) -> None:
        self._source = source
        self.content = b"\n%b\n" % fold_text(source.content)
        self.spaced_content = self.content.translate(WORD_TABLE)
        self.words = searched_tokens.intersection(self.spaced_content.split())
        self.literals = searched_tokens.intersection(self.content.split(b'"'))
        self._offsets_by_pattern: dict[bytes, list[int]] = {}

    def find_value_sites(self, group: frozenset[bytes], *, is_distinctive: bool) -> Iterator[Site]:
        """Yield the sites that have enough of `group` as string literals, and those that have them as bare words."""
        min_count = _get_min_count(group)
        clustered_offsets: set[int] = set()
        if len(literals := group & self.literals) >= min_count:
            offset_lists = [self._find_literals(value) for value in sorted(literals)]
            for offsets in _iter_clusters(offset_lists, min_count, clustered_offsets):
                yield self.create_site(offsets, len(offsets) / len(group), self._classify_site(offsets))
        # Ruby has symbols and `%w[]` lists.
        needs_enum = not is_distinctive and self._source.language.name != "ruby"
        if (needs_enum and not self._has_enum_members) or len(group & self.words) < min_count:
            return
        offset_lists = [self._find_words(value) for value in sorted(group & self.words)]
        for offsets in _iter_clusters(offset_lists, min_count, clustered_offsets):
            kind = self._classify_site(offsets)
            if kind == "enum" or not needs_enum:
                yield self.create_site(offsets, len(offsets) / len(group), kind)

    def find_declarations(self, name: bytes) -> Iterator[int]:
        """Yield each offset at which `name` follows a declaration keyword, or is assigned at the start of a line."""
        for offset in _find_all(self.spaced_content, b" %b " % name):
            line_prefix = self._get_line_prefix(offset)
            is_assigned = not line_prefix and ASSIGNMENT.match(self.content, offset + len(name))
            if is_assigned or (DECLARATION_KEYWORD.search(line_prefix) and not self._is_in_comment(offset)):
                yield offset

    def create_name_site(self, offset: int) -> Site:
        is_enum = self._get_line_prefix(offset).endswith(b"enum") or self.content.startswith(NAME_PREFIXES, offset)
        return self.create_site([offset], 0, "enum name" if is_enum else "name")

    def create_site(self, offsets: list[int], shared_ratio: float, kind: SiteKind) -> Site:
        source_offsets = (offset - 1 + bisect_right(self._separator_offsets, offset - 1) for offset in offsets)
        return Site(self._source, tuple(source_offsets), shared_ratio, kind)

    def _find_literals(self, value: bytes) -> list[int]:
        pattern = b'"%b"' % value
        if pattern not in self._offsets_by_pattern:
            offsets = _find_all(self.content, pattern)
            self._offsets_by_pattern[pattern] = [offset for offset in offsets if not self._is_in_comment(offset)]
        return self._offsets_by_pattern[pattern]

    def _find_words(self, value: bytes) -> list[int]:
        pattern = b" %b " % value
        if pattern not in self._offsets_by_pattern:
            offsets = _find_all(self.spaced_content, pattern)
            self._offsets_by_pattern[pattern] = [offset for offset in offsets if self._can_be_member(offset, value)]
        return self._offsets_by_pattern[pattern]

    def _can_be_member(self, offset: int, value: bytes) -> bool:
        end = offset + len(value)
        is_delimited = MEMBER_END.match(self.content, end) or self._source.language.name == "ruby"
        # A member that is renamed in an attribute is a string literal among bare words.
        return bool(is_delimited or self.content.startswith(b'"', end)) and not self._is_in_comment(offset)

    def _classify_site(self, offsets: list[int]) -> SiteKind:
        offset = offsets[len(offsets) // 2]
        if self._is_in_enum(offsets[0]) and self._is_in_enum(offset):
            return "enum"
        if COMPARISON_PREFIX.search(self._get_line_prefix(offset)):
            return "comparison"
        if offsets[-1] - offsets[0] <= MAX_LIST_GAP_BYTES * (len(offsets) - 1):
            return "list"
        return "scattered"

    def _is_in_enum(self, offset: int) -> bool:
        """Return whether `offset` follows an `enum` keyword, with no end of a declaration between them."""
        index = bisect_left(self._enum_offsets, offset)
        if index == 0 or offset - self._enum_offsets[index - 1] > MAX_ENUM_BYTES:
            return False
        return not DECLARATION_END.search(self.content, self._enum_offsets[index - 1], offset)

    def _is_in_comment(self, offset: int) -> bool:
        return self._get_line_prefix(offset).startswith(COMMENT_PREFIXES)

    def _get_line_prefix(self, offset: int) -> bytes:
        return self.content[max(offset - MAX_LINE_PREFIX_BYTES, 0) : offset].rpartition(b"\n")[2].strip()

    @cached_property
    def _has_enum_members(self) -> bool:
        """Whether an enum may have bare words as members. A call such as `z.enum([…])` has only string literals."""
        return any(not self.content.startswith(b"enum(", offset) for offset in self._enum_offsets)

    @cached_property
    def _enum_offsets(self) -> list[int]:
        # The keyword may end a word, as in `StrEnum`. Django's enums derive from `TextChoices`.
        offsets = chain(_find_all(self.spaced_content, b"enum "), _find_all(self.content, b"choices):"))
        return sorted(offset - 1 for offset in offsets)

    @cached_property
    def _separator_offsets(self) -> list[int]:
        """For each deleted separator, the number of bytes before it that remain."""
        *parts, _ = self._source.content.replace(b"_", b"-").split(b"-")
        return list(accumulate(map(len, parts)))


def _find_all(content: bytes, pattern: bytes) -> Iterator[int]:
    """Yield the offset of the second byte of each occurrence of `pattern`, whose first byte is a delimiter."""
    offset = 0
    while offset := content.find(pattern, offset) + 1:
        yield offset


def _iter_clusters(
    offsets_by_value: list[list[int]], min_count: int, clustered_offsets: set[int]
) -> Iterator[list[int]]:
    """Yield the groups of at least `min_count` different values that are close together, as ascending offsets.

    A group is skipped if most of it is in `clustered_offsets`, to which each yielded group is added.
    """
    offset_lists = sorted(filter(None, offsets_by_value), key=len)
    if len(offset_lists) < min_count:
        return
    # The rarest value may be missing from a drifted list, so more than one value is an anchor.
    for anchor in chain.from_iterable(offset_lists[:ANCHOR_COUNT]):
        if anchor in clustered_offsets:
            continue
        cluster = _select_run(sorted(_find_nearest(offsets, anchor) for offsets in offset_lists), anchor)
        if len(cluster) >= min_count and 2 * len(clustered_offsets.intersection(cluster)) <= len(cluster):
            clustered_offsets.update(cluster)
            yield cluster


def _find_nearest(offsets: list[int], anchor: int) -> int:
    index = bisect_left(offsets, anchor)
    return min(offsets[max(index - 1, 0) : index + 1], key=lambda offset: abs(offset - anchor))


def _select_run(offsets: list[int], anchor: int) -> list[int]:
    """Return the `offsets` around `anchor` that no gap of more than `MAX_GAP_BYTES` separates from it."""
    start = end = offsets.index(anchor)
    while start > 0 and offsets[start] - offsets[start - 1] <= MAX_GAP_BYTES:
        start -= 1
    while end + 1 < len(offsets) and offsets[end + 1] - offsets[end] <= MAX_GAP_BYTES:
        end += 1
    return offsets[start : end + 1]
