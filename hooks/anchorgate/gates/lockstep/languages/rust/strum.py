"""The strings that strum's derives give the variants of an enum."""

from tree_sitter import Node

from anchorgate.gates.lockstep.case_conversion import CASE_CONVERTERS, split_words
from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.node_paths import select_first
from anchorgate.gates.lockstep.evaluator.values import Constant, Value, get_string
from anchorgate.gates.lockstep.languages.rust.attributes import Attributes, iter_attributes, parse_attributes
from anchorgate.gates.lockstep.languages.rust.serde import CaseConverters, convert_name

STRUM_CASE_CONVERTERS: CaseConverters = {
    "lowercase": CASE_CONVERTERS["lower"],
    "UPPERCASE": CASE_CONVERTERS["upper"],
    **dict.fromkeys(("PascalCase", "camel_case"), CASE_CONVERTERS["pascal"]),
    **dict.fromkeys(("camelCase", "mixed_case"), CASE_CONVERTERS["camel"]),
    **dict.fromkeys(("snake_case", "snek_case"), CASE_CONVERTERS["snake"]),
    **dict.fromkeys(("SCREAMING_SNAKE_CASE", "shouty_snake_case"), CASE_CONVERTERS["screaming-snake"]),
    **dict.fromkeys(("kebab-case", "kebab_case"), CASE_CONVERTERS["kebab"]),
    "SCREAMING-KEBAB-CASE": CASE_CONVERTERS["screaming-kebab"],
    "title_case": lambda name: " ".join(map(str.capitalize, split_words(name))),
    "Train-Case": lambda name: "-".join(map(str.capitalize, split_words(name))),
}


def evaluate_strum_name(evaluator: ConstantEvaluator, variant: Node, enum_attributes: Attributes) -> Value | None:
    """Return what strum prints for `variant`, or None if it is disabled or is the catch-all."""
    attributes = parse_attributes(evaluator, variant)
    if "strum.disabled" in attributes or "strum.default" in attributes:
        return None
    aliases = [node for path, node in iter_attributes(evaluator, variant) if path == "strum.serialize"]
    if "strum.to_string" in attributes:
        value = evaluator.evaluate(attributes["strum.to_string"])
    elif aliases:  # The longest wins, and the last of equally long ones.
        value = evaluator.evaluate(max(aliases, key=lambda node: (node.end_byte - node.start_byte, node.start_byte)))
    else:
        name = select_first(variant, "name") or variant
        value = convert_name(evaluator, name, enum_attributes.get("strum.serialize_all"), STRUM_CASE_CONVERTERS)
    if not isinstance(value, Constant):
        return value
    prefix, suffix = (
        get_string(evaluator.evaluate(enum_attributes.get(path))) or "" for path in ("strum.prefix", "strum.suffix")
    )
    return value._replace(value=f"{prefix}{value.value}{suffix}")
