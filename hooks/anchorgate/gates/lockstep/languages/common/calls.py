"""Evaluators for calls whose result follows from their operands. A language names them in `call_evaluators`."""

from collections.abc import Callable

from anchorgate.core.patterns import compile_lazily
from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.language_definition import Call, CallEvaluator
from anchorgate.gates.lockstep.evaluator.values import (
    Collection,
    Constant,
    Unknown,
    Value,
    convert_pairs_to_map,
    create_list,
    get_entries,
    get_iteration_values,
    get_string,
    is_map,
    merge_collections,
    project_entries,
)
from anchorgate.gates.lockstep.languages.common import collections
from anchorgate.gates.lockstep.languages.common.literals import create_string_constant

# Matches `&:name`, `\.name`, `Type::name`, `{it.name}` and `{$0.name}`.
PROJECTION_PATTERN = compile_lazily(r"(?:&:|\\\.|\w+::|\{(?:it|\$0)\.)(?P<property>\w+)\}?")

# Computes the result of a call from the value of its only operand.
ValueConverter = Callable[[Value, Call], Value]


def map_call_names(evaluate_call: CallEvaluator, names: str) -> dict[str, CallEvaluator]:
    """Return a table that maps each of the space-separated `names` to `evaluate_call`."""
    return dict.fromkeys(names.split(), evaluate_call)


def apply_to_receiver(convert: ValueConverter) -> CallEvaluator:
    """Return an evaluator for a method without arguments, which applies `convert` to the receiver."""

    def evaluate_call(evaluator: ConstantEvaluator, call: Call) -> Value:
        if call.arguments:
            return Unknown(call.node)
        return convert(evaluator.evaluate(call.receiver, call.node), call)

    return evaluate_call


def apply_to_argument(convert: ValueConverter) -> CallEvaluator:
    """Return an evaluator for a function with one argument, which applies `convert` to that argument."""

    def evaluate_call(evaluator: ConstantEvaluator, call: Call) -> Value:
        if len(call.arguments) != 1:
            return Unknown(call.node)
        return convert(evaluator.evaluate(call.arguments[0]), call)

    return evaluate_call


def keep_value(value: Value, call: Call) -> Value:
    return value


def list_members(value: Value, call: Call) -> Value:
    return get_iteration_values(value, call.node)


def list_keys(value: Value, call: Call) -> Value:
    return project_entries(value, "keys", call.node)


def list_values(value: Value, call: Call) -> Value:
    return project_entries(value, "values", call.node)


def convert_to_map(value: Value, call: Call) -> Value:
    return convert_pairs_to_map(value, call.node)


def get_raw_value(value: Value, call: Call) -> Value:
    """Evaluate `.value` on an enum member. A member already evaluates to its value."""
    if isinstance(value, Collection):
        return Unknown(call.node)
    return value


def get_member_name(value: Value, call: Call) -> Value:
    """Evaluate `.name` on an enum member."""
    if isinstance(value, Collection) or value.member_name is None:
        return Unknown(call.node)
    return Constant(value.member_name, call.node, value.member_name)


def create_string_converter(transform: Callable[[str], str] = str) -> ValueConverter:
    """Return a converter that applies `transform` to a string constant. Any other value is `Unknown`."""

    def convert_string(value: Value, call: Call) -> Value:
        if isinstance(value, Constant) and isinstance(value.value, str):
            return value._replace(value=transform(value.value))
        if isinstance(value, Unknown):
            return value
        return Unknown(call.node)

    return convert_string


PROPERTY_CONVERTERS: dict[str, ValueConverter] = {
    "value": get_raw_value,
    "rawValue": get_raw_value,
    "name": get_member_name,
    "to_s": create_string_converter(),
    "to_sym": create_string_converter(),
    "freeze": keep_value,
    "itself": keep_value,
}


def evaluate_receiver(evaluator: ConstantEvaluator, call: Call) -> Value:
    """Evaluate a method whose arguments do not affect the values, such as one that adds a description."""
    return evaluator.evaluate(call.receiver, call.node)


def evaluate_first_argument(evaluator: ConstantEvaluator, call: Call) -> Value:
    return evaluator.evaluate(next(iter(call.arguments), None), call.node)


def create_case_evaluator(convert_case: Callable[[str], str]) -> CallEvaluator:
    """Return an evaluator for a method that applies `convert_case` to its receiver. A locale argument is ignored."""
    convert = create_string_converter(convert_case)
    return lambda evaluator, call: convert(evaluate_receiver(evaluator, call), call)


def evaluate_replace(evaluator: ConstantEvaluator, call: Call) -> Value:
    """Evaluate `text.replace(old, new)` if all operands are strings and `new` has at most one character."""
    if len(call.arguments) != 2:
        return Unknown(call.node)
    text, old, new = (get_string(evaluator.evaluate(node, call.node)) for node in (call.receiver, *call.arguments))
    if text is None or old is None or new is None or len(new) > 1:
        return Unknown(call.node)
    return create_string_constant(text.replace(old, new), call.node)


def project_property(value: Value, name: object, call: Call) -> Value:
    """Return the property `name`, such as `value` or `name`, of each member of `value`."""
    convert = PROPERTY_CONVERTERS.get(str(name))
    if convert is None:
        return Unknown(call.node)
    entries = get_entries(get_iteration_values(value, call.node), call.node)
    if isinstance(entries, Unknown):
        return entries
    return create_list(convert(entry.value, call) for entry in entries)


def evaluate_list_call(evaluator: ConstantEvaluator, call: Call) -> Value:
    """Return the list of the arguments of `call`."""
    return collections.evaluate_items(evaluator, call.arguments, call.node)


def evaluate_map_call(evaluator: ConstantEvaluator, call: Call) -> Value:
    """Return the map whose key-value pairs are the arguments of `call`."""
    return convert_pairs_to_map(evaluate_list_call(evaluator, call), call.node)


def merge_arguments(evaluator: ConstantEvaluator, call: Call) -> Value:
    """Evaluate a function that merges its collection arguments."""
    return merge_collections(map(evaluator.evaluate, call.arguments), call.node)


def extend_receiver(evaluator: ConstantEvaluator, call: Call) -> Value:
    """Evaluate a method that returns its receiver followed by its scalar or collection arguments."""
    operands = []
    for node in (call.receiver, *call.arguments):
        value = evaluator.evaluate(node, call.node)
        if isinstance(value, Constant):
            value = create_list([value])
        operands.append(value)
    return merge_collections(operands, call.node)


def evaluate_lazy_call(evaluator: ConstantEvaluator, call: Call) -> Value:
    """Evaluate a call such as `lazy { … }` to the return value of its last argument."""
    if not call.arguments:
        return Unknown(call.node)
    function = evaluator.unwrap(call.arguments[-1])
    if function.type not in evaluator.scope_syntax.function_types:
        return Unknown(call.node)
    return evaluator.evaluate(evaluator.find_return_expression(function), call.node)


def evaluate_projection(evaluator: ConstantEvaluator, call: Call) -> Value:
    """Evaluate `.map` with a function that only reads one property, such as `{ it.name }` or `(&:to_s)`."""
    argument_text = "".join(map(evaluator.get_text, call.arguments))
    match = PROJECTION_PATTERN.fullmatch("".join(argument_text.split()))
    # In Java and Kotlin, `value` is an ordinary field, which may differ from the serialized value.
    if match is None or match["property"] == "value":
        return Unknown(call.node)
    receiver = evaluate_receiver(evaluator, call)
    if is_map(receiver):
        return Unknown(call.node)
    return project_property(receiver, match["property"], call)
