"""Converts tree-sitter nodes of strings and expansions to word parts.

The tree supplies only the byte range of each string and substitution. The text between those nodes comes from the
source, because the tree omits some of it, such as newlines in a string and escaped spaces.
"""

import re
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from anchorgate.agent_hook.shell.parser.escapes import decode_escapes
from anchorgate.agent_hook.shell.parser.heredocs import Heredoc
from anchorgate.agent_hook.shell.parser.nodes import (
    OpaqueExpansion,
    Script,
    Substitution,
    Text,
    Variable,
    Word,
    WordPart,
)
from anchorgate.agent_hook.shell.parser.tree import BashParser
from anchorgate.parsers.source.source_file import SourceFile

if TYPE_CHECKING:
    from tree_sitter import Node

# Replaces `"` while the text of a heredoc is parsed as a double-quoted string.
QUOTE_PLACEHOLDER = "\ufdd4"

EXPANSION_NODE_TYPES = {"command_substitution", "process_substitution", "expansion", "arithmetic_expansion"}
STRING_NODE_TYPES = {"string", "raw_string", "ansi_c_string"}
EXPANSION_START_PATTERN = r"\$([A-Za-z_][A-Za-z0-9_]*|[0-9@*#?$!-])|(`|\$[({\[])"
QUOTED_SPECIAL_PATTERN = re.compile(r'\\([$`"\\\n])|' + EXPANSION_START_PATTERN)
UNQUOTED_SPECIAL_PATTERN = re.compile(r"\\((?s:.))|" + EXPANSION_START_PATTERN)
BRACED_VARIABLE_PATTERN = re.compile(r"\$\{(\w+|@)(\[@\])?(?::-([^'\"\\`(){}]*)|:\?[^`(]*)?\}")
WHITESPACE_PATTERN = re.compile(rb"(?:\s|\\\n)*")


class WordParser:
    """The callback `parse_fragment` parses the script inside a substitution."""

    def __init__(self, source: SourceFile, parse_fragment: Callable[[str], Script]) -> None:
        self._source = source
        self._parse_fragment = parse_fragment

    def parse_node(self, node: "Node", *, is_quoted: bool = False) -> Word:
        """Return the word parts of `node`, whose type is in `STRING_NODE_TYPES` or `EXPANSION_NODE_TYPES`."""
        if node.type == "string":
            return (Text(""), *self._parse_string(node))
        text = self.get_text(self.get_start_offset(node), node.end_byte)
        if node.type == "raw_string":
            return (Text(text[1:-1]),)
        if node.type == "ansi_c_string":
            return (Text(decode_escapes(text[2:-1]).partition("\0")[0]),)
        if node.type.endswith("_substitution") and not text.startswith("$(("):
            script = self._parse_fragment(_get_substitution_script(text))
            return (Substitution(script, is_quoted, is_file=node.type == "process_substitution"),)
        if match := BRACED_VARIABLE_PATTERN.fullmatch(text):
            return (_build_braced_variable(match, is_quoted=is_quoted),)
        return (self.parse_opaque_expansion(node),)

    def parse_opaque_expansion(self, node: "Node") -> OpaqueExpansion:
        children = iter_outermost_nodes(node, EXPANSION_NODE_TYPES)
        substitutions = tuple(part for child in children for part in self.parse_node(child))
        return OpaqueExpansion(self._source.get_text(node).strip(), substitutions)

    def parse_heredoc(self, heredoc: Heredoc, bash_parser: BashParser) -> Word:
        if heredoc.is_literal:
            return (Text(heredoc.text),)
        source = bash_parser.parse(b'"%b"' % heredoc.text.replace('"', QUOTE_PLACEHOLDER).encode())
        word_parser = WordParser(source, self._parse_fragment)
        if source.root.has_error:
            return (word_parser.parse_opaque_expansion(source.root)._replace(source="the unquoted heredoc"),)
        return word_parser.parse_node(next(iter_outermost_nodes(source.root, STRING_NODE_TYPES)))

    def get_start_offset(self, node: "Node") -> int:
        """Return the byte offset of `node` after the leading whitespace that some tokens include."""
        if whitespace := WHITESPACE_PATTERN.match(self._source.content, node.start_byte, node.end_byte):
            return whitespace.end()
        return node.start_byte

    def get_text(self, start: int, end: int) -> str:
        """Return the source text between the byte offsets `start` and `end`."""
        return self._source.content[start:end].decode(errors="replace").replace(QUOTE_PLACEHOLDER, '"')

    def _parse_string(self, node: "Node") -> Iterator[WordPart]:
        offset = self.get_start_offset(node) + 1
        for child in iter_outermost_nodes(node, EXPANSION_NODE_TYPES):
            yield from self._parse_quoted_range(offset, self.get_start_offset(child))
            yield from self.parse_node(child, is_quoted=True)
            offset = child.end_byte
        yield from self._parse_quoted_range(offset, node.end_byte - 1)

    def _parse_quoted_range(self, start: int, end: int) -> Iterator[WordPart]:
        # Quotes are restored last, because `\"` is not an escape sequence in a heredoc.
        for part in parse_plain_text(self._source.content[start:end].decode(errors="replace"), is_quoted=True):
            if isinstance(part, Text):
                yield Text(part.text.replace(QUOTE_PLACEHOLDER, '"'))
            else:
                yield part


def _get_substitution_script(text: str) -> str:
    """Return the script inside `text`, which is a command substitution or a process substitution."""
    script = text[2:-1]
    if text.startswith("`"):
        script = re.sub(r"\\([$`\\])", r"\1", text[1:-1])
    if script.lstrip().startswith("<"):
        return f"cat {script}"  # `$(<file)` is equivalent to `$(cat <file)`.
    return script


def _build_braced_variable(match: re.Match[str], *, is_quoted: bool) -> Variable:
    name, all_items_subscript, default_text = match.groups()
    variable = Variable(name, is_quoted, expands_all_items=bool(all_items_subscript) or name == "@")
    if default_text is None:
        return variable
    return variable._replace(default=tuple(parse_plain_text(default_text, is_quoted=True)))


def parse_plain_text(text: str, *, is_quoted: bool) -> Iterator[WordPart]:
    """Yield the word parts of `text`, whose only special syntax is backslash escapes and `$name`."""
    pattern = QUOTED_SPECIAL_PATTERN if is_quoted else UNQUOTED_SPECIAL_PATTERN
    offset = 0
    for match in pattern.finditer(text):
        if match.start() > offset:
            yield Text(text[offset : match.start()], is_quoted)
        escaped_character, variable_name, unparsed_expansion = match.groups()
        if variable_name:
            yield Variable(variable_name, is_quoted, expands_all_items=variable_name == "@")
        elif unparsed_expansion:
            yield OpaqueExpansion(unparsed_expansion)
        elif escaped_character != "\n":
            yield Text(escaped_character)
        offset = match.end()
    if offset < len(text):
        yield Text(text[offset:], is_quoted)


def iter_outermost_nodes(
    node: "Node", node_types: set[str], start: int = 0, end: int = sys.maxsize
) -> Iterator["Node"]:
    """Yield the outermost descendants of `node` with a type in `node_types`, in source order.

    Only the children of `node` that end between the byte offsets `start` and `end` are searched.
    """
    stack = [child for child in reversed(node.children) if start < child.end_byte <= end]
    while stack:
        descendant = stack.pop()
        if descendant.type in node_types:
            yield descendant
        else:
            stack += reversed(descendant.children)
