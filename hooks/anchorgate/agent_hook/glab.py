"""Extracts the body request from `glab mr create` and `glab mr update`."""

from collections.abc import Callable

from anchorgate.agent_hook.body_request import Action, BodyRequest, build_body_request
from anchorgate.agent_hook.flags import ParsedFlags
from anchorgate.agent_hook.shell.interpreter.unknown_value import create_unknown

ACTION_BY_SUBCOMMAND: dict[str, Action] = {"create": "create", "new": "create", "update": "edit"}
SHORT_VALUE_FLAGS = {
    "a": "assignee",
    "b": "target-branch",
    "d": "description",
    "H": "head",
    "i": "related-issue",
    "l": "label",
    "m": "milestone",
    "R": "repo",
    "s": "source-branch",
    "t": "title",
    "u": "unlabel",
}
SHORT_FLAGS = SHORT_VALUE_FLAGS | {"f": "fill", "h": "help", "r": "ready", "w": "web", "y": "yes"}
VALUE_FLAGS = {*SHORT_VALUE_FLAGS.values(), "description-file", "reviewer", "template"}


def extract_mr_request(subcommand: str, arguments: list[str], read_file: Callable[[str], str]) -> BodyRequest | None:
    """Return the request that `glab mr SUBCOMMAND` sends with `arguments`, or None if it posts no description."""
    action = ACTION_BY_SUBCOMMAND.get(subcommand)
    flags = ParsedFlags(arguments, SHORT_FLAGS, VALUE_FLAGS)
    if action is None or flags.is_enabled("help"):
        return None
    fields: dict[str, object] = {
        "body": _read_description(action, flags, read_file),
        "title": flags.get_last("title"),
        "labels": flags.get_all("label"),
    }
    if flags.is_enabled("draft") or flags.is_enabled("wip"):
        fields["draft"] = True
    elif flags.is_enabled("ready"):
        fields["draft"] = False
    return build_body_request(action, fields, is_merge_request=True)


def _read_description(action: Action, flags: ParsedFlags, read_file: Callable[[str], str]) -> str | None:
    if path := flags.get_last("description-file"):
        return read_file(path)
    description = flags.get_last("description")
    if description == "-":
        return create_unknown("`--description -` reads the body from an editor")
    if description is not None:
        return description
    if flags.is_enabled("fill"):
        return create_unknown("--fill generates the body from the commits")
    if action == "create":
        return create_unknown("--description is not set")
    return flags.find_unknown_operand(accepts_number=True)
