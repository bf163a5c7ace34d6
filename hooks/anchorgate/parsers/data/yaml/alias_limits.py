"""Rejects the aliases that the native loader does not: recursive ones, and those that expand to too much text."""

import re

from anchorgate.parsers.data.result import MAX_ALIASED_CHARACTER_COUNT, MAX_DEPTH
from anchorgate.parsers.data.yaml.block_index import ALIAS, ANCHOR, find_block_end


def check_alias_expansion(text: str) -> None:
    """Raise `DepthLimitError` for a recursive alias, or `AliasLimitError` past `MAX_ALIASED_CHARACTER_COUNT`."""
    if _can_exceed_limit(text):
        from anchorgate.parsers.data.yaml.alias_expansion import measure_aliases  # noqa: PLC0415

        measure_aliases(text)


def _can_exceed_limit(text: str) -> bool:
    """Estimate the expansion without a parser. False is certain, and True is not."""
    anchors = list(ANCHOR.finditer(text))
    if not anchors:
        return False
    aliases = list(ALIAS.finditer(text))
    aliased_names = {alias[1] for alias in aliases}
    used_anchors = [anchor for anchor in anchors if anchor[1] in aliased_names]
    expanded_lengths: dict[str, int] = {}
    open_anchors: list[tuple[int, str]] = []  # The end offset and name of each anchor that encloses `match`.
    total_length = 0
    for match in sorted([*used_anchors, *aliases], key=re.Match.start):
        offset, name = match.start(), match[1]
        open_anchors = [(end, open_name) for end, open_name in open_anchors if end > offset]
        if match.re.pattern == ANCHOR.pattern:
            end = find_block_end(text, offset)
            open_anchors.append((end, name))
            expanded_lengths[name] = end - offset
        elif any(open_name == name for _, open_name in open_anchors):
            return True  # The native loader reads an alias inside its own anchor as null.
        elif length := expanded_lengths.get(name):
            total_length += length
            for _, open_name in open_anchors:
                expanded_lengths[open_name] += length
        if total_length > MAX_ALIASED_CHARACTER_COUNT or len(open_anchors) > MAX_DEPTH:
            return True
    return False
