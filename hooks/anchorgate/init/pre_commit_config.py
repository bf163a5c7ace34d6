"""Adds the `anchorgate` hook to `.pre-commit-config.yaml`."""

import io
import json
import os
import re
from textwrap import indent
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.events import CollectionEndEvent, CollectionStartEvent, Event, NodeEvent, ScalarEvent

from anchorgate.init.installation import Origin
from anchorgate.init.yaml_editing import insert_lines, list_mappings, load_mapping, read_exact_text, write_verified_text

PRE_COMMIT_CONFIG_NAME = ".pre-commit-config.yaml"
HOOK_ID = "anchorgate"
HOOK_ENTRY = "anchorgate preflight --hook"
# Together with a ticket reference hook, these check what the `anchorgate` hook checks.
SINGLE_GATE_HOOK_IDS = {"openapi", "enum-lockstep"}
REFS_HOOK_IDS = {"ticket-refs", "new-ticket-refs"}
LOCAL_HOOK = {
    "id": HOOK_ID,
    "name": HOOK_ID,
    "entry": HOOK_ENTRY,
    "language": "system",
    "always_run": True,
    "pass_filenames": False,
    "stages": ["pre-commit", "pre-merge-commit", "pre-push", "manual"],
}
UNSUPPORTED_PYTHON = re.compile(r"(?<![\d.])(?:2\.7|3\.(?:\d|10))\b")
LIST_MARKER = re.compile(r"^(?P<indentation> *)-(?P<padding> *)", re.MULTILINE)
DEFAULT_INDENTATION = "  "


def add_pre_commit_hook(repository_root: str, origin: Origin | None) -> bool:
    """Add the hook, pinned to `origin` or else as a local hook. Return False if the config already runs the gates."""
    path = os.path.join(repository_root, PRE_COMMIT_CONFIG_NAME)
    text = read_exact_text(path)
    settings = load_mapping(text, path)
    if _has_hook(settings):
        return False
    entry = _build_entry(origin, settings)
    repos = [*(settings.get("repos") or ()), load_mapping(json.dumps(entry), path)]
    write_verified_text(path, _insert_entry(text, entry), settings | {"repos": repos}, f"{json.dumps(entry)} to repos")
    return True


def _has_hook(settings: dict[Any, Any]) -> bool:
    hooks = [hook for entry in list_mappings(settings.get("repos")) for hook in list_mappings(entry.get("hooks"))]
    hook_ids = {str(hook.get("id")) for hook in hooks}
    if HOOK_ID in hook_ids or (hook_ids >= SINGLE_GATE_HOOK_IDS and hook_ids & REFS_HOOK_IDS):
        return True
    return any("anchorgate preflight" in str(hook.get("entry")) for hook in hooks)


def _build_entry(origin: Origin | None, settings: dict[Any, Any]) -> dict[str, Any]:
    if origin is None:
        return {"repo": "local", "hooks": [LOCAL_HOOK]}
    hook = {"id": HOOK_ID}
    default_versions = settings.get("default_language_version")
    if isinstance(default_versions, dict) and UNSUPPORTED_PYTHON.search(str(default_versions.get("python"))):
        hook["language_version"] = "python3"
    return {"repo": origin.url, "rev": origin.commit, "hooks": [hook]}


def _insert_entry(text: str, entry: dict[str, Any]) -> str:
    events = _list_value_events(text, "repos")
    if not events:
        return insert_lines(text, len(text), "repos:\n" + _render_item(entry))
    # The end of a block collection has no text, and is located at the next token.
    text_events = [event for event in events if event.start_mark.index < event.end_mark.index]
    if getattr(events[0], "flow_style", False):
        last_event = [event for event in text_events if event is not events[-1]][-1]
        separator = "" if last_event is events[0] else ", "
        offset = last_event.end_mark.index
        return text[:offset] + separator + json.dumps(entry) + text[offset:]
    end_offset = (text_events or events)[-1].end_mark.index
    marker = LIST_MARKER.search(text, text.rfind("\n", 0, events[0].start_mark.index) + 1, end_offset)
    if marker is None:
        return insert_lines(text, _find_item_end(text, end_offset, ""), _render_item(entry))
    item = _render_item(entry, marker["indentation"], len(marker["padding"]) or 1)
    return insert_lines(text, _find_item_end(text, end_offset, marker["indentation"]), item)


def _list_value_events(text: str, key: str) -> list[Event]:
    """Return the parser events of the value of the top-level `key`, or none if `text` does not have it."""
    nodes: list[list[Event]] = []  # The top-level keys and values, alternating.
    depth = 0
    for event in YAML(typ="base", pure=True).parse(text):
        if depth == 1 and isinstance(event, NodeEvent):
            nodes.append([event])
        elif depth > 1:
            nodes[-1].append(event)
        if isinstance(event, CollectionStartEvent):
            depth += 1
        elif isinstance(event, CollectionEndEvent):
            depth -= 1
    for (key_event, *_), value_events in zip(nodes[::2], nodes[1::2], strict=True):
        if isinstance(key_event, ScalarEvent) and key_event.value == key:
            return value_events
    return []


def _find_item_end(text: str, offset: int, indentation: str) -> int:
    """Return the end of the line of `offset`, and of the comments after it that are indented within the item."""
    remainder = re.compile(rf"(?:(?<=\n)|.*\n?)(?:{indentation} +#.*\n?)*").match(text, offset)
    assert remainder
    return remainder.end()


def _render_item(entry: dict[str, Any], indentation: str = DEFAULT_INDENTATION, padding_width: int = 1) -> str:
    """Return `entry` as a list item that has `indentation` before each dash, and `padding_width` spaces after it."""
    yaml = YAML()
    yaml.width = 4096
    yaml.indent(sequence=len(indentation) + 1 + padding_width, offset=len(indentation))
    stream = io.StringIO()
    yaml.dump(entry, stream)
    first_prefix = f"{indentation}-{' ' * padding_width}"
    return first_prefix + indent(stream.getvalue(), " " * len(first_prefix)).lstrip()
