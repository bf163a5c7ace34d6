"""Runs CPU-bound Python code in forked worker processes."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import Any, TypeVar

from anchorgate.core.errors import CannotCheck
from anchorgate.project.cpu_count import get_cpu_count

Result = TypeVar("Result")

_worker_function: Callable[[str], Any]


def map_in_processes(function: Callable[[str], Result], paths: list[str], chunk_size: int = 1) -> Iterator[Result]:
    """Yield `function(path)` for each of `paths`, in order. Workers are forked, so only results must be picklable."""
    # Forking is safe only on Linux, and only while no other thread can hold a lock.
    if sys.platform != "linux" or threading.active_count() > 1:
        return map(function, paths)
    worker_count = min(get_cpu_count(), len(paths))
    if worker_count <= 1:
        return map(function, paths)
    pool = ProcessPoolExecutor(worker_count, multiprocessing.get_context("fork"), _initialize_worker, (function,))
    return _iter_results(pool, paths, chunk_size)


def _iter_results(pool: ProcessPoolExecutor, paths: list[str], chunk_size: int) -> Iterator[Any]:
    try:
        yield from pool.map(_call_worker_function, paths, chunksize=chunk_size)
    except BrokenExecutor:
        raise CannotCheck("a worker process was killed, possibly for lack of memory") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _initialize_worker(function: Callable[[str], Any]) -> None:
    global _worker_function
    _worker_function = function
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Only the parent handles Ctrl-C; a worker exits silently.
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """Exit when the parent does. An orphaned worker would keep the caller's output pipe open."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _call_worker_function(path: str) -> Any:
    return _worker_function(path)
