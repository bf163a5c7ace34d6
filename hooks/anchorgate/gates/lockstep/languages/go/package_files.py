"""Finds the files of a Go package, and the methods in them."""

import os
import re
from functools import lru_cache

from anchorgate.core.patterns import compile_lazily
from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator, Definition
from anchorgate.gates.lockstep.evaluator.language_definition import Declaration
from anchorgate.gates.lockstep.source_cache import SourceCache

PACKAGE_CLAUSE_PATTERN = compile_lazily(rb"^package[ \t]+(\w+)", re.MULTILINE)
MAX_HEADER_BYTES = 4000  # A build constraint precedes the package clause.


def load_package_evaluators(evaluator: ConstantEvaluator, word: str) -> list[ConstantEvaluator]:
    """Return `evaluator`, and an evaluator for each other file of its package that contains `word`."""
    source, repository = evaluator.source, evaluator.repository
    paths = list_package_paths(repository.files, os.path.dirname(source.path), word)
    siblings = filter(None, (repository.load_evaluator(path) for path in paths if path != source.path))
    package_name = get_package_name(source.content)
    return [evaluator, *(sibling for sibling in siblings if get_package_name(sibling.source.content) == package_name)]


def list_package_paths(files: SourceCache, directory: str, word: str) -> list[str]:
    """Return the files in `directory` that contain `word`, except tests and files that the build ignores."""
    paths = files.find_by_word(word, (".go",), directory)
    return [path for path in paths if b"//go:build ignore" not in files.read_bytes(path)[:MAX_HEADER_BYTES]]


def get_package_name(content: bytes) -> str | None:
    match = PACKAGE_CLAUSE_PATTERN.search(content)
    if match is None:
        return None
    return match[1].decode()


def find_method(evaluator: ConstantEvaluator, type_name: str, method_name: str) -> Definition | None:
    """Return the method of the type `type_name`, from any file in the package of `evaluator`."""
    for owner in load_package_evaluators(evaluator, method_name):
        if declaration := _index_methods(owner, method_name).get(type_name):
            return Definition(owner, declaration)
    return None


@lru_cache(maxsize=64)
def _index_methods(evaluator: ConstantEvaluator, method_name: str) -> dict[str, Declaration]:
    """Return the file's methods called `method_name`, by the name of their receiver's type."""
    methods = {}
    for name in evaluator.source.find_occurrences(method_name):
        if name.type == "field_identifier" and (declaration := evaluator.find_declaration(name)):
            methods[evaluator.get_qualified_name(name)[0]] = declaration
    return methods
