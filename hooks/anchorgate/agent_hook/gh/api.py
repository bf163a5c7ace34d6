"""Extracts body requests from a `gh api` call to the pull request, review or GraphQL endpoints."""

import json
import re
from collections.abc import Callable

from anchorgate.agent_hook.body_request import Action, BodyRequest, build_body_request
from anchorgate.agent_hook.flags import ParsedFlags
from anchorgate.agent_hook.gh.graphql import extract_graphql_requests
from anchorgate.agent_hook.shell.interpreter.unknown_value import (
    UNKNOWN_MARKER_PATTERN,
    create_unknown,
    is_fully_unknown,
    is_known,
)

SHORT_VALUE_FLAGS = {
    "F": "field",
    "f": "raw-field",
    "H": "header",
    "q": "jq",
    "X": "method",
    "p": "preview",
    "t": "template",
}
SHORT_FLAGS = SHORT_VALUE_FLAGS | {"h": "help", "i": "include"}
VALUE_FLAGS = {*SHORT_VALUE_FLAGS.values(), "cache", "hostname", "input"}

PULLS_PATH_PATTERN = rf"(?:(?:.*/)?(?:repos/[^/]+|repositories)/[^/]+|(?:.*/)?{UNKNOWN_MARKER_PATTERN.pattern})/pulls"
PULL_PATH_PATTERN = rf"(?:{PULLS_PATH_PATTERN}/(?!comments$)[^/]+|{UNKNOWN_MARKER_PATTERN.pattern}(?=/))"
# Maps a path pattern to its action and the HTTP methods that perform it.
ENDPOINTS: dict[str, tuple[Action, tuple[str, ...]]] = {
    PULLS_PATH_PATTERN: ("create", ("POST",)),
    PULL_PATH_PATTERN: ("edit", ("PATCH", "POST")),  # GitHub accepts POST as an alias of PATCH.
    rf"{PULL_PATH_PATTERN}/reviews(?:/[^/]+/events)?": ("review", ("POST",)),
    rf"{PULL_PATH_PATTERN}/reviews/[^/]+": ("edit_review", ("PUT", "PATCH")),
}


def extract_api_requests(arguments: list[str], read_file: Callable[[str], str], command_line: str) -> list[BodyRequest]:
    """Return the requests that `gh api` sends with `arguments`. `command_line` is the text of the whole command."""
    flags = ParsedFlags(arguments, SHORT_FLAGS, VALUE_FLAGS)
    method = _get_http_method(flags)
    if flags.is_enabled("help") or not flags.operands or method.upper() in ("GET", "HEAD", "DELETE"):
        return []
    # Unknown arguments can precede the endpoint, so prefer the first operand that is at least partly known.
    url = next((operand for operand in flags.operands if not is_fully_unknown(operand)), flags.operands[0])
    endpoint = url.partition("?")[0].strip("/")
    if endpoint.rpartition("/")[2] == "graphql":
        return extract_graphql_requests(_collect_fields(flags, read_file, fallback_key="query"), command_line)
    if is_fully_unknown(endpoint) and "body" in _collect_fields(flags, read_file):
        return [BodyRequest("pr", create_unknown("the endpoint is unknown and could be a pull request"))]
    action = _find_action(endpoint, method)
    if action and (request := build_body_request(action, _collect_fields(flags, read_file))):
        return [request]
    return []


def _get_http_method(flags: ParsedFlags) -> str:
    if method := flags.get_last("method"):
        return method
    if any(name in ("field", "raw-field", "input") for name, _ in flags.entries):
        return "POST"
    return "GET"


def _find_action(endpoint: str, method: str) -> Action | None:
    """Return the action of `method` on `endpoint`. An unknown `method` matches every action."""
    for pattern, (action, methods) in ENDPOINTS.items():
        if re.fullmatch(pattern, endpoint) and (method.upper() in methods or not is_known(method)):
            return action
    return None


def _collect_fields(
    flags: ParsedFlags, read_file: Callable[[str], str], fallback_key: str = "body"
) -> dict[str, object]:
    """Return the request's fields. Input that cannot be split into fields is stored under `fallback_key`."""
    if input_path := flags.get_last("input"):
        return _parse_json_fields(read_file(input_path), fallback_key)
    fields: dict[str, object] = {}
    # gh applies --field after --raw-field, regardless of their order on the command line.
    for flag in ("raw-field", "field"):
        is_typed = flag == "field"
        for field in flags.get_all(flag):
            key, _, value = field.partition("=")
            if is_fully_unknown(key):
                fields.setdefault(fallback_key, key)
            elif is_typed and value.startswith("@"):
                fields[key] = read_file(value.removeprefix("@"))
            elif is_typed and value == "null":
                fields[key] = None
            else:
                fields[key] = value
    return fields


def _parse_json_fields(text: str, fallback_key: str) -> dict[str, object]:
    # An unknown value can occur outside a string, as in {"line": $LINE}.
    quoted_text = re.sub(rf'"(?:[^"\\]|\\.)*+"?|{UNKNOWN_MARKER_PATTERN.pattern}', _quote_bare_marker, text)
    try:
        fields = json.loads(quoted_text, strict=False)
    except ValueError:
        fields = None
    if isinstance(fields, dict):
        return fields
    if is_known(text):
        return {fallback_key: create_unknown("--input is not a JSON object")}
    return {fallback_key: text}


def _quote_bare_marker(string_or_marker: re.Match[str]) -> str:
    text = string_or_marker[0]
    if text.startswith('"'):
        return text
    return f'"{text}"'
