"""Reads the source side of a binding to an enum in a Protocol Buffers file."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from anchorgate.core.errors import CannotCheck
from anchorgate.core.findings import Location
from anchorgate.core.patterns import compile_lazily
from anchorgate.gates.lockstep import rules
from anchorgate.gates.lockstep.case_conversion import convert_case
from anchorgate.gates.lockstep.config import Binding
from anchorgate.gates.lockstep.value_set import BindingError, LocatedValue, ValueSet, create_stale_binding_error
from anchorgate.parsers.line_index import LineIndex

COMMENT_OR_STRING = compile_lazily(
    rb"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?""", re.DOTALL
)
# Only declarations are tokens. An option list, whose entries look like enum values, is matched in order to skip it.
TOKEN = compile_lazily(
    rb"\[[^][]*\]|\bpackage\s+(?P<package>[\w.]+)|\boption\s[^={;]*=|\b(?P<keyword>enum|message)\s+(?P<name>\w+)\s*\{"
    rb"|(?P<open>\{)|(?P<close>\})|\b(?P<member>\w++)\s*=\s*(?P<number>-?(?:0[xX][\da-fA-F]{1,8}|\d{1,11}))"
)
DEFAULT_VALUE_SUFFIX = "UNSPECIFIED"


class ProtoMember(NamedTuple):
    name: str
    number: int
    offset: int


class ProtoEnum(NamedTuple):
    path: list[str]  # The package, the enclosing messages and the enum's own name.
    offset: int
    members: list[ProtoMember]


def read_proto_values(binding: Binding, path: str, content: bytes, spec_values: Sequence[object]) -> ValueSet:
    """Return the names of the enum `binding.symbol`, as in proto3 JSON, or its numbers if the spec lists numbers."""
    if binding.symbol is None or binding.within:
        raise CannotCheck("a binding to a .proto file needs symbol, and cannot have within", path)
    enums_by_name, line_index = _parse_file(content)

    def get_location(offset: int) -> Location:
        return Location(path, *line_index.get_position(offset))

    names = binding.symbol.strip(".").split(".")
    matches = [enum for enum in enums_by_name.get(names[-1], ()) if enum.path[-len(names) :] == names]
    if not matches:
        raise create_stale_binding_error(f"enum {binding.symbol} not found in this file", Location(path))
    if len(matches) > 1:
        message = f"{binding.symbol} is defined more than once, so its values are ambiguous"
        hint = f"use a qualified name, such as {'.'.join(matches[0].path)}"
        raise BindingError(rules.UNREADABLE_VALUES.create_finding(message, get_location(matches[1].offset), hint=hint))
    [enum] = matches
    uses_numbers = binding.take != "names" and any(type(value) is int for value in spec_values)
    items_by_number: dict[int, LocatedValue] = {}  # A later name for a number is an alias, which is only accepted.
    for name, number, offset in enum.members:
        value = number if uses_numbers else convert_case(name, binding.case)
        # proto3 JSON omits a field that has the zero value.
        if number != 0 or not name.endswith(DEFAULT_VALUE_SUFFIX) or value in spec_values:
            items_by_number.setdefault(number, LocatedValue(value, partial(get_location, offset)))
    return ValueSet(binding.symbol, list(items_by_number.values()), partial(get_location, enum.offset))


def iter_proto_enums(content: bytes) -> Iterator[ProtoEnum]:
    """Yield each enum of the file whose closing brace is present."""
    package: list[str] = []
    blocks: list[tuple[str, ProtoEnum | None]] = []
    for token in TOKEN.finditer(COMMENT_OR_STRING.sub(lambda match: b" " * len(match[0]), content)):
        if token["package"]:
            package = token["package"].decode().split(".")
        elif token["keyword"] == b"enum":
            path = [*package, *(name for name, _ in blocks if name), token["name"].decode()]
            blocks.append(("", ProtoEnum(path, token.start("name"), [])))
        elif token["keyword"] or token["open"]:
            blocks.append(((token["name"] or b"").decode(), None))
        elif token["close"] and blocks and (enum := blocks.pop()[1]):
            yield enum
        elif token["member"] and blocks and (enum := blocks[-1][1]):
            enum.members.append(ProtoMember(token["member"].decode(), _parse_integer(token["number"]), token.start()))


@lru_cache(maxsize=16)
def _parse_file(content: bytes) -> tuple[dict[str, list[ProtoEnum]], LineIndex]:
    enums_by_name: dict[str, list[ProtoEnum]] = {}
    for enum in iter_proto_enums(content):
        enums_by_name.setdefault(enum.path[-1], []).append(enum)
    return enums_by_name, LineIndex(content)


def _parse_integer(digits: bytes) -> int:
    if b"x" in digits.lower():
        return int(digits, 16)
    return int(digits, 8 if re.fullmatch(rb"-?0[0-7]+", digits) else 10)
