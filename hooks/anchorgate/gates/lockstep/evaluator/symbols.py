"""Finds the declarations that a binding's `symbol` and `within` name."""

import fnmatch
from functools import lru_cache
from typing import NoReturn

from tree_sitter import Node

from anchorgate.core.findings import Location, RelatedLocation
from anchorgate.core.messages import format_value
from anchorgate.gates.lockstep import rules
from anchorgate.gates.lockstep.case_conversion import CASE_CONVERTERS
from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator, Definition
from anchorgate.gates.lockstep.evaluator.functions import evaluate_function
from anchorgate.gates.lockstep.evaluator.language_definition import Declaration
from anchorgate.gates.lockstep.evaluator.scopes import NAME_SEPARATOR
from anchorgate.gates.lockstep.evaluator.values import (
    Collection,
    Constant,
    Unknown,
    Value,
    create_enum_entry,
    get_entries,
    get_member,
)
from anchorgate.gates.lockstep.value_set import BindingError, create_stale_binding_error
from anchorgate.parsers.source.source_file import contains, get_field, has_syntax_error

MAX_SIMILAR_DECLARATION_COUNT = 3
WILDCARD = "*"


class PathIndex:
    """Finds declarations by their qualified name, or else by a suffix of it, which may include `package_path`."""

    def __init__(self, package_path: list[str]) -> None:
        self._package_path = package_path
        self._exact_matches: dict[tuple[str, ...], list[Declaration]] = {}
        self._suffix_matches: dict[tuple[str, ...], list[Declaration]] = {}

    def add(self, declaration: Declaration, path: list[str]) -> None:
        self._exact_matches.setdefault(tuple(path), []).append(declaration)
        full_path = (*self._package_path, *path)
        for start in range(len(full_path)):
            self._suffix_matches.setdefault(full_path[start:], []).append(declaration)

    def find(self, path: list[str]) -> list[Declaration]:
        return self._exact_matches.get(tuple(path)) or self._suffix_matches.get(tuple(path), [])


def find_function(evaluator: ConstantEvaluator, dotted_name: str) -> Node:
    """Return the function that `dotted_name` names, or raise `BindingError` unless there is exactly one."""
    path = _split_symbol(evaluator, dotted_name)
    matches = _index_functions(evaluator, path[-1]).find(path)
    function = _require_single_declaration(evaluator, matches, f"function {dotted_name}", path[-1])
    return function.value or evaluator.source.root


def find_symbol(evaluator: ConstantEvaluator, symbol: str, search_root: Node) -> Declaration:
    """Return the declaration of `symbol`, or raise `BindingError`. Of a merged interface, it is the first."""
    path = _split_symbol(evaluator, symbol)
    declarations = _find_declarations(evaluator, path, search_root)
    # A constructor has the name of its class, and a C# type may share its name with a property.
    declarations = [item for item in declarations if evaluator.is_container(item.value)] or declarations
    is_interface = any(item.value and item.value.type == "interface_declaration" for item in declarations)
    if is_interface and len({item.scope for item in declarations}) == 1:
        return declarations[0]
    return _require_single_declaration(evaluator, declarations, symbol, path[-1])


def evaluate_symbol(evaluator: ConstantEvaluator, symbol: str, search_root: Node) -> tuple[Node, Value]:
    """Return the name node and the value of `symbol` in `search_root`, or raise `BindingError`.

    The longest declared prefix of `symbol` selects the declaration. The remaining segments are keys into its value.
    """
    path = _split_symbol(evaluator, symbol)
    if WILDCARD in path[-1]:
        return _evaluate_name_pattern(evaluator, path, search_root)
    declarations: list[Declaration] = []
    for prefix_length in range(len(path), 0, -1):
        if declarations := _find_declarations(evaluator, path[:prefix_length], search_root):
            break
    if not declarations and (reexport := _find_reexport(evaluator, path[0], search_root)):
        evaluator, declarations = reexport.evaluator, [reexport.declaration]
    declarations = _drop_equivalent_type_alias(evaluator, declarations)
    declaration = _require_single_declaration(evaluator, declarations, symbol, path[-1])
    keys = path[prefix_length:]
    function = declaration.value if keys and _is_function_valued(evaluator, declaration) else None
    if function is not None and _find_local_declarations(evaluator, keys[:1], function):
        return evaluate_symbol(evaluator, ".".join(keys), function)
    value = _evaluate_declaration(evaluator, declaration)
    for key in keys:
        member = get_member(value, key)
        # A member of a container is a declaration, so it would have matched a longer prefix.
        if member is None or (evaluator.is_container(declaration.value) and isinstance(value, Unknown)):
            location = evaluator.source.get_location(declaration.name)
            raise create_stale_binding_error(f"cannot resolve {symbol}: there is no member {key}", location)
        value = member
    return declaration.name, value


def _find_reexport(evaluator: ConstantEvaluator, name: str, search_root: Node) -> Definition | None:
    """Return the only definition that the file exports as `name` without declaring it."""
    imports_module = evaluator.definition.imports_module
    if imports_module is None or search_root != evaluator.source.root:
        return None
    definitions = evaluator.repository.get_import_resolver(imports_module).find_reexports(evaluator, name)
    return definitions[0] if len(definitions) == 1 else None


def _evaluate_name_pattern(evaluator: ConstantEvaluator, path: list[str], search_root: Node) -> tuple[Node, Value]:
    """Return the first name and the values of the scalar constants whose name matches the last segment of `path`."""
    *qualifiers, pattern = path
    members = []
    for name in fnmatch.filter(evaluator.list_words(), pattern.replace("[", "[[]")):
        for declaration in _find_declarations(evaluator, [*qualifiers, name], search_root):
            is_type = declaration.name.type == "type_identifier" or evaluator.is_container(declaration.value)
            if is_type or declaration.value is None or _is_function_valued(evaluator, declaration):
                continue
            value = evaluator.evaluate_declarations([declaration])
            if not isinstance(value, Collection):
                members.append((declaration.name, value))
    if not members:
        raise create_stale_binding_error(f"no constant in this file matches {pattern}", Location(evaluator.source.path))
    entries = (create_enum_entry(Constant(evaluator.source.get_name(name), name), value) for name, value in members)
    return members[0][0], Collection("object", tuple(entries))


def _evaluate_declaration(evaluator: ConstantEvaluator, declaration: Declaration) -> Value:
    """Return what a binding to `declaration` compares. A parameter stands for its type."""
    declared_value = evaluator.evaluate_declarations([declaration])
    if (symbol_value := evaluator.definition.evaluate_symbol(evaluator, declaration)) is not None:
        return symbol_value
    if declaration.value is not None and evaluator.is_function(declaration):
        return evaluate_function(evaluator, declaration.value, declaration.name)
    parent = declaration.name.parent or declaration.name
    if "parameter" in parent.type and (annotation := get_field(parent, "type")):
        return evaluator.evaluate(annotation)
    return declared_value


def _drop_equivalent_type_alias(evaluator: ConstantEvaluator, declarations: list[Declaration]) -> list[Declaration]:
    """Keep only the constant if `declarations` are a TypeScript type alias and a constant with the same values."""
    if len(declarations) != 2:
        return declarations
    first, second = declarations
    node_types = {(declaration.name.parent or declaration.name).type for declaration in declarations}
    if node_types != {"type_alias_declaration", "variable_declarator"} or first.scope != second.scope:
        return declarations
    first_values = _get_scalar_values(evaluator, first)
    if first_values is None or first_values != _get_scalar_values(evaluator, second):
        return declarations
    return [declaration for declaration in declarations if declaration.name.type == "identifier"]


def _get_scalar_values(evaluator: ConstantEvaluator, declaration: Declaration) -> set[object] | None:
    """Return the values of `declaration`, or None unless it is a collection of constants."""
    entries = get_entries(evaluator.evaluate_declarations([declaration]), declaration.name)
    if isinstance(entries, Unknown):
        return None
    constants = [entry.value for entry in entries if isinstance(entry.value, Constant)]
    if len(constants) < len(entries):
        return None
    return {constant.value for constant in constants}


def _split_symbol(evaluator: ConstantEvaluator, dotted_name: str) -> list[str]:
    names = NAME_SEPARATOR.split(dotted_name.strip().lstrip("\\:"))
    if not all(names):
        message = f"invalid name {format_value(dotted_name)}: expected an identifier before and after each dot"
        raise create_stale_binding_error(message, Location(evaluator.source.path))
    if evaluator.source.language.name == "php":
        return [name.lstrip("$") for name in names]
    return names


def _find_declarations(evaluator: ConstantEvaluator, path: list[str], search_root: Node) -> list[Declaration]:
    """Return the declarations whose qualified name is `path`, or if there are none, ends with `path`."""
    if search_root != evaluator.source.root:
        return _find_local_declarations(evaluator, path, search_root)
    return _index_symbols(evaluator, path[-1]).find(path)


@lru_cache(maxsize=256)
def _index_symbols(evaluator: ConstantEvaluator, name: str) -> PathIndex:
    """Index the declarations of `name` that are not local."""
    index = PathIndex(evaluator.get_package_path())
    for declaration in evaluator.list_declarations(name):
        if declaration.scope == evaluator.source.root or evaluator.is_container(declaration.scope):
            index.add(declaration, _get_member_path(evaluator, declaration))
    return index


@lru_cache(maxsize=256)
def _index_functions(evaluator: ConstantEvaluator, name: str) -> PathIndex:
    index = PathIndex([])
    for declaration in map(evaluator.find_declaration, evaluator.source.find_occurrences(name)):
        if declaration is not None and _is_function_valued(evaluator, declaration):
            index.add(declaration, evaluator.get_qualified_name(declaration.name))
    return index


def _find_local_declarations(evaluator: ConstantEvaluator, path: list[str], function: Node) -> list[Declaration]:
    """Return the local variables of `function` that match `path`, or if there are none, the members declared in it."""
    variables, members = [], []
    for declaration in evaluator.list_declarations(path[-1]):
        if not contains(function, declaration.name) or declaration.value == function:
            continue
        if len(path) == 1 and not declaration.is_member:
            variables.append(declaration)
        elif evaluator.is_container(declaration.scope):
            members.append(declaration)
    return variables or [member for member in members if _has_suffix(evaluator.get_qualified_name(member.name), path)]


def _get_member_path(evaluator: ConstantEvaluator, declaration: Declaration) -> list[str]:
    """Return the qualified name of `declaration`.

    A field that a constructor assigns belongs to the class. A method declared outside its type belongs to that type.
    """
    if evaluator.is_container(declaration.value) or evaluator.is_function(declaration):
        return evaluator.get_qualified_name(declaration.name)
    return evaluator.get_qualified_name(declaration.name, declaration.scope)


def _is_function_valued(evaluator: ConstantEvaluator, declaration: Declaration) -> bool:
    """Return whether `declaration` is a function, possibly wrapped as in `const save = withAuth(async () => …)`."""
    function_types = evaluator.scope_syntax.function_types
    value = declaration.value and evaluator.unwrap(declaration.value)
    while call := evaluator.match_call(value):
        arguments = map(evaluator.unwrap, reversed(call.arguments))
        value = next((node for node in arguments if node.type in function_types or evaluator.match_call(node)), None)
    return value is not None and value.type in function_types


def _has_suffix(path: list[str], suffix: list[str]) -> bool:
    return path[-len(suffix) :] == suffix


def _require_single_declaration(
    evaluator: ConstantEvaluator, declarations: list[Declaration], label: str, simple_name: str
) -> Declaration:
    """Return the only element of `declarations`, or raise a `BindingError` whose message starts with `label`."""
    if not declarations:
        _raise_not_found_error(evaluator, label, simple_name)
    if len(declarations) == 1:
        return declarations[0]
    first, second = declarations[:2]
    hint = None
    if first.scope != second.scope:
        hint = f"use a qualified name, such as {'.'.join(evaluator.get_qualified_name(first.name))}"
    raise BindingError(
        rules.UNREADABLE_VALUES.create_finding(
            f"{label} is defined more than once, so its values are ambiguous",
            evaluator.source.get_location(second.name),
            related=(RelatedLocation(evaluator.source.get_location(first.name), "also defined here"),),
            hint=hint,
        )
    )


def _raise_not_found_error(evaluator: ConstantEvaluator, label: str, simple_name: str) -> NoReturn:
    source = evaluator.source
    message = f"{label} not found in this file"
    if has_syntax_error(source.root):
        message += ", or a syntax error hides it"
    related_locations = (
        RelatedLocation(source.get_location(declaration.name), _describe_declaration(evaluator, declaration))
        for declaration in _find_similar_declarations(evaluator, simple_name)[:MAX_SIMILAR_DECLARATION_COUNT]
    )
    raise create_stale_binding_error(message, Location(source.path), *related_locations)


def _find_similar_declarations(evaluator: ConstantEvaluator, name: str) -> list[Declaration]:
    """Return the declarations of `name` in any scope, or else of its case variants, such as `Status` for `STATUS`."""
    if declarations := evaluator.list_declarations(name):
        return declarations
    variants = dict.fromkeys(convert(name) for convert in CASE_CONVERTERS.values())
    return [declaration for variant in variants for declaration in evaluator.list_declarations(variant)]


def _describe_declaration(evaluator: ConstantEvaluator, declaration: Declaration) -> str:
    path = evaluator.get_qualified_name(declaration.name)
    *qualifiers, name = path
    if qualifiers and not declaration.is_member and declaration.scope != evaluator.source.root:
        return f'{name} is a local variable; to bind it, set within = "{".".join(qualifiers)}"'
    return f"{'.'.join(path)} is defined here"
