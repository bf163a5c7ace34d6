"""Finds the identifiers in a repository's production code that match a pattern, and parses only those files."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from tree_sitter import Node

from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.repository import Repository
from anchorgate.gates.lockstep.source_cache import SourceCache
from anchorgate.parsers.source.source_file import is_identifier


class TextSearch(NamedTuple):
    """`pattern` is searched in the files that have one of `suffixes` and contain one of the `keywords`."""

    suffixes: tuple[str, ...]
    keywords: tuple[bytes, ...]
    pattern: bytes  # The last group that matches is an identifier.


class SearchHit(NamedTuple):
    evaluator: ConstantEvaluator
    name: Node  # The identifier.
    text: str  # The whole match.


def find_hits(evaluator: ConstantEvaluator, search: TextSearch, name: str) -> Iterator[SearchHit]:
    """Yield the matches of `search` whose identifier is `name`, except in comments and strings."""
    repository = evaluator.repository
    matches = _index_matches(repository.files, search).get(name.encode(), [])
    # The evaluator's own file counts even if it is a test, or is not listed.
    own_matches = _index_content(evaluator.source.content, search).get(name.encode(), [])
    other_matches = (
        (repository.load_evaluator(path), match) for path, match in matches if path != evaluator.source.path
    )
    yield from _create_hits(chain(((evaluator, match) for match in own_matches), other_matches))


def find_all_hits(repository: Repository, search: TextSearch) -> Iterator[SearchHit]:
    """Yield the matches of `search` with any identifier, except in comments and strings."""
    for matches in _index_matches(repository.files, search).values():
        yield from _create_hits((repository.load_evaluator(path), match) for path, match in matches)


def find_type_hits(evaluator: ConstantEvaluator, search: TextSearch, type_name: Node) -> Iterator[SearchHit]:
    """Yield the matches of `search` whose identifier may refer to the type that `type_name` declares."""
    for hit in find_hits(evaluator, search, evaluator.source.get_name(type_name)):
        if may_refer_to(hit.evaluator, hit.name, type_name):
            yield hit


def may_refer_to(evaluator: ConstantEvaluator, name: Node, type_name: Node) -> bool:
    """Return whether `name`, with its qualifiers, resolves to the declaration of `type_name` or to nothing."""
    reference = evaluator.find_reference(name)
    parent = name.parent or name
    if parent.type in ("scoped_type_identifier", "user_type") and parent.start_byte < name.start_byte:
        reference = parent
    definitions = evaluator.find_definitions(reference)
    return not definitions or any(definition.declaration.name == type_name for definition in definitions)


def _create_hits(matches: Iterable[tuple[ConstantEvaluator | None, re.Match[bytes]]]) -> Iterator[SearchHit]:
    for owner, match in matches:
        if owner is None:
            continue
        node = owner.source.find_node_at(*match.span(match.lastindex or 0))
        if is_identifier(node):
            yield SearchHit(owner, node, match[0].decode(errors="replace"))


@lru_cache(maxsize=64)
def _index_matches(files: SourceCache, search: TextSearch) -> dict[bytes, list[tuple[str, re.Match[bytes]]]]:
    matches_by_name: dict[bytes, list[tuple[str, re.Match[bytes]]]] = defaultdict(list)
    for path, content in files.read_production_files(search.suffixes).items():
        if any(keyword in content for keyword in search.keywords):
            for name, matches in _index_content(content, search).items():
                matches_by_name[name] += [(path, match) for match in matches]
    return matches_by_name


@lru_cache(maxsize=16)
def _index_content(content: bytes, search: TextSearch) -> dict[bytes, list[re.Match[bytes]]]:
    matches_by_name = defaultdict(list)
    if any(keyword in content for keyword in search.keywords):
        # In a bytes pattern, `\w` excludes the letters outside ASCII.
        for match in re.finditer(search.pattern.replace(rb"(\w+)", rb"([\w\x80-\xff]+)"), content):
            matches_by_name[match[match.lastindex or 0]].append(match)
    return matches_by_name
