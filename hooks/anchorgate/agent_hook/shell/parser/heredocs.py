"""Extracts heredocs from a script before it is converted.

The tree-sitter grammar finds the start of a heredoc, but misparses much of what can follow on the same line, and ends
the text too early. Each heredoc is therefore replaced by a `<` redirect from a placeholder, which parses correctly.
"""

import re
from typing import NamedTuple

from anchorgate.agent_hook.shell.parser.tree import BashParser
from anchorgate.parsers.source.source_file import SourceFile, iter_ancestors

# Unicode noncharacters, which are reserved for internal use.
HEREDOC_MARKER = "\ufdd2"
HERE_STRING_MARKER = "\ufdd3"

OPERATOR_PATTERN = re.compile(
    rb"""<<<[ \t]*|<<(?P<strips_tabs>-?)[ \t]*(?P<delimiter>(?:[^\s'"\\;&|<>()`]|\\.|'[^'\n]*'|"[^"\n]*")+)"""
)
QUOTING_PATTERN = re.compile(rb"""\\(.)|'([^']*)'|"([^"]*)["]""")
REST_OF_LINE_PATTERN = re.compile(rb"""(?:[ \t]#.*|[^'"\\\n]|\\(?s:.)|'[^']*'|"(?:[^"\\]|\\(?s:.))*+")*+\n?""")


class Heredoc(NamedTuple):
    text: str
    is_literal: bool  # The delimiter is quoted, so `text` is not expanded.


def extract_heredocs(script: str, bash_parser: BashParser, heredocs: dict[str, Heredoc]) -> SourceFile:
    """Parse `script` with its heredocs and here-strings replaced, and add each heredoc to `heredocs` by placeholder."""
    source = bash_parser.parse(script.removesuffix("\n").encode() + b"\n")
    offset = 0
    while operator := _find_next_operator(source, offset):
        offset = operator.start()
        if operator["delimiter"]:
            remainder = _extract_heredoc(source, operator, heredocs)
        else:
            remainder = HERE_STRING_MARKER.encode() + source.content[operator.end() :]
        source = bash_parser.parse(source.content[:offset] + b"<" + remainder)
    return source


def _find_next_operator(source: SourceFile, offset: int) -> re.Match[bytes] | None:
    """Return the first heredoc or here-string operator from `offset` that is not text or an arithmetic shift."""
    for operator in OPERATOR_PATTERN.finditer(source.content, offset):
        token = source.find_node_at(operator.start(), operator.start() + 1)
        is_shift = token.parent is not None and token.parent.type == "binary_expression"
        if token.type in ("<", "<<", "<<-", "<<<") and not is_shift:
            return operator
    return None


def _extract_heredoc(source: SourceFile, operator: re.Match[bytes], heredocs: dict[str, Heredoc]) -> bytes:
    """Add the heredoc at `operator` to `heredocs`. Return its placeholder and the rest of `source` without its text."""
    remainder = source.content[operator.end() :]
    rest_of_line = REST_OF_LINE_PATTERN.match(remainder)
    assert rest_of_line is not None
    delimiter = QUOTING_PATTERN.sub(rb"\1\2\3", operator["delimiter"])
    is_literal = delimiter != operator["delimiter"]
    strips_tabs = bool(operator["strips_tabs"])
    token = source.find_node_at(operator.start(), operator.start() + 1)
    is_in_substitution = any(node.type.endswith("_substitution") for node in iter_ancestors(token))
    terminator_pattern = _compile_terminator_pattern(
        delimiter, is_literal=is_literal, strips_tabs=strips_tabs, is_in_substitution=is_in_substitution
    )
    text_end = script_start = len(remainder)
    if terminator := terminator_pattern.search(remainder, rest_of_line.end()):
        text_end, script_start = terminator.span()
    text = remainder[rest_of_line.end() : text_end]
    if strips_tabs:
        text = re.sub(rb"(?m)^\t+", b"", text)
    placeholder = f"{HEREDOC_MARKER}{len(heredocs)}"
    heredocs[placeholder] = Heredoc(text.decode(), is_literal)
    return f"{placeholder} ".encode() + rest_of_line[0] + remainder[script_start:]


def _compile_terminator_pattern(
    delimiter: bytes, *, is_literal: bool, strips_tabs: bool, is_in_substitution: bool
) -> re.Pattern[bytes]:
    """Return the pattern of the line that ends a heredoc with `delimiter`."""
    prefix = b"(?m)^"
    if not is_literal:
        prefix += rb"(?<![^\\]\\\n)"  # Not after a line continuation.
    if strips_tabs:
        prefix += rb"\t*"
    suffix = rb"$\n?"
    if is_in_substitution:
        suffix += rb"|(?=.*\))"  # Inside `$(…)`, Bash also ends a heredoc at a line such as `EOF)"`.
    return re.compile(b"%b%b(?:%b)" % (prefix, re.escape(delimiter), suffix))
