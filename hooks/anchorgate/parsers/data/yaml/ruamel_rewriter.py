"""Rewrites YAML that the native loader rejects as flow style that it accepts, or locates and explains the error."""

import json
from collections.abc import Container, Iterator
from typing import NamedTuple

from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode
from ruamel.yaml.reader import ReaderError

from anchorgate.core.patterns import compile_lazily
from anchorgate.parsers.data.pointers import Pointer
from anchorgate.parsers.data.result import MAX_DEPTH, DepthLimitError, ParseError, create_duplicate_key_error
from anchorgate.parsers.data.yaml.nodes import (
    PLAIN_SCALAR_TAG,
    AliasNode,
    compose_documents,
    get_scalar_text,
    is_merge_key,
    substitute_characters,
    walk_nodes,
)
from anchorgate.parsers.data.yaml.ruamel_errors import (
    UNCLOSED_BRACKET_REASON,
    UNCLOSED_QUOTE_REASON,
    describe_syntax_error,
    is_closed_before_hash,
)

STANDARD_TAG_PREFIX = "tag:yaml.org,2002:"
TYPED_TAGS = {PLAIN_SCALAR_TAG, *(STANDARD_TAG_PREFIX + name for name in ("null", "bool", "int", "float"))}
SUPPORTED_TAGS = {*TYPED_TAGS, *(STANDARD_TAG_PREFIX + name for name in ("str", "seq", "map"))}
# Matches every null, boolean and number, except one with more digits than the native loader supports.
NON_STRING_CANDIDATE = compile_lazily(r"~|[-+]?[a-zA-Z0-9.][a-zA-Z0-9.+-]{0,1999}")
SECOND_DOCUMENT_MESSAGE = "second YAML document; a file must contain only one"


class YamlSyntaxError(Exception):
    """The text has an unrecoverable syntax error at `offset`."""

    def __init__(self, message: str, offset: int) -> None:
        self.message = message
        self.offset = offset

    @property
    def is_unclosed(self) -> bool:
        """Whether a quote or bracket is open, so that more text could make the document valid."""
        return self.message.endswith((UNCLOSED_QUOTE_REASON, UNCLOSED_BRACKET_REASON))


class Rewrite(NamedTuple):
    text: str
    errors: list[ParseError]  # Recoverable errors, at their offsets in the original text.


def rewrite_document(text: str) -> Rewrite:
    """Return the whole document `text` on one line, or raise `YamlSyntaxError`."""
    root = parse_document(text, ())
    if root is None:
        return Rewrite("null", [])
    writer = FlowWriter()
    return Rewrite(writer.write_value(root, ()), writer.errors)


def parse_document(text: str, external_anchors: Container[str]) -> Node | None:
    """Return the root node, or None if `text` is empty. Raise `YamlSyntaxError` if it is invalid."""
    try:
        roots = compose_documents(text)
    except MarkedYAMLError as error:
        reason, offset = describe_syntax_error(error, substitute_characters(text))
        raise YamlSyntaxError(f"not valid YAML: {reason}", offset) from None
    except ReaderError as error:
        message = f"not valid YAML: the character U+{error.character:04X} is not allowed"
        raise YamlSyntaxError(message, error.position) from None
    except (YAMLError, ValueError, AssertionError) as error:  # An escape beyond Unicode, or an unknown %YAML version.
        raise YamlSyntaxError(f"not valid YAML: {error}", 0) from None
    if not roots:
        return None
    if len(roots) > 1:
        raise YamlSyntaxError(SECOND_DOCUMENT_MESSAGE, roots[1].start_mark.index)
    for node in walk_nodes(roots[0]):
        if is_closed_before_hash(node, text):
            raise YamlSyntaxError(f"not valid YAML: {UNCLOSED_QUOTE_REASON}", node.start_mark.index)
        if isinstance(node, AliasNode) and node.target is None and node.value not in external_anchors:
            raise YamlSyntaxError(f"not valid YAML: undefined alias *{node.value}", node.start_mark.index)
    return roots[0]


class FlowWriter:
    """Serializes nodes in flow style, with their anchors and aliases, and collects their `errors`."""

    def __init__(self) -> None:
        self.errors: list[ParseError] = []

    def write_value(self, node: Node, pointer: Pointer) -> str:
        if isinstance(node, AliasNode):
            return f"*{node.value} "
        if len(pointer) > MAX_DEPTH + 1:
            raise DepthLimitError
        properties = self._write_properties(node, pointer)
        if isinstance(node, ScalarNode):
            return properties + _write_scalar(node)
        entries = ", ".join(self.write_entries(node, pointer))
        if isinstance(node, SequenceNode):
            return f"{properties}[{entries}]"
        return f"{properties}{{{entries}}}"

    def write_entries(self, collection: Node, pointer: Pointer) -> Iterator[str]:
        """Yield each item of a list, or each `key: value` of a mapping."""
        if isinstance(collection, MappingNode):
            return self._write_pairs(collection, pointer)
        return (self.write_value(item, (*pointer, index)) for index, item in enumerate(collection.value))

    def _write_pairs(self, mapping: MappingNode, pointer: Pointer) -> Iterator[str]:
        first_key_offsets: dict[str, int] = {}
        for key, value in mapping.value:
            offset = key.start_mark.index
            if message := _describe_invalid_key(key):
                self.errors.append(ParseError(message, offset, pointer=pointer))
                continue
            name = get_scalar_text(getattr(key, "target", None) or key)
            first_key_offset = first_key_offsets.setdefault(name, offset)
            if first_key_offset != offset:
                self.errors.append(create_duplicate_key_error(name, offset, first_key_offset, pointer))
            yield f"{self._write_key(key, name, pointer)}: {self.write_value(value, (*pointer, name))}"

    def _write_key(self, key: Node, name: str, pointer: Pointer) -> str:
        if is_merge_key(key):
            return name
        if not isinstance(key, AliasNode):
            return self._write_properties(key, (*pointer, name)) + _quote_text(name)
        if key.target is None:
            return self.write_value(key, pointer)
        return _quote_text(name)

    def _write_properties(self, node: Node, pointer: Pointer) -> str:
        """Return the anchor of `node`, or "". Its tag is checked and omitted."""
        tag = str(node.tag)
        if tag not in SUPPORTED_TAGS:
            message = f"unsupported YAML tag {tag.replace(STANDARD_TAG_PREFIX, '!!')}; only JSON's types are allowed"
            self.errors.append(ParseError(message, node.start_mark.index, pointer=pointer))
        if node.anchor:
            return f"&{node.anchor} "
        return ""


def _describe_invalid_key(key: Node) -> str | None:
    if not isinstance(getattr(key, "target", None) or key, ScalarNode):
        return "a key must be a string; if this is a {{placeholder}}, put it in quotes"
    if key.tag == PLAIN_SCALAR_TAG and not key.value:
        return 'missing key before ":"'
    return None


def _write_scalar(scalar: ScalarNode) -> str:
    text = get_scalar_text(scalar)
    if scalar.tag not in TYPED_TAGS:
        return _quote_text(text)
    if not text:
        return "null"
    if NON_STRING_CANDIDATE.fullmatch(text):
        return text
    return _quote_text(text)


def _quote_text(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
