"""Writes files atomically: after a full disk or Ctrl-C, each is either unchanged or complete."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from anchorgate.core.errors import CannotCheck


def replace_file(path: str, content: bytes) -> None:
    """Replace the content of `path`, keeping its mode and owner. For a symlink, replace the target's content."""
    target = os.path.realpath(path)
    temporary_path = os.path.join(os.path.dirname(target), f".anchorgate-{os.urandom(8).hex()}.tmp")
    with _convert_write_errors(path):
        status = os.stat(target)
        # A rename checks only the directory's permissions.
        if not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, "the file is read-only")
        with _write_new_file(temporary_path, content, status.st_mode & 0o777):
            if hasattr(os, "chown"):
                with suppress(OSError):  # Only root may change a file's owner.
                    os.chown(temporary_path, status.st_uid, status.st_gid)
            shutil.copymode(target, temporary_path)
            os.replace(temporary_path, target)


def create_file(path: str, content: bytes) -> None:
    """Create `path` and its parent directories. Never overwrite an existing file."""
    with _convert_write_errors(path):
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with _write_new_file(path, content, 0o666):
            pass


@contextmanager
def _write_new_file(path: str, content: bytes, mode: int) -> Iterator[None]:
    """Create `path`, and delete it if the write or the `with` block fails."""
    try:
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        yield
    except FileExistsError:
        raise
    except BaseException:
        with suppress(OSError):
            os.unlink(path)
        raise


@contextmanager
def _convert_write_errors(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CannotCheck(f"cannot be written: {error.strerror}", path) from None
