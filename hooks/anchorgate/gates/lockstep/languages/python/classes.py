"""Evaluates a Python class to its enum members, or to its constants if it is not an enum."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.node_paths import select_first, select_nodes
from anchorgate.gates.lockstep.evaluator.values import (
    Collection,
    Constant,
    Entry,
    Unknown,
    Value,
    create_enum_entry,
    create_mapping,
    flatten_values,
    get_integer,
    get_string,
)
from anchorgate.gates.lockstep.languages.common.literals import create_name_constant
from anchorgate.gates.lockstep.languages.common.operators import MAX_INTEGER_BITS
from anchorgate.parsers.source.source_file import get_field, get_named_children

INTEGER_ENUM_BASES = {"Enum", "IntEnum", "IntegerChoices"}
DJANGO_CHOICES_BASES = {"TextChoices", "IntegerChoices", "Choices"}
BASES_BY_DATA_TYPE = {"str": {"str", "TextChoices"}, "int": {"int", "IntEnum", "IntegerChoices"}}
MEMBERLESS_BASES = {"str", "int", "float", "object", "ABC"}
RUNTIME_VALUES_REASON = "computes the member values at run time"
NON_MEMBER_TYPES = {"function_definition", "decorated_definition", "class_definition", "pass_statement"}


class ClassNode(NamedTuple):
    """A class definition or a base class expression, with the evaluator of its file."""

    evaluator: ConstantEvaluator
    node: Node


class ClassHierarchy(NamedTuple):
    classes: list[ClassNode]  # The class and its bases that the repository defines, subclass first.
    external_bases: set[str]  # The names of the other bases, except `MEMBERLESS_BASES`.
    is_enum: bool
    data_type: str | None  # "str" or "int" if the enum converts its values to that type.
    ignored_names: set[str]
    constructor: Node | None  # The name node of a method that replaces the declared values.
    value_generator: Node | None  # The name node of `_generate_next_value_`.


def evaluate_class(evaluator: ConstantEvaluator, node: Node) -> Value:
    """Return the members of the class `node`, including those inherited from bases in the repository."""
    hierarchy = _analyze_hierarchy(evaluator, node)
    if hierarchy.external_bases and not hierarchy.is_enum:
        return Unknown(get_field(node, "superclasses") or node, "may add members from an outside package")
    entries: list[Entry] = []
    for owner, statement in _iter_body_statements(hierarchy):
        assignment = statement
        if statement.type == "expression_statement":
            assignment = get_named_children(statement)[0]
        if assignment.type in ("string", "ellipsis"):
            continue
        name, expression = get_field(assignment, "left"), get_field(assignment, "right")
        if assignment.type != "assignment" or name is None or name.type != "identifier":
            return Unknown(statement, "can define members at run time")
        if expression is None or not _is_member(owner, hierarchy, name, expression):
            continue
        value = _evaluate_member(owner, hierarchy, name, expression, entries)
        if hierarchy.constructor is None:
            value = _convert_to_data_type(value, hierarchy)
        # In a plain class, a collection is usually a list of the other constants.
        if hierarchy.is_enum or not isinstance(value, Collection):
            entries.append(create_enum_entry(Constant(owner.get_text(name), name), value))
    if not entries:
        return Unknown(get_field(node, "name") or node, "has no constants")
    return create_mapping("object", entries)


def _analyze_hierarchy(evaluator: ConstantEvaluator, node: Node) -> ClassHierarchy:
    nodes = list(iter_class_hierarchy(evaluator, node, set()))
    classes = [base for base in nodes if base.node.type == "class_definition"]
    expressions = [base for base in nodes if base.node.type != "class_definition"]
    base_names = {owner.get_simple_name(get_field(base, "value") or base) for owner, base in expressions}
    is_enum = any(name.endswith(("Enum", "Flag", "Choices")) for name in base_names)
    data_types = (name for name, bases in BASES_BY_DATA_TYPE.items() if is_enum and bases & base_names)
    return ClassHierarchy(
        classes=classes,
        external_bases=base_names - MEMBERLESS_BASES,
        is_enum=is_enum,
        data_type=next(data_types, None),
        ignored_names=_list_ignored_names(evaluator, node),
        constructor=_find_constructor(classes),
        value_generator=_find_method(classes, "_generate_next_value_"),
    )


def iter_class_hierarchy(evaluator: ConstantEvaluator, node: Node, visited: set[Node]) -> Iterator[ClassNode]:
    """Yield the class `node`, the definitions of its bases in the repository, and the expressions of other bases."""
    visited.add(node)
    yield ClassNode(evaluator, node)
    for base in select_nodes(node, "superclasses/*"):
        definitions = [definition for definition in evaluator.find_definitions(base) if definition[1].value != node]
        owner, declaration = definitions[0] if definitions else (evaluator, None)
        if declaration is not None and declaration.value is not None and declaration.value.type == "class_definition":
            if declaration.value not in visited:
                yield from iter_class_hierarchy(owner, declaration.value, visited)
        elif base.type != "keyword_argument":
            yield ClassNode(evaluator, base)


def _find_method(classes: list[ClassNode], name: str) -> Node | None:
    """Return the name node of the method `name` in the first of `classes` that defines it."""
    for owner, class_node in classes:
        if declarations := owner.get_declarations_by_scope(name).get(class_node):
            return declarations[0].name
    return None


def _find_constructor(classes: list[ClassNode]) -> Node | None:
    """Return the name node of `__new__`, of an `__init__` that sets `_value_`, or of a `value` property."""
    initializer = _find_method(classes, "__init__")
    if initializer is not None and re.search(rb"\._value_\s*=[^=]", (initializer.parent or initializer).text or b""):
        return initializer
    value_property = _find_method(classes, "value")
    if select_first(value_property, "^/parameters") is not None:
        return value_property
    return _find_method(classes, "__new__")


def _list_ignored_names(evaluator: ConstantEvaluator, node: Node) -> set[str]:
    """Return the names in the `_ignore_` of the class `node`, which is a list or a string of names."""
    declarations = evaluator.get_declarations_by_scope("_ignore_").get(node)
    if not declarations:
        return set()
    names = flatten_values([evaluator.evaluate_declarations(declarations)], node)
    if not isinstance(names, Collection):
        return set()
    return {name for entry in names.entries for name in (get_string(entry.value) or "").replace(",", " ").split()}


def _convert_to_data_type(value: Value, hierarchy: ClassHierarchy) -> Value:
    """Return `value` as the enum's mixin converts it: `(str, Enum)` turns 1 into "1"."""
    if not isinstance(value, Constant):
        return value
    if hierarchy.data_type == "str":
        return value._replace(value=str(value.value))
    if hierarchy.data_type == "int" and re.fullmatch(r"-?\d{1,30}", str(value.value)):
        return value._replace(value=int(str(value.value)))
    return value


def _iter_body_statements(hierarchy: ClassHierarchy) -> Iterator[tuple[ConstantEvaluator, Node]]:
    """Yield the statements that can define members, base classes first."""
    for owner, class_node in reversed(hierarchy.classes):
        for statement in get_named_children(get_field(class_node, "body") or class_node):
            if statement.type not in NON_MEMBER_TYPES:
                yield owner, statement


def _is_member(evaluator: ConstantEvaluator, hierarchy: ClassHierarchy, name: Node, expression: Node) -> bool:
    """Return whether the assignment `name = expression` defines a member."""
    member_name = evaluator.get_text(name)
    if not hierarchy.is_enum:
        return not member_name.startswith("_")
    if member_name in hierarchy.ignored_names:
        return False
    # In an enum `_1D` is a member; only `_sunder_`, `__dunder__` and `__private` names are not.
    if member_name.startswith("__") or (member_name.startswith("_") and member_name.endswith("_")):
        return False
    call = evaluator.match_call(expression)
    return call is None or call.name not in ("nonmember", "property")


def _evaluate_member(
    evaluator: ConstantEvaluator, hierarchy: ClassHierarchy, name: Node, expression: Node, previous_entries: list[Entry]
) -> Value:
    """Return the value of the member `name = expression`, which follows `previous_entries`."""
    member_name = evaluator.get_text(name)
    declarations = evaluator.get_declarations_by_scope(member_name)[evaluator.find_scope(name)]
    value = evaluator.evaluate_declarations(declarations)
    if not hierarchy.is_enum:
        return value
    if hierarchy.constructor is not None:
        return _evaluate_constructed_value(evaluator, hierarchy.constructor, value)
    call = evaluator.match_call(expression)
    if call is None or call.name != "auto":
        if hierarchy.external_bases & DJANGO_CHOICES_BASES and isinstance(value, Collection) and value.entries:
            return value.entries[0].value  # `NAME = value, label`.
        return value
    if hierarchy.value_generator is not None:
        return _evaluate_generated_value(evaluator, hierarchy.value_generator, name)
    value = _evaluate_auto(member_name, hierarchy.external_bases, previous_entries, expression)
    if hierarchy.data_type == "str" and get_integer(value) is not None:
        return Unknown(expression, "generates an integer, but the enum inherits from str")
    return value


def _evaluate_constructed_value(evaluator: ConstantEvaluator, constructor: Node, declared_value: Value) -> Value:
    """Return the `_value_` that the method `constructor` computes from the arguments in `declared_value`."""
    owner, method = evaluator.repository.get_owner(constructor), constructor.parent or constructor
    error = Unknown(constructor, RUNTIME_VALUES_REASON)
    assignments = select_nodes(method, "body/expression_statement/assignment|body/assignment")
    targets = {owner.get_text(select_first(node, "left") or node): node for node in assignments}
    value_assignments = [node for target, node in targets.items() if target.endswith("._value_")]
    if not value_assignments or owner.get_text(method).count("_value_") != 1:
        return error
    arguments = [declared_value]
    if isinstance(declared_value, Collection):
        arguments = [entry.value for entry in declared_value.entries]
    variables = {}
    for index, argument in enumerate(arguments):
        parameter = select_first(method, f"parameters/{index + 1}")  # The first is `cls` or `self`.
        name = select_first(parameter, "name|identifier|.")
        if parameter is None or name is None or "*" in owner.get_text(parameter):
            break
        if len(owner.get_declarations_by_scope(owner.get_text(name)).get(method, ())) == 1:  # It is not reassigned.
            variables[owner.get_text(name)] = argument
    value = owner.evaluate_with_variables(variables, select_first(value_assignments[0], "right"))
    return value if isinstance(value, Constant) else error


def _evaluate_generated_value(evaluator: ConstantEvaluator, generator: Node, name: Node) -> Value:
    """Evaluate a `_generate_next_value_` method whose result depends only on the member's `name`."""
    name_parameter = select_first(generator, "^/parameters/0/identifier|^/parameters/0")
    if name_parameter is None:
        return Unknown(generator, RUNTIME_VALUES_REASON)
    owner = evaluator.repository.get_owner(generator)
    variables = {owner.get_text(name_parameter): create_name_constant(evaluator, name)}
    return_expression = owner.find_return_expression(generator.parent or generator)
    value = owner.evaluate_with_variables(variables, return_expression)
    if not isinstance(value, Constant):
        return Unknown(generator, RUNTIME_VALUES_REASON)
    return value


def _evaluate_auto(member_name: str, bases: set[str], previous_entries: list[Entry], node: Node) -> Value:
    """Evaluate the `auto()` call `node` as the standard library or Django does for an enum with `bases`."""
    if bases == {"StrEnum"}:
        return Constant(member_name.lower(), node)
    if bases == {"TextChoices"}:
        return Constant(member_name, node)
    if bases in ({"Flag"}, {"IntFlag"}):
        return _compute_next_flag(previous_entries, node)
    if bases <= INTEGER_ENUM_BASES:
        return _compute_next_integer(previous_entries, node)
    return Unknown(node)


def _compute_next_flag(previous_entries: list[Entry], node: Node) -> Value:
    """Return the lowest power of two that is greater than all values in `previous_entries`."""
    if len(previous_entries) >= MAX_INTEGER_BITS:
        return Unknown(node)
    max_number = 0
    for entry in previous_entries:
        number = get_integer(entry.value)
        if number is None:
            return Unknown(node)
        max_number = max(max_number, number)
    return Constant(1 << max_number.bit_length(), node)


def _compute_next_integer(previous_entries: list[Entry], node: Node) -> Value:
    """Return the maximum value in `previous_entries` plus one."""
    if not previous_entries:
        return Constant(1, node)
    last_value = previous_entries[-1].value
    last_number = get_integer(last_value)
    if last_number is None:
        return Unknown(node)
    # The result of an `auto()` call is already the maximum. Skipping the search keeps long enums linear.
    if isinstance(last_value, Constant) and last_value.node.type == "call":
        return Constant(last_number + 1, node)
    max_number = max(get_integer(entry.value) or last_number for entry in previous_entries)
    return Constant(max_number + 1, node)
