"""The inputs of a JavaScript or TypeScript function: its parameters, and the properties of its object parameters."""

from collections.abc import Iterator

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.node_paths import select_first, select_nodes
from anchorgate.gates.lockstep.evaluator.values import SYNTAX_ERROR_REASON
from anchorgate.gates.lockstep.fields.model import Field, NamePredicate, UnreadableError, create_wildcard
from anchorgate.gates.lockstep.fields.type_readers.javascript import TypeReader
from anchorgate.gates.lockstep.fields.type_readers.javascript_classes import read_property_name
from anchorgate.gates.lockstep.languages.javascript.declarations import FUNCTION_TYPES
from anchorgate.parsers.source.source_file import filter_nodes_within, get_named_children, has_syntax_error

OBJECT_PARAMETER_NAMES = ("args", "body", "data", "dto", "input", "options", "opts", "parameters", "params", "payload")
REQUEST_PARAMETER_NAMES = ("req", "request", "ctx", "c", "event")
PRESENCE_TEST_TYPES = ("unary_expression", "if_statement")


def read_parameters(evaluator: ConstantEvaluator, function: Node, is_spec_name: NamePredicate) -> list[Field]:
    function = _unwrap_function(evaluator, function)
    if has_syntax_error(function):
        raise UnreadableError(select_first(function, "name") or function, SYNTAX_ERROR_REASON)
    fields: list[Field] = []
    is_object_first = False
    parameters = select_nodes(function, "parameters/*|parameter")
    patterns = [select_first(parameter, "pattern|left") or parameter for parameter in parameters]
    for index, pattern in enumerate(pattern for pattern in patterns if pattern.type != "this"):
        name = evaluator.get_text(pattern)
        if index == 0 and name in REQUEST_PARAMETER_NAMES and not is_spec_name(name):
            raise UnreadableError(pattern, "is a framework's request", "bind the function that it passes the inputs to")
        properties = None if is_spec_name(name) else _read_object(evaluator, pattern)
        # After an object with the inputs, a dispatcher may pass its own context.
        for field in [Field(name, pattern)] if properties is None else properties:
            if not (is_object_first and field.is_wildcard):
                fields.append(field._replace(is_optional=is_object_first))
        is_object_first |= index == 0 and properties is not None
    for node in filter_nodes_within(evaluator.source.find_occurrences("arguments"), function):
        if node.type == "identifier":
            fields.append(create_wildcard(node))
    return fields


def _unwrap_function(evaluator: ConstantEvaluator, node: Node) -> Node:
    """Return the function in `node`, which may wrap it as in `withAuth(async () => …)`."""
    node = evaluator.unwrap(node)
    call = evaluator.match_call(node)
    for argument in map(evaluator.unwrap, reversed(call.arguments if call else [])):
        if argument.type in FUNCTION_TYPES or evaluator.match_call(argument):
            return _unwrap_function(evaluator, argument)
    return node


def _read_object(evaluator: ConstantEvaluator, pattern: Node) -> list[Field] | None:
    """Return the properties that the function reads from the parameter `pattern`, or None if it is not an object."""
    if pattern.type == "object_pattern":
        return list(_iter_pattern_fields(evaluator, pattern))
    if pattern.type != "identifier":
        return [create_wildcard(pattern)]
    declaration = evaluator.find_declaration(pattern)
    references = evaluator.find_references(declaration) if declaration else []
    uses = [_skip_fallback(evaluator, reference) for reference in references]
    is_destructured = any(_find_destructuring_pattern(use) for use in uses)
    annotation = select_first(pattern, "^/type")
    is_object = evaluator.get_text(pattern) in OBJECT_PARAMETER_NAMES or select_first(annotation, "object_type")
    if not is_destructured and not is_object:
        return _read_declared_type(evaluator, annotation)
    fields = [field for use in uses for field in _iter_used_fields(evaluator, use)]
    if any(field.is_wildcard for field in fields):
        return _read_declared_type(evaluator, annotation) or fields
    return fields


def _read_declared_type(evaluator: ConstantEvaluator, annotation: Node | None) -> list[Field] | None:
    try:
        return None if annotation is None else TypeReader(evaluator).read_type(annotation)
    except UnreadableError:
        return None


def _iter_pattern_fields(evaluator: ConstantEvaluator, pattern: Node) -> Iterator[Field]:
    for element in get_named_children(pattern):
        if element.type == "rest_pattern":
            yield create_wildcard(element)
        else:
            key = select_first(element, "key|left") or element
            yield Field(read_property_name(evaluator, key), key)


def _iter_used_fields(evaluator: ConstantEvaluator, use: Node) -> Iterator[Field]:
    """Yield the properties that one use of an object parameter reads. Code that receives the object may read any."""
    parent = evaluator.find_outermost_wrapper(use).parent or use
    access = evaluator.match_access(parent)
    if pattern := _find_destructuring_pattern(use):
        yield from _iter_pattern_fields(evaluator, pattern)
    elif access and isinstance(key := evaluator.evaluate_key(access), str):
        yield Field(key, access.key)
    elif parent.type not in PRESENCE_TEST_TYPES:
        yield create_wildcard(use)


def _skip_fallback(evaluator: ConstantEvaluator, reference: Node) -> Node:
    """Return `reference ?? {}` or `reference || {}` if `reference` is its left operand, otherwise `reference`."""
    node = evaluator.find_outermost_wrapper(reference)
    parent = node.parent or node
    if select_first(parent, "left") == node and evaluator.get_operator(parent) in ("??", "||"):
        return evaluator.find_outermost_wrapper(parent)
    return node


def _find_destructuring_pattern(value: Node) -> Node | None:
    pattern = select_first(value, "^/name|^/left")
    return pattern if pattern is not None and pattern.type == "object_pattern" else None
