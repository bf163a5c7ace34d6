"""Finds a Go type's `MarshalJSON` or `MarshalText`, and reads what a simple one writes for a constant."""

import json

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator, Definition
from anchorgate.gates.lockstep.evaluator.values import Constant
from anchorgate.gates.lockstep.languages.go.method_reader import read_method_result
from anchorgate.gates.lockstep.languages.go.package_files import find_method

MARSHALER_NAMES = ("MarshalJSON", "MarshalText")  # In the order in which `encoding/json` looks for them.


def find_marshaler(evaluator: ConstantEvaluator, type_name: str) -> Definition | None:
    """Return the method that `encoding/json` calls for the type `type_name`. It never calls `String`."""
    return next(filter(None, (find_method(evaluator, type_name, name) for name in MARSHALER_NAMES)), None)


def read_marshaled_value(marshaler: Definition, constant: Constant) -> Constant | None:
    """Return what `marshaler` writes for `constant`, or None if its code is not understood."""
    owner, declaration = marshaler
    text = read_method_result(marshaler, constant)
    if not isinstance(text, str):
        return None
    if owner.get_text(declaration.name) == "MarshalText":
        return constant._replace(value=text)
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    if isinstance(value, dict | list):
        return None
    return constant._replace(value=value)
