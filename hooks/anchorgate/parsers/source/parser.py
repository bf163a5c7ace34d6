"""Runs tree-sitter in a thread with a timeout, so that no input hangs the process and files parse concurrently."""

import sys
import threading
import time
from functools import cache
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from types import ModuleType

import tree_sitter

from anchorgate.core.errors import CannotCheck
from anchorgate.parsers.source.languages import Language
from anchorgate.parsers.source.limits import require_safe_depth

# Parsing takes well under a second per megabyte, but error recovery can be quadratic and a scanner can loop forever.
PARSE_TIMEOUT_SECONDS = 3
TIMEOUT_SECONDS_PER_BYTE = 3e-6
POLL_INTERVAL_SECONDS = 0.1
PARSER_THREAD_NAME = "tree-sitter"


@cache
def load_grammar(language: Language) -> tree_sitter.Language:
    """Return the grammar of `language`, or raise `CannotCheck`, which leaves other languages unaffected."""
    if language.grammar_entry_point is None:
        raise CannotCheck(f"no tree-sitter grammar is available for {language.name}")
    package_name, function_name = language.grammar_entry_point.split(":")
    try:
        module = _import_native_module(package_name)
    except ImportError as error:
        raise CannotCheck(f"cannot load the {language.name} grammar: {error}; reinstall anchorgate") from None
    return tree_sitter.Language(getattr(module, function_name)())


def _import_native_module(package_name: str) -> ModuleType:
    """Import a grammar's extension module without its package's `__init__`, which costs more than a small run."""
    module_name = f"{package_name}._binding"
    spec = find_spec(package_name)
    if spec is None or package_name in sys.modules:
        return import_module(module_name)
    sys.modules[package_name] = module_from_spec(spec)
    try:
        return import_module(module_name)
    finally:
        sys.modules.pop(package_name, None)


def find_matching_nodes(root: tree_sitter.Node, language: Language, patterns: list[str]) -> list[tree_sitter.Node]:
    """Return the nodes under `root` that match one of the tree-sitter query `patterns`."""
    query = tree_sitter.Query(load_grammar(language), " ".join(f"{pattern} @node" for pattern in patterns))
    return tree_sitter.QueryCursor(query).captures(root).get("node", [])


def has_running_parser() -> bool:
    """Return whether a parser thread is alive. One that has timed out cannot be stopped."""
    return any(thread.name == PARSER_THREAD_NAME for thread in threading.enumerate())


class ParseTask:
    """Starts parsing `content` in a new thread; tree-sitter releases the GIL. `path` is the file that errors name."""

    def __init__(self, content: bytes, language: Language, path: str) -> None:
        require_safe_depth(content, language, path)
        self._path = path
        self._timeout_seconds = PARSE_TIMEOUT_SECONDS + TIMEOUT_SECONDS_PER_BYTE * len(content)
        self._tree: tree_sitter.Tree | None = None
        # Some scanners search for a newline without checking for the end of the file.
        if not content.endswith(b"\n"):
            content += b"\n"
        try:
            parser = tree_sitter.Parser(load_grammar(language))
        except CannotCheck as error:
            raise CannotCheck(error.message, path) from None
        self._thread = threading.Thread(
            target=self._parse, args=(parser, content), name=PARSER_THREAD_NAME, daemon=True
        )
        self._thread.start()

    def wait_for_root(self) -> tree_sitter.Node:
        """Return the root of the syntax tree, or raise `CannotCheck` on timeout."""
        # Both CPU time and wall time must expire, so that machine load cannot change the result.
        cpu_deadline = time.process_time() + self._timeout_seconds
        self._thread.join(self._timeout_seconds)
        while self._thread.is_alive() and time.process_time() < cpu_deadline:
            self._thread.join(POLL_INTERVAL_SECONDS)
        if self._tree is None:
            message = f"parsing timed out after {self._timeout_seconds:.1f} s"
            raise CannotCheck(f"{message}; fix the syntax errors or add the file to refs.exclude", self._path)
        return self._tree.root_node

    def _parse(self, parser: tree_sitter.Parser, content: bytes) -> None:
        self._tree = parser.parse(content)
