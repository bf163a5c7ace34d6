"""Evaluates expressions and names statically."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import reduce
from typing import TYPE_CHECKING, NamedTuple

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.language_definition import Call, Declaration, LanguageDefinition, MemberAccess
from anchorgate.gates.lockstep.evaluator.mutation_effects import ANY_KEY
from anchorgate.gates.lockstep.evaluator.mutations import evaluate_final_value
from anchorgate.gates.lockstep.evaluator.scopes import NameResolver
from anchorgate.gates.lockstep.evaluator.values import (
    SYNTAX_ERROR_REASON,
    UNDEFINED_NAME_REASON,
    Collection,
    Constant,
    Unknown,
    Value,
    get_member,
)
from anchorgate.parsers.source.source_file import SourceFile, has_syntax_error, is_identifier

if TYPE_CHECKING:
    from anchorgate.gates.lockstep.evaluator.repository import Repository

STATEMENT_LIST_SUFFIXES = (
    "body",
    "block",
    "body_statement",
    "statements",
    "statement_list",
    "declaration_list",
    "body_declarations",
    "compound_statement",
)
ENUM_MEMBER_TYPES = {"enum_constant", "enum_entry", "enum_variant", "enum_member_declaration", "enum_case"}
CIRCULAR_DEFINITION_REASON = "has a circular definition"


class Definition(NamedTuple):
    """A declaration with the evaluator of its file."""

    evaluator: "ConstantEvaluator"
    declaration: Declaration


class EvaluationFrame(NamedTuple):
    variables: Mapping[str, Value]  # Names that are bound to a value, such as a constructor's parameters.
    cached_values: dict[Node, Value]


class ConstantEvaluator(NameResolver):
    """Evaluates the nodes of one source file, and caches the results."""

    def __init__(self, source: SourceFile, definition: LanguageDefinition, repository: "Repository") -> None:
        super().__init__(source, definition)
        self.repository = repository
        self._cached_values: dict[Declaration | Node, Value] = {}
        self._frame = EvaluationFrame({}, {})
        # Keyed by name node. It is filled in source order, because a member may refer to an earlier one.
        self.enum_member_values: dict[Node, Value] = {}

    def evaluate(self, node: Node | None, enclosing_node: Node | None = None) -> Value:
        """Return the value of `node`. If `node` is None, return an `Unknown` at `enclosing_node`."""
        if node is None:
            return Unknown(enclosing_node or self.source.root)
        if self.is_container(node):
            return self._evaluate_container(node)
        if has_syntax_error(node):
            return Unknown(node, SYNTAX_ERROR_REASON)
        node = self.unwrap(node)
        if node not in self._frame.cached_values:
            evaluate_node = self.definition.node_evaluators.get(node.type, ConstantEvaluator.evaluate_reference)
            self._frame.cached_values[node] = evaluate_node(self, node)
        return self._frame.cached_values[node]

    def evaluate_with_variables(
        self, variables: Mapping[str, Value], node: Node | None, enclosing_node: Node | None = None
    ) -> Value:
        """Return the value of `node` with the names in `variables` bound to their values."""
        with self._enter_frame(variables):
            return self.evaluate(node, enclosing_node)

    def has_variables(self) -> bool:
        """Return whether the current evaluation is inside `evaluate_with_variables`."""
        return bool(self._frame.variables)

    def evaluate_reference(self, node: Node) -> Value:
        """Return the value of a call, a member access or a name. Any other `node` is `Unknown`."""
        call = self.match_call(node)
        if call and self._is_variable_getter(call):
            if call.arguments:
                return Unknown(node)
            return self._frame.variables[call.name]
        if call and (result := self._evaluate_call(call)) is not None:
            return result
        access = self.match_access(node)
        if access and not (call and call.arguments):
            return self._evaluate_member(node, access)
        if not is_identifier(node):
            return Unknown(node)
        name = self.source.get_name(node)
        if name in self._frame.variables:
            return self._frame.variables[name]
        declarations = self.resolve(node)
        # The reference decides which of a module's type and constant an import stands for.
        may_be_imported = all(declaration.value is None and not declaration.is_member for declaration in declarations)
        if may_be_imported and (value := self.evaluate_imported(node)):
            return value
        if declarations:
            return self.evaluate_declarations(declarations)
        return Unknown(node, UNDEFINED_NAME_REASON)

    def find_definitions(self, node: Node, *member_names: str) -> list[Definition]:
        """Return the declarations, in any file of the repository, that `node.member_names` refers to.

        `node` is a name, a qualified name or a type reference, whose type arguments are ignored. Imports and
        re-exports are followed. The list is empty for a name from an outside package. It has several entries for
        an ambiguous name, and for a C# partial class.
        """
        if self.definition.imports_module is None:
            declarations = reduce(self.find_members, member_names, self.resolve(node))
            return [Definition(self, declaration) for declaration in declarations]
        resolver = self.repository.get_import_resolver(self.definition.imports_module)
        return resolver.find_definitions(self, node, member_names)

    def evaluate_imported(self, node: Node, *member_names: str) -> Value | None:
        """Return the value of `node.member_names`, or None unless another file of the repository defines it."""
        definitions = self.find_definitions(node, *member_names)
        if all(owner is self and declaration.value is None and not member_names for owner, declaration in definitions):
            return None
        owner = definitions[0].evaluator
        if any(definition.evaluator is not owner for definition in definitions):
            return Unknown(node, "is defined in several files")
        return owner.evaluate_declarations([definition.declaration for definition in definitions])

    def evaluate_declarations(self, declarations: list[Declaration]) -> Value:
        """Return the value of a name from its `declarations` in one scope. More than one is ambiguous."""
        declaration = declarations[0]
        if len(declarations) > 1:
            first_line = self.source.get_location(declaration.name).line
            return Unknown(declarations[1].name, f"is assigned here and on line {first_line}")
        if self.is_enum_member(declaration):
            return self._evaluate_enum_member(declaration)
        if self.is_container(declaration.value) and self.scope_syntax.has_closed_types:
            if (statement := self.find_invalid_statement(declaration.name)) is not None:
                return Unknown(statement, SYNTAX_ERROR_REASON)
            return self.evaluate(declaration.value)
        if declaration not in self._cached_values:
            self._cached_values[declaration] = Unknown(declaration.name, CIRCULAR_DEFINITION_REASON)
            with self._enter_frame({}):
                self._cached_values[declaration] = evaluate_final_value(self, declaration)
        return self._cached_values[declaration]

    def is_enum_member(self, declaration: Declaration) -> bool:
        parent = declaration.name.parent
        return parent is not None and parent.type in ENUM_MEMBER_TYPES

    def evaluate_key(self, access: MemberAccess) -> object:
        """Return the member name or the index of `access`, or `ANY_KEY` if it is not a constant."""
        if access.is_dotted:
            return self.source.get_name(access.key)
        key = self.evaluate(access.key)
        if isinstance(key, Constant):
            return key.value
        return ANY_KEY

    def find_invalid_statement(self, name: Node) -> Node | None:
        """Return the statement around `name` if it contains a syntax error or is adjacent to one.

        Error recovery may truncate a value and leave the remainder in a sibling node.
        """
        if not self.source.root.has_error:
            return None
        statement = _find_statement(name)
        siblings = (statement.prev_sibling, statement.next_sibling)
        is_truncated = any(sibling is not None and (sibling.is_error or sibling.is_missing) for sibling in siblings)
        if is_truncated or self.has_structural_error(statement):
            return statement
        return None

    def has_structural_error(self, node: Node) -> bool:
        """Return whether `node` has a syntax error outside functions. An error in a method cannot hide a member."""
        if not node.has_error or node.type in self.scope_syntax.function_types:
            return False
        return node.is_error or node.is_missing or any(map(self.has_structural_error, node.children))

    @contextmanager
    def _enter_frame(self, variables: Mapping[str, Value]) -> Iterator[None]:
        previous_frame = self._frame
        self._frame = EvaluationFrame(variables, {})
        try:
            yield
        finally:
            self._frame = previous_frame

    def _is_variable_getter(self, call: Call) -> bool:
        """Return whether `call` is `name()` or `this.name()` for a variable of the current frame."""
        if call.name not in self._frame.variables:
            return False
        return call.receiver is None or self.resolve_self(call.receiver) is not None

    def _evaluate_enum_member(self, declaration: Declaration) -> Value:
        enum = self.evaluate(declaration.scope)  # Fills `enum_member_values`.
        if declaration.name in self.enum_member_values:
            return self.enum_member_values[declaration.name]
        if isinstance(enum, Unknown):
            return enum
        return Unknown(declaration.name, "is never serialized")

    def _evaluate_container(self, node: Node) -> Value:
        if node in self._cached_values:
            return self._cached_values[node]
        if any(map(self.has_structural_error, self.list_fragments(node))):
            self._cached_values[node] = Unknown(node, SYNTAX_ERROR_REASON)
        elif node.type not in self.definition.node_evaluators:
            self._cached_values[node] = Unknown(node, "is not an enum or a collection")
        else:
            self._cached_values[node] = Unknown(node, CIRCULAR_DEFINITION_REASON)
            with self._enter_frame({}):
                self._cached_values[node] = self.definition.node_evaluators[node.type](self, node)
        return self._cached_values[node]

    def _evaluate_member(self, node: Node, access: MemberAccess) -> Value:
        key = self.evaluate_key(access)
        if access.is_dotted and key in self._frame.variables and self.resolve_self(access.receiver):
            return self._frame.variables[str(key)]
        declared_value = None
        if declarations := self.resolve(node):
            declared_value = self.evaluate_declarations(declarations)
        elif access.is_dotted:
            declared_value = self.evaluate_imported(node)
        if isinstance(declared_value, Constant | Collection) and self.scope_syntax.has_closed_types:
            return declared_value
        # An open type can override the declared values of its members, as a Python enum does for `auto()`.
        receiver = self.evaluate(access.receiver)
        member = get_member(receiver, key)
        if isinstance(member, Constant):
            return member
        if declared_value is not None:
            return declared_value
        if isinstance(member, Collection):
            return member
        if access.is_dotted and not self.match_call(node):
            property_value = self._evaluate_call(Call(node, access.receiver, str(key), []))
            if property_value is not None:
                return property_value
            # A capitalized receiver is taken for an imported enum, so the member name is still known.
            if isinstance(receiver, Unknown) and self.get_simple_name(access.receiver)[:1].isupper():
                return receiver._replace(member_name=str(key))
        if isinstance(receiver, Unknown):
            return receiver._replace(member_name=None)
        return member or Unknown(node)

    def _evaluate_call(self, call: Call) -> Value | None:
        """Return the result of `call`, or None if the language has no evaluator for it."""
        for key in self.get_call_keys(call):
            if evaluate_call := self.definition.call_evaluators.get(key):
                return evaluate_call(self, call)
        return None


def _find_statement(node: Node) -> Node:
    """Return the ancestor of `node` that is a direct child of a statement list or of the root."""
    while (parent := node.parent) is not None:
        if parent.type.endswith(STATEMENT_LIST_SUFFIXES) or parent.parent is None:
            break
        node = parent
    return node
