"""A field's serialized name, and the helpers that the field readers of all languages share."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from tree_sitter import Node

from anchorgate.core.findings import Location
from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator, Definition
from anchorgate.gates.lockstep.evaluator.values import SYNTAX_ERROR_REASON, Unknown, Value, get_entries, get_string
from anchorgate.gates.lockstep.languages.common.enums import create_serializer_error
from anchorgate.parsers.source.source_file import get_named_children

OUTSIDE_TYPE_REASON = "is not defined in the repository, so its fields are unknown"
NOT_AN_OBJECT_REASON = "is not a type with named fields"
CASE_HINT = "set `case` to the naming convention of the serialized names"
ANNOTATION_ARRAY_TYPES = ("element_value_array_initializer", "collection_literal")

Direction = Literal["both", "input", "output"]
# Whether the operation has a parameter or a body property that corresponds to a function's parameter name.
NamePredicate = Callable[[str], bool]


class NamingPolicy(NamedTuple):
    """A serializer's conversion of the names that have no explicit rename."""

    convert: Callable[[str], str] | Unknown
    setting: Location | None = None  # Set for a global setting, which a binding's `case` overrides.


class Field(NamedTuple):
    name: str
    node: Node
    is_renamed: bool = False  # `name` is explicit, so neither `policy` nor a binding's `case` applies.
    policy: NamingPolicy | None = None
    direction: Direction = "both"  # "input" if it is only deserialized, "output" if it is only serialized.
    is_optional: bool = False  # Its presence depends on the caller or on a library version.
    is_wildcard: bool = False  # It stands for any number of further names, as a flattened map does.
    is_deserializer: bool = False  # It stands for code that decides which names are read.

    def get_serialized_name(self) -> str:
        """Return `name` after `policy`, or raise `UnreadableError` if that is unknown."""
        if self.is_renamed or self.policy is None:
            return self.name
        if isinstance(self.policy.convert, Unknown):
            raise UnreadableError(self.policy.convert.node, self.policy.convert.reason, CASE_HINT)
        return self.policy.convert(self.name)


class UnreadableError(Exception):
    """The fields cannot be listed. `reason` completes a sentence that starts with the text of `node`."""

    def __init__(self, node: Node, reason: str, hint: str | None = None) -> None:
        super().__init__(reason)
        self.unknown = Unknown(node, reason, hint=hint)


def create_wildcard(node: Node) -> Field:
    return Field("", node, is_wildcard=True)


def list_deserializer_fields(deserializer: Node | None) -> list[Field]:
    """Return the marker of a custom `deserializer`, if there is one. It matters only for a request."""
    if deserializer is None:
        return []
    return [Field("", deserializer, is_renamed=True, direction="input", is_deserializer=True)]


def create_alias(name: str, node: Node) -> Field:
    """Return a further name that the deserializer accepts, which a spec may list."""
    return Field(name, node, is_renamed=True, direction="input", is_optional=True)


def convert_explicit_name(field: Field) -> Field:
    """Apply the policy of `field` to its explicit name too, as a few serializers do."""
    if not field.is_renamed:
        return field
    return field._replace(name=field._replace(is_renamed=False).get_serialized_name())


def merge_directions(input_field: Field | None, output_field: Field | None) -> list[Field]:
    """Return the fields of a member that is deserialized as `input_field` and serialized as `output_field`."""
    if input_field is not None and input_field == output_field:
        return [input_field]
    fields = []
    if input_field is not None:
        fields.append(input_field._replace(direction="input"))
    if output_field is not None:
        fields.append(output_field._replace(direction="output"))
    return fields


def deduplicate_fields(fields: Iterable[Field]) -> list[Field]:
    """Keep the last of the fields that have one name and direction. A type may inherit a base along several paths."""
    return list({(field.name, field.direction, field.is_wildcard): field for field in fields}.values())


def require_string(value: Value, node: Node) -> str:
    """Return the string in `value`, or raise an `UnreadableError`, at `node` unless `value` has a cause."""
    if isinstance(value, Unknown):
        raise UnreadableError(value.node, value.reason)
    text = get_string(value)
    if text is None:
        raise UnreadableError(node, "is not a string")
    return text


def evaluate_string(evaluator: ConstantEvaluator, node: Node) -> str:
    return require_string(evaluator.evaluate(node), node)


def evaluate_strings(evaluator: ConstantEvaluator, node: Node) -> list[str]:
    """Return the strings of `node`, which is one string or a collection of them."""
    if node.type in ANNOTATION_ARRAY_TYPES:
        return [evaluate_string(evaluator, item) for item in get_named_children(node)]
    value = evaluator.evaluate(node)
    entries = get_entries(value, node)
    if isinstance(entries, Unknown):
        return [require_string(value, node)]
    return [require_string(entry.value, node) for entry in entries]


def resolve_type(evaluator: ConstantEvaluator, reference: Node) -> tuple[ConstantEvaluator, Node]:
    """Return the evaluator and the node of the only definition of `reference`, or raise `UnreadableError`."""
    return require_single_definition(evaluator.find_definitions(reference), reference)


def require_single_definition(definitions: list[Definition], reference: Node) -> tuple[ConstantEvaluator, Node]:
    if len(definitions) > 1:
        raise UnreadableError(reference, "is defined more than once")
    if not definitions or (node := definitions[0].declaration.value) is None:
        raise UnreadableError(reference, OUTSIDE_TYPE_REASON)
    return definitions[0].evaluator, node


def require_valid_syntax(evaluator: ConstantEvaluator, declaration: Node) -> None:
    """Raise `UnreadableError` if a syntax error in or next to `declaration` may hide a field."""
    name = declaration.child_by_field_name("name") or declaration
    if evaluator.has_structural_error(declaration) or evaluator.find_invalid_statement(name):
        raise UnreadableError(name, SYNTAX_ERROR_REASON)


def reject_custom_serializer(evaluator: ConstantEvaluator, declaration: Node, serializer: Node | None) -> None:
    """Raise `UnreadableError` if the type `declaration` has a `serializer`, which may be in another file."""
    if serializer is not None:
        name = declaration.child_by_field_name("name") or declaration
        raise UnreadableError(name, create_serializer_error(evaluator, name, serializer).reason)
