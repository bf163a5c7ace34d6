"""A Java or Kotlin class as reflection shows it to a serializer."""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.node_paths import select_nodes
from anchorgate.gates.lockstep.fields.model import Field, create_alias, evaluate_strings, require_string
from anchorgate.gates.lockstep.languages.common.annotations import Annotation, evaluate_rename

MemberKind = Literal["field", "getter", "setter", "parameter"]


class Member(NamedTuple):
    """An instance field, an accessor method, or a parameter of a constructor."""

    evaluator: ConstantEvaluator
    kind: MemberKind
    name: str  # The name of its property: `total` for `getTotal`.
    node: Node
    type_node: Node | None
    annotations: Mapping[str, Annotation]
    visibility: str  # "public", "protected", "private", or "" for the package. It is "none" for a non-bean method.
    is_transient: bool = False
    is_optional: bool = False

    def read_rename(self, *annotation_names: str) -> str | None:
        value = evaluate_rename(self.evaluator, self.annotations, annotation_names)
        return None if value is None else require_string(value, self.node)

    def list_aliases(self, annotation_name: str, key: str = "value") -> list[Field]:
        if annotation_name not in self.annotations:
            return []
        names = list_strings(self.evaluator, self.annotations[annotation_name], key)
        return [create_alias(name, self.node) for name in names]

    def get_annotation_text(self, name: str) -> str:
        """Return the code of the annotation `name`, or "" if the member does not have it."""
        return self.evaluator.get_text(self.annotations[name].node) if name in self.annotations else ""

    def is_marked(self, name: str) -> bool:
        """Return whether the member has the annotation `name`, and no argument disables it."""
        arguments = self.annotations[name].arguments if name in self.annotations else None
        switches = (arguments[key] for key in (0, "value", "enabled") if arguments and key in arguments)
        return arguments is not None and all(self.evaluator.get_text(node) != "false" for node in switches)


class JvmClass(NamedTuple):
    evaluator: ConstantEvaluator
    node: Node
    annotations: Mapping[str, Annotation]
    members: list[Member]


class Hierarchy(NamedTuple):
    classes: list[JvmClass]  # The class, and then its supertypes.
    outside_interfaces: list[Node]  # Those of outside packages, except the standard library.

    def find_annotation(self, name: str) -> tuple[ConstantEvaluator, Annotation] | None:
        """Return the nearest class annotation `name`, with the evaluator of its file."""
        return next(((cls.evaluator, cls.annotations[name]) for cls in self.classes if name in cls.annotations), None)


HierarchyLoader = Callable[[ConstantEvaluator, Node], Hierarchy]


def list_strings(evaluator: ConstantEvaluator, annotation: Annotation, key: str = "value") -> list[str]:
    """Return the strings of the array argument `key`. Kotlin passes `value` as several positional arguments."""
    nodes = (node for name, node in annotation.arguments.items() if key == (name if isinstance(name, str) else "value"))
    return [text for node in nodes for text in evaluate_strings(evaluator, node)]


def list_modifiers(evaluator: ConstantEvaluator, declaration: Node) -> set[str]:
    return {evaluator.get_text(child) for node in select_nodes(declaration, "modifiers") for child in node.children}


def get_visibility(modifiers: set[str], default: str) -> str:
    return next((name for name in ("public", "protected", "private") if name in modifiers), default)


def parse_accessor_name(method_name: str, *, is_boolean: bool, parameter_count: int) -> tuple[MemberKind, str] | None:
    """Return the kind and the property of a bean accessor. Jackson 2 lowercases all leading capitals: `getURL`."""
    prefixes: dict[str, MemberKind] = {"set": "setter"}
    if parameter_count == 0:
        prefixes = {"get": "getter", "is": "getter"} if is_boolean else {"get": "getter"}
    for prefix, kind in prefixes.items():
        name = method_name.removeprefix(prefix)
        if name and name != method_name:
            capital_count = next((index for index, letter in enumerate(name) if not letter.isupper()), len(name))
            return kind, name[:capital_count].lower() + name[capital_count:]
    return None


def create_method_member(method: Member, *, is_boolean: bool, parameter_count: int) -> Member:
    """Return `method`, which has the method's name, as an accessor. Only an annotation exposes a non-bean method."""
    if accessor := parse_accessor_name(method.name, is_boolean=is_boolean, parameter_count=parameter_count):
        return method._replace(kind=accessor[0], name=accessor[1])
    return method._replace(kind="setter" if parameter_count else "getter", visibility="none")
