"""Reads the name of each operation's handler from a registry, such as `list_orders: OrderService.list`."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from anchorgate.gates.lockstep.suggest.ranking import iter_registry_lines
from anchorgate.gates.lockstep.suggest.selection import Suggestion

REFERENCE_PATTERN = re.compile(r":\s*(?:([A-Z]\w*)\s*\.\s*|\w+\s*\.\s*)*?(\w+)\s*(?:\.\s*bind\b|[,}]|$)")


class Handler(NamedTuple):
    name: str
    class_name: str = ""


def index_handlers(suggestions: Iterable[Suggestion]) -> dict[tuple[str, str], Handler]:
    """Return the handlers in the identified registries among `suggestions`, by spec path and operationId."""
    handlers = {}
    for target, status, _, matches in suggestions:
        if not target.is_registry or status == "unbound":
            continue
        for operation_id, line in iter_registry_lines(matches[0]):
            value = line.partition(operation_id)[2].lstrip("\"' \t")
            if reference := REFERENCE_PATTERN.match(value):
                handlers[target.spec_path, operation_id] = Handler(reference[2], reference[1] or "")
    return handlers
