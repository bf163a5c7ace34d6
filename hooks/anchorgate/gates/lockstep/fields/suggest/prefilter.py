"""Finds, from bytes alone, the declarations that may be the source of a field target, so that few files are parsed."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from anchorgate.gates.lockstep.fields.source_fields import HANDLER_MODULES, TYPE_MODULES
from anchorgate.gates.lockstep.fields.suggest.handlers import Handler
from anchorgate.gates.lockstep.fields.suggest.targets import FieldTarget
from anchorgate.gates.lockstep.suggest.names import extract_subject_terms
from anchorgate.gates.lockstep.suggest.terms import WORD_TABLE, Terms, fold_text, normalize_value
from anchorgate.parsers.source.source_file import SourceFile

MIN_DISTINCTIVE_FIELD_COUNT = 4  # So many shared names identify a type without the help of its name.
MIN_UNNAMED_RATIO = 0.75  # Of the target's names, in a declaration that has another name.
MIN_NAMED_RATIO = 0.3  # It is low, because the other names may be inherited.
MAX_BODY_BYTES = 30_000
# Each pattern starts with a literal, which makes the search several times faster than one with alternatives.
TYPE_PATTERNS = {
    "csharp": (rb"class (\w+)", rb"record (?!class |struct )(\w+)", rb"struct (\w+)"),
    "go": (rb"type (\w+)(?:\[.*\])? struct\b",),
    "java": (rb"class ([A-Z]\w*)", rb"record ([A-Z]\w*)"),
    "javascript": (
        *(rb"class ([A-Z]\w*)", rb"interface ([A-Z]\w*)", rb"type ([A-Z]\w*) = (?!z\.)"),
        rb"const (\w+) = (?:z|Type|v|\w+Schema)\s*\.",
    ),
    "kotlin": (rb"class ([A-Z]\w*)",),
    "python": (rb"class (\w+)",),
    "rust": (rb"struct (\w+)",),
}
FUNCTION_PATTERNS = {
    "javascript": (rb"function (\w+)", rb"async (\w+)\(", rb"\n {2,4}(\w+)\(.*\{\n", rb"const (\w+) = (?:async )?\("),
    "python": (rb"def (\w+)",),
}
BODY_END_PATTERN = re.compile(rb"\n(?:\}|\)[^ ]|(?:class|const|data|def|export|interface|pub|public|struct|type) )")


class Site(NamedTuple):
    source: SourceFile
    name: str
    offset: int  # Of `name`.
    shared_ratio: float  # The part of the target's names that the declaration's text has.


class DeclarationIndex:
    """The names of `targets`, indexed so that one pass over a file serves all of them."""

    def __init__(self, targets: list[FieldTarget], handlers: Mapping[tuple[str, str], Handler]) -> None:
        """`handlers` is keyed by spec path and operationId. Without an entry, a handler has the operation's name."""
        self._targets = targets
        self._operations_by_name: dict[bytes, list[tuple[FieldTarget, bytes]]] = defaultdict(list)
        self._schemas_by_terms: dict[Terms, list[FieldTarget]] = defaultdict(list)
        self._schemas_by_field: dict[bytes, list[FieldTarget]] = defaultdict(list)
        for target in targets:
            if target.fields.is_operation:
                handler = handlers.get((target.spec_path, target.names[0]), Handler(target.names[0]))
                self._operations_by_name[normalize_value(handler.name)].append((target, handler.class_name.encode()))
                continue
            self._schemas_by_terms[extract_subject_terms(target.names[0])].append(target)
            for name in target.normalized_values:
                self._schemas_by_field[name].append(target)
        self._field_names = set(self._schemas_by_field)

    def find_sites(self, source: SourceFile) -> list[tuple[FieldTarget, Site]]:
        module_name = source.language.evaluator_module
        sites: list[tuple[FieldTarget, Site]] = []
        if module_name in TYPE_MODULES and self._field_names:
            directory, file_name = source.path.split(os.sep)[-2:]
            qualifiers = [extract_subject_terms(file_name.partition(".")[0]), extract_subject_terms(directory)]
            for match in _iter_matches(TYPE_PATTERNS[module_name], source):
                sites += self._iter_type_sites(source, match, qualifiers)
        if module_name in HANDLER_MODULES and self._operations_by_name:
            for match in _iter_matches(FUNCTION_PATTERNS[module_name], source):
                sites += self._iter_handler_sites(source, match)
        return sites

    def group_sites(self, sites: Iterable[tuple[FieldTarget, Site]]) -> dict[FieldTarget, list[Site]]:
        """Return `sites` by target, in the order of the targets."""
        sites_by_target: dict[FieldTarget, list[Site]] = {target: [] for target in self._targets}
        for target, site in sites:
            sites_by_target[target].append(site)
        return sites_by_target

    def _iter_handler_sites(self, source: SourceFile, match: re.Match[bytes]) -> Iterator[tuple[FieldTarget, Site]]:
        operations = self._operations_by_name.get(fold_text(match[1]), ())
        words = set(_list_words(match)) if operations else set()
        for target, class_name in operations:
            shared_count = len(target.normalized_values & words)
            if shared_count and (not class_name or b"class %b" % class_name in source.content):
                yield target, Site(source, match[1].decode(), match.start(1), shared_count / len(target.values))

    def _iter_type_sites(
        self, source: SourceFile, match: re.Match[bytes], qualifiers: list[Terms]
    ) -> Iterator[tuple[FieldTarget, Site]]:
        """The file or the package may supply a part of the name, as in `container.Summary`."""
        terms = extract_subject_terms(match[1].decode())
        keys = {terms, *(terms | qualifier for qualifier in qualifiers)}
        named_targets = {target for key in keys for target in self._schemas_by_terms.get(key, ())}
        # Most of a class is its methods, whose words are no evidence.
        if not named_targets and match[0].startswith(b"class") and source.language.evaluator_module != "python":
            return
        names = self._field_names.intersection(_list_words(match))
        for target, count in Counter(chain.from_iterable(map(self._schemas_by_field.__getitem__, names))).items():
            ratio = count / len(target.values)
            is_distinctive = count >= MIN_DISTINCTIVE_FIELD_COUNT and ratio >= MIN_UNNAMED_RATIO
            if is_distinctive or (target in named_targets and ratio >= MIN_NAMED_RATIO):
                yield target, Site(source, match[1].decode(), match.start(1), ratio)


def _iter_matches(patterns: tuple[bytes, ...], source: SourceFile) -> Iterator[re.Match[bytes]]:
    return chain.from_iterable(re.finditer(pattern, source.content) for pattern in patterns)


def _list_words(declaration: re.Match[bytes]) -> list[bytes]:
    """Return the folded words from `declaration` to the probable end of its body."""
    content, start = declaration.string, declaration.end(1)
    end = BODY_END_PATTERN.search(content, start, start + MAX_BODY_BYTES)
    return fold_text(content[start : end.start() if end else start + MAX_BODY_BYTES]).translate(WORD_TABLE).split()
