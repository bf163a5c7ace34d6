"""YAML as ruamel nodes, which carry source positions."""

import warnings
from collections.abc import Iterator
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.composer import Composer
from ruamel.yaml.docinfo import DocInfo
from ruamel.yaml.events import AliasEvent, ScalarEvent
from ruamel.yaml.nodes import Node, ScalarNode, SequenceNode
from ruamel.yaml.resolver import VersionedResolver
from ruamel.yaml.scanner import Scanner
from ruamel.yaml.tag import Tag

from anchorgate.core.patterns import compile_lazily

PLAIN_SCALAR_TAG = "?"
INLINE_WHITESPACE = compile_lazily(r"[ \t]*+")
LINE_BREAKS = "\r\n"
PRIVATE_USE_START = 0xF0000
SUBSTITUTES = {
    code: PRIVATE_USE_START + index for index, code in enumerate((*range(0x7F, 0xA0), 0x2028, 0x2029, 0xFFFE, 0xFFFF))
}
ORIGINALS = {substitute: code for code, substitute in SUBSTITUTES.items()}


class _PlainScalarResolver(VersionedResolver):
    """Leaves plain scalars untyped, so that only the YAML 1.2 core schema determines their type."""

    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        if kind is ScalarNode and implicit[0]:
            return Tag(suffix=PLAIN_SCALAR_TAG)
        return super().resolve(kind, value, implicit)


class _TabTolerantScanner(Scanner):
    """Accepts tabs between words and tokens, which ruamel rejects. YAML forbids a tab only as indentation."""

    def scan_to_next_token(self) -> None:
        super().scan_to_next_token()
        while self.reader.peek() == "\t" and not self._is_in_indentation():
            self.reader.forward(len(self._peek_whitespace()))
            super().scan_to_next_token()

    def scan_plain_spaces(self, indent: Any, start_mark: Any) -> Any:
        whitespace = self._peek_whitespace()
        self.reader.forward(len(whitespace))
        if self.reader.peek() in LINE_BREAKS:
            return super().scan_plain_spaces(indent, start_mark)
        if not whitespace:
            return []
        return [whitespace]

    def _is_in_indentation(self) -> bool:
        reader = self.reader
        if not INLINE_WHITESPACE.fullmatch(reader.buffer, reader.pointer - reader.column, reader.pointer):
            return False
        next_character = reader.peek(len(self._peek_whitespace()))
        return next_character not in f"#\0{LINE_BREAKS}"

    def _peek_whitespace(self) -> str:
        match = INLINE_WHITESPACE.match(self.reader.buffer, self.reader.pointer)
        assert match  # The pattern matches the empty string.
        return match[0]


class _LenientScanner(_TabTolerantScanner):
    """Also accepts `{key:[]}` and `{key:{}}`. YAML requires a space, but PyYAML, js-yaml and SnakeYAML do not."""

    def scan_plain(self) -> Any:
        token = super().scan_plain()
        reader = self.reader
        if self.flow_level and self._is_colon_before_bracket(reader.pointer - 1):
            # The colon is not part of the key, so the reader moves back to it.
            reader.pointer -= 1
            reader.index -= 1
            reader.column -= 1
            token.value = token.value.removesuffix(":").rstrip()
            token.end_mark = reader.get_mark()
        return token

    def check_value(self) -> Any:
        return (self.flow_level and self._is_colon_before_bracket(self.reader.pointer)) or super().check_value()

    def _is_colon_before_bracket(self, offset: int) -> bool:
        return bool(self.reader.buffer.startswith((":[", ":{"), offset))


class AliasNode(ScalarNode):
    """An alias, whose `value` is its name. `target` is None if its anchor is not in the parsed text."""

    target: Node | None


class _AliasPreservingComposer(Composer):
    """Leaves aliases unresolved, so that one entry of a file can be parsed alone."""

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.parser.check_event(AliasEvent):
            event = self.parser.get_event()
            alias = AliasNode(None, event.anchor, event.start_mark, event.end_mark)
            alias.target = self.anchors.get(event.anchor)
            return alias
        event = self.parser.peek_event()
        if event.tag == "!" and isinstance(event, ScalarEvent):  # The non-specific tag makes a scalar a string.
            event.implicit = (False, True)
        return super().compose_node(parent, index)


def create_parser() -> YAML:
    """Return a ruamel parser that accepts tabs and leaves plain scalars untyped."""
    # The C extension rejects valid YAML such as `[read:pets, write:pets]`.
    parser = YAML(typ="safe", pure=True)
    parser.Resolver = _PlainScalarResolver
    parser.Scanner = _LenientScanner
    parser.Composer = _AliasPreservingComposer
    return parser


def substitute_characters(text: str) -> str:
    """Return `text` with a private-use substitute for each character that ruamel rejects or reads as a line break."""
    return text.translate(SUBSTITUTES)


def get_scalar_text(scalar: Node) -> str:
    """Return the value of `scalar`, with the original characters restored and surrogate pairs combined."""
    text: str = scalar.value.translate(ORIGINALS)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def compose_documents(text: str, start: int = 0) -> list[Node]:
    """Return the root node of each non-empty document in `text`, which begins at offset `start` in its file."""
    parser = create_parser()
    parser.doc_infos.append(DocInfo())
    parser.get_constructor_parser(substitute_characters(text))
    parser.reader.index = start
    roots = []
    with warnings.catch_warnings(action="ignore"):  # ruamel warns about a redefined anchor, which is valid.
        while parser.composer.check_node():
            roots.append(parser.composer.get_node())
    return [root for root in roots if root.value != "" or root.style]


def is_merge_key(key: Node) -> bool:
    return key.tag == PLAIN_SCALAR_TAG and key.value == "<<"


def get_child_nodes(node: Node) -> list[Node]:
    """Return the items of a list, or the keys and values of a mapping."""
    if isinstance(node, ScalarNode):
        return []
    if isinstance(node, SequenceNode):
        return list(node.value)
    return [child for pair in node.value for child in pair]


def walk_nodes(node: Node) -> Iterator[Node]:
    """Yield `node` and its descendants in document order, without following aliases."""
    yield node
    for child in get_child_nodes(node):
        yield from walk_nodes(child)
