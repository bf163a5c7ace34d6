"""Go's enum idiom: a named type evaluates to the constants of that type."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.language_definition import Declaration
from anchorgate.gates.lockstep.evaluator.node_paths import select_first, select_nodes
from anchorgate.gates.lockstep.evaluator.scopes import NameResolver
from anchorgate.gates.lockstep.evaluator.values import (
    Constant,
    Value,
)
from anchorgate.parsers.source.source_file import get_field


class ConstantSpec(NamedTuple):
    iota: int
    type_node: Node | None
    expression: Node | None


class TypedNames(NamedTuple):
    """Name nodes, by the name of their type."""

    constants: dict[str, list[Node]]
    variables: dict[str, list[Node]]


@lru_cache(maxsize=16)
def _parse_const_group(group: Node) -> dict[Node, ConstantSpec]:
    """Map each name in the `const` declaration `group` to its spec. A line without a value repeats the previous one."""
    specs_by_name: dict[Node, ConstantSpec] = {}
    last_explicit_spec = group
    for iota, spec in enumerate(select_nodes(group, "const_spec")):
        if get_field(spec, "value"):
            last_explicit_spec = spec
        expressions = iter(select_nodes(last_explicit_spec, "value/*"))
        for name in select_nodes(spec, "name"):
            specs_by_name[name] = ConstantSpec(iota, get_field(last_explicit_spec, "type"), next(expressions, None))
    return specs_by_name


def evaluate_identifier(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Evaluate a name. The name in a `const` declaration evaluates to its expression, with `iota` bound."""
    parent = node.parent
    if parent is None or parent.type != "const_spec" or parent.parent is None:
        return evaluator.evaluate_reference(node)
    spec = _parse_const_group(parent.parent).get(node)
    if spec is None:
        return evaluator.evaluate_reference(node)
    value = evaluator.evaluate_with_variables({"iota": Constant(spec.iota, node)}, spec.expression, node)
    if not isinstance(value, Constant):
        return value
    return Constant(value.value, node, evaluator.get_text(node))


@lru_cache(maxsize=256)
def index_typed_names(evaluator: ConstantEvaluator) -> TypedNames | None:
    """Return the file's package-level names by type, or None if a syntax error may hide one."""
    root = evaluator.source.root
    if evaluator.has_structural_error(root):
        return None
    typed_names = TypedNames(defaultdict(list), defaultdict(list))
    types_by_constant: dict[str, str] = {}
    for group in select_nodes(root, "const_declaration"):
        type_name = ""
        for name_node, spec in _parse_const_group(group).items():
            name = evaluator.get_text(name_node)
            # In `StateA State = "a"; StateB = "b"`, `StateB` is untyped, but omitting the type is a common mistake.
            is_string = spec.expression is not None and spec.expression.type.endswith("string_literal")
            is_type_omitted = spec.type_node is None and is_string and name.startswith(type_name)
            if not is_type_omitted:
                type_source = _get_type_source(evaluator, spec.type_node, spec.expression)
                type_name = types_by_constant.get(type_source, type_source)
            types_by_constant[name] = type_name
            if name != "_":
                typed_names.constants[type_name].append(name_node)
    for path in ("var_declaration/var_spec", "var_declaration/var_spec_list/var_spec"):
        for variable in select_nodes(root, path):
            type_name = _get_type_source(evaluator, get_field(variable, "type"), select_first(variable, "value/0"))
            names = select_nodes(variable, "name")
            typed_names.variables[type_name] += (name for name in names if evaluator.get_text(name) != "_")
    return typed_names


def _get_type_source(evaluator: ConstantEvaluator, type_node: Node | None, expression: Node | None) -> str:
    """Return the text that determines a type: `type_node`, `Status` in `Status("open")`, or `Last` in `Last + 1`."""
    node = type_node or select_first(expression, "function|left|.")
    if node is None:
        return ""
    return evaluator.get_text(node)


def find_declaration(resolver: NameResolver, name: Node) -> Declaration | None:
    """Return the declaration that `name` introduces, if any.

    If another file of the package declares a type, its first use in a `const` spec is its declaration in this file.
    """
    if name.type != "type_identifier" or not _is_in_const_spec(name):
        return resolver.find_declaration_in_table(name)
    occurrences = resolver.source.find_occurrences(resolver.get_text(name))
    is_first_use = name == next(filter(_is_in_const_spec, occurrences))
    if not is_first_use or any(map(resolver.find_declaration_in_table, occurrences)):
        return None
    return Declaration(name, resolver.source.root, name)


def _is_in_const_spec(node: Node) -> bool:
    return node.parent is not None and node.parent.type == "const_spec"
