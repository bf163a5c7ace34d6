"""The server keeps no source file of a finished `preflight` call."""

import sys

from support.ci import LOCKSTEP_FILES

SCRIPT = """
import gc
from anchorgate.commands.mcp import _run_command
from anchorgate.mcp_server.preflight_process import run_preflight_command
from anchorgate.mcp_server.workspace import Workspace
from anchorgate.parsers.source.source_file import SourceFile
report = run_preflight_command(Workspace(None, None, _run_command), [])
gc.collect()
print(report["checked"]["bindings"], sum(isinstance(value, SourceFile) for value in gc.get_objects()))
"""


def test_preflight_releases_its_source_files(repo):
    repo.write(LOCKSTEP_FILES).commit()
    result = repo.call(sys.executable, "-c", SCRIPT)
    assert result.stdout == "1 0\n", result
