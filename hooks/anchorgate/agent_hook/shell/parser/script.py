"""Converts a tree-sitter tree to pipelines of commands.

The tree attaches a redirect to the entire preceding list, and attaches the following arguments to that redirect.
Statements are therefore processed in source order, and each word and redirect is added to the most recent command.
"""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from anchorgate.agent_hook.shell.parser.compounds import COMPOUND_NODE_TYPES, CompoundParser
from anchorgate.agent_hook.shell.parser.heredocs import HERE_STRING_MARKER, HEREDOC_MARKER, Heredoc, extract_heredocs
from anchorgate.agent_hook.shell.parser.nodes import Array, Command, Pipeline, Redirect, Script, Text, Word, WordPart
from anchorgate.agent_hook.shell.parser.tree import BashParser
from anchorgate.agent_hook.shell.parser.words import (
    EXPANSION_NODE_TYPES,
    STRING_NODE_TYPES,
    WordParser,
    iter_outermost_nodes,
    parse_plain_text,
)

if TYPE_CHECKING:
    from tree_sitter import Node

# Maps each control operator to the one that the interpreter sees.
CONTROL_OPERATORS = {";": ";", "&": ";", "\n": ";", "&&": "&&", "||": "||", "|": "|", "|&": "|"}
REDIRECT_OPERATORS = {"<", ">", ">>", ">|", "&>", "&>>", "<&", ">&", "<&-", ">&-"}
WORD_PART_NODE_TYPES = STRING_NODE_TYPES | EXPANSION_NODE_TYPES
SIGNIFICANT_NODE_TYPES = {
    *CONTROL_OPERATORS,
    *REDIRECT_OPERATORS,
    *COMPOUND_NODE_TYPES,
    *WORD_PART_NODE_TYPES,
    *("array", "comment", "test_command"),
}
UNQUOTED_TOKEN_PATTERN = re.compile(r"(?P<newline>\n)|(?P<whitespace>[ \t\r]+)|(?:[^ \t\r\n\\]|\\(?s:.)?)+")
# Bash treats a `#` after a match as part of a word, but the grammar can start a comment there.
WORD_CONTINUATION_PATTERN = re.compile(r"(?:\\[ \t]|\S\\\n|[^\s;&|()])\Z")
# The grammar overruns the end of a `$'…'` string that ends in an escaped backslash.
ANSI_C_STRING_PATTERN = re.compile(r"(?s)\$'(?:[^'\\]|\\.)*+'")
WORD_SEPARATOR = ""

Token = Word | Command | str  # A `str` is an operator.
Fragment = list[WordPart] | Command | str  # A `str` is an operator or `WORD_SEPARATOR`.


class ScriptParser:
    """Parses `text` into `script`. `misparsed_texts` lists each fragment whose tree is erroneous."""

    def __init__(self, text: str, bash_parser: BashParser) -> None:
        self.bash_parser = bash_parser
        self.heredocs: dict[str, Heredoc] = {}
        self.misparsed_texts: list[str] = []
        self.script = self.parse_fragment(re.sub(f"[{HEREDOC_MARKER}{HERE_STRING_MARKER}]", "\ufffd", text))

    def parse_fragment(self, text: str) -> Script:
        """Parse `text`, which is the whole script or the content of a substitution."""
        return _TreeConverter(text, self).convert_root()


class _TreeConverter:
    def __init__(self, text: str, script_parser: ScriptParser) -> None:
        source = extract_heredocs(text, script_parser.bash_parser, script_parser.heredocs)
        self._source = script_parser.bash_parser.reparse_pipes_as_semicolons(source)
        self._word_parser = WordParser(self._source, script_parser.parse_fragment)
        self._compound_parser = CompoundParser(self._source, self._parse_script, self._parse_words)
        self._script_parser = script_parser
        self._is_misparsed = self._source.root.has_error

    def convert_root(self) -> Script:
        script = self._parse_script(self._source.root, 0, len(self._source.content))
        if self._is_misparsed:
            self._script_parser.misparsed_texts.append(self._source.content.decode())
        return script

    def _parse_script(self, node: "Node", start: int, end: int) -> Script:
        script: Script = []
        control_operator: str | None = ";"  # Set until the first token of the next command.
        redirect_operator = None  # Set until the redirect's target.
        for token in self._iter_tokens(node, start, end):
            if isinstance(token, str) and token in CONTROL_OPERATORS:
                control_operator = control_operator or CONTROL_OPERATORS[token]
                continue
            if control_operator:
                if control_operator != "|":
                    script.append(Pipeline(control_operator, []))
                script[-1].commands.append(Command([], []))
                control_operator = redirect_operator = None
            commands = script[-1].commands
            if isinstance(token, Command):
                commands[-1] = token  # Discards a preceding `!` or `time`.
            elif isinstance(token, str):
                closes_descriptor = token.endswith("-")
                redirect_operator = None if closes_descriptor else token
            elif redirect_operator:
                commands[-1].redirects.append(self._build_redirect(redirect_operator, token))
                redirect_operator = None
            else:
                commands[-1].words.append(token)
        return script

    def _iter_tokens(self, node: "Node", start: int, end: int) -> Iterator[Token]:
        """Yield the words, operators and compound commands of `node` between the byte offsets `start` and `end`."""
        word_parts: list[WordPart] = []
        for fragment in self._iter_fragments(node, start, end):
            if isinstance(fragment, list):
                word_parts += fragment
                continue
            if isinstance(fragment, str) and fragment in REDIRECT_OPERATORS and _is_file_descriptor(word_parts):
                fragment = _get_unquoted_text(word_parts.pop()) + fragment
            if word_parts:
                yield tuple(word_parts)
                word_parts = []
            if fragment != WORD_SEPARATOR:
                yield fragment
        if word_parts:
            yield tuple(word_parts)

    def _iter_fragments(self, node: "Node", start: int, end: int) -> Iterator[Fragment]:
        """Yield the word parts of `node` between the byte offsets `start` and `end`, and the tokens that end a word."""
        offset = start
        for child in iter_outermost_nodes(node, SIGNIFICANT_NODE_TYPES, start, end):
            preceding_text = self._word_parser.get_text(offset, self._word_parser.get_start_offset(child))
            if child.type == "string":
                preceding_text = re.sub(r"(?<![\\$])\$\Z", "", preceding_text)  # The prefix of `$"…"`.
            yield from _split_unquoted_text(preceding_text)
            offset = child.end_byte
            self._is_misparsed = self._is_misparsed or self._is_misparsed_node(child)
            if child.type != "comment":
                yield self._convert_node(child)
        yield from _split_unquoted_text(self._word_parser.get_text(offset, end))

    def _convert_node(self, node: "Node") -> Fragment:
        is_compound = node.type in COMPOUND_NODE_TYPES
        if node.type == "test_command" or (is_compound and node.children[0].type == "(("):
            return Command([(Text("test"),), (self._word_parser.parse_opaque_expansion(node),)], [])
        if is_compound:
            return Command([], [], self._compound_parser.parse_compound(node))
        if node.type == "array":
            return [Array(self._parse_words(node, node.start_byte + 1, node.end_byte - 1))]
        if node.type in WORD_PART_NODE_TYPES:
            return list(self._word_parser.parse_node(node))
        if node.type == ";" and self._source.get_text(node) == "|":
            return "|"  # See `BashParser.reparse_pipes_as_semicolons`.
        return node.type

    def _is_misparsed_node(self, node: "Node") -> bool:
        """Return whether `node` results from a known grammar bug that leaves no error node in the tree."""
        if node.type == "comment":
            preceding_text = self._word_parser.get_text(max(node.start_byte - 3, 0), node.start_byte)
            return bool(WORD_CONTINUATION_PATTERN.search(preceding_text))
        if node.type == "ansi_c_string":
            return not ANSI_C_STRING_PATTERN.fullmatch(self._source.get_text(node).lstrip("\\\n\t "))
        return False

    def _parse_words(self, node: "Node", start: int, end: int) -> tuple[Word, ...]:
        return tuple(token for token in self._iter_tokens(node, start, end) if not isinstance(token, Command | str))

    def _build_redirect(self, token: str, target: Word) -> Redirect:
        """Return the redirect to `target` for `token`, an operator with an optional file descriptor, such as `2>`."""
        operator = token.lstrip("0123456789")
        default_descriptor = "0" if operator.startswith("<") else "1"
        descriptor = token.removesuffix(operator) or default_descriptor
        target_text = _get_unquoted_text(target[0])
        if heredoc := self._script_parser.heredocs.get(target_text):
            return Redirect(descriptor, "<<", self._word_parser.parse_heredoc(heredoc, self._script_parser.bash_parser))
        if target_text.startswith(HERE_STRING_MARKER):
            first_part = Text(target_text.removeprefix(HERE_STRING_MARKER))
            return Redirect(descriptor, "<<", (first_part, *target[1:], Text("\n")))
        return Redirect(descriptor, operator, target)


def _split_unquoted_text(text: str) -> Iterator[Fragment]:
    for match in UNQUOTED_TOKEN_PATTERN.finditer(text):
        if match["newline"]:
            yield "\n"
        elif match["whitespace"]:
            yield WORD_SEPARATOR
        else:
            yield list(parse_plain_text(match[0], is_quoted=False))


def _is_file_descriptor(word_parts: list[WordPart]) -> bool:
    return len(word_parts) == 1 and _get_unquoted_text(word_parts[0]).isdigit()


def _get_unquoted_text(part: WordPart) -> str:
    """Return the text of `part`, or "" if it is quoted or an expansion."""
    if isinstance(part, Text) and not part.is_quoted:
        return part.text
    return ""
