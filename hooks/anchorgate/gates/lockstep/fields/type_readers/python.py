"""The fields of a Pydantic model, a dataclass or a `TypedDict`."""

import re

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.language_definition import Declaration
from anchorgate.gates.lockstep.fields.model import Field, UnreadableError, evaluate_string, reject_custom_serializer
from anchorgate.gates.lockstep.fields.type_readers import pydantic
from anchorgate.gates.lockstep.fields.type_readers.python_syntax import (
    MODEL_BASES,
    Expression,
    analyze_hierarchy,
    iter_assignments,
    split_annotation,
)

DATACLASS_DECORATORS = {"dataclass", "define", "frozen", "mutable"}
NEUTRAL_DECORATORS = {"final", "total_ordering", "deprecated", "with_config"}
MODEL_SERIALIZERS = ("model_dump", "model_dump_json", "dict", "json", "__get_pydantic_core_schema__")
DATACLASS_SERIALIZERS = ("to_dict", "to_json", "as_dict", "asdict", "__json__")
# A method that returns the result of the default serializer only changes its options.
DELEGATION_PATTERN = re.compile(r"return\s+(?:super\(\)\.\w+|(?:\w+\.)?asdict)\((?![^)]*\b(?:ex|in)clude\s*=)[^()]*\)")
PSEUDO_FIELD_PATTERN = re.compile(r"""["']?(?:\w+\.)?(ClassVar|InitVar|KW_ONLY|Final)\b""")
NON_FIELD_VALUE_PATTERN = re.compile(r"lambda\b|[\w.]*(?:validator|serializer|property|method|PrivateAttr)\(")
RENAMING_METADATA_PATTERN = re.compile(r"field_name|alias|data_key|letter_case|exclude|rename")


def read_fields(evaluator: ConstantEvaluator, declaration: Declaration) -> list[Field]:
    return read_type(Expression(evaluator, declaration.value or declaration.name).resolve())


def read_type(definition: Expression) -> list[Field]:
    if definition.node.type == "call" and definition.library_name == "TypedDict":
        return _read_typed_dict_call(definition)
    name = (definition.select("name") or [definition])[0].node
    if definition.node.type != "class_definition":
        raise UnreadableError(name, "is not a class")
    classes, library_bases = analyze_hierarchy(definition)
    is_model = not library_bases.isdisjoint(MODEL_BASES)
    for class_definition in classes:
        _reject_customization(class_definition, MODEL_SERIALIZERS if is_model else DATACLASS_SERIALIZERS)
    if is_model:
        return pydantic.read_model(classes, _collect_attributes(classes, is_model=True))
    if "TypedDict" not in library_bases:
        classes = list(filter(_is_dataclass, classes))
    if not classes:
        raise UnreadableError(name, "is not a Pydantic model, a dataclass or a TypedDict")
    # Pydantic also serializes dataclasses and typed dictionaries, and then obeys `Field` and its config.
    return pydantic.read_model(classes, _collect_attributes(classes, is_model=False))


def _read_typed_dict_call(call: Expression) -> list[Field]:
    dictionary = call.select("arguments/1")
    if not dictionary or dictionary[0].node.type != "dictionary" or dictionary[0].select("dictionary_splat"):
        raise UnreadableError(call.node, "has no literal dictionary of fields")
    return [Field(evaluate_string(*key), key.node) for key in dictionary[0].select("pair/key")]


def _is_dataclass(class_definition: Expression) -> bool:
    return any(decorator.library_name in DATACLASS_DECORATORS for decorator in class_definition.list_decorators())


def _reject_customization(class_definition: Expression, serializer_names: tuple[str, ...]) -> None:
    """Raise `UnreadableError` if a decorator, a metaclass or a method of the class may change its fields."""
    for decorator in class_definition.list_decorators():
        if decorator.library_name not in DATACLASS_DECORATORS | NEUTRAL_DECORATORS:
            raise UnreadableError(decorator.node, "is a decorator that may change the fields")
    metaclass = class_definition.index_keywords().get("metaclass")
    if metaclass is not None and not metaclass.library_name:
        raise UnreadableError(metaclass.node, "is a metaclass that may change the fields")
    methods = class_definition.select("body/function_definition") + class_definition.select("body/*/definition")
    for method in methods:
        is_override = method.select("name")[0].text in serializer_names
        is_override = is_override and not DELEGATION_PATTERN.fullmatch(method.select("body/-1")[0].text)
        if is_override or any(decorator.library_name == "model_serializer" for decorator in method.list_decorators()):
            reject_custom_serializer(*class_definition, method.node)


def _collect_attributes(classes: list[Expression], *, is_model: bool) -> list[pydantic.Attribute]:
    """Return the attributes of `classes` that are fields. The first class that declares a name decides."""
    attributes: dict[str, pydantic.Attribute | None] = {}
    for class_definition in reversed(classes):
        for name, assignment in iter_assignments(class_definition):
            if is_model and (name.text.startswith("_") or name.text == "model_config"):
                continue
            # Pydantic 1 infers a field from a default. In Pydantic 2, that is an error.
            is_inferred = is_model and name.text not in attributes
            if assignment.select("type") or is_inferred:
                attributes[name.text] = _create_attribute(name, assignment, is_model=is_model)
    return list(filter(None, attributes.values()))


def _create_attribute(name: Expression, assignment: Expression, *, is_model: bool) -> pydantic.Attribute | None:
    defaults = [default.resolve() for default in assignment.select("right")]
    annotations = assignment.select("type")
    if not annotations:
        return None if NON_FIELD_VALUE_PATTERN.match(defaults[0].text) else pydantic.Attribute(name, defaults)
    annotation, metadata = split_annotation(annotations[0])
    match = PSEUDO_FIELD_PATTERN.match(annotation.library_name or annotation.text)
    kind = match[1] if match else None
    if kind in ("ClassVar", "KW_ONLY") or (kind == "Final" and is_model and defaults):
        return None
    for default in defaults:
        if default.library_name == "Relationship":  # SQLModel does not serialize it.
            return None
        field_metadata = default.index_keywords().get("metadata") if default.library_name == "field" else None
        if field_metadata and RENAMING_METADATA_PATTERN.search(field_metadata.resolve().text):
            raise UnreadableError(field_metadata.node, "configures a serializer that is not supported")
    return pydantic.Attribute(name, [*metadata, *defaults], is_input_only=kind == "InitVar")
