"""Infers the naming convention of enum members that no serializer setting determines."""

import re
from collections.abc import Iterable
from functools import cached_property

from anchorgate.gates.lockstep.case_conversion import CASE_CONVERTERS, split_words
from anchorgate.parsers.source.source_file import SourceFile

# Conversions in the file of an enum, most specific first.
CONVERSION_BY_CASE = {
    "screaming-snake": rb"screaming_?snake|upper_?snake|snake_?case_?upper",
    "screaming-kebab": rb"screaming.?kebab|kebab_?case_?upper",
    "snake": rb"snake_?case|\.underscore\b",
    "kebab": rb"""kebab.?case|\.dasherize\b|replace\(["']_["'], *["']-["']\)""",
    "camel": rb"camel_?case|lower_camel",
    "lower": rb"lower_?case|\.lower\(|\.downcase\b|tolower",
    "upper": rb"upper_?case|\.upper\(|\.upcase\b|toupper",
}


class CaseRanker:
    """One-word members fit several conventions, but only one of them holds for the next member of two words."""

    def __init__(self, spec_values: Iterable[object]) -> None:
        self._spec_values = {value for value in spec_values if isinstance(value, str)}
        self._cases_by_path: dict[str, list[str]] = {}

    def rank_cases(self, source: SourceFile) -> list[str]:
        """Return every convention: those that `source` converts to, then those that the specs use most."""
        if source.path not in self._cases_by_path:
            content = source.content.lower()
            cases = [case for case, pattern in CONVERSION_BY_CASE.items() if re.search(pattern, content)]
            self._cases_by_path[source.path] = list(dict.fromkeys(cases + self._spec_cases))
        return self._cases_by_path[source.path]

    @cached_property
    def _spec_cases(self) -> list[str]:
        compound_values = [value for value in self._spec_values if len(split_words(value)) > 1]
        # `lower` and `upper` do not mark word boundaries, so no value is evidence for them.
        counts = {
            case: sum(convert(value) == value for value in compound_values)
            for case, convert in CASE_CONVERTERS.items()
            if case not in ("lower", "upper")
        }
        return sorted(CASE_CONVERTERS, key=lambda case: -counts.get(case, 0))
