"""Times commands in round-robin order, so that a load spike slows all of them equally."""

import os
import signal
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

PEER_TIMEOUT_SECONDS = 5
TIME_BUDGET_SECONDS = 1.5  # A command is not repeated once its runs total this time.


class Command(NamedTuple):
    """One invocation of `tool`, and the result that shows that it completed its work."""

    tool: str
    argv: Sequence[str]
    expected_exit_codes: tuple[int, ...] = (0, 1)
    expected_output: str = ""  # A substring, for a command whose exit code is not sufficient.
    stdin: str = ""
    subdirectory: str = ""  # The working directory, relative to that of the job.


class Job(NamedTuple):
    """An anchorgate `command`, and the commands to compare it with, all run in `directory`."""

    name: str
    directory: Path
    command: Command
    peers: Sequence[Command] = ()
    baselines: Sequence[Command] = ()  # Commands that do different work, as a reference for the duration.
    target: str = ""
    setup_argv: Sequence[str] = ()  # Run before each command.
    cleanup_argv: Sequence[str] = ()  # Run after each command, for a job that modifies files.
    peer_timeout_seconds: int = PEER_TIMEOUT_SECONDS
    skip_reason: str = ""


class UnexpectedResultError(Exception):
    """A command's exit code or output shows that it did not do its job."""


class Timing(NamedTuple):
    """The median duration and the peak memory of `tool`."""

    tool: str
    seconds: float
    megabytes: float = 0
    is_timeout: bool = False  # The command was stopped after `seconds`.


def measure_job(job: Job, environment: dict[str, str], run_count: int) -> dict[str, Timing]:
    """Return each tool's median of up to `run_count` runs.

    The first run warms the disk cache and measures memory. Its duration counts only if the command is not repeated.
    """
    commands = [job.command, *job.peers, *job.baselines]
    timings = {command.tool: _measure_first_run(job, command, environment) for command in commands}
    durations_by_tool: dict[str, list[float]] = {
        tool: [] for tool, timing in timings.items() if timing.seconds < TIME_BUDGET_SECONDS
    }
    for _ in range(run_count - 1):
        for command in commands:
            durations = durations_by_tool.get(command.tool)
            if durations is not None and sum(durations) < TIME_BUDGET_SECONDS:
                durations.append(_run_command(job, command, environment) or job.peer_timeout_seconds)
    for tool, durations in durations_by_tool.items():
        if durations:
            timings[tool] = timings[tool]._replace(seconds=statistics.median(durations))
    return timings


def _measure_first_run(job: Job, command: Command, environment: dict[str, str]) -> Timing:
    """GNU time measures the peak memory, because a child of this process would inherit this process's peak."""
    with tempfile.NamedTemporaryFile() as kilobytes_file:
        wrapped_command = command._replace(argv=["time", "-q", "-f", "%M", "-o", kilobytes_file.name, *command.argv])
        seconds = _run_command(job, wrapped_command, environment)
        if seconds is None:
            return Timing(command.tool, job.peer_timeout_seconds, is_timeout=True)
        return Timing(command.tool, seconds, int(kilobytes_file.read()) / 1024)


def _run_command(job: Job, command: Command, environment: dict[str, str]) -> float | None:
    """Return the duration of `command` in seconds, or None if it times out."""
    if job.setup_argv:
        subprocess.run(job.setup_argv, cwd=job.directory, env=environment, check=True)
    with tempfile.TemporaryFile() as stdin_file, tempfile.TemporaryFile() as output_file:
        stdin_file.write(command.stdin.encode())
        stdin_file.seek(0)
        start_time = time.perf_counter()
        process = subprocess.Popen(
            command.argv,
            cwd=job.directory / command.subdirectory,
            env=environment,
            stdin=stdin_file,
            stdout=output_file,
            stderr=output_file,
            process_group=0,
        )
        kill_timer = threading.Timer(job.peer_timeout_seconds, os.killpg, (process.pid, signal.SIGKILL))
        if command.tool != job.command.tool:
            kill_timer.start()
        exit_code = process.wait()
        seconds = time.perf_counter() - start_time
        kill_timer.cancel()
        output_file.seek(0)
        output = output_file.read().decode(errors="replace")
    if job.cleanup_argv:
        subprocess.run(job.cleanup_argv, cwd=job.directory, env=environment, check=True)
    if seconds >= job.peer_timeout_seconds and exit_code == -signal.SIGKILL:
        return None
    # A command that fails early would appear fast.
    if exit_code not in command.expected_exit_codes or command.expected_output not in output:
        raise UnexpectedResultError(
            f"{command.tool} exited with code {exit_code}; expected a code in "
            f"{command.expected_exit_codes} and output containing {command.expected_output!r}\n{output[-1000:]}"
        )
    return seconds
