"""The headers of Java, Kotlin and C# declarations: annotations, attributes and supertypes."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.node_paths import has_token, select_first, select_nodes
from anchorgate.gates.lockstep.evaluator.values import Value
from anchorgate.parsers.source.source_file import get_named_children

ANNOTATION_PATHS = (
    "modifiers/annotation",
    "modifiers/marker_annotation",
    "type_modifiers/annotation",
    "attribute_list/attribute",
)
NAME_PATH = "name|user_type|constructor_invocation/user_type"
ARGUMENTS_PATH = "arguments/*|constructor_invocation/value_arguments/*|attribute_argument_list/*"
ARGUMENT_TYPES = {"element_value_pair", "value_argument", "attribute_argument"}
SUPERTYPE_PATHS = (
    "superclass/0",
    "interfaces/type_list/*",
    "extends_interfaces/type_list/*",
    "delegation_specifiers/delegation_specifier/constructor_invocation/user_type",
    "delegation_specifiers/delegation_specifier/user_type",
    "base_list/*",
)
RENAME_ARGUMENT_KEYS = (0, "value", "Value", "name")


class Annotation(NamedTuple):
    node: Node
    arguments: Mapping[str | int, Node]


def find_annotations(evaluator: ConstantEvaluator, declaration: Node) -> dict[str, Annotation]:
    """Return the annotations of `declaration` by simple name, without the `Attribute` suffix."""
    annotations = {}
    for path in ANNOTATION_PATHS:
        for node in select_nodes(declaration, path):
            name = evaluator.get_simple_name(select_first(node, NAME_PATH) or node).removesuffix("Attribute")
            annotations[name] = Annotation(node, index_arguments(evaluator, select_nodes(node, ARGUMENTS_PATH)))
    return annotations


def list_supertypes(declaration: Node) -> list[Node]:
    """Return the references to the base class and the interfaces of `declaration`."""
    return [node for path in SUPERTYPE_PATHS for node in select_nodes(declaration, path)]


def index_arguments(evaluator: ConstantEvaluator, arguments: list[Node]) -> dict[str | int, Node]:
    """Return the value node of each of `arguments`, keyed by name if it is named and otherwise by index."""
    values: dict[str | int, Node] = {}
    for index, argument in enumerate(arguments):
        if argument.type not in ARGUMENT_TYPES:
            values[index] = argument
            continue
        children = get_named_children(argument)
        if has_token(argument, "=") or has_token(argument, ":"):
            values[evaluator.get_text(children[0])] = children[-1]
        else:
            values[index] = children[-1]
    return values


def evaluate_rename(
    evaluator: ConstantEvaluator, annotations: Mapping[str, Annotation], annotation_names: Iterable[str]
) -> Value | None:
    """Return the serialized name from the first of `annotation_names` that is in `annotations` and specifies one."""
    for name in annotation_names:
        if name not in annotations:
            continue
        arguments = annotations[name].arguments
        for key in RENAME_ARGUMENT_KEYS:
            if key in arguments:
                return evaluator.evaluate(arguments[key])
    return None
