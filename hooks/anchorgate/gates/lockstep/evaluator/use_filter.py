"""Decides from a file's bytes whether it may mutate a collection, so that a file that only reads it is not parsed."""

import re
from functools import lru_cache
from typing import NamedTuple

# The patterns are compiled on first use.
IMPORT_STATEMENT = (
    rb"(?m)^[ \t]*((?:import|export)\s+(?:type\s+)?(?:\w+\s*,\s*)?\{[^{}]*\}"
    rb"|(?:from \S+ )?import\b(?!\([\"\x27])(?:\s*\([^()]*\)|(?:\\\n|[^;\n])*)"
    rb"|(?:const|let|var)\s+(?:\{[^{}]*\}\s*=|\w+\s*=\s*(?:require|await import)\b))"
)
WORD_BYTE = rb"[\w$\x80-\xff]"
RENAMED_NAME = rb"(%b++)(?:\s+as\s|\s*:)" % WORD_BYTE
WILDCARD_IMPORT = rb"import\s*\*(?!\s*as\b)"
IMPORT_CALLBACK_PARAMETERS = rb"import\([^()]*\)\s*\.then\(([^=;]*)=>"
ACCESS_CHAIN = rb"(?:!|\(\))?((?:\s*(?:\??\.|::|->)\s*\w+[!?]?(?:\(\))?|\[[^\]\n]{0,200}\]){0,20})\s*"
ASSIGNMENT = rb"<<|(?:[-+|&^]|\|\||\?\?)?=(?![=>])"
END_OF_EXPRESSION = rb"[;,)}]|as\b|(?<=\n)|\Z|#|//"
READING_PREFIX = rb"(?:\.\.\.|\*|\b(?:in|of|typeof|range|case)\s)\s*(?:\w+\.)*\Z"
MUTATING_PREFIX = rb"(?:\bdel\s|\bdelete\s|\bunset\(|&|\bref\s)[\w.:$]*\Z"
QUALIFIED_NAME_BYTES = bytes(byte for byte in range(128) if chr(byte).isalnum() or chr(byte) in "_.")
MAX_PREFIX_BYTES = 80


class UseFilter(NamedTuple):
    """What counts as a possible mutation of one collection."""

    mutating_methods: frozenset[str]
    mutating_functions: tuple[str, ...]
    needs_import: bool  # A file can reach the name only by importing it, or the module that qualifies it.
    can_be_aliased: bool
    has_nested_collections: bool


@lru_cache(maxsize=32768)
def may_mutate(use_filter: UseFilter, content: bytes, name: bytes) -> bool:
    """Return whether `content` may rename `name`, mutate it, or pass it on."""
    parts = re.split(IMPORT_STATEMENT, content)
    code, imports = b"\n".join(parts[::2]), b"\n".join(parts[1::2])
    if name in imports and name in re.findall(RENAMED_NAME, imports):
        return True
    imported_names = set(re.findall(WORD_BYTE + b"+", imports))
    if re.search(WILDCARD_IMPORT, imports):
        imported_names.add(name)
    if b"import(" in code:
        imported_names.update(re.findall(WORD_BYTE + b"+", b" ".join(re.findall(IMPORT_CALLBACK_PARAMETERS, code))))
    for match in re.finditer(re.escape(name) + b"(?!%b)" % WORD_BYTE + ACCESS_CHAIN, code):
        prefix = code[max(0, match.start() - MAX_PREFIX_BYTES) : match.start()]
        qualifier = _get_trailing_name(prefix)
        if qualifier and not qualifier.endswith(b"."):  # The match is the end of a longer word.
            continue
        is_imported = (qualifier + name).lstrip(b".").partition(b".")[0] in imported_names or b"require(" in prefix
        if (is_imported or not use_filter.needs_import) and _is_mutating_use(use_filter, prefix, match):
            return True
    return False


def _is_mutating_use(use_filter: UseFilter, prefix: bytes, match: re.Match[bytes]) -> bool:
    """Return whether the use of the name in `match`, which follows `prefix`, may be more than a read."""
    code, chain = match.string, match[1].decode(errors="replace")
    if re.compile(ASSIGNMENT).match(code, match.end()) or re.search(MUTATING_PREFIX, prefix):
        return True
    if not use_filter.mutating_methods.isdisjoint(re.findall(r"\w+[!?]?", chain)):
        return True
    if _get_trailing_name(prefix.rpartition(b"(")[0]).decode().endswith(use_filter.mutating_functions):
        return True
    if not use_filter.can_be_aliased or (chain and not use_filter.has_nested_collections):
        return False
    return not re.search(READING_PREFIX, prefix) and re.compile(END_OF_EXPRESSION).match(code, match.end()) is not None


def _get_trailing_name(text: bytes) -> bytes:
    return text[len(text.rstrip(QUALIFIED_NAME_BYTES)) :]
