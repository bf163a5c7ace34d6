"""Derives selectors that may select a node, from node types and field names that most grammars share."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.node_paths import select_first
from anchorgate.gates.lockstep.suggest.terms import NAME_WORD
from anchorgate.parsers.source.source_file import SourceFile, get_field, get_named_children, iter_ancestors

FUNCTION_TYPE = re.compile(r"function|method$|method_de|lambda|constructor_de|closure|func_literal")
NON_DECLARATION_TYPE = re.compile(
    r"call|invocation|binary|comparison|argument$|pattern|member_|access|^attribute|parameter|annotation"
)
# Their type may be a union of literals.
TYPED_PARAMETER_TYPES = ("typed_parameter", "typed_default_parameter", "required_parameter", "optional_parameter")
DEFAULT_NAME_FIELDS = ("name", "key", "left", "property")
NAME_FIELDS_BY_TYPE = {"impl_item": ("type",), "let_declaration": ("pattern",)}
NAMED_BY_CHILD_TYPE = re.compile(r"(property|variable)_declaration|const_element|enum_entry|property_element")
COMPARISON_TYPE = re.compile(
    r"switch|match|when|^case$|binary|compar|equality|call|invocation|check|infix|^in_|^is_|macro"
)
OPERAND_LIST_TYPE = re.compile(r"argument|parenthesized|subject|call_suffix|token_tree")
NAME = re.compile(r"[\"':$@]*(#?[^\W\d][\w$]*)[\"':]?$")
REFERENCE = re.compile(r"""[&*(]*([$@]?[^\W\d][\w$]*(?:(?:\??\.|->)\w+|\[:?["']?\w+["']?\]|\((?:["']\w+["'])?\))*)""")
ENUM_FIELD = re.compile(r"\b(?:String|int|Integer|val)\s+(\w+)\s*[;:]")
TRAILING_CALL = re.compile(r"(?:\??\.|->)\w+(?:\([^()]*\))?$")
PATTERN_WORD = re.compile(rf"{NAME_WORD.pattern}|.")
GO_BUILTIN_TYPE = re.compile(r"string|u?int\d*")
TEST_ATTRIBUTE = re.compile(r"#\[\s*(?:cfg\(\s*(?:all\([^()]*)?\btest\b|(?:\w+::)*(?:test|rstest|bench)\b)")
CONSTRUCTOR_NAMES = ("constructor", "__init__")  # An attribute that they assign belongs to the class.
MAX_COMPARISON_DISTANCE = 7  # In tree levels above the value.
MAX_OPERAND_COUNT = 3
MAX_NAME_LENGTH = 200


class CandidateSelector(NamedTuple):
    """The field names are those of `Binding`."""

    within: str | None
    symbol: str | None = None
    tested: str | None = None


class NamedAncestor(NamedTuple):
    name: str
    node: Node
    is_function: bool


def find_named_ancestors(source: SourceFile, node: Node) -> list[NamedAncestor]:
    """Return the declarations that enclose `node`, innermost first. An anonymous function takes the next name."""
    ancestors = []
    is_function = False
    for ancestor in iter_ancestors(node):
        if _is_function(ancestor):
            is_function = True
        if name := get_declared_name(source, ancestor):
            ancestors.append(NamedAncestor(name, ancestor, is_function))
            is_function = False
    return ancestors


def find_outermost_function(node: Node) -> Node | None:
    return next(filter(_is_function, reversed(list(iter_ancestors(node)))), None)


def _is_function(node: Node) -> bool:
    return FUNCTION_TYPE.search(node.type) is not None and "call" not in node.type


def is_test_code(source: SourceFile, ancestors: list[NamedAncestor]) -> bool:
    """Return whether one of `ancestors` is an inline test: a Rust test module, or an annotated test function."""
    return any(_has_test_attribute(source, ancestor.node) for ancestor in ancestors)


def _has_test_attribute(source: SourceFile, node: Node) -> bool:
    if not node.type.endswith("_item"):
        return False
    attribute = node.prev_sibling
    while attribute is not None and (attribute.type == "attribute_item" or attribute.is_extra):
        if TEST_ATTRIBUTE.match(source.get_text(attribute)):
            return True
        attribute = attribute.prev_sibling
    return False


def iter_symbol_selectors(source: SourceFile, ancestors: list[NamedAncestor]) -> Iterator[CandidateSelector]:
    """Yield selectors for `ancestors[0]`, most qualified first, since that is least likely to become ambiguous."""
    # Start at 1: `ancestors[0]` may itself be a function that only returns the values.
    function_indexes = (index for index in range(1, len(ancestors)) if ancestors[index].is_function)
    function_index = next(function_indexes, len(ancestors))
    inner_ancestors, outer_ancestors = ancestors[:function_index], ancestors[function_index:]
    if len(outer_ancestors) > 1 and outer_ancestors[0].name in CONSTRUCTOR_NAMES:
        yield from iter_symbol_selectors(source, inner_ancestors + outer_ancestors[1:])
    names = [ancestor.name for ancestor in reversed(inner_ancestors)]
    symbols = [".".join(names[start:]) for start in range(len(names))]
    if type_name := _get_go_constant_type(source, ancestors[0].node):
        symbols.insert(0, type_name)
    for within in _list_function_selectors(outer_ancestors):
        yield from (CandidateSelector(within, symbol=symbol) for symbol in symbols)


def _get_go_constant_type(source: SourceFile, node: Node) -> str | None:
    """Return `State` for `Open State = "open"` and `Open = State("open")`. The type selects all its constants."""
    if node.type != "const_spec":
        return None
    type_node = select_first(node, "type") or select_first(node, "value/0/function")
    if type_node is None or GO_BUILTIN_TYPE.fullmatch(source.get_text(type_node)):
        return None
    return source.get_text(type_node)


def build_name_pattern(names: list[str]) -> str | None:
    """Return the words that all `names` start and end with, around a `*`, or None if they share none."""
    word_lists = [PATTERN_WORD.findall(name) for name in dict.fromkeys(names)]
    if len(word_lists) < 2:
        return None
    prefix = _find_common_prefix(word_lists)
    suffix = _find_common_prefix([words[len(prefix) :][::-1] for words in word_lists])[::-1]
    if not "".join(prefix + suffix).strip("_"):
        return None
    return "".join([*prefix, "*", *suffix])


def _find_common_prefix(word_lists: list[list[str]]) -> list[str]:
    return [words[0] for words in takewhile(lambda words: len(set(words)) == 1, zip(*word_lists, strict=False))]


def iter_field_selectors(source: SourceFile, ancestors: list[NamedAncestor]) -> Iterator[list[CandidateSelector]]:
    """Yield the selectors for each field of a Java or Kotlin enum, which stores its members' constructor arguments."""
    if len(ancestors) < 2 or ancestors[0].node.type not in ("enum_constant", "enum_entry"):
        return
    member, *outer_ancestors = ancestors
    enum_text = source.get_text(outer_ancestors[0].node)
    for field_name in dict.fromkeys(ENUM_FIELD.findall(enum_text)):
        yield list(iter_symbol_selectors(source, [member._replace(name=field_name), *outer_ancestors]))


def iter_tested_selectors(
    source: SourceFile, node: Node, ancestors: list[NamedAncestor]
) -> Iterator[list[CandidateSelector]]:
    """Yield the `tested` selectors for each expression that `node` may be compared with."""
    for operand in _iter_compared_operands(node):
        match = REFERENCE.match(source.get_text(operand)[:MAX_NAME_LENGTH])
        if match is None:
            continue
        # `kind.lower()` and `kind.equals(…)` test `kind`.
        for tested in dict.fromkeys((TRAILING_CALL.sub("", match[1]), match[1])):
            yield [CandidateSelector(within, tested=tested) for within in _list_function_selectors(ancestors)]


def _list_function_selectors(ancestors: list[NamedAncestor]) -> list[str | None]:
    """Return the `within` values for the outermost function in `ancestors`, least qualified first."""
    function_indexes = [index for index, ancestor in enumerate(ancestors) if ancestor.is_function]
    if not function_indexes:
        return [None]
    names = [ancestor.name for ancestor in ancestors[function_indexes[-1] :]]
    return [".".join(reversed(names[:length])) for length in range(1, len(names) + 1)]


def _iter_compared_operands(node: Node) -> Iterator[Node]:
    child = node
    for ancestor in islice(iter_ancestors(node), MAX_COMPARISON_DISTANCE):
        if COMPARISON_TYPE.search(ancestor.type):
            yield from _iter_operands(ancestor, excluded_node=child)
        child = ancestor


def _iter_operands(comparison: Node, excluded_node: Node) -> Iterator[Node]:
    for operand in get_named_children(comparison)[:MAX_OPERAND_COUNT]:
        if OPERAND_LIST_TYPE.search(operand.type):
            yield from _iter_operands(operand, excluded_node)
        elif operand != excluded_node:
            yield operand


def get_declared_name(source: SourceFile, node: Node) -> str | None:
    """Return the name that `node` declares, or None if it is not a declaration."""
    name_node = _find_name_node(source, node)
    if name_node is None or name_node.end_byte - name_node.start_byte > MAX_NAME_LENGTH:
        return None
    # Both `this.kinds = …` and `kinds: List<String>` declare `kinds`.
    if match := NAME.match(source.get_text(name_node).split(": ")[0].rpartition(".")[2]):
        return match[1]
    return None


def _find_name_node(source: SourceFile, node: Node) -> Node | None:
    if _is_rails_enum(source, node):
        arguments = get_named_children(get_field(node, "arguments") or node)
        if arguments and arguments[0].type == "simple_symbol":
            return arguments[0]
        return None
    if node.type in TYPED_PARAMETER_TYPES and get_field(node, "type"):
        return select_first(node, "name|pattern|0")
    if NON_DECLARATION_TYPE.search(node.type):
        return None
    name_node = get_field(node, *NAME_FIELDS_BY_TYPE.get(node.type, DEFAULT_NAME_FIELDS))
    if name_node is None and NAMED_BY_CHILD_TYPE.search(node.type):
        children = get_named_children(node)
        return next((child for child in children if re.search("name|identifier|variable_decl", child.type)), None)
    return name_node


def _is_rails_enum(source: SourceFile, node: Node) -> bool:
    """Return whether `node` is a call such as `enum :status, […]`."""
    if node.type != "call":
        return False
    method = get_field(node, "method")
    return method is not None and source.get_text(method) == "enum"
