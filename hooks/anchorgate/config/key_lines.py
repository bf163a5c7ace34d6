"""Finds the line of each key in a config's text, which `tomllib` does not report. Imported only after an error."""

import os
import tomllib
from collections.abc import Iterator
from functools import lru_cache

from tree_sitter import Node

from anchorgate.config.loader import PYPROJECT_NAME
from anchorgate.config.model import KeyPath
from anchorgate.parsers.source.languages import LANGUAGE_BY_SUFFIX
from anchorgate.parsers.source.parser import ParseTask

PYPROJECT_KEY_PATH = ("tool", "anchorgate")


class KeyLines:
    """The first line of each key and array item in `text`, which is the valid TOML of the config at `path`."""

    def __init__(self, text: str, path: str) -> None:
        self._prefix = PYPROJECT_KEY_PATH if os.path.basename(path) == PYPROJECT_NAME else ()
        self._lines: dict[KeyPath, int] = {}
        self._last_indexes: dict[KeyPath, int] = {}  # Of each array of tables.
        self._add_entries(ParseTask(text.encode(), LANGUAGE_BY_SUFFIX[".toml"], path).wait_for_root(), ())

    def find_line(self, key_path: KeyPath) -> int | None:
        """Return the line of `key_path`, or of its nearest ancestor that the config has."""
        key_path = (*self._prefix, *key_path)
        while key_path and key_path not in self._lines:
            key_path = key_path[:-1]
        return self._lines.get(key_path)

    def _add_entries(self, parent: Node, parent_path: KeyPath) -> None:
        for index, node in enumerate(_list_children(parent)):
            if parent.type == "array":
                self._lines[(*parent_path, index)] = node.start_point.row + 1
                self._add_entries(node, (*parent_path, index))
            elif node.type == "pair":
                self._add_entries(_list_children(node)[-1], self._add_key(node, parent_path))
            elif node.type in ("table", "table_array_element"):
                self._add_entries(node, self._add_key(node, ()))

    def _add_key(self, node: Node, key_path: KeyPath) -> KeyPath:
        """Record the dotted key of the pair or table `node`, and return the path of its value."""
        line = node.start_point.row + 1
        for name in _iter_key_names(_list_children(node)[0]):
            if key_path in self._last_indexes:
                key_path += (self._last_indexes[key_path],)
            key_path += (name,)
            self._lines.setdefault(key_path, line)
        if node.type == "table_array_element":
            self._last_indexes[key_path] = self._last_indexes.get(key_path, -1) + 1
            key_path += (self._last_indexes[key_path],)
        self._lines[key_path] = line
        return key_path


@lru_cache(maxsize=1)
def load_key_lines(text: str, path: str) -> KeyLines:
    return KeyLines(text, path)


def _list_children(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]


def _iter_key_names(key: Node) -> Iterator[str]:
    """Yield the parts of a bare, quoted or dotted `key`."""
    value = tomllib.loads(f"{(key.text or b'').decode()} = {{}}")
    while value:
        [(name, value)] = value.items()
        yield name
