"""Compares the names around a schema with the names around a declaration. It does not depend on their values."""

import os
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from anchorgate.gates.lockstep.suggest.terms import Terms, collect_terms, extract_terms, list_stems

# Words that describe the role of a type or an operation, not its subject.
ROLE_WORDS = """add body config create data definition delete detail dto get handle handler id impl index info input
    item manage mod model new output param parameter patch payload post public put query request response service set
    spec type update"""
GENERIC_NAMES = "action mode status type"  # `PaymentStatus` is not similar to every `status`.
MODEL_WORDS = frozenset(list_stems("api domain dto entity enum model schema serializer type"))


class Evidence(NamedTuple):
    score: int
    reason: str = ""  # Shown to the user.


NO_EVIDENCE = Evidence(0)
SAME_NAME = Evidence(3, "the same name")
SIMILAR_NAME = Evidence(2, "a similar name")
RELATED_NAME = Evidence(1, "a related name")
SAME_PARENT = Evidence(2, "the same parent")
NAMED_SCHEMA = Evidence(2)  # A named schema has no parent, so its name counts for both.
SIMILAR_PARENT = Evidence(1, "a similar parent")
IN_MODEL_FILE = Evidence(1, "in a model file")
RELATED_OPERATION = Evidence(1, "a related operation")


class Identity(NamedTuple):
    """The evidence, apart from values, that a declaration is the source of a schema."""

    name: Evidence
    parent: Evidence
    context: Evidence
    kind: Evidence

    @property
    def score(self) -> int:
        return sum(evidence.score for evidence in self)


class SpecNames(NamedTuple):
    """The terms of the names around a schema, a property or a parameter."""

    aliases: tuple[Terms, ...]  # Its own name, then the name of each property or parameter that refers to it.
    parents: tuple[Terms, ...]  # The enclosing schemas and properties, innermost first.
    context: Terms  # The operations that use it, and the file that it is in.

    @property
    def all_terms(self) -> Terms:
        return self.context.union(*self.aliases, *self.parents)


class SourceNames(NamedTuple):
    """The terms of the names around a declaration."""

    name: Terms
    scope: Terms  # The enclosing classes and functions, the file and its directory.


def create_spec_names(aliases: Iterable[str], parents: Iterable[str], context: Iterable[str]) -> SpecNames:
    parent_terms = (extract_subject_terms(parent) for parent in parents)
    return SpecNames(
        tuple(filter(None, dict.fromkeys(map(extract_terms, aliases)))),
        tuple(filter(None, parent_terms)),
        frozenset().union(*map(extract_subject_terms, context)),
    )


def create_source_names(names: Sequence[str], path: str) -> SourceNames:
    """`names` is the name of a declaration in the file `path`, then the names that enclose it, innermost first."""
    # In `Status.value`, only `Status` has a term.
    name_terms = next(filter(None, map(extract_terms, names[:2])), frozenset())
    return SourceNames(name_terms, collect_terms(*names[1:]) | extract_path_terms(path))


def extract_path_terms(path: str) -> Terms:
    """Return the terms of the file name and the directory name of `path`."""
    return collect_terms(get_file_stem(path), os.path.basename(os.path.dirname(path)))


def get_file_stem(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]


def compare_own_names(spec: SpecNames, source: SourceNames) -> Evidence:
    """Compare the two names. Either may include terms from the other's surroundings: `OrderStatus`, `Order.status`."""
    source_terms = source.name | source.scope
    is_explained = source.name - extract_terms(ROLE_WORDS) <= spec.all_terms
    evidence = NO_EVIDENCE
    for alias in spec.aliases:
        shared_terms = alias & source.name
        if shared_terms and is_explained and alias <= source_terms:
            return SAME_NAME
        is_generic = alias <= extract_terms(GENERIC_NAMES)
        is_contained = alias <= source_terms and (len(alias) > 1 or (shared_terms and not is_generic))
        if is_contained or (shared_terms and is_explained) or len(shared_terms) > 1:
            evidence = SIMILAR_NAME
        elif alias & source_terms:
            evidence = max(evidence, RELATED_NAME)
    return evidence


def compare_parents(spec: SpecNames, source: SourceNames) -> Evidence:
    """Compare the enclosing schemas with the declaration and its scope: `Order` with `orders.py`."""
    source_terms = source.name | source.scope
    if any(parent <= source_terms for parent in spec.parents[:1]):
        return SAME_PARENT
    if any(parent & source_terms for parent in spec.parents):
        return SIMILAR_PARENT
    return NO_EVIDENCE


def compare_contexts(spec: SpecNames, source: SourceNames) -> Evidence:
    """Look for a term of the operations that the name and the parents do not already have."""
    if spec.context.difference(*spec.aliases[:1], *spec.parents) & (source.name | source.scope):
        return RELATED_OPERATION
    return NO_EVIDENCE


@cache
def compare_file_role(path: str) -> Evidence:
    """Prefer the files in which a server conventionally declares its API types, such as `dto/order.ts`."""
    directory_name = os.path.basename(os.path.dirname(path))
    if MODEL_WORDS.isdisjoint([*list_stems(directory_name), *list_stems(get_file_stem(path))[-1:]]):
        return NO_EVIDENCE
    return IN_MODEL_FILE


@cache
def extract_subject_terms(name: str) -> Terms:
    """Return the terms of `name` without `ROLE_WORDS`."""
    return extract_terms(name) - extract_terms(ROLE_WORDS)
