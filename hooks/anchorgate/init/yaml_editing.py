"""Inserts text into a user's YAML file without changing any of its bytes."""

import os
from contextlib import suppress
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from anchorgate.core.errors import CannotCheck
from anchorgate.files.reading import decode_text, read_bytes
from anchorgate.files.writing import create_file, replace_file


def read_exact_text(path: str) -> str:
    """Return the text of `path` with its BOM and its line endings, or the empty string if there is no such file."""
    if not os.path.lexists(path):
        return ""
    content = read_bytes(path)
    decode_text(content, path)  # Raises `CannotCheck` with the line that is not UTF-8.
    return content.decode()


def load_mapping(text: str, path: str) -> dict[Any, Any]:
    """Return the last document of `text`, with each scalar as a string and tags such as `!reference` ignored."""
    yaml = YAML(typ="base", pure=True)
    yaml.allow_duplicate_keys = True
    try:
        documents = list(yaml.load_all(text))
    except MarkedYAMLError as error:
        raise CannotCheck(f"line {error.problem_mark.line + 1}: invalid YAML: {error.problem}", path) from None
    except (YAMLError, RecursionError) as error:
        raise CannotCheck(f"invalid YAML: {error}", path) from None
    if not documents or not documents[-1]:
        return {}
    if not isinstance(documents[-1], dict):
        raise CannotCheck("the top-level value must be a mapping", path)
    return documents[-1]


def list_mappings(value: object) -> list[dict[Any, Any]]:
    """Return the mappings among the items or values of `value`, which may have any type."""
    if isinstance(value, dict):
        value = list(value.values())
    if not isinstance(value, list):
        return []
    return [item for item in value if isinstance(item, dict)]


def insert_lines(text: str, offset: int, lines: str) -> str:
    """Insert `lines`, with the line endings of `text`, at `offset`: the start of a line, or the end of `text`."""
    prefix = text[:offset]
    if prefix.removeprefix("\ufeff") and not prefix.endswith("\n"):
        lines = f"\n{lines}"
    if "\r\n" in text:
        lines = lines.replace("\n", "\r\n")
    return prefix + lines + text[offset:]


def write_verified_text(path: str, text: str, expected_value: dict[Any, Any], addition: str) -> None:
    """Write `text` if it loads as `expected_value`. Otherwise raise `CannotCheck`, which asks to add `addition`."""
    actual_value = None
    with suppress(CannotCheck):
        actual_value = load_mapping(text, path)
    if actual_value != expected_value:
        raise CannotCheck(f"cannot be edited without changing its other values; add {addition} manually", path)
    write_file = replace_file if os.path.lexists(path) else create_file
    write_file(path, text.encode())
