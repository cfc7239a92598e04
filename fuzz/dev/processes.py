"""Measures and ends the processes that this script started. Linux only."""

from __future__ import annotations

import contextlib
import ctypes
import os
import signal
import subprocess
from collections.abc import Iterator
from pathlib import Path

PR_SET_CHILD_SUBREAPER = 36
GRACE_SECONDS = 30


def children_of(pid: int) -> set[int]:
    try:
        return set(map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()))
    except OSError:
        return set()


def cpu_seconds(pid: int) -> float:
    """Of a process and its descendants, living or waited for."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return 0
    own = sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
    return own + sum(map(cpu_seconds, children_of(pid)))


def stop(process: subprocess.Popen[bytes]) -> None:
    """Lets it write its figures, and kills it if that takes too long."""
    process.send_signal(signal.SIGINT)
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(GRACE_SECONDS)
    process.kill()
    process.wait()


def adopt_orphans(on: bool) -> None:
    if ctypes.CDLL(None, use_errno=True).prctl(PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (on, 0, 0, 0))) != 0:
        raise OSError(ctypes.get_errno(), "cannot adopt the processes that an engine leaves behind")


@contextlib.contextmanager
def ending_descendants() -> Iterator[None]:
    """Ends whatever is left of the processes started within it.

    AFL++'s fork servers leave its process group, so they are adopted instead. Only our own children are killed, and
    the id of one can't pass to another process until we have waited for it.
    """
    earlier = children_of(os.getpid())
    adopt_orphans(True)
    try:
        yield
    finally:
        while left := children_of(os.getpid()) - earlier:
            for pid in left:
                os.kill(pid, signal.SIGKILL)
                os.waitpid(pid, 0)
        adopt_orphans(False)
