"""The fields that `encoding/json` writes for a Go struct."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.language_definition import Declaration
from anchorgate.gates.lockstep.evaluator.node_paths import select_first, select_nodes
from anchorgate.gates.lockstep.fields.model import (
    NOT_AN_OBJECT_REASON,
    Field,
    UnreadableError,
    evaluate_string,
    list_deserializer_fields,
    reject_custom_serializer,
    require_valid_syntax,
    resolve_type,
)
from anchorgate.gates.lockstep.languages.go.marshalers import find_marshaler
from anchorgate.gates.lockstep.languages.go.package_files import find_method

# `reflect.StructTag.Get` stops at the first pair that is not `key:"value"`.
JSON_TAG_PATTERN = re.compile(r'(?: *[^\s:"]+:"(?:[^"\\]|\\.)*")*? *json:"((?:[^"\\]|\\.)*)"')
VALID_NAME_PATTERN = re.compile(r"[\w!#$%&()*+\-./:;<=>?@\[\]^{|}~ ]+")
NAMED_TYPES = ("type_identifier", "qualified_type", "generic_type")
PREDECLARED_TYPE_PATTERN = re.compile(r"any|bool|byte|error|rune|string|float\d+|u?int\d*")
FIELDLESS_TYPES = ("sync.Mutex", "sync.RWMutex", "sync.Once", "sync.WaitGroup")


class Struct(NamedTuple):
    evaluator: ConstantEvaluator
    node: Node


def read_fields(evaluator: ConstantEvaluator, declaration: Declaration) -> list[Field]:
    """Search the embedded structs level by level. The shallowest field of a name hides the deeper ones."""
    root = _find_struct(evaluator, declaration.value or declaration.name)
    if root is None:
        raise UnreadableError(declaration.name, NOT_AN_OBJECT_REASON)
    fields_by_name: dict[str, list[Field]] = {}
    level = {root: 1}  # How many times each struct is embedded at this depth.
    visited: set[Struct] = set()
    while level:
        visited.update(level)
        level_fields: dict[str, list[Field]] = defaultdict(list)
        next_level: dict[Struct, int] = defaultdict(int)
        for struct, embedding_count in level.items():
            for member in _list_members(struct):
                if isinstance(member, Field):
                    level_fields[member.name] += [member] * embedding_count
                elif member not in visited:
                    next_level[member] += 1
        fields_by_name |= {name: fields for name, fields in level_fields.items() if name not in fields_by_name}
        level = next_level
    unmarshaler = find_method(evaluator, evaluator.get_text(declaration.name), "UnmarshalJSON")
    dominant_fields = [field for fields in fields_by_name.values() for field in _select_dominant(fields)]
    return dominant_fields + list_deserializer_fields(unmarshaler.declaration.name if unmarshaler else None)


def _select_dominant(fields: list[Field]) -> list[Field]:
    """Of several `fields` with one name and depth, only a single tagged one is written."""
    candidates = [field for field in fields if field.is_renamed] or fields
    return candidates if len(candidates) == 1 else []


def _find_struct(evaluator: ConstantEvaluator, type_spec: Node, *, has_methods: bool = True) -> Struct | None:
    """Return the struct that underlies `type_spec`, or None. `type A B` does not have the methods of `B`."""
    name, underlying_type = select_first(type_spec, "name"), select_first(type_spec, "type")
    if name is None or underlying_type is None:
        return None
    require_valid_syntax(evaluator, type_spec)
    if has_methods and (marshaler := find_marshaler(evaluator, evaluator.get_text(name))):
        reject_custom_serializer(evaluator, type_spec, marshaler.declaration.name)
    if underlying_type.type == "struct_type":
        return Struct(evaluator, underlying_type)
    return _resolve_struct(evaluator, underlying_type, has_methods=has_methods and type_spec.type == "type_alias")


def _resolve_struct(evaluator: ConstantEvaluator, reference: Node, *, has_methods: bool = True) -> Struct | None:
    if reference.type not in NAMED_TYPES or PREDECLARED_TYPE_PATTERN.fullmatch(evaluator.get_text(reference)):
        return None
    return _find_struct(*resolve_type(evaluator, reference), has_methods=has_methods)


@lru_cache(maxsize=256)
def _list_members(struct: Struct) -> list[Field | Struct]:
    """Return the named fields of `struct`, and the structs whose fields it promotes."""
    declarations = select_nodes(struct.node, "field_declaration_list/field_declaration")
    return [member for declaration in declarations for member in _iter_members(struct.evaluator, declaration)]


def _iter_members(evaluator: ConstantEvaluator, declaration: Node) -> Iterator[Field | Struct]:
    tag = _read_json_tag(evaluator, declaration)
    if tag == "-":
        return
    tag_name = tag.partition(",")[0]
    is_renamed = VALID_NAME_PATTERN.fullmatch(tag_name) is not None
    names = declaration.children_by_field_name("name")
    embedded_struct = None
    if not names and (reference := select_first(declaration, "type")):
        if evaluator.get_text(reference) in FIELDLESS_TYPES and not is_renamed:
            return
        # The marshaler of an embedded type is promoted even if the field has a tag.
        embedded_struct = _resolve_struct(evaluator, reference)
        if embedded_struct is not None and not is_renamed:
            yield embedded_struct
            return
        names = [select_first(reference, "type/name|type|name") or reference]
    for name in names:
        text = evaluator.get_text(name)
        if text[0].isupper() or embedded_struct is not None:
            yield Field(tag_name if is_renamed else text, name, is_renamed)


def _read_json_tag(evaluator: ConstantEvaluator, declaration: Node) -> str:
    tag = declaration.child_by_field_name("tag")
    match = tag and JSON_TAG_PATTERN.match(evaluate_string(evaluator, tag))
    return match[1] if match else ""
