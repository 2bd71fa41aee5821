"""Does a piece of work in another process, for a limited time, and leaves no process behind.

A keeper process stands between the caller and the worker. Linux hands it every process that the
work orphans, so it finds even those in a group or a session of their own. It ends them when
the caller closes their connection, which also happens if the caller is killed.
"""

import ctypes
import multiprocessing
import os
import signal
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import TypeVar, cast

from labkit.failures import LabError

Result = TypeVar("Result")

_FORK = multiprocessing.get_context("fork")
_PR_SET_CHILD_SUBREAPER = 36
_MOST_BYTES = 1 << 30


def within(seconds: int, work: Callable[[], Result]) -> Result:
    """Returns what `work` returns, or raises its LabError or OSError, or else TimeoutError."""
    ours, theirs = _FORK.Pipe()
    keeper = _FORK.Process(target=_keep, args=(work, theirs, ours))
    try:
        with theirs:
            keeper.start()
        if not ours.poll(seconds):
            raise TimeoutError(f"it was stopped at the time limit of {seconds} s")
        outcome = ours.recv()
    except EOFError:
        raise LabError("its check ended without a verdict") from None
    finally:
        ours.close()
        if keeper.pid:
            keeper.join()
    if isinstance(outcome, Exception):
        raise outcome
    return cast(Result, outcome)


def _keep(work: Callable[[], object], caller: Connection, callers_end: Connection) -> None:
    os.setsid()
    callers_end.close()
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1))
    # A compiler that is killed does not remove its temporary files.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        worker = _FORK.Process(target=_work, args=(work, caller, scratch))
        try:
            worker.start()
            while not wait([caller, worker.sentinel], 0.2):
                # The worker keeps all that a build prints, and an endless loop may print.
                pages = int(Path(f"/proc/{worker.pid}/statm").read_text().split()[1])
                if pages * os.sysconf("SC_PAGE_SIZE") > _MOST_BYTES:
                    caller.send(LabError("it was stopped when its output filled 1 GiB of memory"))
                    break
        finally:
            # Parents die first, so that none can record a killed child's work as finished.
            while children := list(_children()):
                for child in children:
                    os.kill(child, signal.SIGKILL)
                    os.waitpid(child, 0)


def _work(work: Callable[[], object], caller: Connection, scratch: str) -> None:
    os.setpgrp()  # A recipe's `kill 0` must not reach the keeper.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    os.dup2(2, 1)  # Standard output is the caller's alone.
    os.environ["TMPDIR"] = scratch
    try:
        caller.send(work())
    except (LabError, OSError) as error:
        caller.send(error)


def _children() -> Iterator[int]:
    for process in filter(str.isdecimal, os.listdir("/proc")):
        with suppress(OSError):
            if b"\nPPid:\t%d\n" % os.getpid() in Path("/proc", process, "status").read_bytes():
                yield int(process)
