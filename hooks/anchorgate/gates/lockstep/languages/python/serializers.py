"""Finds the pydantic serializers, in any file, that change what an enum's members are sent as."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.language_definition import Declaration
from anchorgate.gates.lockstep.evaluator.node_paths import select_first, select_nodes
from anchorgate.gates.lockstep.evaluator.repository import Repository
from anchorgate.gates.lockstep.evaluator.text_search import TextSearch, find_all_hits, find_type_hits, may_refer_to
from anchorgate.gates.lockstep.evaluator.values import Value
from anchorgate.gates.lockstep.languages.common.enums import create_serializer_error, mark_custom_serializer
from anchorgate.gates.lockstep.languages.python.classes import iter_class_hierarchy
from anchorgate.parsers.source.source_file import is_identifier, iter_ancestors

ANNOTATED_SEARCH = TextSearch(
    (".py",),
    (b"PlainSerializer", b"WrapSerializer"),
    rb"Annotated\[\s*(?:\w+\.)*(\w+)[^\[\]]{0,400}?(?:Plain|Wrap)Serializer",
)
ENCODER_SEARCH = TextSearch((".py",), (b"json_encoders",), rb"[{,]\s*(?:\w+\.)*(\w+)\s*:")
FIELD_SERIALIZER_SEARCH = TextSearch((".py",), (b"field_serializer",), rb"@(?:\w+\.)?(field_serializer)\(")
# Matches a function's result if it is the member's value, which pydantic sends by default.
DEFAULT_RESULT_PATTERN = r"\w+\.value(?: if [\w ]+ else None)?"


def evaluate_serialized_enum(evaluator: ConstantEvaluator, declaration: Declaration) -> Value | None:
    """Return the members of `declaration` without their values if it is a class with a custom serializer."""
    if declaration.value is None or declaration.value.type != "class_definition":
        return None
    for serializer in _iter_serializers(evaluator, declaration.name, declaration.value):
        if not _returns_member_value(evaluator.repository.get_owner(serializer), serializer):
            error = create_serializer_error(evaluator, declaration.name, serializer)
            return mark_custom_serializer(evaluator.evaluate_declarations([declaration]), error)
    return None


def _iter_serializers(evaluator: ConstantEvaluator, name: Node, enum: Node) -> Iterator[Node]:
    """Yield each function, or reference to one, that serializes the class `enum`, whose name node is `name`."""
    for owner, class_node in iter_class_hierarchy(evaluator, enum, set()):
        for hook in owner.get_declarations_by_scope("__get_pydantic_core_schema__").get(class_node, ()):
            if re.search(r"serialization\W+(?!None)", owner.get_text(hook.name.parent or hook.name)):
                yield hook.name
    for owner, reference, _ in find_type_hits(evaluator, ANNOTATED_SEARCH, name):
        annotation = next(node for node in iter_ancestors(reference) if "Serializer" in owner.get_text(node))
        calls = filter(None, map(owner.match_call, select_nodes(annotation, "type/call|call")))
        yield from (call.arguments[0] for call in calls if call.name.endswith("Serializer") and call.arguments)
    for owner, reference, _ in find_type_hits(evaluator, ENCODER_SEARCH, name):
        pair = owner.find_reference(reference).parent or reference
        if pair.type == "pair" and "json_encoders" in owner.get_text(select_first(pair, "^/^/0") or pair):
            yield from select_nodes(pair, "value")
    for owner, reference, method in _index_field_serializers(evaluator.repository).get(evaluator.get_text(name), ()):
        if may_refer_to(owner, reference, name):
            yield method


@lru_cache(maxsize=2)
def _index_field_serializers(repository: Repository) -> dict[str, list[tuple[ConstantEvaluator, Node, Node]]]:
    """Map each name in the annotation of a field with a `@field_serializer` to its node and to that method."""
    serializers_by_name = defaultdict(list)
    for owner, decorator_name, _ in find_all_hits(repository, FIELD_SERIALIZER_SEARCH):
        call = owner.find_reference(decorator_name).parent or decorator_name
        method = select_first(call, "^/^/definition") or call
        field_names = {owner.get_text(name) for name in select_nodes(call, "arguments/string/string_content")}
        for field in select_nodes(owner.find_scope(call), "body/expression_statement/assignment|body/assignment"):
            if owner.get_text(select_first(field, "left") or field) in field_names:
                for reference in _iter_identifiers(select_nodes(field, "type")):
                    serializers_by_name[owner.get_text(reference)].append((owner, reference, method))
    return serializers_by_name


def _iter_identifiers(nodes: list[Node]) -> Iterator[Node]:
    for node in nodes:
        if is_identifier(node):
            yield node
        yield from _iter_identifiers(node.named_children)


def _returns_member_value(evaluator: ConstantEvaluator, function: Node) -> bool:
    result = evaluator.find_return_expression(function)
    return result is not None and re.fullmatch(DEFAULT_RESULT_PATTERN, evaluator.get_text(result)) is not None
