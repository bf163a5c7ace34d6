"""Finds the naming policy that a repository's production code gives its serializer."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from anchorgate.core.findings import Location
from anchorgate.core.messages import format_path
from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.text_search import TextSearch, find_hits
from anchorgate.gates.lockstep.evaluator.values import Unknown
from anchorgate.gates.lockstep.fields.model import NamingPolicy

MAX_SETTING_BYTES = 200
SETTING_VALUE_PATTERN = re.compile(rb"\s*[=(]\s*(?:new\s+)?([\w.]+)")


class Setting(NamedTuple):
    value: str  # The qualified name that is assigned or passed.
    location: Location

    def describe_location(self) -> str:
        return f"{format_path(self.location.path)}:{self.location.line}"


def create_setting_search(suffixes: tuple[str, ...], *names: str) -> TextSearch:
    """Return the search for the properties or setter methods `names`."""
    keywords = tuple(name.encode() for name in names)
    return TextSearch(suffixes, keywords, rb"\b(%b)\s*[=(]" % b"|".join(keywords))


def iter_settings(evaluator: ConstantEvaluator, search: TextSearch) -> Iterator[Setting]:
    for keyword in search.keywords:
        for owner, name, _ in find_hits(evaluator, search, keyword.decode()):
            match = SETTING_VALUE_PATTERN.match(owner.source.content, name.end_byte, name.end_byte + MAX_SETTING_BYTES)
            yield Setting(match[1].decode() if match else "", owner.source.get_location(name))


def select_policy(
    evaluator: ConstantEvaluator,
    declaration: Node,
    settings: Iterable[Setting],
    parse_policy: Callable[[str], Callable[[str], str] | None],
) -> NamingPolicy | None:
    """Return the policy of the `settings` nearest to the type `declaration`. `parse_policy` rejects a custom one."""
    settings_by_length: dict[int, list[Setting]] = {}
    for setting in settings:
        shared_length = len(os.path.commonpath([evaluator.source.path, setting.location.path]))
        settings_by_length.setdefault(shared_length, []).append(setting)
    if not settings_by_length:
        return None
    nearest_settings = settings_by_length[max(settings_by_length)]
    value, location = nearest_settings[0]
    convert = parse_policy(value)
    if convert is None or len({setting.value.rpartition(".")[2] for setting in nearest_settings}) > 1:
        name = declaration.child_by_field_name("name") or declaration
        reason = f"has a custom or an ambiguous naming policy ({nearest_settings[0].describe_location()})"
        return NamingPolicy(Unknown(name, reason), location)
    return None if convert is str else NamingPolicy(convert, location)
