"""Finds the code that reassigns or mutates a value after its declaration."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.external_references import ReferenceQuery, find_external_references
from anchorgate.gates.lockstep.evaluator.language_definition import Declaration, MemberAccess
from anchorgate.gates.lockstep.evaluator.mutation_effects import Mutation, MutationKind, apply_mutations
from anchorgate.gates.lockstep.evaluator.node_paths import NodePath, select_first, select_nodes
from anchorgate.gates.lockstep.evaluator.values import (
    SYNTAX_ERROR_REASON,
    Collection,
    Unknown,
    Value,
    get_nesting_depth,
)
from anchorgate.parsers.source.source_file import (
    filter_nodes_within,
    get_field,
    get_named_children,
    is_identifier,
    iter_ancestors,
)

if TYPE_CHECKING:
    from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator

EXTERNAL_VALUE_REASON = "has no initializer in this file, and is not imported from a file of the repository"
RETURN_TYPES = ("return_statement", "return_expression")
# These nodes constrain the values of a field, so assignments to the field are irrelevant.
TYPE_ANNOTATION_TYPES = ("type", "type_annotation", "keyword_argument")


def evaluate_final_value(evaluator: "ConstantEvaluator", declaration: Declaration) -> Value:
    """Return the value of `declaration`, with each entry that any file later mutates replaced by `Unknown`."""
    name, initializer = declaration.name, declaration.value
    is_field = declaration.is_member and "parameter" not in (name.parent or name).type
    if initializer is None and not is_field:
        return evaluator.evaluate_imported(name) or Unknown(name, EXTERNAL_VALUE_REASON)
    if (statement := evaluator.find_invalid_statement(name)) is not None:
        return Unknown(statement, SYNTAX_ERROR_REASON)
    value = evaluator.evaluate(initializer, name)
    if initializer is not None and (isinstance(value, Unknown) or initializer.type in TYPE_ANNOTATION_TYPES):
        return value
    if (occurrence := _find_unparsed_occurrence(evaluator, name)) is not None:
        return Unknown(occurrence.parent or occurrence, "has a syntax error and may mutate the value")
    mutations = _list_mutations(evaluator, declaration, value)
    if initializer is None:  # A constructor or a static block may initialize the field.
        initialization = next((mutation for mutation in mutations if mutation.replaces_whole_value), None)
        if initialization is None:
            return Unknown(name, EXTERNAL_VALUE_REASON)
        mutations.remove(initialization)
        value = evaluator.evaluate(get_named_children(initialization.node)[-1])
    if isinstance(value, Collection) or evaluator.definition.mutation_syntax.is_assignable(evaluator, declaration):
        mutations += _find_external_mutations(ReferenceQuery(evaluator, declaration, get_nesting_depth(value)))
    return apply_mutations(value, mutations)


def _find_unparsed_occurrence(evaluator: "ConstantEvaluator", name: Node) -> Node | None:
    """Return the first identifier with the text of `name` that is inside an error node."""
    source = evaluator.source
    if not source.root.has_error:
        return None
    for occurrence in source.find_occurrences(source.get_name(name)):
        if is_identifier(occurrence) and any(ancestor.is_error for ancestor in iter_ancestors(occurrence)):
            return occurrence
    return None


def _list_mutations(evaluator: "ConstantEvaluator", declaration: Declaration, value: Value) -> list[Mutation]:
    mutations = []
    visited = {declaration}
    for reference in evaluator.find_references(declaration, include_unresolved_members=isinstance(value, Collection)):
        for mutation in _find_mutations(evaluator, reference, visited):
            if not mutation.replaces_whole_value or _is_reassignment(evaluator, reference, mutation.node, declaration):
                mutations.append(mutation)
    return mutations


def _find_external_mutations(query: ReferenceQuery) -> Iterator[Mutation]:
    """Yield the mutations in other files. An assignment to an imported name changes only that file's variable."""
    declaration = query.declaration
    is_tuple = declaration.value is not None and declaration.value.type == "tuple"
    visited = {declaration}
    for owner, reference in find_external_references(query):
        for mutation in _find_mutations(owner, reference, visited):
            is_in_place = mutation.kind == "augment" and owner.definition.mutation_syntax.augments_in_place
            is_rebinding = mutation.is_assignment and not mutation.keys and (is_tuple or not is_in_place)
            if not (is_rebinding and owner.resolve(reference)):
                yield mutation


def _is_reassignment(
    evaluator: "ConstantEvaluator", reference: Node, assignment: Node, declaration: Declaration
) -> bool:
    """Return whether `assignment` to `reference` gives `declaration` another value.

    `other.name = …` does not, even if `other.name` was an alias of it. Neither does `exports.name = name`.
    """
    if not evaluator.resolve(reference):
        return False
    if declaration.value is None:
        return True
    assigned_value = get_named_children(assignment)[-1]
    return assignment != declaration.value and evaluator.resolve(assigned_value) != [declaration]


def _find_mutations(evaluator: "ConstantEvaluator", node: Node, visited: set[Declaration]) -> Iterator[Mutation]:
    """Yield the mutations of the value at `node` and of its members. `visited` collects the aliases followed."""
    syntax = evaluator.definition.mutation_syntax
    accesses: list[MemberAccess] = []

    def evaluate_keys() -> tuple[object, ...]:
        """Called only for a mutation: the index of a read may depend on the value that is being evaluated."""
        return tuple(map(evaluator.evaluate_key, accesses))

    while True:
        if (expression := _find_mutating_ancestor(evaluator, node, syntax.mutating_expressions)) is not None:
            yield Mutation(evaluate_keys(), "alter", expression)
        node = evaluator.find_outermost_wrapper(node)
        parent = node.parent
        access = evaluator.match_access(parent)
        if parent is None or access is None or access.receiver != node:
            break
        call = evaluator.find_call_on_receiver(node)
        if call and call.name in syntax.mutating_methods:
            yield Mutation(evaluate_keys(), "method", call.node)
        if call and call.name in syntax.view_methods:
            node = call.node
        else:
            accesses.append(access)
            node = parent
    if (assignment := _find_mutating_ancestor(evaluator, node, syntax.assignments)) is not None:
        yield Mutation(evaluate_keys(), _classify_assignment(evaluator, assignment), assignment)
    if (deletion := _find_mutating_ancestor(evaluator, node, syntax.deletions)) is not None:
        yield Mutation(evaluate_keys()[:-1], "alter", deletion)
    call = evaluator.find_call_with_argument(node)
    if call and call.arguments[0] == node and not syntax.mutating_functions.isdisjoint(evaluator.get_call_keys(call)):
        yield Mutation(evaluate_keys(), "alter", call.node)
    for mutation in _find_alias_mutations(evaluator, node, visited):
        yield mutation._replace(keys=evaluate_keys() + mutation.keys)


def _find_alias_mutations(evaluator: "ConstantEvaluator", node: Node, visited: set[Declaration]) -> Iterator[Mutation]:
    """Yield the mutations through the variable, parameter or object, in any file, that receives `node`."""
    syntax = evaluator.definition.mutation_syntax
    if syntax.copies_on_assignment:
        return
    yield from _find_property_mutations(evaluator, node, visited)
    definition = _find_receiving_variable(evaluator, node)
    if definition is None or definition[1] in visited:
        return
    owner, alias = definition
    visited.add(alias)
    references = [(owner, reference) for reference in owner.find_references(alias)]
    references += find_external_references(ReferenceQuery(owner, alias, nesting_depth=2))
    for reference_owner, reference in references:
        if owner.is_function(alias):  # A getter, whose result is the alias.
            reference = _find_call_of(reference_owner, reference)
        for mutation in _find_mutations(reference_owner, reference, visited):
            if mutation.keys or not mutation.is_assignment:
                yield mutation
            elif mutation.kind == "augment" and syntax.augments_in_place:
                yield mutation._replace(kind="alter")


def _find_receiving_variable(
    evaluator: "ConstantEvaluator", node: Node
) -> tuple["ConstantEvaluator", Declaration] | None:
    """Return the variable or field that `node` is assigned to, the parameter that receives it, or its getter."""
    if alias := evaluator.find_alias(node):
        return evaluator, alias
    parent, function_types = node.parent or node, evaluator.scope_syntax.function_types
    if parent.type in evaluator.definition.mutation_syntax.assignments and get_field(parent, "right") == node:
        targets = evaluator.resolve(get_field(parent, "left") or node)
        return (evaluator, targets[0]) if targets and evaluator.get_operator(parent) == "=" else None
    if parent.type in RETURN_TYPES:
        function = next(
            (scope for scope in evaluator.list_enclosing_scopes(node) if scope.type in function_types), node
        )
        getter = evaluator.find_declaration(get_field(function, "name") or function)
        return (evaluator, getter) if getter else None
    argument = parent if parent.type == "keyword_argument" and get_field(parent, "value") == node else node
    call = evaluator.find_call_with_argument(argument)
    callee = call and select_first(call.node, evaluator.definition.call_paths[call.node.type][0])
    if call is None or callee is None or len(functions := evaluator.find_definitions(callee)) != 1:
        return None
    owner, callee_declaration = functions[0]
    key: str | int = call.arguments.index(argument)
    if argument != node:
        key = evaluator.get_text(get_field(argument, "name") or argument)
    parameter = owner.find_parameter(callee_declaration, key)
    return (owner, parameter) if parameter else None


def _find_call_of(evaluator: "ConstantEvaluator", callee: Node) -> Node:
    """Return the call of `callee`, or `callee` itself if it is a property or already includes the arguments."""
    parent = callee.parent
    if parent is None or evaluator.match_call(callee) or not evaluator.match_call(parent):
        return callee
    return parent


def _find_property_mutations(
    evaluator: "ConstantEvaluator", node: Node, visited: set[Declaration]
) -> Iterator[Mutation]:
    """Yield the mutations of `node` through the object or dictionary literal that has it as a property."""
    member = node if node.type == "shorthand_property_identifier" else node.parent
    if member is None or member.parent is None or (member != node and select_first(member, "key/^/value") != node):
        return
    key = evaluator.get_text(get_field(member, "key") or node).strip("'\":")
    for mutation in _find_mutations(evaluator, member.parent, visited):
        is_inside_property = len(mutation.keys) > 1 or not mutation.is_assignment
        if mutation.keys[:1] == (key,) and is_inside_property:
            yield mutation._replace(keys=mutation.keys[1:])


def _classify_assignment(evaluator: "ConstantEvaluator", assignment: Node) -> MutationKind:
    if evaluator.get_operator(assignment) in ("=", ""):
        return "replace"
    return "augment"


def _find_mutating_ancestor(
    evaluator: "ConstantEvaluator", node: Node, target_paths: Mapping[str, NodePath]
) -> Node | None:
    """Return the parent or grandparent whose entry in `target_paths` selects `node` or its outermost wrapper."""
    wrapper = evaluator.find_outermost_wrapper(node)
    for ancestor in (node.parent, wrapper.parent, (wrapper.parent or wrapper).parent):
        if ancestor is None or ancestor.type not in target_paths:
            continue
        targets = filter_nodes_within(select_nodes(ancestor, target_paths[ancestor.type]), wrapper)
        if node in targets or wrapper in targets:
            return ancestor
    return None
