"""The properties that `JSON.stringify`, or class-transformer, writes for an instance of a class."""

from collections.abc import Iterator

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.node_paths import has_token, select_first, select_nodes
from anchorgate.gates.lockstep.evaluator.values import Constant, get_member
from anchorgate.gates.lockstep.fields.model import (
    Field,
    create_wildcard,
    reject_custom_serializer,
    require_string,
)
from anchorgate.gates.lockstep.languages.javascript.declarations import FUNCTION_TYPES
from anchorgate.gates.lockstep.languages.javascript.expressions import evaluate_key
from anchorgate.parsers.source.source_file import filter_nodes_within

PARAMETER_MODIFIERS = ("accessibility_modifier", "readonly", "override_modifier")


def read_property_name(evaluator: ConstantEvaluator, name: Node) -> str:
    return require_string(evaluate_key(evaluator, name), name)


def read_class_fields(evaluator: ConstantEvaluator, node: Node, base_fields: list[Field]) -> list[Field]:
    """Return `base_fields` and the instance properties of the class `node`, which include TypeScript's `private`."""
    fields = {field.name: field for field in base_fields}
    is_opt_in = "Exclude" in _find_decorators(evaluator, node)
    declared_names = set()
    for member, name in _iter_members(evaluator, node):
        text = read_property_name(evaluator, name)
        if text == "toJSON":
            reject_custom_serializer(evaluator, node, name)
        declared_names.add(text)
        decorators = _find_decorators(evaluator, member)
        if "Expose" in decorators or ("Exclude" not in decorators and not is_opt_in and _has_data(member)):
            fields[text] = _apply_decorators(evaluator, Field(text, name), decorators)
        elif "Exclude" in decorators:
            fields.pop(text, None)
            if _get_option(evaluator, decorators["Exclude"], "toPlainOnly"):
                fields[text] = Field(text, name, direction="input")
            elif _get_option(evaluator, decorators["Exclude"], "toClassOnly"):
                fields[text] = Field(text, name, direction="output")
    if evaluator.source.language.name.lower() == "javascript":  # TypeScript requires a declaration of each property.
        assigned_fields = _iter_assigned_fields(evaluator, node)
        fields |= {field.name: field for field in assigned_fields if field.name not in declared_names}
    return list(fields.values())


def _iter_members(evaluator: ConstantEvaluator, node: Node) -> Iterator[tuple[Node, Node]]:
    """Yield each instance member and parameter property of the class `node`, with its name."""
    for member in select_nodes(node, "body/*"):
        name = select_first(member, "name|property")
        if name is None or name.type == "private_property_identifier" or has_token(member, "static"):
            continue
        if evaluator.get_text(name) == "constructor":
            for parameter in select_nodes(member, "parameters/*"):
                if any(has_token(parameter, modifier) for modifier in PARAMETER_MODIFIERS):
                    yield parameter, select_first(parameter, "pattern") or parameter
        elif not evaluator.get_text(name).startswith("[Symbol."):
            yield member, name


def _has_data(member: Node) -> bool:
    """Return whether `member` is an own property of the instance, and not a function."""
    value = select_first(member, "value|type/0") or member
    is_function = value.type in FUNCTION_TYPES or value.type == "function_type"
    return "method" not in member.type and not is_function and not has_token(member, "accessor")


def _iter_assigned_fields(evaluator: ConstantEvaluator, node: Node) -> Iterator[Field]:
    """Yield the properties that the methods of the class `node` assign to `this`."""
    for receiver in filter_nodes_within(evaluator.source.find_occurrences("this"), node):
        if evaluator.resolve_self(receiver) != node or _is_in_static_member(evaluator, receiver):
            continue
        call = evaluator.find_call_with_argument(receiver)
        if call and evaluator.get_call_keys(call)[0] == "Object.assign" and call.arguments[0] == receiver:
            yield create_wildcard(call.node)
        access, value = evaluator.match_access(receiver.parent), select_first(receiver, "^/^/right")
        statement = select_first(receiver, "^/^") or receiver
        if access is None or value is None or statement.type != "assignment_expression" or value == receiver.parent:
            continue
        binding_call = evaluator.match_call(value)
        is_function = value.type in FUNCTION_TYPES or (binding_call is not None and binding_call.name == "bind")
        if not is_function and access.key.type != "private_property_identifier":
            key = evaluator.evaluate_key(access)
            yield Field(key, access.key) if isinstance(key, str) else create_wildcard(statement)


def _is_in_static_member(evaluator: ConstantEvaluator, node: Node) -> bool:
    return any(has_token(scope, "static") for scope in evaluator.list_enclosing_scopes(node))


def _find_decorators(evaluator: ConstantEvaluator, node: Node) -> dict[str, Node | None]:
    """Return the first argument of each decorator of `node`, by name. A method's decorators are its siblings."""
    decorators = list(select_nodes(node, "decorator"))
    sibling = node.prev_sibling
    while sibling is not None and (sibling.type in ("decorator", "export", "default") or sibling.is_extra):
        decorators.append(sibling)
        sibling = sibling.prev_sibling
    calls = (evaluator.match_call(select_first(decorator, "0")) for decorator in decorators)
    return {call.name: next(iter(call.arguments), None) for call in calls if call}


def _apply_decorators(evaluator: ConstantEvaluator, field: Field, decorators: dict[str, Node | None]) -> Field:
    options = decorators.get("Expose")
    if options is None or (name := get_member(evaluator.evaluate(options), "name")) is None:
        return field
    return field._replace(name=require_string(name, options), is_renamed=True)


def _get_option(evaluator: ConstantEvaluator, options: Node | None, name: str) -> bool:
    value = options and get_member(evaluator.evaluate(options), name)
    return isinstance(value, Constant) and value.value is True
