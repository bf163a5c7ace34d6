"""The inputs of a Python function, with FastAPI's aliases, body models and dependencies."""

from collections.abc import Iterator

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.values import SYNTAX_ERROR_REASON
from anchorgate.gates.lockstep.fields.model import (
    Field,
    NamePredicate,
    UnreadableError,
    create_wildcard,
    evaluate_string,
)
from anchorgate.gates.lockstep.fields.type_readers.python import read_type
from anchorgate.gates.lockstep.fields.type_readers.python_syntax import Expression, split_annotation
from anchorgate.parsers.source.source_file import has_syntax_error

INJECTED_TYPES = {"BackgroundTasks", "Context", "HttpRequest", "Request", "Response", "SecurityScopes", "WebSocket"}
DEPENDENCY_MARKERS = ("Depends", "Security")
PARAMETER_MARKERS = ("Body", "Cookie", "Field", "File", "Form", "Header", "Path", "Query")


def read_parameters(evaluator: ConstantEvaluator, function: Node, is_spec_name: NamePredicate) -> list[Field]:
    return list(ParameterReader(is_spec_name).iter_inputs(Expression(evaluator, function)))


class ParameterReader:
    def __init__(self, is_spec_name: NamePredicate) -> None:
        self._is_spec_name = is_spec_name
        self._visited_functions: set[Expression] = set()

    def iter_inputs(self, function: Expression) -> Iterator[Field]:
        if function in self._visited_functions:
            return
        self._visited_functions.add(function)
        if has_syntax_error(function.node):
            raise UnreadableError(function.node, SYNTAX_ERROR_REASON)
        parameters = [item for item in function.select("parameters/*") if not item.node.type.endswith("separator")]
        is_method = function.evaluator.find_scope(function.node).type == "class_definition"
        if is_method and not any(decorator.text == "staticmethod" for decorator in function.list_decorators()):
            parameters = parameters[1:]
        for parameter in parameters:
            yield from self._iter_parameter_inputs(parameter)

    def _iter_parameter_inputs(self, parameter: Expression) -> Iterator[Field]:
        name = parameter.select("name|0")[0] if parameter.node.type.endswith("parameter") else parameter
        annotation = None
        settings: list[Expression] = []
        if annotations := parameter.select("type"):
            annotation, settings = split_annotation(annotations[0])
        settings += (default.resolve() for default in parameter.select("value"))
        if name.node.type.endswith("splat_pattern"):
            is_unpacked = annotation is not None and annotation.library_name == "Unpack"
            unpacked_types = annotation.select("type_parameter/0|subscript") if annotation and is_unpacked else []
            yield from read_type(unpacked_types[0].resolve()) if unpacked_types else [create_wildcard(name.node)]
            return
        field = Field(name.text, name.node)
        for setting in settings:
            if setting.library_name in DEPENDENCY_MARKERS:
                yield from self._iter_dependency_inputs(setting, annotation)
                return
            if setting.node.type == "call" and setting.library_name in PARAMETER_MARKERS:
                field = _apply_marker(field, setting)
        if annotation is None or field.is_renamed or self._is_spec_name(field.name):
            yield field
        elif (model := _find_model(annotation)) is not None:
            yield from read_type(model)
        elif annotation.evaluator.get_simple_name(annotation.node) not in INJECTED_TYPES:
            yield field

    def _iter_dependency_inputs(self, marker: Expression, annotation: Expression | None) -> Iterator[Field]:
        """Yield the inputs of a dependency. They are optional, because a spec may describe them as security."""
        arguments = [argument for argument in marker.select("arguments/0") if argument.node.type != "keyword_argument"]
        dependency = arguments[0].resolve() if arguments else annotation
        if dependency is None:
            return
        functions = [dependency] if dependency.node.type == "function_definition" else []
        if dependency.node.type == "class_definition":
            methods = dependency.select("body/function_definition")
            functions = [method for method in methods if method.select("name")[0].text == "__init__"]
            if not functions and _find_model(dependency):
                yield from read_type(dependency)
        for function in functions:
            yield from (field._replace(is_optional=True) for field in self.iter_inputs(function))


def _apply_marker(field: Field, marker: Expression) -> Field:
    options = marker.index_keywords()
    if alias := options.get("alias"):
        return field._replace(name=evaluate_string(*alias), is_renamed=True)
    keeps_underscores = "convert_underscores" in options and options["convert_underscores"].text == "False"
    if marker.library_name == "Header" and not keeps_underscores:
        return field._replace(name=field.name.replace("_", "-"), is_renamed=True)
    return field


def _find_model(annotation: Expression) -> Expression | None:
    """Return the class with annotated attributes, or with a base, that `annotation` names. It may be optional."""
    if annotation.node.type in ("union_type", "binary_operator") or annotation.library_name == "Optional":
        variants = [item.resolve() for item in annotation.select("type_parameter/*|subscript|*") if item.text != "None"]
        return _find_model(variants[0]) if len(variants) == 1 else None
    if annotation.node.type != "class_definition":
        return None
    bases = annotation.select("superclasses/*")
    if any(base.text.endswith(("Enum", "str", "int")) for base in bases):
        return None
    return annotation if bases or annotation.list_decorators() else None
