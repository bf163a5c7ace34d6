"""Evaluates the schemas of zod and similar libraries: an enum to its values, and an object to its shape."""

import re

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.language_definition import Call
from anchorgate.gates.lockstep.evaluator.node_paths import select_first
from anchorgate.gates.lockstep.evaluator.values import (
    Collection,
    Constant,
    Entry,
    Unknown,
    Value,
    create_mapping,
    flatten_values,
    get_entries,
    get_member,
    merge_collections,
)
from anchorgate.gates.lockstep.languages.common import calls, operators
from anchorgate.gates.lockstep.languages.common.calls import apply_to_argument, apply_to_receiver, map_call_names

JOI_TYPE_PATTERN = r"[Jj]oi(?:\s*\.\w+\(\))*"


def _evaluate_or(evaluator: ConstantEvaluator, call: Call) -> Value:
    schemas = (evaluator.evaluate(operand, call.node) for operand in (call.receiver, *call.arguments))
    return flatten_values(schemas, call.node)


def _evaluate_enum_subset(evaluator: ConstantEvaluator, call: Call) -> Value:
    """Evaluate `.exclude(values)` or `.extract(values)` on a `z.enum` list. A native enum is unsupported."""
    values = calls.evaluate_receiver(evaluator, call)
    if not isinstance(values, Collection) or values.kind != "list":
        return Unknown(call.node)
    difference = operators.subtract_collection(values, calls.evaluate_first_argument(evaluator, call), call.node)
    if call.name == "exclude":
        return difference
    return operators.subtract_collection(values, difference, call.node)


def _evaluate_union(schemas: Value, call: Call) -> Value:
    entries = get_entries(schemas, call.node)
    if isinstance(entries, Unknown):
        return entries
    return flatten_values((entry.value for entry in entries), call.node)


def _evaluate_extend(evaluator: ConstantEvaluator, call: Call) -> Value:
    """Evaluate `base.extend(shape)`. If `base` is unknown, the properties of `shape` can still be looked up."""
    base, shape = calls.evaluate_receiver(evaluator, call), calls.evaluate_first_argument(evaluator, call)
    if not isinstance(shape, Collection) or shape.later_addition or (shape.entries and shape.kind != "object"):
        return Unknown(call.node)
    if not isinstance(base, Collection):
        return shape._replace(later_addition=base if isinstance(base, Unknown) else Unknown(call.node))
    return create_mapping("object", (*base.entries, *shape.entries))._replace(later_addition=base.later_addition)


def _evaluate_property_subset(evaluator: ConstantEvaluator, call: Call) -> Value:
    """Evaluate `.pick(mask)` or `.omit(mask)`."""
    shape, mask = calls.evaluate_receiver(evaluator, call), calls.evaluate_first_argument(evaluator, call)
    if not isinstance(shape, Collection) or not isinstance(mask, Collection) or mask.kind != "object":
        return Unknown(call.node)
    is_pick = call.name == "pick"
    entries = (entry for key, entry in shape.entries_by_key.items() if (key in mask.entries_by_key) == is_pick)
    return create_mapping("object", entries)._replace(later_addition=shape.later_addition)


def _evaluate_refinement(evaluator: ConstantEvaluator, call: Call) -> Value:
    """Evaluate `.refine(check)`, which keeps the properties of an object but may reject values of an enum."""
    shape = calls.evaluate_receiver(evaluator, call)
    if isinstance(shape, Collection) and shape.kind == "object" and not _is_enum(shape):
        return shape
    return Unknown(call.node)


def _evaluate_intersection(evaluator: ConstantEvaluator, call: Call) -> Value:
    """Evaluate `left.and(right)` or `z.intersection(left, right)` for two object schemas."""
    operands = [call.receiver, *call.arguments] if call.name == "and" else call.arguments
    shapes = [evaluator.evaluate(operand, call.node) for operand in operands]
    if any(isinstance(shape, Collection) and (shape.kind != "object" or _is_enum(shape)) for shape in shapes):
        return Unknown(call.node)
    return merge_collections(shapes, call.node)


def _is_enum(shape: Collection) -> bool:
    return any(isinstance(value, Constant) and value.member_name for _, value in shape.entries)


def _evaluate_discriminated_union(evaluator: ConstantEvaluator, call: Call) -> Value:
    """Evaluate `z.discriminatedUnion(key, options)` to an object in which only the property `key` is known."""
    key = calls.evaluate_first_argument(evaluator, call)
    options = get_entries(_evaluate_last_argument(evaluator, call), call.node)
    if not isinstance(key, Constant) or isinstance(options, Unknown):
        return Unknown(call.node)
    tags = flatten_values((get_member(shape, key.value) or Unknown(call.node) for _, shape in options), call.node)
    return create_mapping("object", [Entry(key, tags)])._replace(later_addition=Unknown(call.node))


def _evaluate_allowed_values(evaluator: ConstantEvaluator, call: Call) -> Value:
    """Evaluate Joi's `.valid(values)`. A receiver that lists values too, such as `.allow(…)`, is unsupported."""
    if call.receiver is None or not re.fullmatch(JOI_TYPE_PATTERN, evaluator.get_text(call.receiver)):
        return Unknown(call.node)
    arguments = (select_first(node, "0") if node.type == "spread_element" else node for node in call.arguments)
    return flatten_values(map(evaluator.evaluate, arguments), call.node)


def _evaluate_last_argument(evaluator: ConstantEvaluator, call: Call) -> Value:
    return evaluator.evaluate(next(reversed(call.arguments), None), call.node)


CALL_EVALUATORS = {
    **map_call_names(apply_to_argument(_evaluate_union), "z.union Type.Union v.union"),
    **map_call_names(calls.evaluate_first_argument, "Type.Literal Type.Enum Type.Object Type.Optional zod.enum"),
    **map_call_names(calls.evaluate_first_argument, "z.enum z.nativeEnum z.literal z.array z.optional z.nullable"),
    **map_call_names(calls.evaluate_first_argument, "z.object z.strictObject z.looseObject"),
    **map_call_names(calls.evaluate_first_argument, "v.picklist v.literal v.object v.optional"),
    **map_call_names(calls.evaluate_first_argument, "Joi.object mongoose.Schema Schema"),
    **map_call_names(_evaluate_allowed_values, ".valid"),
    **map_call_names(_evaluate_last_argument, "z.preprocess"),
    **map_call_names(calls.evaluate_receiver, ".optional .nullable .nullish .default .catch .describe .openapi .meta"),
    **map_call_names(calls.evaluate_receiver, ".array .min .max .nonempty .readonly .brand .unwrap"),
    **map_call_names(calls.evaluate_receiver, ".shape .strict .strip .passthrough .partial .required"),
    **map_call_names(calls.evaluate_receiver, ".loose .catchall .deepPartial"),
    **map_call_names(_evaluate_extend, ".extend .safeExtend .merge"),
    **map_call_names(_evaluate_property_subset, ".pick .omit"),
    **map_call_names(_evaluate_enum_subset, ".exclude .extract"),
    **map_call_names(_evaluate_refinement, ".refine .superRefine .check"),
    **map_call_names(_evaluate_intersection, ".and z.intersection"),
    "z.discriminatedUnion": _evaluate_discriminated_union,
    ".or": _evaluate_or,
    ".options": apply_to_receiver(calls.list_values),
    ".keyof": apply_to_receiver(calls.list_keys),
}
