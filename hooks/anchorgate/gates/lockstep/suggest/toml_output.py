"""Formats suggestions as config tables and TOML comments.

The output is ASCII, so it is valid in whichever encoding a shell uses for redirection.
"""

import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator

from anchorgate.core.findings import Location
from anchorgate.core.messages import format_count, format_value, join_words
from anchorgate.gates.lockstep.suggest.matches import Match
from anchorgate.gates.lockstep.suggest.selection import Suggestion, filter_by_status
from anchorgate.gates.lockstep.suggest.targets import Target

MAX_ALTERNATIVE_COUNT = 2
MAX_LISTED_VALUE_COUNT = 20


def build_binding_table(suggestion: Suggestion, root: str) -> dict[str, object]:
    """Return the config keys that bind a target to its source, without defaults. Paths are relative to `root`."""
    binding = suggestion.matches[0].binding
    table = {
        "spec": _to_relative_path(suggestion.target.node.document.path, root),
        "pointer": suggestion.target.pointer,
        "source": _to_relative_path(binding.source, root),
        "within": binding.within,
        "symbol": binding.symbol,
        "tested": binding.tested,
        "query": binding.query,
        "take": binding.take,
        "case": binding.case,
        "ignore": list(binding.ignore),
    }
    if binding.take == "values":
        del table["take"]
    return {key: value for key, value in table.items() if value}


def format_drifts(suggestions: list[Suggestion], root: str) -> str:
    """Return comments that give both locations and the differing values of each drift, or the empty string."""
    drifts = filter_by_status(suggestions, "drift")
    if not drifts:
        return ""
    counts = Counter("field list" if drift.target.has_fields else "enum" for drift in drifts)
    subject = join_words([format_count(count, noun) for noun, count in counts.items()], "and")
    lines = [f"# Drift in {subject}. Correct one side, then run --suggest again to bind it."]
    for target, _, reason, (source, *_) in drifts:
        lines += [
            f"# {_format_location(target.get_location(), root)}: {_format_name(target)}",
            f"#   source: {_format_match(source, root)} ({reason})",
        ]
        for side, values in (("spec", source.only_in_spec), ("source", source.only_in_source)):
            if values:
                lines.append(f"#   only in the {side}: {_format_values(values)}")
    return _join_lines(lines)


def format_bindings(suggestions: list[Suggestion], root: str, table_name: str, *, with_reasons: bool = True) -> str:
    """Return a `[[table_name]]` table for each target that equals its source, or the empty string."""
    blocks = []
    for suggestion in filter_by_status(suggestions, "equal"):
        lines = list(_iter_reason_lines(suggestion, root)) if with_reasons else []
        lines.append(f"[[{table_name}]]")
        # JSON's strings and arrays are valid TOML.
        table = build_binding_table(suggestion, root)
        lines += (f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in table.items())
        blocks.append(_join_lines(lines))
    return "\n".join(blocks)


def format_unbound(suggestions: list[Suggestion], root: str) -> str:
    """Return comments that list the targets without an identified source, or the empty string."""
    lines = []
    for target, _, reason, matches in filter_by_status(suggestions, "unbound"):
        values = "" if target.is_registry else f" {format_value(target.values)}"
        lines.append(f"# {_format_location(target.get_location(), root)}: {_format_name(target)}{values}: {reason}")
        lines += (f"#   {_format_match(match, root)}" for match in matches[:MAX_ALTERNATIVE_COUNT])
    if not lines:
        return ""
    return _join_lines(["# These stay unbound:", *lines])


def _iter_reason_lines(suggestion: Suggestion, root: str) -> Iterator[str]:
    source, *alternatives = suggestion.matches
    yield f"# {_format_location(source.value_set.get_location(), root)}: {suggestion.reason}"
    for alternative in alternatives[:MAX_ALTERNATIVE_COUNT]:
        difference = "" if alternative.is_equal else ", which has other values"
        yield f"# also: {_format_match(alternative, root)}{difference}"


def _format_name(target: Target) -> str:
    if target.is_registry:
        return "the operationIds"
    return ".".join(reversed(target.names[:2])) or "enum"


def _format_values(values: list[object]) -> str:
    text = ", ".join(map(format_value, values[:MAX_LISTED_VALUE_COUNT]))
    if len(values) > MAX_LISTED_VALUE_COUNT:
        return f"{text} and {len(values) - MAX_LISTED_VALUE_COUNT} more"
    return text


def _format_match(match: Match, root: str) -> str:
    return f"{_format_location(match.value_set.get_location(), root)}: {match.value_set.name}"


def _format_location(location: Location, root: str) -> str:
    return f"{_to_relative_path(location.path, root)}:{location.line}"


def _to_relative_path(path: str, root: str) -> str:
    return os.path.relpath(path, root).replace(os.sep, "/")


def _join_lines(lines: Iterable[str]) -> str:
    return "".join("".join(map(_escape_character, line)) + "\n" for line in lines)


def _escape_character(character: str) -> str:
    """Return `character` if it is printable ASCII, or else its TOML escape sequence."""
    if " " <= character <= "~":
        return character
    code_point = ord(character)
    if code_point <= 0xFFFF:
        return f"\\u{code_point:04x}"
    return f"\\U{code_point:08x}"
