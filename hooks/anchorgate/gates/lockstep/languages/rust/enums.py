"""Evaluates a Rust enum to the variant names that serde serializes, or that strum does if serde is not used."""

from collections.abc import Iterator

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.language_definition import Declaration
from anchorgate.gates.lockstep.evaluator.node_paths import select_first, select_nodes
from anchorgate.gates.lockstep.evaluator.values import Constant, Unknown, Value, compute_next_ordinal, get_integer
from anchorgate.gates.lockstep.languages.common.enums import create_enum, create_member_mapping, create_serializer_error
from anchorgate.gates.lockstep.languages.rust import serde
from anchorgate.gates.lockstep.languages.rust.attributes import Attributes, parse_attributes
from anchorgate.gates.lockstep.languages.rust.manual_serializers import VariantReader, read_manual_serializer
from anchorgate.gates.lockstep.languages.rust.strum import evaluate_strum_name

VARIANTS_PATH = "body/enum_variant"
ASSOCIATED_DATA_REASON = "has associated data, so it is not serialized as a single value"
CATCH_ALL_FIELDS = ("(String)", "(Box<str>)", "(Cow<'static,str>)")


def evaluate_enum(evaluator: ConstantEvaluator, node: Node) -> Value:
    return create_enum(evaluator, _iter_variants(evaluator, node))


def evaluate_enum_method(evaluator: ConstantEvaluator, declaration: Declaration) -> Value | None:
    """Return the string for each variant if `declaration` is a method of an enum that maps each variant to one."""
    enum = declaration.scope
    if enum.type != "enum_item" or select_first(declaration.value, "parameters/self_parameter") is None:
        return None
    members = []
    for variant in select_nodes(enum, VARIANTS_PATH):
        if value := VariantReader(evaluator, enum, variant).read(declaration.value):
            members.append((select_first(variant, "name") or variant, value))
        elif not _is_catch_all(evaluator, variant):
            return None
    return create_member_mapping(evaluator, members)


def _iter_variants(evaluator: ConstantEvaluator, node: Node) -> Iterator[tuple[Node, Value]]:
    """Yield the name and the serialized value of each variant of the enum `node` that is not skipped."""
    enum_name = select_first(node, "name") or node
    enum_attributes = parse_attributes(evaluator, node)
    is_repr = "derive.Serialize_repr" in enum_attributes or "derive.Deserialize_repr" in enum_attributes
    serializer = (
        enum_attributes.get("serde.untagged")
        or serde.find_field_serializer(evaluator, enum_name, enum_attributes)
        or serde.find_custom_serializer(evaluator, node, enum_attributes)
    )
    discriminant: Value | None = None
    for variant in select_nodes(node, VARIANTS_PATH):
        name = select_first(variant, "name") or variant
        if expression := select_first(variant, "value"):
            discriminant = evaluator.evaluate(expression)
        else:
            discriminant = compute_next_ordinal(discriminant, name)
        if serde.is_skipped(parse_attributes(evaluator, variant), enum_attributes):
            continue
        value: Value | None = discriminant
        if serializer is not None:
            value = read_manual_serializer(VariantReader(evaluator, node, variant), serializer)
            if value is None and not _is_catch_all(evaluator, variant):
                value = create_serializer_error(evaluator, enum_name, serializer)
        elif not is_repr:
            value = _evaluate_derived_name(evaluator, variant, enum_attributes, get_integer(discriminant))
        if value is not None:
            yield name, value


def _evaluate_derived_name(
    evaluator: ConstantEvaluator, variant: Node, enum_attributes: Attributes, ordinal: int | None
) -> Value | None:
    """Return the name that a derive gives `variant`, or None if it has none because it is a catch-all."""
    name = select_first(variant, "name") or variant
    attributes = parse_attributes(evaluator, variant)
    paths = (*enum_attributes, *attributes)
    is_serde = any(path in serde.SKIP_ATTRIBUTES_BY_DERIVE or path.startswith("serde.") for path in paths)
    if is_serde:
        value = serde.evaluate_name(evaluator, name, attributes, enum_attributes, serde.VARIANT_CASE_CONVERTERS)
    elif strum_value := evaluate_strum_name(evaluator, variant, enum_attributes):
        value = strum_value
    else:
        return None
    if "serde.untagged" in attributes and _is_catch_all(evaluator, variant):
        return None
    if serde.has_custom_function(attributes, enum_attributes):
        return create_serializer_error(evaluator, name, name)
    if "serde.untagged" in attributes or (select_first(variant, "body") and "serde.tag" not in enum_attributes):
        return Unknown(variant, ASSOCIATED_DATA_REASON)
    if not isinstance(value, Constant):
        return value
    if not is_serde:
        return value._replace(ordinal=ordinal)
    is_only_accepted = "serde.other" in attributes and serde.get_direction(enum_attributes) == "deserialize"
    return value._replace(is_optional=is_only_accepted)


def _is_catch_all(evaluator: ConstantEvaluator, variant: Node) -> bool:
    """Return whether `variant` has the form of a catch-all, such as `Other(String)`."""
    fields = select_first(variant, "body")
    return fields is not None and evaluator.get_text(fields).replace(" ", "") in CATCH_ALL_FIELDS
