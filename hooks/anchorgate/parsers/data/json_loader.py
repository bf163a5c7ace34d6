"""The JSON loader."""

import json
import re
from collections.abc import Container, Iterator
from itertools import chain
from typing import Any

from anchorgate.core.patterns import compile_lazily
from anchorgate.parsers.data.json_positions import JsonPositions
from anchorgate.parsers.data.pointers import Pointer
from anchorgate.parsers.data.references import iter_items
from anchorgate.parsers.data.result import (
    MAX_DEPTH,
    DepthLimitError,
    ParseResult,
    create_duplicate_key_error,
    create_failed_result,
)

# Group 1 is an unpaired surrogate. An escaped backslash and a complete pair are matched only to skip them.
SURROGATE_ESCAPE = compile_lazily(r"\\(?:\\|u[dD][89abAB]..\\u[dD][c-fC-F]..|(u[dD][89a-fA-F]..))")
TRAILING_COMMA_REASON = "trailing comma; remove it"
STRING_PATTERN = r'"(?:[^"\\]|\\.)*+"'


def load_json(text: str) -> ParseResult:
    """Parse `text` as strict JSON. Blank text gives None. Raise `DepthLimitError` if it is nested too deeply."""
    if not text or text.isspace():
        return ParseResult(None)
    # Keyed by `id`. Keeping a reference to each mapping prevents the reuse of its id.
    mappings_with_duplicates: dict[int, dict[str, Any]] = {}

    def build_mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        mapping = dict(pairs)
        if len(mapping) < len(pairs):
            mappings_with_duplicates[id(mapping)] = mapping
        return mapping

    def reject_constant(constant: str) -> None:
        unquoted_matches = (match for match in re.finditer(f"{STRING_PATTERN}|({constant})", text) if match[1])
        raise json.JSONDecodeError(f"constant {constant} is not allowed", text, next(unquoted_matches).start())

    try:
        data = json.loads(text, object_pairs_hook=build_mapping, parse_constant=reject_constant)
    except json.JSONDecodeError as error:
        return _convert_decode_error(error)
    except ValueError:
        return create_failed_result("an integer has too many digits to parse", 0)

    for escape in SURROGATE_ESCAPE.finditer(text):
        if escape[1]:
            message = f"unpaired surrogate escape {escape[0]}"
            return create_failed_result(message, escape.start())

    _check_depth(data)
    if not mappings_with_duplicates:
        return ParseResult(data)
    positions = JsonPositions(text, has_duplicate_keys=True)
    errors = (
        create_duplicate_key_error(key, offset, first_key_offset, pointer)
        for pointer in _find_pointers(data, mappings_with_duplicates)
        for key, offset, first_key_offset in positions.iter_duplicate_keys(pointer)
    )
    return ParseResult(data, tuple(errors))


def _check_depth(data: Any) -> None:
    """Raise `DepthLimitError` if a collection is more than `MAX_DEPTH` levels below `data`."""
    collections: list[Any] = [[data]]
    for _ in range(MAX_DEPTH + 2):
        children = chain.from_iterable(item.values() if type(item) is dict else item for item in collections)
        collections = [child for child in children if type(child) is dict or type(child) is list]
        if not collections:
            return
    raise DepthLimitError


def _find_pointers(collection: Any, mapping_ids: Container[int], pointer: Pointer = ()) -> Iterator[Pointer]:
    """Yield the pointer of each mapping at or under `collection` whose `id` is in `mapping_ids`."""
    if id(collection) in mapping_ids:
        yield pointer
    for key, child in iter_items(collection):
        if type(child) in (dict, list):
            yield from _find_pointers(child, mapping_ids, (*pointer, key))


def _convert_decode_error(error: json.JSONDecodeError) -> ParseResult:
    """Return `error` as a failed result whose offset is where the text must change."""
    text, offset = error.doc, error.pos
    preceding_text = text[:offset].rstrip()
    # The depth at which the decoder fails depends on the Python version.
    if _count_open_brackets(preceding_text) > MAX_DEPTH:
        raise DepthLimitError
    reason = error.msg[0].lower() + error.msg[1:].removesuffix(" at").removesuffix(" starting")
    if "trailing comma" in reason:  # Python 3.13 and later.
        reason = TRAILING_COMMA_REASON
    elif preceding_text.endswith(",") and text.startswith(("}", "]"), offset):
        reason, offset = TRAILING_COMMA_REASON, len(preceding_text) - 1
    elif text.startswith(("//", "/*"), offset):
        reason = "comments are not allowed"
    elif "',' delimiter" in reason:  # The comma belongs after the previous value, not where the decoder fails.
        offset = len(preceding_text)
    return create_failed_result(f"not valid JSON: {reason}", offset)


def _count_open_brackets(text: str) -> int:
    """Return the number of brackets and braces outside strings that are still open at the end of `text`."""
    unquoted_text = re.sub(STRING_PATTERN, "", text)
    return sum(map(unquoted_text.count, "[{")) - sum(map(unquoted_text.count, "]}"))
