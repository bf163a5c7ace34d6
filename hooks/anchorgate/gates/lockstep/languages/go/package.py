"""Any file of a Go package can add constants or a serializer to a type."""

import os
from collections.abc import Iterator

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator, Definition
from anchorgate.gates.lockstep.evaluator.language_definition import Declaration
from anchorgate.gates.lockstep.evaluator.node_paths import select_first
from anchorgate.gates.lockstep.evaluator.text_search import TextSearch, find_hits
from anchorgate.gates.lockstep.evaluator.values import (
    SYNTAX_ERROR_REASON,
    Collection,
    Constant,
    Entry,
    Unknown,
    Value,
    create_enum_entry,
    create_mapping,
)
from anchorgate.gates.lockstep.languages.common.enums import create_serializer_error
from anchorgate.gates.lockstep.languages.common.literals import create_name_constant
from anchorgate.gates.lockstep.languages.go.constants import index_typed_names
from anchorgate.gates.lockstep.languages.go.marshalers import find_marshaler, read_marshaled_value
from anchorgate.gates.lockstep.languages.go.method_reader import read_method_result
from anchorgate.gates.lockstep.languages.go.package_files import load_package_evaluators
from anchorgate.parsers.source.source_file import get_field

# Matches `Name pkg.Type = …` and `Name = pkg.Type("…")` at the start of a line.
QUALIFIED_CONSTANT_SEARCH = TextSearch(
    (".go",), (b"const",), rb"\n(?:const |\t| {2,4})\w++ ++(?:\w++\.(\w+) +=|= \w++\.(\w+)\([\"`\di])"
)
SERIALIZER_HINT = 'set symbol to the lookup table that the serializer uses, or set take = "names"'


def evaluate_type(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Return the serialized values of the package's constants of the type `node`."""
    name = get_field(node, "name") or node
    if node.type == "type_alias" and (alias_value := evaluator.evaluate_imported(get_field(node, "type") or name)):
        return alias_value
    members = _evaluate_members(evaluator, evaluator.get_text(name), name)
    if not isinstance(members, Collection):
        return members
    marshaler = find_marshaler(evaluator, evaluator.get_text(name))
    if marshaler is None:
        return members
    error = create_serializer_error(evaluator, name, marshaler.declaration.name, SERIALIZER_HINT)
    entries = []
    for key, value in members.entries:
        if key is not None:
            marshaled_value = read_marshaled_value(marshaler, value) if isinstance(value, Constant) else value
            entries.append(create_enum_entry(key, marshaled_value or error))
    return create_mapping("object", entries)


def evaluate_method(evaluator: ConstantEvaluator, declaration: Declaration) -> Value | None:
    """Return the result for each constant if `declaration` is a method, such as `String`, that maps each to a value."""
    if select_first(declaration.value, "receiver") is None or select_first(declaration.value, "parameters/0"):
        return None
    members = _evaluate_members(evaluator, evaluator.get_qualified_name(declaration.name)[0], declaration.name)
    if not isinstance(members, Collection):
        return None
    entries = []
    for key, value in members.entries:
        if not isinstance(value, Constant):
            return None
        result = read_method_result(Definition(evaluator, declaration), value)
        if result is None:
            return None
        entries.append(Entry(key, value._replace(value=result, is_optional=result == "")))
    return create_mapping("object", entries)


def _evaluate_members(evaluator: ConstantEvaluator, type_name: str, error_node: Node) -> Value:
    """Return the package's constants and variables of the type `type_name`, with their declared values."""
    constants, variables = [], []
    for owner in load_package_evaluators(evaluator, type_name):
        typed_names = index_typed_names(owner)
        if typed_names is None:
            return Unknown(error_node, f"is in a package with a file that {SYNTAX_ERROR_REASON}")
        constants += [_evaluate_member(owner, name) for name in typed_names.constants.get(type_name, ())]
        variables += [_evaluate_member(owner, name) for name in typed_names.variables.get(type_name, ())]
    if constants:  # Beside constants, a variable without a constant value holds state.
        variables = [entry for entry in variables if isinstance(entry.value, Constant)]
    if not constants and not variables:
        return Unknown(error_node, "has no constants in this package")
    entries = constants + variables
    values = {entry.value.value for entry in entries if isinstance(entry.value, Constant)}
    names = {entry.key.value for entry in entries if entry.key}
    for key, value in _iter_external_constants(evaluator, type_name):
        if key is None or (isinstance(value, Constant) and value.value in values):
            continue
        while key.value in names:  # Two packages may use one name for different values.
            key = key._replace(value=f"{key.value}_")
        names.add(key.value)
        entries.append(Entry(key, value))
    return create_mapping("object", entries)


def _iter_external_constants(evaluator: ConstantEvaluator, type_name: str) -> Iterator[Entry]:
    """Yield the package-level constants of the type `type_name` that other packages declare."""
    if not type_name[:1].isupper():
        return
    directory = os.path.dirname(evaluator.source.path)
    visited = set()
    for owner, name, _ in find_hits(evaluator, QUALIFIED_CONSTANT_SEARCH, type_name):
        reference = name.parent or name
        qualified_name = owner.get_text(reference)
        if (owner, qualified_name) in visited or (typed_names := index_typed_names(owner)) is None:
            continue
        visited.add((owner, qualified_name))
        definitions = owner.find_definitions(reference)
        if any(os.path.dirname(definition.evaluator.source.path) == directory for definition in definitions):
            yield from (_evaluate_member(owner, constant) for constant in typed_names.constants.get(qualified_name, ()))


def _evaluate_member(evaluator: ConstantEvaluator, name: Node) -> Entry:
    return create_enum_entry(create_name_constant(evaluator, name), evaluator.evaluate(name))
