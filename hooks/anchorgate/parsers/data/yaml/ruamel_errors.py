"""Conversion of ruamel's syntax errors to a message and the offset of the cause."""

import re
from contextlib import suppress
from itertools import pairwise
from typing import Any

from ruamel.yaml.error import MarkedYAMLError, YAMLError

from anchorgate.core.patterns import compile_lazily
from anchorgate.parsers.data.yaml.block_index import find_line_start
from anchorgate.parsers.data.yaml.nodes import create_parser

MAX_KEY_LENGTH = 200
MISSING_COLON_REASON = 'missing ":" after the key'
INDENTATION_REASON = "indentation does not match the neighboring entries"
CLOSING_BRACKETS = {"[": "]", "{": "}"}
LINE_INDENTATION = compile_lazily(r"^( *+)(?=[^\s#])", re.MULTILINE)
UNCLOSED_QUOTE_REASON = "unclosed quote"
UNCLOSED_BRACKET_REASON = "unclosed bracket"
BRACKET_OR_QUOTED_TEXT = compile_lazily(r"""[\[\]{}]|(?<!\w)(?:"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')""")


def describe_syntax_error(error: MarkedYAMLError, text: str) -> tuple[str, int]:
    """Return the reason for `error` and its offset in `text`.

    ruamel detects an unclosed quote or bracket on a later line, so the offset is that of the opening character.
    """
    context, problem = error.context or "", error.problem
    if error.problem_mark is None:  # ruamel passes the arguments of this one error in the wrong positions.
        return (
            "the blank lines that start this block scalar have unequal indentation; remove their spaces",
            error.context_mark.index,
        )
    if (space_offset := _find_no_break_space(error, text)) >= 0:
        return 'no-break space (U+00A0) after ":"; replace it with a space', space_offset
    if quote_mark := _find_unclosed_quote(error, text):
        return UNCLOSED_QUOTE_REASON, quote_mark.index
    offset = error.problem_mark.index
    if "flow" in context and error.context_mark:
        if (bracket_offset := _find_unclosed_bracket(text, error.context_mark.index)) is not None:
            return UNCLOSED_BRACKET_REASON, bracket_offset
        return "unexpected text in brackets; add the missing comma or space, or put the value in quotes", offset
    if "'\\t'" in problem:
        return "unexpected tab; use spaces", offset
    if "mapping values are not allowed" in problem:
        return 'unexpected ":"; fix the indentation, or put the value in quotes', offset
    if "simple key" in context:
        return MISSING_COLON_REASON, error.context_mark.index
    if "<block end>" in problem or "<document start>" in problem:
        return INDENTATION_REASON, offset
    return problem, offset


def is_closed_before_hash(scalar: Any, text: str) -> bool:
    """Return whether the token or node `scalar` is a multi-line quoted scalar that is directly followed by `#`.

    An unclosed quote ends at the opening quote of a later `"#/…"`. ruamel then reads the rest of that line as a
    comment, and the entries in between are lost.
    """
    return _is_multiline_quoted(scalar) and text.startswith("#", scalar.end_mark.index)


def find_indentation_cause(text: str, offset: int) -> int:
    """Return the offset of the line that makes the indentation of the line at `offset` invalid.

    A parser fails at the next sibling of a misindented key. So if the column at `offset` fits the indentation step of
    `text`, and the enclosing block skips that column with another step, the cause is the start of that block.
    """
    lines = [(len(match[1]), match.end()) for match in LINE_INDENTATION.finditer(text, 0, offset + 1)]
    step = next((column for column, _ in lines if column > 0), 1)
    error_column = offset - find_line_start(text, offset)
    for (child_column, child_offset), (parent_column, parent_offset) in pairwise(reversed(lines)):
        if parent_column == error_column:
            break
        if parent_column < error_column:
            if error_column % step != 0 or child_column - parent_column == step or text[parent_offset] == "-":
                break
            return parent_offset if parent_column % step != 0 else child_offset
    return offset


def _find_unclosed_bracket(text: str, offset: int) -> int | None:
    """Return the offset of the first bracket that the wrong kind closes, or of one that is still open at `offset`."""
    open_offsets = []
    for match in BRACKET_OR_QUOTED_TEXT.finditer(text):
        if match[0] in CLOSING_BRACKETS:
            open_offsets.append(match.start())
        elif match[0] in CLOSING_BRACKETS.values() and open_offsets:
            open_offset = open_offsets.pop()
            if CLOSING_BRACKETS[text[open_offset]] != match[0]:
                return open_offset
    return max((open_offset for open_offset in open_offsets if open_offset <= offset), default=None)


def _is_multiline_quoted(scalar: Any) -> bool:
    return getattr(scalar, "style", None) in ("'", '"') and scalar.start_mark.line < scalar.end_mark.line


def _find_no_break_space(error: MarkedYAMLError, text: str) -> int:
    """Return the offset of the colon that causes `error` because U+00A0 follows it, or -1."""
    mark = error.problem_mark
    if "simple key" in (error.context or ""):
        mark = error.context_mark
    start = mark.index - mark.column
    line, _, _ = text[start : mark.index + MAX_KEY_LENGTH].partition("\n")
    end = start + len(line)
    if "mapping values are not allowed" in error.problem:
        # U+00A0 makes its line a plain scalar, which ruamel may detect only on the next line.
        start = find_line_start(text, max(start - 1, 0))
    return text.find(":\xa0", start, end)


def _find_unclosed_quote(error: MarkedYAMLError, text: str) -> Any:
    """Return the mark of the unclosed quote that causes `error`, or None."""
    if "quoted scalar" in (error.context or "") and "escape" not in error.problem:
        return error.context_mark
    with suppress(YAMLError):
        for token in create_parser().scan(text):
            if token.start_mark.index > error.problem_mark.index:
                break
            ends_on_error_line = _is_multiline_quoted(token) and token.end_mark.line == error.problem_mark.line
            if ends_on_error_line or is_closed_before_hash(token, text):
                return token.start_mark
    return None
