"""Reads files and standard input."""

import errno
import os
import stat
import sys
from collections.abc import Iterator

from anchorgate.core.errors import CannotCheck, MissingFileError

MEBIBYTE = 1 << 20
MAX_FILE_BYTES = 64 * MEBIBYTE
MAX_BODY_BYTES = MEBIBYTE
BINARY_PREFIX_BYTES = 8000
UTF_16_BOMS = (b"\xff\xfe", b"\xfe\xff")
MIN_TEXT_SHARE = 0.98
CONTROL_BYTES = bytes((*range(9), *range(14, 32)))
# Each flag exists on only some platforms.
PREFIX_OPEN_FLAGS = os.O_RDONLY | sum(getattr(os, name, 0) for name in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))

# Used instead of a .gitignore outside a git repository.
SKIPPED_DIRECTORY_NAMES = {".git", ".venv", "__pycache__", "node_modules"}


def read_bytes(path: str) -> bytes:
    try:
        status = os.stat(path)
        if stat.S_ISDIR(status.st_mode):
            raise CannotCheck("is a directory", path)
        # Reading a pipe or a device could block indefinitely.
        if not stat.S_ISREG(status.st_mode):
            raise CannotCheck("is not a regular file", path)
        require_size(status.st_size, MAX_FILE_BYTES, path)
        with open(path, "rb", buffering=0) as file:
            return file.readall()
    except (OSError, ValueError) as error:
        raise _build_read_error(error, path) from None


def read_prefix(path: str, size: int) -> bytes | None:
    """Return the first `size` bytes of `path`, or None if it is a symlink or cannot be read."""
    try:
        descriptor = os.open(path, PREFIX_OPEN_FLAGS)
        try:
            return os.read(descriptor, size)
        finally:
            os.close(descriptor)
    except OSError:
        return None


def read_text(path: str) -> str:
    return decode_text(read_bytes(path), path)


def read_body(path: str, *, from_stdin: bool) -> str:
    """Read a body. Unlike `read_text`, this accepts a pipe, such as the shell's `<(…)`."""
    source = sys.stdin.fileno() if from_stdin else path
    try:
        with open(source, "rb", closefd=not from_stdin) as file:
            content = file.read(MAX_BODY_BYTES + 1)
    except OSError as error:
        raise _build_read_error(error, path) from None
    require_size(len(content), MAX_BODY_BYTES, path)
    return decode_text(content, path)


def decode_text(content: bytes, path: str) -> str:
    try:
        return normalize_newlines(content).decode()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise CannotCheck(f"line {line} is not UTF-8; save the file as UTF-8", path) from None


def normalize_newlines(content: bytes) -> bytes:
    """Remove a byte order mark, and convert every line ending to LF."""
    content = content.removeprefix(b"\xef\xbb\xbf")
    if b"\r" not in content:
        return content
    return content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def is_binary(content: bytes) -> bool:
    """Require a NUL and many control bytes near the start. One NUL is not enough: a string literal can contain it."""
    prefix = content[:BINARY_PREFIX_BYTES]
    return b"\0" in prefix and len(prefix.translate(None, CONTROL_BYTES)) < MIN_TEXT_SHARE * len(prefix)


def require_size(size: int, limit: int, path: str) -> None:
    if size > limit:
        raise CannotCheck(f"is larger than the limit of {limit // MEBIBYTE} MiB", path)


def is_regular_file(path: str, *, follow_symlinks: bool = False) -> bool:
    try:
        return stat.S_ISREG(os.stat(path, follow_symlinks=follow_symlinks).st_mode)
    except (FileNotFoundError, NotADirectoryError):
        return False
    except OSError as error:
        # Reading it will report the cause. A circular symlink is no file, like a dangling one.
        return not (follow_symlinks and error.errno == errno.ELOOP)


def walk_files(directory: str) -> Iterator[str]:
    def raise_read_error(error: OSError) -> None:
        raise _build_read_error(error, error.filename)

    for parent, subdirectories, names in os.walk(directory, onerror=raise_read_error):
        subdirectories[:] = sorted(set(subdirectories) - SKIPPED_DIRECTORY_NAMES)
        yield from (os.path.join(parent, name) for name in sorted(names))


def _build_read_error(error: OSError | ValueError, path: str) -> CannotCheck:
    if isinstance(error, FileNotFoundError | NotADirectoryError | ValueError):
        return MissingFileError(path)
    return CannotCheck(f"cannot be read: {error.strerror}", path)
