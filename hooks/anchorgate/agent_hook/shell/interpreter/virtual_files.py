"""A virtual file system: the command line's simulated writes, as an overlay on the disk."""

import os
import re
from itertools import count
from typing import NamedTuple

from anchorgate.agent_hook.shell.interpreter.unknown_value import create_unknown, is_known
from anchorgate.agent_hook.shell.parser.nodes import ComplexityLimitError
from anchorgate.core.errors import CannotCheck, MissingFileError
from anchorgate.files.reading import MAX_BODY_BYTES, read_body

DEV_NULL = "/dev/null"
PIPE_PATH_PREFIX = "/dev/fd/pipe"
MAX_EXPANDED_LENGTH = 64 * MAX_BODY_BYTES


class WrittenFile(NamedTuple):
    text: str | None  # None if the file is deleted.
    external_call_count: int  # The number of external calls before the write.


class ExternalCall(NamedTuple):
    """A call of a program that can modify the files that are named in `text` or match `globs`."""

    program: str
    text: str
    globs: list[str]

    def has_reference_to(self, path: str) -> bool:
        for glob in self.globs:
            prefix, suffix = glob.partition("*")[0], glob.rpartition("*")[2]
            if path.startswith(prefix) and path.endswith(suffix):
                return True
        file_name = os.path.basename(path)
        if file_name not in self.text:
            return False
        return bool(re.search(rf"(?<![\w.-]){re.escape(file_name)}(?![\w.-])", self.text))


class VirtualFileSystem:
    def __init__(self) -> None:
        self.written_files: dict[str, WrittenFile] = {}
        self.external_calls: list[ExternalCall] = []
        self._id_counter = count(1)
        self._expanded_length = 0

    def create_unique_unknown(self, reason: str) -> str:
        """Return an unknown-value marker that differs from every other."""
        return create_unknown(reason, next(self._id_counter))

    def count_toward_limit(self, text: str) -> str:
        """Count `text` toward `MAX_EXPANDED_LENGTH` and return it. Assignments can grow a value exponentially."""
        self._expanded_length += len(text)
        if self._expanded_length > MAX_EXPANDED_LENGTH:
            raise ComplexityLimitError(f"it expands to more than {MAX_EXPANDED_LENGTH // MAX_BODY_BYTES} MiB")
        return text

    def create_pipe(self, text: str = "") -> str:
        """Create a pipe that contains `text`, and return its path."""
        path = f"{PIPE_PATH_PREFIX}{next(self._id_counter)}"
        self.write(path, text)
        return path

    def read(self, path: str) -> str:
        """Return the content of `path`, which is unknown for a missing file. Reading a pipe drains it."""
        text = self._get_content(path)
        if path.startswith(PIPE_PATH_PREFIX):
            self.write(path, "")
        if text is None:
            return create_unknown(f'file "{path}" not found')
        return self.count_toward_limit(text)

    def write(self, path: str, text: str | None) -> None:
        """Replace the content of `path` with `text`, or delete the file if `text` is None."""
        if path != DEV_NULL:
            self.written_files[path] = WrittenFile(text, len(self.external_calls))

    def append(self, path: str, text: str) -> None:
        old_text = self._get_content(path) or ""
        self.write(path, self.count_toward_limit(old_text + text))

    def get_written_text(self, path: str) -> str:
        """Return the text that the command line has written to `path`, or "". This does not drain a pipe."""
        if path not in self.written_files:
            return ""
        return self.count_toward_limit(self.written_files[path].text or "")

    def _get_content(self, path: str) -> str | None:
        """Return the content of `path`, or None if it does not exist."""
        if path == DEV_NULL:
            return ""
        if call := self._find_modifying_call(path):
            return create_unknown(f"`{call.program}` may change {os.path.basename(path)} first")
        if path in self.written_files:
            return self.written_files[path].text
        return _read_from_disk(path)

    def _find_modifying_call(self, path: str) -> ExternalCall | None:
        """Return the first external call since the last write of `path` that can modify it."""
        if path.startswith(PIPE_PATH_PREFIX):
            return None
        start_index = 0
        if path in self.written_files:
            start_index = self.written_files[path].external_call_count
        for call in self.external_calls[start_index:]:
            self.count_toward_limit(call.text)
            if call.has_reference_to(path):
                return call
        return None


def _read_from_disk(path: str) -> str | None:
    """Return the content of `path`, an unknown value if it is unreadable, or None if it does not exist."""
    if not is_known(path):
        return path
    if os.path.exists(path) and not os.path.isfile(path):
        return create_unknown(f"{path} is not a regular file")
    try:
        return read_body(path, from_stdin=False)
    except (MissingFileError, ValueError):
        return None
    except CannotCheck as error:
        return create_unknown(f"{path}: {error.message}")
