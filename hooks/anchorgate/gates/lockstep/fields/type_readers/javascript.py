"""The properties of a TypeScript type, of a class's instances, or of a zod schema."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator, Definition
from anchorgate.gates.lockstep.evaluator.language_definition import Call, Declaration
from anchorgate.gates.lockstep.evaluator.node_paths import has_token, select_first, select_nodes
from anchorgate.gates.lockstep.evaluator.values import Collection, Unknown, get_entries
from anchorgate.gates.lockstep.fields.model import (
    NOT_AN_OBJECT_REASON,
    OUTSIDE_TYPE_REASON,
    Field,
    UnreadableError,
    create_wildcard,
    deduplicate_fields,
    evaluate_strings,
    require_single_definition,
    require_valid_syntax,
)
from anchorgate.gates.lockstep.fields.type_readers.javascript_classes import read_class_fields, read_property_name
from anchorgate.gates.lockstep.languages.javascript.expressions import ZOD_CLASS_FACTORIES
from anchorgate.parsers.source.source_file import get_named_children

CLASS_TYPES = ("class", "class_declaration", "abstract_class_declaration")
REFERENCE_TYPES = ("type_identifier", "nested_type_identifier", "generic_type", "identifier", "member_expression")
# Utility types, and NestJS's functions for classes, that have the properties of all their arguments.
MERGING_UTILITIES = {
    *("Partial", "Required", "Readonly", "NonNullable", "PartialType", "IntersectionType"),
    *("infer", "input", "output", "TypeOf", "Static", "InferInput", "InferOutput"),
}
SUBSET_UTILITIES = {"Pick": True, "PickType": True, "Omit": False, "OmitType": False}  # Whether the keys are kept.
EMPTY_TYPES = ("null", "undefined", "never")


class TypeArgument(NamedTuple):
    parameter: str
    reader: "TypeReader"
    node: Node


def read_fields(evaluator: ConstantEvaluator, declaration: Declaration) -> list[Field]:
    declarations = [declaration]
    if declaration.value is not None and declaration.value.type == "interface_declaration":
        declarations = evaluator.get_declarations_by_scope(evaluator.get_text(declaration.name))[declaration.scope]
    definitions = [Definition(evaluator, declaration) for declaration in declarations]
    return TypeReader(evaluator).read_definitions(definitions, declaration.name)


class TypeReader(NamedTuple):
    """Reads the types in the file of `evaluator`, with `arguments` bound to the enclosing type's parameters."""

    evaluator: ConstantEvaluator
    arguments: tuple[TypeArgument, ...] = ()

    def read_type(self, node: Node) -> list[Field]:
        while node.type in ("parenthesized_type", "type_annotation"):
            node = get_named_children(node)[0]
        if argument := self._find_argument(node):
            return argument.reader.read_type(argument.node)
        if node.type in REFERENCE_TYPES:
            return self._read_reference(node)
        match node.type:
            case "object_type":
                return self._read_members(node)
            case "intersection_type":
                return self._read_types(get_named_children(node))
            case "union_type":
                return self._read_union(node)
            case "type_query":
                return self._read_reference(get_named_children(node)[0])
            case "array_type" | "readonly_type" | "enum_declaration":
                raise UnreadableError(node, NOT_AN_OBJECT_REASON)
            case "lookup_type":
                return self._read_property_type(node)
        if call := self.evaluator.match_call(node):
            return self._read_call(call)
        return self._read_value(node)

    def read_definitions(self, definitions: list[Definition], reference: Node) -> list[Field]:
        """Return the fields of what `reference` resolves to. The declarations of an interface are merged."""
        values = [definition.declaration.value for definition in definitions]
        is_merged = all(value and value.type in ("interface_declaration", *CLASS_TYPES) for value in values)
        if not (definitions and is_merged):
            require_single_definition(definitions, reference)
        fields = []
        for owner, declaration in definitions:
            fields += _read_declaration(TypeReader(owner, self._bind(owner, declaration, reference)), declaration)
        return deduplicate_fields(fields)

    def read_declaration(self, declaration: Declaration) -> list[Field]:
        node = declaration.value or declaration.name
        require_valid_syntax(self.evaluator, declaration.name.parent or node)
        if node.type == "interface_declaration":
            base_fields = self._read_types(select_nodes(node, "extends_type_clause/type"))
            return base_fields + self._read_members(select_first(node, "body") or node)
        if node.type in CLASS_TYPES:
            base = select_first(node, "class_heritage/extends_clause/value|class_heritage/0")
            has_base = base is not None and base.type != "implements_clause"
            return read_class_fields(self.evaluator, node, self.read_type(base) if base and has_base else [])
        if node.type == "object":  # Its final value includes what other code adds to it.
            return self._read_value(declaration.name)
        return self.read_type(node)

    def _bind(self, owner: ConstantEvaluator, declaration: Declaration, reference: Node) -> tuple[TypeArgument, ...]:
        """Pair the type parameters of `declaration` with the type arguments of `reference`, or their defaults."""
        nodes = select_nodes(reference, "type_arguments/*")
        arguments: list[TypeArgument] = []
        for index, parameter in enumerate(select_nodes(declaration.name, "^/type_parameters/*")):
            name = owner.get_text(select_first(parameter, "name") or parameter)
            if index < len(nodes):
                arguments.append(TypeArgument(name, self, nodes[index]))
            elif default := select_first(parameter, "value/0"):
                arguments.append(TypeArgument(name, TypeReader(owner, tuple(arguments)), default))
        return tuple(arguments)

    def _find_argument(self, node: Node) -> TypeArgument | None:
        if node.type != "type_identifier":
            return None
        return next((item for item in self.arguments if item.parameter == self.evaluator.get_text(node)), None)

    def _read_types(self, nodes: list[Node]) -> list[Field]:
        return deduplicate_fields(field for node in nodes for field in self.read_type(node))

    def _read_reference(self, node: Node) -> list[Field]:
        if definitions := self.evaluator.find_definitions(node):
            return self.read_definitions(definitions, node)
        if node.type == "member_expression":
            return self._read_value(node)
        name = self.evaluator.get_simple_name(select_first(node, "name") or node)
        return self._read_utility(name, select_nodes(node, "type_arguments/*"), node)

    def _read_call(self, call: Call) -> list[Field]:
        if self.evaluator.get_call_keys(call)[0] in ZOD_CLASS_FACTORIES and call.arguments:
            return self._read_value(call.arguments[0])
        if call.receiver is None and call.name.endswith("Type"):
            return self._read_utility(call.name, call.arguments, call.node)
        # The evaluator gives an array schema the value of its item.
        chained_call: Call | None = call
        while chained_call is not None:
            if chained_call.name.lower() == "array":
                raise UnreadableError(call.node, NOT_AN_OBJECT_REASON)
            chained_call = self.evaluator.match_call(chained_call.receiver)
        return self._read_value(call.node)

    def _read_utility(self, name: str, arguments: list[Node], node: Node) -> list[Field]:
        if name in MERGING_UTILITIES and arguments:
            return self._read_types(arguments)
        if name == "Record" and arguments:
            return self._read_keys(arguments[0])
        if name not in SUBSET_UTILITIES or len(arguments) != 2:
            raise UnreadableError(node, OUTSIDE_TYPE_REASON)
        keys = self._read_keys(arguments[1])
        if any(key.is_wildcard for key in keys):
            raise UnreadableError(arguments[1], "is not a list of property names")
        names = {key.name for key in keys}
        return [field for field in self.read_type(arguments[0]) if (field.name in names) == SUBSET_UTILITIES[name]]

    def _read_keys(self, node: Node) -> list[Field]:
        """Return a field for each member of the key type `node`."""
        if argument := self._find_argument(node):
            return argument.reader._read_keys(argument.node)
        if node.type in ("union_type", "parenthesized_type"):
            return [key for child in get_named_children(node) for key in self._read_keys(child)]
        if node.type == "index_type_query":
            return self.read_type(get_named_children(node)[0])
        if node.type == "predefined_type":
            return [] if self.evaluator.get_text(node) == "never" else [create_wildcard(node)]
        return [Field(name, node) for name in evaluate_strings(self.evaluator, node)]

    def _read_union(self, node: Node) -> list[Field]:
        """A union has a list of fields only if all its variants, except `null` and `undefined`, have the same."""
        variants = [child for child in get_named_children(node) if self.evaluator.get_text(child) not in EMPTY_TYPES]
        field_lists = list(map(self.read_type, variants))
        if len({frozenset(field.name for field in fields) for fields in field_lists}) > 1:
            raise UnreadableError(node, "is a union of types with different fields", "bind each variant")
        return next(iter(field_lists), [])

    def _read_property_type(self, node: Node) -> list[Field]:
        """Return the fields of `Type["property"]`."""
        object_type, key = get_named_children(node)
        names = evaluate_strings(self.evaluator, key)
        fields = [field for field in self.read_type(object_type) if [field.name] == names]
        annotation = select_first(fields[0].node, "^/type") if fields else None
        if annotation is None:
            raise UnreadableError(node, NOT_AN_OBJECT_REASON)
        return TypeReader(self.evaluator.repository.get_owner(annotation)).read_type(annotation)

    def _read_members(self, body: Node) -> list[Field]:
        return [field for member in get_named_children(body) for field in self._iter_member_fields(member)]

    def _iter_member_fields(self, member: Node) -> Iterator[Field]:
        """`JSON.stringify` omits methods and functions."""
        value_type = select_first(member, "type/0") or member
        if value_type.type == "function_type" or self.evaluator.get_text(value_type) in ("never", "undefined"):
            return
        name = select_first(member, "name") or member
        if member.type == "property_signature" or has_token(member, "get"):
            yield Field(read_property_name(self.evaluator, name), name)
        elif clause := select_first(member, "mapped_type_clause"):
            if select_first(clause, "alias"):
                raise UnreadableError(clause, "computes the property names")
            yield from self._read_keys(select_first(clause, "type") or clause)
        elif member.type == "index_signature":
            yield create_wildcard(member)
        elif self.evaluator.get_text(name) == "toJSON":
            raise UnreadableError(name, "is a custom serializer")

    def _read_value(self, node: Node) -> list[Field]:
        """Return the keys of an object or of a schema's shape."""
        value = self.evaluator.evaluate(node)
        entries = get_entries(value, node)
        if isinstance(entries, Unknown):
            raise UnreadableError(entries.node, entries.reason)
        if isinstance(value, Collection) and entries and value.kind != "object":
            raise UnreadableError(node, NOT_AN_OBJECT_REASON)
        return [Field(str(key.value), key.node) for key, _ in entries if key]


_read_declaration = lru_cache(maxsize=256)(TypeReader.read_declaration)
