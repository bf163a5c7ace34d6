"""Evaluators for enums, and for classes that group constants."""

from collections.abc import Iterable
from functools import lru_cache

from tree_sitter import Node

from anchorgate.core.messages import format_path
from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.language_definition import Declaration
from anchorgate.gates.lockstep.evaluator.node_paths import select_first, select_nodes
from anchorgate.gates.lockstep.evaluator.values import (
    UNDEFINED_NAME_REASON,
    Collection,
    Constant,
    Unknown,
    Value,
    create_enum_entry,
    create_mapping,
)
from anchorgate.gates.lockstep.languages.common.literals import create_name_constant

CUSTOM_SERIALIZER_REASON = "has a custom serializer, which determines the values"


def create_enum(evaluator: ConstantEvaluator, members: Iterable[tuple[Node, Value]]) -> Value:
    """Return an enum from the name node and the value of each of `members`, and register them in `evaluator`."""
    entries = []
    for name, value in members:
        entry = create_enum_entry(create_name_constant(evaluator, name), value)
        evaluator.enum_member_values[name] = entry.value
        entries.append(entry)
    return create_mapping("object", entries)


def create_member_mapping(evaluator: ConstantEvaluator, members: Iterable[tuple[Node, Value]]) -> Collection:
    """Return an object from the name node and the value of each of `members`."""
    entries = (create_enum_entry(create_name_constant(evaluator, name), value) for name, value in members)
    return create_mapping("object", entries)


def create_serializer_error(
    evaluator: ConstantEvaluator, name: Node, serializer: Node, hint: str | None = None
) -> Unknown:
    """Return the value of each member of the type `name`, whose `serializer` may be in another file."""
    location = evaluator.repository.get_location(serializer)
    reason = CUSTOM_SERIALIZER_REASON
    if location.path != evaluator.source.path:
        reason += f" ({format_path(location.path)}:{location.line})"
    return Unknown(name, reason, hint=hint)


def mark_custom_serializer(enum: Value, error: Unknown) -> Value:
    """Return `enum` with its member names, and with each value replaced by `error`."""
    if not isinstance(enum, Collection):
        return enum
    return create_mapping("object", (create_enum_entry(key, error) for key, _ in enum.entries if key))


def evaluate_unqualified_member(evaluator: ConstantEvaluator, name: Node) -> Value:
    """Return the value of a member whose enum the compiler infers, as in `case OPEN` or `.open`.

    The value is known if all enums that have a member `name` agree on it. Other files count if this one has none.
    """
    member_name = evaluator.source.get_name(name)
    members = filter(evaluator.is_enum_member, evaluator.list_declarations(member_name))
    values = [evaluator.evaluate_declarations([member]) for member in members]
    values = values or _evaluate_external_members(evaluator, name)
    if not values:
        return Unknown(name, UNDEFINED_NAME_REASON, member_name)
    if all(_is_same_value(values[0], value) for value in values):
        return values[0]
    return Unknown(name, "is a member of several enums", member_name)


def _evaluate_external_members(evaluator: ConstantEvaluator, name: Node) -> list[Value]:
    """Return the values that `name` can have in the enums of other files, if it is a Java case label."""
    switch_body = select_first(name, "^/^/^")
    if switch_body is None or (name.parent or name).type != "switch_label":
        return []
    return [
        owner.evaluate_declarations(owner.get_declarations_by_scope(evaluator.get_text(name))[enum])
        for owner, enum in _find_switched_enums(evaluator, switch_body)
    ]


@lru_cache(maxsize=16)
def _find_switched_enums(evaluator: ConstantEvaluator, switch_body: Node) -> list[tuple[ConstantEvaluator, Node]]:
    """Return the enums that have each label in `switch_body`. If the file names some of them, only those count."""
    labels = [evaluator.get_text(label) for label in select_nodes(switch_body, "*/switch_label/identifier")]
    repository, suffixes = evaluator.repository, evaluator.definition.mutation_syntax.suffixes
    paths = set.intersection(*(set(repository.files.find_by_word(word, suffixes)) for word in ("enum", *labels)))
    enums, named_enums = [], []
    for owner in filter(None, map(repository.load_evaluator, sorted(paths))):
        for member in filter(owner.is_enum_member, owner.list_declarations(labels[0])):
            if not all(member.scope in owner.get_declarations_by_scope(label) for label in labels):
                continue
            enums.append((owner, member.scope))
            if evaluator.source.find_occurrences(owner.get_qualified_name(member.name)[-2]):
                named_enums.append((owner, member.scope))
    return named_enums or enums


def _is_same_value(first: Value, second: Value) -> bool:
    if isinstance(first, Constant) and isinstance(second, Constant):
        return first.value == second.value
    return first is second


def evaluate_class_constants(evaluator: ConstantEvaluator, container: Node, names: Iterable[Node]) -> Value:
    """Return `container` as an enum of the constants `names`. A collection, such as a list of them all, is omitted."""
    if has_modifier(evaluator, container, "modifiers", "sealed"):
        hint = "capture their names with a query"
        return Unknown(container, "is sealed, so its values are its subclasses", hint=hint)
    entries = []
    for name in names:
        value: Value = Unknown(name)
        if declarations := evaluator.get_declarations_by_scope(evaluator.source.get_name(name)).get(container):
            value = evaluator.evaluate_declarations(declarations)
        if not isinstance(value, Collection):
            entries.append(create_enum_entry(create_name_constant(evaluator, name), value))
    if not entries:
        return Unknown(container, "is not an enum, and has no constants")
    return create_mapping("object", entries)


def select_in_fragments(evaluator: ConstantEvaluator, container: Node, path: str) -> list[Node]:
    """Return the nodes that `path` selects in all fragments of `container`."""
    return [node for fragment in evaluator.list_fragments(container) for node in select_nodes(fragment, path)]


def is_visible_outside_class(evaluator: ConstantEvaluator, declaration: Declaration) -> bool:
    """Return whether `declaration` has no `private` before its name."""
    return b"private" not in _list_leading_words(evaluator, declaration)


def is_assignable_field(evaluator: ConstantEvaluator, declaration: Declaration) -> bool:
    """Return whether `declaration` is a Kotlin `var`, or a static field that is not read-only."""
    words = set(_list_leading_words(evaluator, declaration))
    return not words.isdisjoint((b"static", b"var")) and words.isdisjoint((b"final", b"const", b"readonly"))


def _list_leading_words(evaluator: ConstantEvaluator, declaration: Declaration) -> list[bytes]:
    """Return the modifiers and the type that precede the name of `declaration` on its line."""
    content, name_start = evaluator.source.content, declaration.name.start_byte
    line_start = content.rfind(b"\n", 0, name_start)
    delimiter_offsets = (content.rfind(delimiter, line_start + 1, name_start) for delimiter in (b";", b"{", b"}"))
    return content[max(line_start, *delimiter_offsets) + 1 : name_start].split()


def has_modifier(evaluator: ConstantEvaluator, node: Node, path: str, *keywords: str) -> bool:
    """Return whether the modifiers that `path` selects from `node` include one of `keywords`."""
    modifiers = select_nodes(node, path)
    return any(word in keywords for modifier in modifiers for word in evaluator.get_text(modifier).split())
