"""Reads the repository for the lockstep gate, so that each file is read and parsed once."""

import os
import string
from collections import defaultdict
from contextlib import suppress
from functools import cached_property, lru_cache

from anchorgate.core.errors import CannotCheck, MissingFileError
from anchorgate.files.classification import FileKind, classify_path
from anchorgate.files.paths import find_repository_root, is_within, iter_ancestors
from anchorgate.files.reading import normalize_newlines
from anchorgate.files.snapshots import Snapshot
from anchorgate.parsers.source.source_file import SourceFile
from anchorgate.project.sources import read_source

MIN_INDEXED_SEARCH_COUNT = 50  # After this many searches, indexing every word is faster than scanning.
PREFIX_BYTES = 1 << 16  # Most source files are shorter.
EXCLUDED_KINDS: tuple[FileKind, ...] = ("vendored", "test")
WORD_SEPARATORS = string.punctuation.replace("_", "").encode()
SEPARATORS_TO_SPACES = bytes.maketrans(WORD_SEPARATORS, b" " * len(WORD_SEPARATORS))


class WordIndex:
    """Finds the files that contain a word, without parsing them."""

    def __init__(self, contents_by_path: dict[str, bytes]) -> None:
        self.contents_by_path = contents_by_path
        self._paths_by_word: dict[str, list[str]] = {}

    def find_paths(self, word: str) -> list[str]:
        """Return the files that contain `word`. The result may include files that have it inside a longer word."""
        if word not in self._paths_by_word:
            self._paths_by_word[word] = self._search(word.encode(errors="replace"))
        return self._paths_by_word[word]

    def _search(self, word: bytes) -> list[str]:
        if len(self._paths_by_word) < MIN_INDEXED_SEARCH_COUNT:
            return [path for path, content in self.contents_by_path.items() if word in content]
        return self._index.get(max(_split_words(word), key=len, default=b""), [])

    @cached_property
    def _index(self) -> dict[bytes, list[str]]:
        paths_by_word = defaultdict(list)
        for path, content in self.contents_by_path.items():
            for word in set(_split_words(content)):
                paths_by_word[word].append(path)
        return paths_by_word


class SourceCache:
    """The files of `snapshot`. `root` is the repository that contains `project_root`, or else `project_root`.

    `known_contents` has the files that the caller has already read, by path.
    """

    def __init__(self, snapshot: Snapshot, project_root: str, known_contents: dict[str, bytes] | None = None) -> None:
        self._snapshot = snapshot
        self.root = find_repository_root(project_root) or project_root
        self._sources: dict[str, SourceFile | None] = {}
        self._contents = dict(known_contents or {})
        self._word_indexes: dict[tuple[tuple[str, ...], str | None], WordIndex] = {}

    def get(self, path: str) -> SourceFile | None:
        """Return the file at `path`, or None if it is not source code. Raise `MissingFileError` if it is missing."""
        if path not in self._sources:
            if not self._snapshot.is_file(path):
                raise MissingFileError(path)
            self._sources[path] = read_source(self._snapshot, path)
        return self._sources[path]

    def has_file(self, path: str) -> bool:
        """Return whether `path` is a file inside the repository. An import must not get an outside file into a log."""
        if "\0" in path or not self._snapshot.is_file(path):
            return False
        return is_within(os.path.realpath(path), self._real_root)

    def has_directory(self, path: str) -> bool:
        """Return whether the repository has a file directly in the directory `path`."""
        return path in self._paths_by_directory

    def read_bytes(self, path: str) -> bytes:
        """Return the content of `path`, which is empty unless it is a readable file inside the repository."""
        if path not in self._contents and not self.has_file(path):
            return b""
        return self._read_file(path)

    def list_ancestors(self, path: str) -> list[str]:
        """Return the directories of the repository that contain `path`, innermost first."""
        return [directory for directory in iter_ancestors(os.path.dirname(path)) if is_within(directory, self.root)]

    def find_by_name(self, file_name: str) -> list[str]:
        """Return the repository's files that are called `file_name`."""
        return self._paths_by_name.get(file_name, [])

    def find_by_word(self, word: str, suffixes: tuple[str, ...], directory: str | None = None) -> list[str]:
        """Return the files with one of `suffixes` that contain `word`.

        They are the files directly in `directory`, or else those of `read_production_files`.
        """
        return self._get_word_index(suffixes, directory).find_paths(word)

    def read_production_files(self, suffixes: tuple[str, ...]) -> dict[str, bytes]:
        """Return the content of each file with one of `suffixes`, except tests and vendored files."""
        return self._get_word_index(suffixes, None).contents_by_path

    def is_test_path(self, path: str, directory: str | None = None) -> bool:
        """Return whether the part of `path` below `directory`, by default the root, names a test or vendored file."""
        parent, _, file_name = path.removeprefix(directory or self.root).rpartition(os.sep)
        return _is_excluded_directory(parent) or classify_path(file_name, EXCLUDED_KINDS) is not None

    def _get_word_index(self, suffixes: tuple[str, ...], directory: str | None) -> WordIndex:
        key = (suffixes, directory)
        if key not in self._word_indexes:
            paths = self._paths if directory is None else self._paths_by_directory.get(directory, [])
            paths = [path for path in paths if path.endswith(suffixes) and not self.is_test_path(path, directory)]
            self._word_indexes[key] = WordIndex(self._read_listed_files(paths))
        return self._word_indexes[key]

    def _read_listed_files(self, paths: list[str]) -> dict[str, bytes]:
        """Return the content of the regular files among `paths`. A snapshot reads prefixes in bulk."""
        contents_by_path = {}
        for path, prefix in self._snapshot.read_prefixes(paths, PREFIX_BYTES):
            if len(prefix) < PREFIX_BYTES:
                self._contents[path] = normalize_newlines(prefix)
            contents_by_path[path] = self._read_file(path)
        return contents_by_path

    def _read_file(self, path: str) -> bytes:
        if path not in self._contents:
            self._contents[path] = b""
            with suppress(CannotCheck):
                self._contents[path] = normalize_newlines(self._snapshot.read(path))
        return self._contents[path]

    @cached_property
    def _real_root(self) -> str:
        return os.path.realpath(self.root)

    @cached_property
    def _paths(self) -> list[str]:
        return self._snapshot.list_files(self.root)

    @cached_property
    def _paths_by_name(self) -> dict[str, list[str]]:
        paths_by_name = defaultdict(list)
        for path in self._paths:
            paths_by_name[path.rpartition(os.sep)[2]].append(path)
        return paths_by_name

    @cached_property
    def _paths_by_directory(self) -> dict[str, list[str]]:
        paths_by_directory = defaultdict(list)
        for path in self._paths:
            paths_by_directory[path.rpartition(os.sep)[0]].append(path)
        return paths_by_directory


@lru_cache(maxsize=1024)
def _is_excluded_directory(relative_directory: str) -> bool:
    # The directories below a JVM source root are packages, which may have any name.
    source_root, _, _ = f"{relative_directory}/".replace(os.sep, "/").partition("/src/main/")
    return classify_path(f"{source_root}/", EXCLUDED_KINDS) is not None


def _split_words(content: bytes) -> list[bytes]:
    return content.translate(SEPARATORS_TO_SPACES).split()
