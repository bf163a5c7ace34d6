"""serde's rules for the names of variants and fields, and the detection of types that bypass them."""

import re
from collections.abc import Callable, Mapping

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.node_paths import select_first
from anchorgate.gates.lockstep.evaluator.text_search import TextSearch, find_type_hits
from anchorgate.gates.lockstep.evaluator.values import Constant, Unknown, Value
from anchorgate.gates.lockstep.languages.rust.attributes import Attributes, parse_attributes
from anchorgate.parsers.source.source_file import iter_ancestors

CaseConverters = Mapping[str, Callable[[str], str]]

SKIP_ATTRIBUTES_BY_DERIVE = {
    "derive.Serialize": "serde.skip_serializing",
    "derive.Deserialize": "serde.skip_deserializing",
}
TRAIT_SEARCH = TextSearch(
    (".rs",),
    (b"Serialize", b"Deserialize", b"Display", b"FromStr"),
    rb"(?:Serialize|Deserialize|Display|FromStr)(?:<[^<>]*>)?\s+for\s+(?:\w+::)*(\w+)",
)
CONVERSION_SEARCH = TextSearch(
    (".rs",), (b"for String", b"for &"), rb"From<(?:\w+::)*(\w+)>\s+for\s+(?:String\b|&[\w' ]*str\b)"
)
SERIALIZER_MACRO_SEARCH = TextSearch(
    (".rs",), (b"serde", b"serial"), rb"(?:serde|(?<!de)serial)\w{0,40}!\s*[({]\s*(\w+)"
)
CUSTOM_FIELD_SEARCH = TextSearch(
    (".rs",),
    (b"with", b"serde_as"),
    rb'(?:with|as)\s*=\s*"[^\]]{0,400}\][^:{};]{0,200}:\s*(?:\w+(?:::|<)){0,8}(\w+)>*\s*[,}]',
)
# Matches the adapters of serde_with that leave a value to its type's serializer.
TRANSPARENT_ADAPTER_PATTERN = r"\b(?:double_option|unwrap_or_skip|DefaultOnError|DefaultOnNull|_)\b"


def _to_snake_case(name: str) -> str:
    """Convert `name` as serde does: each capital starts a word, so `HTTPError` becomes `h_t_t_p_error`."""
    characters = []
    for index, character in enumerate(name):
        if index > 0 and character.isupper():
            characters.append("_")
        characters.append(character)
    return "".join(characters).lower()


def _to_pascal_case(field_name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in field_name.split("_"))


def _lower_first(name: str) -> str:
    return name[:1].lower() + name[1:]


VARIANT_CASE_CONVERTERS: CaseConverters = {
    "lowercase": str.lower,
    "UPPERCASE": str.upper,
    "PascalCase": str,
    "camelCase": _lower_first,
    "snake_case": _to_snake_case,
    "SCREAMING_SNAKE_CASE": lambda name: _to_snake_case(name).upper(),
    "kebab-case": lambda name: _to_snake_case(name).replace("_", "-"),
    "SCREAMING-KEBAB-CASE": lambda name: _to_snake_case(name).replace("_", "-").upper(),
}
FIELD_CASE_CONVERTERS: CaseConverters = {
    "lowercase": str,
    "UPPERCASE": str.upper,
    "PascalCase": _to_pascal_case,
    "camelCase": lambda name: _lower_first(_to_pascal_case(name)),
    "snake_case": str,
    "SCREAMING_SNAKE_CASE": str.upper,
    "kebab-case": lambda name: name.replace("_", "-"),
    "SCREAMING-KEBAB-CASE": lambda name: name.replace("_", "-").upper(),
}


def get_direction(type_attributes: Attributes) -> str:
    """Return the direction that determines a type's names: "deserialize" only if it derives nothing else."""
    if "derive.Deserialize" in type_attributes and "derive.Serialize" not in type_attributes:
        return "deserialize"
    return "serialize"


def is_skipped(attributes: Attributes, type_attributes: Attributes) -> bool:
    """Return whether a member is test-only, or is skipped in each direction that the type derives (default: both)."""
    if "serde.skip" in attributes or "cfg.test" in attributes:
        return True
    derives = [derive for derive in SKIP_ATTRIBUTES_BY_DERIVE if derive in type_attributes]
    return all(SKIP_ATTRIBUTES_BY_DERIVE[derive] in attributes for derive in derives or SKIP_ATTRIBUTES_BY_DERIVE)


def has_custom_function(attributes: Attributes, type_attributes: Attributes) -> bool:
    """Return whether a function named in `attributes` serializes the variant or field."""
    return "serde.with" in attributes or f"serde.{get_direction(type_attributes)}_with" in attributes


def evaluate_name(
    evaluator: ConstantEvaluator,
    name: Node,
    attributes: Attributes,
    type_attributes: Attributes,
    converters: CaseConverters,
) -> Value:
    """Return the variant or field `name` after its `rename`, or its type's `rename_all`."""
    direction = get_direction(type_attributes)
    if rename := attributes.get(f"serde.rename.{direction}") or attributes.get("serde.rename"):
        return evaluator.evaluate(rename)
    case_node = type_attributes.get(f"serde.rename_all.{direction}") or type_attributes.get("serde.rename_all")
    return convert_name(evaluator, name, case_node, converters)


def convert_name(evaluator: ConstantEvaluator, name: Node, case_node: Node | None, converters: CaseConverters) -> Value:
    """Return `name` in the case that the string `case_node` selects from `converters`, or unchanged if it is None."""
    text = evaluator.source.get_name(name)
    if case_node is None:
        return Constant(text, name)
    case = evaluator.evaluate(case_node)
    if not isinstance(case, Constant) or case.value not in converters:
        return Unknown(case_node, "is not a supported case convention")
    return Constant(converters[str(case.value)](text), name)


def find_custom_serializer(evaluator: ConstantEvaluator, item: Node, attributes: Attributes) -> Node | None:
    """Return the attribute, `impl` block or macro call, in any file, that serializes the type `item`.

    Return None if serde's derive does, or if nothing does. Serialization takes precedence over deserialization.
    """
    if attribute := attributes.get("serde.into") or attributes.get("derive.SerializeDisplay"):
        return attribute
    if "derive.Serialize" in attributes:
        return None
    name = select_first(item, "name") or item
    if implementation := find_implementation(evaluator, name, "Serialize"):
        return implementation
    for hit in find_type_hits(evaluator, SERIALIZER_MACRO_SEARCH, name):
        return select_first(hit.name, "^/^")
    for path in ("serde.from", "serde.try_from", "derive.DeserializeFromStr"):
        if path in attributes:
            return attributes[path]
    if "derive.Deserialize" in attributes:
        return None
    return find_implementation(evaluator, name, "Deserialize")


def find_implementation(evaluator: ConstantEvaluator, type_name: Node, trait: str) -> Node | None:
    """Return the `impl` block, in any file, of `trait` for the type that `type_name` declares."""
    for hit in find_type_hits(evaluator, TRAIT_SEARCH, type_name):
        if hit.text.startswith(trait) and (implementation := _find_ancestor(hit.name, "impl_item")):
            return implementation
    return None


def find_string_conversion(evaluator: ConstantEvaluator, type_name: Node) -> Node | None:
    """Return the `impl From<T> for String`, or for `&str`, where `type_name` declares `T`."""
    hits = find_type_hits(evaluator, CONVERSION_SEARCH, type_name)
    return next((_find_ancestor(hit.name, "impl_item") for hit in hits), None)


def find_field_serializer(evaluator: ConstantEvaluator, type_name: Node, type_attributes: Attributes) -> Node | None:
    """Return a field of the type `type_name`, in any file, that has its own function for the type's direction."""
    direction = get_direction(type_attributes)
    for owner, name, _ in find_type_hits(evaluator, CUSTOM_FIELD_SEARCH, type_name):
        field = _find_ancestor(name, "field_declaration")
        if field is None or (struct := _find_ancestor(field, "struct_item")) is None:
            continue
        attributes, struct_attributes = parse_attributes(owner, field), parse_attributes(owner, struct)
        if f"derive.{direction.capitalize()}" not in struct_attributes or is_skipped(attributes, struct_attributes):
            continue
        function = next(
            filter(None, map(attributes.get, ("serde.with", f"serde.{direction}_with", "serde_as.as"))), None
        )
        if function is not None and not re.search(TRANSPARENT_ADAPTER_PATTERN, owner.get_text(function)):
            return field
    return None


def _find_ancestor(node: Node, node_type: str) -> Node | None:
    return next((ancestor for ancestor in iter_ancestors(node) if ancestor.type == node_type), None)
