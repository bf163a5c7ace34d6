"""Loads YAML that the native loader rejects, by rewriting only the smallest entries that it does not support.

The result for an entry so depends on that entry alone, and ruamel, which is slow, reads little of a large file.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from anchorgate.core.patterns import compile_lazily
from anchorgate.parsers.data.pointers import Pointer
from anchorgate.parsers.data.result import (
    MAX_DEPTH,
    DepthLimitError,
    ParseError,
    ParseResult,
    create_duplicate_key_error,
    create_failed_result,
)
from anchorgate.parsers.data.yaml.block_index import (
    ALIAS,
    ANCHOR,
    Entry,
    create_root_entry,
    find_content_start,
    find_line_start,
    split_entries,
)
from anchorgate.parsers.data.yaml.native_loader import DOCUMENT_MARKER, MERGE_KEY, UnsupportedYamlError, load_natively
from anchorgate.parsers.data.yaml.ruamel_errors import INDENTATION_REASON, MISSING_COLON_REASON, find_indentation_cause
from anchorgate.parsers.data.yaml.ruamel_rewriter import (
    SECOND_DOCUMENT_MESSAGE,
    FlowWriter,
    Rewrite,
    YamlSyntaxError,
    parse_document,
    rewrite_document,
)

# A longer entry is split before any loader runs. A shorter one is split only after the native loader rejects it.
MAX_UNSPLIT_ENTRY_LENGTH = 100_000
LOOKAHEAD_LENGTH = 20_000
MAX_JOINED_ENTRY_COUNT = 20
EMPTY_DOCUMENTS = compile_lazily(rf"(?:{DOCUMENT_MARKER}|\s|#.*+)*+")
# The text between a key and its first child, if it has no tag.
COLLECTION_PREFIX = compile_lazily(r"(?:[ \t\n]|(?<!\S)(?:#.*+|&\S++|%YAML.*+|---))*+")
# An explicit key, which starts with "?", has its colon on a later line.
LINE_WITHOUT_COLON = compile_lazily(r"(?!\?)(?:[^:\n]|:(?=[^\s\xa0]))*+$", re.MULTILINE)


class _Edit(NamedTuple):
    """Replaces the text from `start` to `end`."""

    start: int
    end: int
    rewrite: Rewrite


class _InvalidSplitError(Exception):
    """The split was inside a value: ruamel accepts a quoted or flow value that continues at an invalid column."""


def rewrite_and_load(text: str) -> ParseResult:
    """Parse `text`, which `load_natively` does not support."""
    try:
        text = _remove_trailing_documents(text)
        with suppress(UnsupportedYamlError, _InvalidSplitError):
            return _load_rewrite(_ChunkedRewriter(text).rewrite_text())
        return _load_rewrite(rewrite_document(text))
    except YamlSyntaxError as error:
        if error.message.endswith(INDENTATION_REASON):
            return create_failed_result(error.message, find_indentation_cause(text, error.offset))
        return create_failed_result(error.message, error.offset)
    except UnsupportedYamlError:
        return create_failed_result("unsupported YAML: a key must be a string", 0)


def _remove_trailing_documents(text: str) -> str:
    """Return `text` up to the end of its first document. Raise `YamlSyntaxError` if a later one is not empty."""
    marker = re.compile(DOCUMENT_MARKER).search(text, find_content_start(text, create_root_entry(text)))
    if marker is None:
        return text
    empty_documents = EMPTY_DOCUMENTS.match(text, marker.start())
    assert empty_documents  # The pattern matches the empty string.
    if empty_documents.end() < len(text):
        raise YamlSyntaxError(SECOND_DOCUMENT_MESSAGE, empty_documents.end())
    return text[: marker.start() + 1]


def _load_rewrite(rewrite: Rewrite) -> ParseResult:
    has_duplicates = any(error.first_key_offset is not None for error in rewrite.errors)
    data = load_natively(rewrite.text, mark_keys=True, allow_duplicates=has_duplicates)
    return ParseResult(data, tuple(rewrite.errors))


class _ChunkedRewriter:
    def __init__(self, text: str) -> None:
        self._text = text
        self._first_anchor_offsets = {anchor[1]: anchor.start() for anchor in reversed(list(ANCHOR.finditer(text)))}

    def rewrite_text(self) -> Rewrite:
        entries = self._split_entry(create_root_entry(self._text))
        pieces: list[str] = []
        errors: list[ParseError] = []
        offset = 0
        for start, end, rewrite in self._rewrite_siblings(entries, ()):
            pieces += (self._text[offset:start], rewrite.text)
            errors += rewrite.errors
            offset = end
        return Rewrite("".join([*pieces, self._text[offset:]]), errors)

    def _split_entry(self, parent: Entry) -> list[Entry]:
        """Return the children of `parent`, or [] if they cannot be loaded separately."""
        entries = split_entries(self._text, parent)
        if not entries or not COLLECTION_PREFIX.fullmatch(self._text, parent.value_start, entries[0].start):
            return []
        is_on_parent_line = find_line_start(self._text, entries[0].start) < parent.value_start
        if is_on_parent_line and not isinstance(parent.key, int):
            return []
        return entries

    def _rewrite_siblings(self, entries: list[Entry], pointer: Pointer) -> Iterator[_Edit]:
        """Yield the edits for `entries`, the children of the value at `pointer`, in order."""
        if len(pointer) > MAX_DEPTH:
            raise DepthLimitError
        first_key_offsets: dict[str, int] = {}
        rewritten_end = 0
        for index, entry in enumerate(entries):
            if entry.start < rewritten_end:
                continue
            key = entry.key if entry.key is not None else self._load_key(entry)
            if isinstance(key, str) and first_key_offsets.setdefault(key, entry.start) != entry.start:
                error = create_duplicate_key_error(key, entry.start, first_key_offsets[key], pointer)
                yield _Edit(entry.start, entry.start, Rewrite("", [error]))
            try:
                yield from self._rewrite_entry(entry, pointer)
            except _InvalidSplitError:
                edit = self._rewrite_joined_entries(entry, entries[index + 1 : index + MAX_JOINED_ENTRY_COUNT], pointer)
                rewritten_end = edit.end
                yield edit

    def _rewrite_joined_entries(self, entry: Entry, following_entries: list[Entry], parent_pointer: Pointer) -> _Edit:
        """Rewrite `entry` together with as few of `following_entries` as complete its value."""
        for last_entry in following_entries:
            with suppress(_InvalidSplitError):
                return self._rewrite_with_ruamel(entry._replace(end=last_entry.end), parent_pointer)
        raise _InvalidSplitError

    def _rewrite_entry(self, entry: Entry, parent_pointer: Pointer) -> list[_Edit]:
        is_long = entry.end - entry.start > MAX_UNSPLIT_ENTRY_LENGTH
        if not is_long and self._load_entry(entry):
            return []
        if entry.key is not None and (children := self._split_entry(entry)):
            with suppress(_InvalidSplitError):
                return list(self._rewrite_siblings(children, (*parent_pointer, entry.key)))
        if is_long and self._load_entry(entry):
            return []
        return [self._rewrite_with_ruamel(entry, parent_pointer)]

    def _load_key(self, entry: Entry) -> str | None:
        """Return the key of `entry`, which `split_entries` could not read."""
        return next(iter(self._load_entry(entry) or ()), None)

    def _load_entry(self, entry: Entry) -> Any:
        """Return `entry` as a mapping or list of one item, or None if the native loader does not support it."""
        chunk = self._get_chunk(entry)
        if self._first_anchor_offsets:
            chunk = ALIAS.sub(lambda alias: self._replace_external_alias(alias, entry), chunk)
        with suppress(UnsupportedYamlError):
            data = load_natively(chunk, mark_keys=True)
            if isinstance(data, dict | list):
                return data
        return None

    def _replace_external_alias(self, alias: re.Match[str], entry: Entry) -> str:
        if self._has_anchor_before(alias[1], entry):
            return "{}"
        return alias[0]

    def _has_anchor_before(self, name: str, entry: Entry) -> bool:
        return self._first_anchor_offsets.get(name, entry.start) < entry.start

    def _get_chunk(self, entry: Entry) -> str:
        """Return the text of `entry` at its column, without the indentation of the next entry."""
        indentation = " " * (entry.start - find_line_start(self._text, entry.start))
        chunk = indentation + self._text[entry.start : entry.end]
        if entry.end < len(self._text):
            return chunk.rstrip(" ")
        return chunk

    def _rewrite_with_ruamel(self, entry: Entry, parent_pointer: Pointer) -> _Edit:
        chunk = self._get_chunk(entry)
        line_start = find_line_start(self._text, entry.start)
        if entry.key is None and LINE_WITHOUT_COLON.match(self._text, entry.start):
            raise YamlSyntaxError(f"not valid YAML: {MISSING_COLON_REASON}", entry.start)
        root = self._parse_chunk(chunk, entry)
        writer = FlowWriter()
        if isinstance(root, SequenceNode) and isinstance(entry.key, int):
            lines = [f"- {writer.write_value(item, (*parent_pointer, entry.key))}" for item in root.value]
        elif isinstance(root, MappingNode):
            # An empty merge replaces an entry whose key is invalid.
            lines = list(writer.write_entries(root, parent_pointer)) or [f"{MERGE_KEY}: []"]
        else:
            raise _InvalidSplitError
        text = f"\n{' ' * (entry.start - line_start)}".join(lines) + "\n"
        errors = [error.shift_offsets(line_start) for error in writer.errors]
        return _Edit(entry.start, line_start + len(chunk), Rewrite(text, errors))

    def _parse_chunk(self, chunk: str, entry: Entry) -> Node | None:
        line_start = find_line_start(self._text, entry.start)
        anchors = {name for name in ALIAS.findall(chunk) if self._has_anchor_before(name, entry)}
        try:
            return parse_document(chunk, anchors)
        except YamlSyntaxError as error:
            following_text = self._text[line_start + len(chunk) : entry.end + LOOKAHEAD_LENGTH]
            if error.is_unclosed and _find_error_offset(chunk + following_text) != error.offset:
                raise _InvalidSplitError from None
            raise YamlSyntaxError(error.message, line_start + error.offset) from None


def _find_error_offset(text: str) -> int | None:
    try:
        parse_document(text, set(ALIAS.findall(text)))
    except YamlSyntaxError as error:
        return error.offset
    return None
