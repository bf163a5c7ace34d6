"""Runs `anchorgate preflight` for the server, and combines reports in the `--format json` format."""

import gc
import json
import subprocess
import sys
import threading
from collections import Counter

from anchorgate.core.errors import CannotCheck
from anchorgate.github.client import JsonObject
from anchorgate.mcp_server.workspace import Workspace
from anchorgate.parsers.source.parser import has_running_parser
from anchorgate.reporters.json import serialize_report

MAX_FINDING_COUNT = 100
LOCKSTEP_PACKAGE = "anchorgate.gates.lockstep."

_in_process_lock = threading.Lock()  # The gates are not written to run in several threads at once.


def run_preflight_command(workspace: Workspace, arguments: list[str]) -> JsonObject:
    """Run `anchorgate preflight` with `arguments` and return its JSON report.

    It runs in the server's process, because imports take most of a small run's time. It runs in a subprocess for
    `--all`, which can then fork workers, and after a parser timeout, so that parser threads do not accumulate.
    """
    if any("\0" in argument for argument in arguments):
        raise CannotCheck("files and base cannot contain a NUL character")
    argv = ["preflight", "--format=json", *arguments]
    if "--all" not in arguments:
        with _in_process_lock:
            if not has_running_parser():
                try:
                    return serialize_report(workspace.run_command(argv))
                finally:
                    _release_lockstep_caches()
    return _run_subprocess(argv)


def _release_lockstep_caches() -> None:
    """Clear the lockstep gate's function caches. Their keys reference every source file that the run has read."""
    for module_name, module in sys.modules.copy().items():
        if not module_name.startswith(LOCKSTEP_PACKAGE):
            continue
        for value in vars(module).values():
            if hasattr(value, "cache_clear"):
                value.cache_clear()
    gc.collect(generation=1)  # Evaluators form reference cycles. The server's own objects are in the next generation.


def _run_subprocess(argv: list[str]) -> JsonObject:
    # Without -P, Python would import modules from the repository being checked.
    command = [sys.executable, "-P", "-m", "anchorgate", *argv]
    try:
        process = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=False)
    except (OSError, ValueError) as error:
        raise CannotCheck(f"cannot start `anchorgate preflight`: {error}") from None
    if not process.stdout:
        raise CannotCheck(
            f"`anchorgate preflight` exited with code {process.returncode} and no report; see the server's stderr"
        )
    return dict(json.loads(process.stdout))


def merge_reports(first_report: JsonObject, second_report: JsonObject) -> JsonObject:
    """Return one JSON report in which the lists of both reports are concatenated and their counts are summed."""
    merged_report = second_report | {"ok": first_report["ok"] and second_report["ok"]}
    for key, value in first_report.items():
        if isinstance(value, list):
            merged_report[key] = value + second_report[key]
        elif isinstance(value, dict):
            counts = Counter(value)
            counts.update(second_report[key])
            merged_report[key] = counts
    return merged_report


def truncate_findings(report: JsonObject) -> JsonObject:
    """Limit `report` to `MAX_FINDING_COUNT` findings, to fit a model's context. Errors take priority."""
    if len(report["findings"]) <= MAX_FINDING_COUNT:
        return report
    findings = sorted(report["findings"], key=lambda finding: finding["severity"] != "error")
    return report | {"findings": findings[:MAX_FINDING_COUNT], "findings_left_out": len(findings) - MAX_FINDING_COUNT}
