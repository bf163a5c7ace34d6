"""The fields that serde's derive macros read and write for a Rust struct."""

from collections.abc import Iterator
from functools import lru_cache

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.language_definition import Declaration
from anchorgate.gates.lockstep.evaluator.node_paths import select_first, select_nodes
from anchorgate.gates.lockstep.fields.model import (
    NOT_AN_OBJECT_REASON,
    Field,
    UnreadableError,
    create_alias,
    create_wildcard,
    deduplicate_fields,
    evaluate_string,
    list_deserializer_fields,
    merge_directions,
    reject_custom_serializer,
    require_string,
    require_valid_syntax,
    resolve_type,
)
from anchorgate.gates.lockstep.languages.rust import serde
from anchorgate.gates.lockstep.languages.rust.attributes import Attributes, iter_attributes, parse_attributes

TRANSPARENT_TYPES = ("Option", "Box", "Arc", "Rc", "Cow")
MAP_TYPES = ("HashMap", "BTreeMap", "IndexMap", "Map")


def read_fields(evaluator: ConstantEvaluator, declaration: Declaration) -> list[Field]:
    return _read_struct(evaluator, declaration.value or declaration.name)


@lru_cache(maxsize=256)
def _read_struct(evaluator: ConstantEvaluator, item: Node) -> list[Field]:
    if (item.parent or item).type == "type_item":
        return _read_type(evaluator, item)
    name = select_first(item, "name") or item
    if item.type != "struct_item":
        raise UnreadableError(name, "is not a struct")
    require_valid_syntax(evaluator, item)
    attributes = parse_attributes(evaluator, item)
    reject_custom_serializer(evaluator, item, serde.find_custom_serializer(evaluator, item, attributes))
    if attributes.keys().isdisjoint(serde.SKIP_ATTRIBUTES_BY_DERIVE):
        raise UnreadableError(name, "derives neither Serialize nor Deserialize")
    body = select_first(item, "body")
    if body is None or body.type != "field_declaration_list":
        return _read_newtype(evaluator, name, select_nodes(item, "body/type"))
    deserializer = attributes.get("serde.from") or attributes.get("serde.try_from")
    if "derive.Deserialize" not in attributes:
        deserializer = serde.find_implementation(evaluator, name, "Deserialize")
    fields = list_deserializer_fields(deserializer)
    if "serde.tag" in attributes:
        fields.append(Field(evaluate_string(evaluator, attributes["serde.tag"]), name, is_renamed=True))
    for declaration in select_nodes(body, "field_declaration"):
        fields += _iter_fields(evaluator, declaration, attributes)
    return deduplicate_fields(fields)


def _read_newtype(evaluator: ConstantEvaluator, name: Node, types: list[Node]) -> list[Field]:
    if len(types) != 1:
        raise UnreadableError(name, NOT_AN_OBJECT_REASON)
    attributes = parse_attributes(evaluator, select_first(types[0], "^/visibility_modifier") or types[0])
    reject_custom_serializer(evaluator, name, types[0] if serde.has_custom_function(attributes, {}) else None)
    return _read_type(evaluator, types[0])


def _iter_fields(evaluator: ConstantEvaluator, declaration: Node, type_attributes: Attributes) -> Iterator[Field]:
    attributes = parse_attributes(evaluator, declaration)
    if serde.is_skipped(attributes, type_attributes):
        return
    # serde's rules are applied once for each derived trait, as if the struct derived only that one.
    directions = [_select_derive(type_attributes, derive) for derive in ("derive.Deserialize", "derive.Serialize")]
    input_field, output_field = (_create_field(evaluator, declaration, attributes, view) for view in directions)
    fields = merge_directions(input_field, output_field)
    if "serde.flatten" not in attributes and "serde.transparent" not in type_attributes:
        yield from fields
        aliases = (node for path, node in iter_attributes(evaluator, declaration) if path == "serde.alias")
        yield from (create_alias(evaluate_string(evaluator, node), node) for node in aliases)
        return
    if serde.has_custom_function(attributes, type_attributes):
        reject_custom_serializer(evaluator, declaration, declaration)
    direction = fields[0].direction if len(fields) == 1 else "both"
    for field in _read_type(evaluator, select_first(declaration, "type") or declaration):
        if direction in ("both", field.direction):
            yield field
        elif field.direction == "both":
            yield field._replace(direction=direction)


def _select_derive(type_attributes: Attributes, derive: str) -> Attributes:
    """Return `type_attributes` without the other serde derive. They are unchanged if they lack `derive`."""
    if derive not in type_attributes:
        return type_attributes
    other_derives = serde.SKIP_ATTRIBUTES_BY_DERIVE.keys() - {derive}
    return {path: node for path, node in type_attributes.items() if path not in other_derives}


def _create_field(
    evaluator: ConstantEvaluator, declaration: Node, attributes: Attributes, type_attributes: Attributes
) -> Field | None:
    if serde.is_skipped(attributes, type_attributes):
        return None
    name = select_first(declaration, "name") or declaration
    value = serde.evaluate_name(evaluator, name, attributes, type_attributes, serde.FIELD_CASE_CONVERTERS)
    is_renamed = any(path.startswith("serde.rename") for path in attributes)
    return Field(require_string(value, name), name, is_renamed)


def _read_type(evaluator: ConstantEvaluator, reference: Node) -> list[Field]:
    """Return the fields that flattening a value of the type `reference` adds."""
    if reference.type == "reference_type":
        return _read_type(evaluator, select_first(reference, "type") or reference)
    name = evaluator.get_simple_name(reference)
    if not evaluator.find_definitions(reference):
        if name in TRANSPARENT_TYPES and (argument := select_first(reference, "type_arguments/-1")):
            return _read_type(evaluator, argument)
        if name in MAP_TYPES:
            return [create_wildcard(reference)]
    return _read_struct(*resolve_type(evaluator, reference))
