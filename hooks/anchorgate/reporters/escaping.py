"""Formatting and escaping of paths and user-supplied text, shared by all output formats."""

import os
from functools import lru_cache

from anchorgate.core.errors import CannotCheck
from anchorgate.core.findings import Location
from anchorgate.core.messages import format_error, format_path


def format_repository_path(path: str) -> str:
    """Return `path` relative to the repository root, as code hosts expect whatever the working directory is."""
    return format_path(path, _find_base_directory(os.getcwd()))


def format_location(location: Location) -> str:
    """Return `path:line:column`, without the parts that `location` does not have."""
    text = format_path(location.path)
    if location.line:
        text += f":{location.line}"
    if location.column:
        text += f":{location.column}"
    return text


def escape_control_characters(text: str) -> str:
    """Return `text` as one line, with each non-printable character replaced by a space or an escape sequence."""
    if text.isprintable():
        return text
    return "".join(map(_escape_character, text))


def escape_workflow_commands(text: str) -> str:
    """Return `text` with control characters and GitHub Actions workflow commands (`##[`, leading `::`) escaped."""
    line = escape_control_characters(text).replace("##[", "##\\[")
    if line.lstrip().startswith("::"):
        return line.replace("::", "\\::", 1)
    return line


def format_json_line(value: object) -> str:
    """Return `value` as one line of JSON. `##[` is escaped, because JSON is also printed to CI logs."""
    import json  # noqa: PLC0415

    return json.dumps(value, check_circular=False).replace("##[", "##\\u005b") + "\n"


def format_error_line(error: CannotCheck) -> str:
    """Return `error` as an escaped line for standard error."""
    return escape_workflow_commands(f"anchorgate: {format_error(error)}")


def _escape_character(character: str) -> str:
    if character.isprintable():
        return character
    if character in "\t\xa0":
        return " "
    return ascii(character)[1:-1]


@lru_cache(maxsize=1)
def _find_base_directory(working_directory: str) -> str:
    from anchorgate.files.paths import find_repository_root  # noqa: PLC0415

    return find_repository_root(working_directory) or working_directory
