"""Imports, annotations, decorators and class hierarchies of Python, as the field readers need them."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.node_paths import select_first, select_nodes
from anchorgate.gates.lockstep.fields.model import UnreadableError, require_valid_syntax, resolve_type
from anchorgate.parsers.source.source_file import get_named_children

LIBRARY_NAMES = {"abc", "attr", "attrs", "dataclasses", "fastapi", "functools", "ninja", "pydantic", "sqlmodel"}
LIBRARY_NAMES |= {"pydantic_settings", "starlette", "typing", "typing_extensions"}
MODEL_BASES = {"BaseModel", "BaseSettings", "GenericModel", "Schema", "SQLModel"}
LIBRARY_BASES = {*MODEL_BASES, "ABC", "Generic", "TypedDict", "object"}
QUALIFIERS = ("Annotated", "Required", "NotRequired", "ReadOnly")


class Expression(NamedTuple):
    """A node with the evaluator of its file."""

    evaluator: ConstantEvaluator
    node: Node

    @property
    def text(self) -> str:
        return self.evaluator.get_text(self.node)

    @property
    def library_name(self) -> str:
        """The name that a known library gives this reference, call or subscript; "" if it is from elsewhere."""
        reference = _strip_arguments(self.evaluator.unwrap(self.node))
        root = reference
        while access := self.evaluator.match_access(root):
            root = access.receiver
        name = self.evaluator.get_simple_name(reference)
        declarations = self.evaluator.resolve(root)
        if not declarations:  # A built-in name, or one from `import *`.
            return "" if self.evaluator.find_definitions(reference) else name
        clause = declarations[0].name.parent or root
        if clause.type not in ("dotted_name", "aliased_import"):
            return ""
        imported_name = self.evaluator.get_text(select_first(clause, "name") or clause)
        module = select_first(clause, "^/module_name")
        module_name = imported_name if module is None else self.evaluator.get_text(module)
        if module_name.partition(".")[0] not in LIBRARY_NAMES:
            return ""
        return imported_name if root == reference else name

    def select(self, path: str) -> list["Expression"]:
        return [Expression(self.evaluator, node) for node in select_nodes(self.node, path)]

    def resolve(self) -> "Expression":
        """Return the value or the definition that this name refers to, or this expression if there is none."""
        expression, visited = self, set()
        while expression not in visited:
            visited.add(expression)
            node = expression.evaluator.unwrap(expression.node)
            definitions = expression.evaluator.find_definitions(node) if node.type != "generic_type" else []
            if len(definitions) != 1 or definitions[0].declaration.value is None:
                return Expression(expression.evaluator, node)
            expression = Expression(definitions[0].evaluator, definitions[0].declaration.value)
        return expression

    def index_keywords(self) -> dict[str, "Expression"]:
        """Return the keyword arguments of a call or a class definition, or the items of a dictionary."""
        keywords = {}
        for argument in self.select("*" if self.node.type == "dictionary" else "arguments/*|superclasses/*"):
            if argument.node.type in ("keyword_argument", "pair"):
                key, value = argument.select("*")
                keywords[key.text.strip("\"'")] = value
            elif argument.node.type == "dictionary_splat":
                keywords |= argument.select("0")[0].read_options()
        return keywords

    def read_options(self) -> dict[str, "Expression"]:
        """Return the items of the dictionary that this expression evaluates to, or raise `UnreadableError`."""
        value = self.resolve()
        if value.node.type != "dictionary" and value.library_name not in ("dict", "ConfigDict", "SettingsConfigDict"):
            raise UnreadableError(self.node, "is computed at run time")
        return value.index_keywords()

    def list_decorators(self) -> list["Expression"]:
        return self.select("^/decorator/0")


def split_annotation(annotation: Expression) -> tuple[Expression, list[Expression]]:
    """Return the type in `annotation`, through aliases, and the metadata of each `Annotated` around it."""
    annotation = annotation.resolve()
    arguments = annotation.select("type_parameter/*|subscript")
    if not arguments or annotation.library_name not in QUALIFIERS:
        return annotation, []
    inner_type, metadata = split_annotation(arguments[0])
    return inner_type, [*metadata, *(argument.resolve() for argument in arguments[1:])]


def iter_assignments(class_definition: Expression) -> Iterator[tuple[Expression, Expression]]:
    """Yield the name and the statement of each attribute in the body of `class_definition`."""
    for statement in class_definition.select("body/*"):
        for assignment in statement.select("assignment"):
            yield assignment.select("left")[0], assignment
        is_type_checking_block = statement.text.startswith(("if TYPE_CHECKING", "if typing.TYPE_CHECKING"))
        if statement.node.type in ("if_statement", "for_statement", "try_statement") and not is_type_checking_block:
            raise UnreadableError(statement.node, "selects fields at run time")


class ClassHierarchy(NamedTuple):
    classes: list[Expression]  # In method resolution order.
    library_bases: set[str]


def analyze_hierarchy(class_definition: Expression) -> ClassHierarchy:
    classes = [vars(model)["definition"] for model in _create_model(class_definition).__mro__[:-1]]
    bases = (base for definition in classes for base in _list_bases(definition))
    return ClassHierarchy(classes, {base.library_name for base in bases} & LIBRARY_BASES)


@lru_cache(maxsize=1024)
def _create_model(class_definition: Expression) -> type:
    """Return an empty class with the same hierarchy, so that Python computes the method resolution order."""
    evaluator, node = class_definition
    require_valid_syntax(evaluator, node)
    bases = []
    for base in _list_bases(class_definition):
        if base.library_name in LIBRARY_BASES:
            continue
        definition = Expression(*resolve_type(evaluator, _strip_arguments(base.node))).resolve()
        if definition.node.type != "class_definition":
            raise UnreadableError(base.node, "is not a class of the repository")
        bases.append(_create_model(definition))
    try:
        return type("Model", tuple(bases), {"definition": class_definition})
    except TypeError:
        raise UnreadableError(select_first(node, "superclasses") or node, "has no consistent order") from None


def _list_bases(class_definition: Expression) -> list[Expression]:
    return [base for base in class_definition.select("superclasses/*") if base.node.type != "keyword_argument"]


def _strip_arguments(node: Node) -> Node:
    """Return `name` for `name(…)` and `name[…]`."""
    if node.type in ("call", "subscript", "generic_type"):
        return get_named_children(node)[0]
    return node
