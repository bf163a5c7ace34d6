"""Rejects input that would overflow a buffer in a grammar's scanner and crash the process."""

import re

from anchorgate.core.errors import CannotCheck
from anchorgate.parsers.source.languages import Language

# One character of indentation, or a YAML block indicator.
YAML_LINE_PREFIX = rb"(?m)^(?:[ \t]|[-?:](?=\s))"
# There are too few narrow indentations to matter. A backslash continues an indentation on the next line.
WIDE_INDENT = rb"\n(?=[ \t\f]{16}|[ \t\f]*+\\)(?:[ \t\f]|\\\n)*+"


def require_safe_depth(content: bytes, language: Language, path: str) -> None:
    """Raise `CannotCheck` for `path` if `content` exceeds an indentation limit of `language`."""
    max_depth = language.max_indent_depth
    if max_depth and _is_nested_deeper_than(content, max_depth):
        raise CannotCheck(f"nesting exceeds the limit of {max_depth} levels", path)
    max_count = language.max_indent_count
    if max_count and len(set(re.findall(WIDE_INDENT, content))) > max_count:
        raise CannotCheck(f"exceeds the limit of {max_count} distinct indentations", path)


def _is_nested_deeper_than(content: bytes, max_depth: int) -> bool:
    """Count nesting levels by indentation and by the block indicators at the start of each line."""
    if not re.search(YAML_LINE_PREFIX + b"{%d}" % (max_depth // 2), content):
        return False
    open_levels: list[tuple[int, bool]] = []
    for prefix in re.finditer(YAML_LINE_PREFIX + rb"*+[^\s#]?", content):
        for token in re.finditer(rb"\S", prefix[0]):
            level = (token.start(), token[0] == b"-")
            while open_levels and open_levels[-1] >= level:
                open_levels.pop()
            open_levels.append(level)
            if len(open_levels) > max_depth:
                return True
    return False
