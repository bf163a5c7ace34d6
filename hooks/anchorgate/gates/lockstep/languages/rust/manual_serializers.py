"""Reads the hand-written `Serialize`, `Display`, `Deserialize` and `FromStr` of an enum, where they are simple."""

import re
from functools import lru_cache
from typing import NamedTuple

from tree_sitter import Node

from anchorgate.core.patterns import compile_lazily
from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.functions import list_decoded_cases
from anchorgate.gates.lockstep.evaluator.node_paths import select_first, select_nodes
from anchorgate.gates.lockstep.evaluator.returns import find_member_result
from anchorgate.gates.lockstep.evaluator.values import Constant, Value, get_string
from anchorgate.gates.lockstep.languages.rust.attributes import parse_attributes
from anchorgate.gates.lockstep.languages.rust.serde import find_implementation, find_string_conversion
from anchorgate.gates.lockstep.languages.rust.strum import evaluate_strum_name

FUNCTION_PATH = "body/function_item"
MAX_STEP_COUNT = 12
ARGUMENT_WRITERS = {"serialize_str", "collect_str", "write_str", "pad"}
RECEIVER_WRITERS = {"serialize", "fmt", "to_string", "to_owned", "into", "as_str", "as_ref"}
CASE_METHODS = {
    **dict.fromkeys(("to_lowercase", "to_ascii_lowercase"), str.lower),
    **dict.fromkeys(("to_uppercase", "to_ascii_uppercase"), str.upper),
}
# Matches the arguments of `write!` or `format!` whose format string is one placeholder, or has none.
FORMAT_PATTERN = compile_lazily(
    r'\(\s*(?:\w+\s*,\s*)?"(?:[^"{}]*|\{(?P<captured>\w*)(?P<debug>:\?)?\})"\s*'
    r"(?:,\s*(?P<variable>\w+)(?:\.(?P<method>\w+)\(\))?\s*)?,?\s*\)"
)


class VariantReader(NamedTuple):
    """Follows the code that writes one `variant` of `enum`. Each method returns None if the code is not understood."""

    evaluator: ConstantEvaluator  # Of the enum's file.
    enum: Node
    variant: Node
    subject: str = "self"  # The variable that holds the variant.

    def read_display(self, step_count: int = 0) -> Value | None:
        if implementation := find_implementation(self.evaluator, _get_name(self.enum), "Display"):
            return self._replace(subject="self").read(select_first(implementation, FUNCTION_PATH), step_count)
        attributes = parse_attributes(self.evaluator, self.enum)
        if "derive.Display" in attributes and b"strum" in self.evaluator.source.content:
            return evaluate_strum_name(self.evaluator, self.variant, attributes)
        return None

    def read(self, node: Node | None, step_count: int = 0) -> Value | None:
        """Return the string that `node`, a function or an expression in any file, writes or returns."""
        if node is None or step_count > MAX_STEP_COUNT:
            return None
        owner = self.evaluator.repository.get_owner(node)
        result = find_member_result(owner, owner.unwrap(node), self.subject, self._get_variant_name())
        if result is None or _has_side_effects(owner, node):
            return None
        return self._read_expression(owner, owner.unwrap(result), step_count + 1)

    def _read_expression(self, owner: ConstantEvaluator, node: Node, step_count: int) -> Value | None:
        if owner.get_text(node) == self.subject:
            return self.read_display(step_count)
        if node.type == "macro_invocation":
            return self._read_format_macro(owner, node, step_count)
        if call := owner.match_call(node):
            if call.name in ARGUMENT_WRITERS and len(call.arguments) == 1:
                return self.read(call.arguments[0], step_count)
            if call.receiver is not None and owner.get_text(owner.unwrap(call.receiver)) == self.subject:
                return self._read_method(call.name, step_count)
            if call.name in RECEIVER_WRITERS:
                return self.read(call.receiver, step_count)
            if call.name in CASE_METHODS and isinstance(text := self.read(call.receiver, step_count), Constant):
                return text._replace(value=CASE_METHODS[call.name](str(text.value)))
        value = owner.evaluate(node)
        if get_string(value) is not None:
            return value
        declarations = owner.resolve(node)
        if node.type == "identifier" and len(declarations) == 1:
            return self.read(declarations[0].value, step_count)
        return None

    def _read_method(self, name: str, step_count: int) -> Value | None:
        if name == "to_string":
            return self.read_display(step_count)
        methods = self.evaluator.get_declarations_by_scope(name).get(self.enum, [])
        if len(methods) != 1:
            return None
        return self._replace(subject="self").read(methods[0].value, step_count)

    def _read_format_macro(self, owner: ConstantEvaluator, node: Node, step_count: int) -> Value | None:
        arguments = select_first(node, "token_tree") or node
        match = FORMAT_PATTERN.fullmatch(owner.get_text(arguments))
        if match is None or owner.get_simple_name(select_first(node, "macro") or node) not in ("write", "format"):
            return None
        if match["captured"] is None:
            return owner.evaluate(select_first(arguments, "string_literal"), node)
        variable = match["captured"] or match["variable"]
        if variable != "self":
            scope = owner.find_scope(node)
            declarations = owner.get_declarations_by_scope(variable or "").get(scope, [])
            if len(declarations) != 1 or match["debug"] or match["method"]:
                return None
            return self.read(declarations[0].value, step_count)
        if not match["debug"]:
            return self._read_method(match["method"] or "to_string", step_count)
        if match["method"] or "derive.Debug" not in parse_attributes(self.evaluator, self.enum):
            return None
        return Constant(self._get_variant_name(), _get_name(self.variant))

    def _get_variant_name(self) -> str:
        return self.evaluator.source.get_name(_get_name(self.variant))


def read_manual_serializer(reader: VariantReader, serializer: Node) -> Value | None:
    """Return the string of the variant, given the result of `find_custom_serializer`."""
    evaluator = reader.evaluator
    owner = evaluator.repository.get_owner(serializer)
    name = owner.get_simple_name(select_first(serializer, "trait|macro") or serializer)
    if name in ("SerializeDisplay", "derive_serialize_from_display"):
        return reader.read_display()
    if name == "Serialize":
        return reader.read(select_first(serializer, FUNCTION_PATH))
    if serializer == parse_attributes(evaluator, reader.enum).get("serde.into"):
        function = select_first(find_string_conversion(evaluator, _get_name(reader.enum)), FUNCTION_PATH)
        parameter = select_first(function, "parameters/0/pattern")
        if parameter is None:
            return None
        return reader._replace(subject=evaluator.repository.get_owner(parameter).get_text(parameter)).read(function)
    decoder = serializer if name == "Deserialize" else None
    if name == "DeserializeFromStr":
        decoder = find_implementation(evaluator, _get_name(reader.enum), "FromStr")
    if decoder is None:
        return None
    strings_by_variant = _index_decoded_strings(evaluator.repository.get_owner(decoder), decoder)
    return strings_by_variant.get(evaluator.source.get_name(_get_name(reader.variant)))


@lru_cache(maxsize=16)
def _index_decoded_strings(evaluator: ConstantEvaluator, decoder: Node) -> dict[str, Value]:
    """Return the first string that `decoder` maps to each variant. A later one is an alias."""
    strings_by_variant: dict[str, Value] = {}
    for pattern, value in list_decoded_cases(evaluator, decoder):
        result_text = evaluator.get_text(select_first(pattern, "^/value") or pattern)
        if match := re.fullmatch(r"(?:Ok\()?(?:\w+::)*(\w+)\)?", result_text):
            strings_by_variant.setdefault(match[1], value)
    return strings_by_variant


def _has_side_effects(evaluator: ConstantEvaluator, node: Node) -> bool:
    """Return whether a statement before the result of the function `node` may write something too."""
    statements = select_nodes(node, "body/expression_statement") if node.type == "function_item" else []
    return any(evaluator.get_text(statement).endswith("?;") for statement in statements)


def _get_name(item: Node) -> Node:
    return select_first(item, "name") or item
