"""Worker processes, and a process whose environment is broken."""

import os
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="workers are forked only on Linux")

# Two workers, whatever the machine has.
SCRIPT = """
import os, signal, time
from anchorgate.core.errors import CannotCheck
from anchorgate.project.parallel import map_in_processes
os.sched_getaffinity = lambda pid: {0, 1}
parent_id = os.getpid()
def work(path):
    os.kill(%s, signal.SIGKILL)
    time.sleep(30)
    print("the worker outlived its parent", flush=True)
try:
    list(map_in_processes(work, ["a", "b"]))
except CannotCheck as error:
    print(error)
"""


def test_workers_exit_when_the_parent_is_killed(project):
    result = project.call(sys.executable, "-c", SCRIPT % "parent_id")
    assert (result.exit_code, result.stdout) == (-9, "")


def test_killed_worker_is_reported(project):
    result = project.call(sys.executable, "-c", SCRIPT % "os.getpid()")
    assert (result.stdout, result.stderr) == ("a worker process was killed, possibly for lack of memory\n", "")


def test_no_worker_starts_on_one_cpu(project):
    script = f"""
import os
from anchorgate.project.parallel import map_in_processes
os.sched_setaffinity(0, [{min(os.sched_getaffinity(0))}])
print(set(map_in_processes(lambda path: os.getpid(), ["a", "b"])) == {{os.getpid()}})
"""
    assert project.call(sys.executable, "-c", script).stdout == "True\n"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("anchorgate refs >&-", "cannot write the result: standard output is closed"),
        ("mkdir a && cd a && rmdir ../a && anchorgate refs", "the working directory no longer exists"),
    ],
)
def test_broken_environment_is_named_in_one_line(project, command, cause):
    result = project.call("sh", "-c", command)
    assert (result.exit_code, result.stderr) == (2, f"anchorgate: {cause}\n")
