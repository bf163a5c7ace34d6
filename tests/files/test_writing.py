"""File writes are atomic."""

import os

import pytest

from anchorgate.core.errors import CannotCheck
from anchorgate.files.writing import create_file, replace_file


def create_failing_function(error):
    def fail(*_):
        raise error

    return fail


@pytest.mark.skipif(os.name == "nt", reason="Windows has no file modes, and a symlink requires a privilege")
def test_replace_file_preserves_mode_and_symlink(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.write_bytes(b"old")
    target.chmod(0o664)
    link.symlink_to(target)
    replace_file(str(link), b"new")
    assert link.is_symlink()
    assert (target.read_bytes(), target.stat().st_mode & 0o777) == (b"new", 0o664)
    assert sorted(os.listdir(tmp_path)) == ["link", "target"]


@pytest.mark.parametrize(
    ("error", "expected_type"), [(OSError(28, "No space left"), CannotCheck), (KeyboardInterrupt(), KeyboardInterrupt)]
)
def test_failed_write_leaves_no_temporary_file(tmp_path, monkeypatch, error, expected_type):
    (tmp_path / "existing").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", create_failing_function(error))
    with pytest.raises(expected_type):
        replace_file(str(tmp_path / "existing"), b"new")
    with pytest.raises(expected_type):
        create_file(str(tmp_path / "new"), b"new")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"existing": b"old"}


def test_create_file_creates_directories_and_never_overwrites(tmp_path):
    path = tmp_path / "a" / "b" / "file"
    create_file(str(path), b"first")
    with pytest.raises(CannotCheck, match="cannot be written"):
        create_file(str(path), b"second")
    assert path.read_bytes() == b"first"
