"""The number of CPUs that this process may use."""

import os
import sys


def get_cpu_count() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
