"""Runs the command on a pseudo-terminal."""

import os
import subprocess
from contextlib import suppress

import pytest

from support.project import COMMAND


def run_in_terminal(project, *arguments, env=None):
    termios = pytest.importorskip("termios")
    primary_fd, secondary_fd = os.openpty()
    termios.tcsetwinsize(secondary_fd, (24, 100))
    variables = project.env | {"TERM": "xterm"} | (env or {})
    output = b""
    with subprocess.Popen(
        [*COMMAND, *arguments], cwd=project.path, env=variables, stdout=secondary_fd, stderr=secondary_fd
    ):
        os.close(secondary_fd)
        with suppress(OSError):  # Linux raises EIO when the other end is closed.
            while chunk := os.read(primary_fd, 4096):
                output += chunk
    os.close(primary_fd)
    return output.decode()
