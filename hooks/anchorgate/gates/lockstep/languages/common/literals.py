"""Evaluators for string, number and keyword literals."""

import re
import sys
from collections.abc import Callable

from tree_sitter import Node

from anchorgate.core.patterns import compile_lazily
from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.language_definition import NodeEvaluator
from anchorgate.gates.lockstep.evaluator.values import Constant, Unknown, Value, get_string
from anchorgate.parsers.source.source_file import get_named_children

MAX_STRING_LENGTH = 10_000
MAX_NUMBER_LENGTH = 100
NOT_JSON_REASON = "is not a JSON value"
BOOLEAN_KEYWORDS = {"true": True, "false": False}
ESCAPE_PATTERN = compile_lazily(
    r"\\(?:u\{([\da-fA-F]+)\}|u([\da-fA-F]{4})|U([\da-fA-F]{8})|x([\da-fA-F]{2})|([0-7]{1,3})|(.))", re.DOTALL
)
ESCAPED_CHARACTERS = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "\n": ""}
TEXT_TYPE_SUFFIXES = ("content", "fragment", "_text", "escape_sequence", "escaped_char")
DELIMITER_TYPE_SUFFIXES = ("_start", "_end", "_brace", "_quote", "_encoding")
# The group is the number without its type suffix.
NUMBER_PATTERN = compile_lazily(r"(0x[\da-f]+|0b[01]+|0o[0-7]+|\d*\.?\d*(?:e[-+]?\d+)?)(?:[iuf](?:\d+|size)|[lundfm]*)")


def decode_escapes(text: str) -> str:
    """Return `text` with its backslash escapes decoded."""
    decoded_text = ESCAPE_PATTERN.sub(_decode_escape, text)
    # The round trip combines two escapes that form a surrogate pair.
    return decoded_text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _decode_escape(match: re.Match[str]) -> str:
    *hexadecimal_groups, octal_digits, character = match.groups()
    if character:
        return ESCAPED_CHARACTERS.get(character, character)
    if octal_digits:
        return chr(int(octal_digits, 8))
    code_point = int("".join(filter(None, hexadecimal_groups)), 16)
    return chr(min(code_point, sys.maxunicode))


def decode_single_quoted(text: str) -> str:
    """Return `text` with only its escaped backslashes and single quotes decoded."""
    return re.sub(r"\\([\\'])", r"\1", text)


def create_string_evaluator(decode: Callable[[str], str] = decode_escapes) -> NodeEvaluator:
    """Return an evaluator for strings of text and interpolated string constants. `decode` is applied to the text."""

    def evaluate_string(evaluator: ConstantEvaluator, node: Node) -> Value:
        decoded_text, raw_text = "", ""
        for child in get_named_children(node):
            if child.type.endswith(TEXT_TYPE_SUFFIXES):
                raw_text += evaluator.get_text(child)
            elif not child.type.endswith(DELIMITER_TYPE_SUFFIXES):
                interpolated_text = _evaluate_interpolation(evaluator, child)
                if interpolated_text is None:
                    return Unknown(node)
                decoded_text += decode(raw_text) + interpolated_text
                raw_text = ""
        return create_string_constant(decoded_text + decode(raw_text), node)

    return evaluate_string


def _evaluate_interpolation(evaluator: ConstantEvaluator, node: Node) -> str | None:
    expressions = [child for child in get_named_children(node) if not child.type.endswith(DELIMITER_TYPE_SUFFIXES)]
    if len(expressions) != 1:
        return None
    return get_string(evaluator.evaluate(expressions[0]))


def require_single_line(evaluate_node: NodeEvaluator) -> NodeEvaluator:
    """Wrap `evaluate_node` so that it rejects text blocks, whose indentation rules differ between languages."""

    def evaluate_single_line(evaluator: ConstantEvaluator, node: Node) -> Value:
        if "\n" in evaluator.get_text(node):
            return Unknown(node, "spans several lines")
        return evaluate_node(evaluator, node)

    return evaluate_single_line


def evaluate_character(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Return a character literal as a string. A prefixed literal, such as a byte, is `Unknown`."""
    text = evaluator.get_text(node)
    if not text.startswith("'"):
        return Unknown(node, NOT_JSON_REASON)
    return Constant(decode_escapes(text[1:-1]), node)


def create_string_constant(text: str, node: Node) -> Value:
    """Return `text` as a constant, or `Unknown` if it is longer than `MAX_STRING_LENGTH`."""
    if len(text) > MAX_STRING_LENGTH:
        return Unknown(node, f"exceeds the limit of {MAX_STRING_LENGTH:,} characters")
    return Constant(text, node)


def evaluate_number(evaluator: ConstantEvaluator, node: Node) -> Value:
    text = evaluator.get_text(node).replace("_", "").lower()
    if len(text) > MAX_NUMBER_LENGTH or not (match := NUMBER_PATTERN.fullmatch(text)):
        return Unknown(node, NOT_JSON_REASON)
    try:
        return Constant(_parse_number(match[1]), node)
    except ValueError:
        return Unknown(node, NOT_JSON_REASON)


def _parse_number(digits: str) -> int | float:
    if digits.isdigit():
        return int(digits)
    if digits.startswith(("0x", "0o", "0b")):
        return int(digits, 0)
    return float(digits)


def evaluate_number_or_octal(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Evaluate a number in a language where a leading zero means base 8."""
    if match := re.fullmatch(r"(0[0-7]{1,30})[lL]?", evaluator.get_text(node).replace("_", "")):
        return Constant(int(match[1], 8), node)
    return evaluate_number(evaluator, node)


def evaluate_keyword(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Evaluate `true`, `false` or the language's null keyword."""
    return Constant(BOOLEAN_KEYWORDS.get(evaluator.get_text(node).lower()), node)


def create_name_constant(evaluator: ConstantEvaluator, node: Node) -> Constant:
    """Return the identifier `node` as a string constant."""
    return Constant(evaluator.source.get_name(node), node)
