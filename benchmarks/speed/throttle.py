"""Makes a quick computer a slow one. A limit gives a prefix for a command, and a way to hold its process.

As a program, it lets the process run for a quarter of every period, until its input is closed.
"""

import contextlib
import os
import select
import signal
import subprocess
import sys
import time

from benchmarks.speed.meters import family
from tests.support.app import REPOSITORY

PERIOD_S, SHARE = 0.02, 0.25


@contextlib.contextmanager
def no_limit():
    yield (), lambda pid: None


@contextlib.contextmanager
def quarter_core():
    command = [sys.executable, "-m", __name__]
    with subprocess.Popen(command, cwd=REPOSITORY, stdin=subprocess.PIPE, bufsize=0) as brake:
        core = str(max(os.sched_getaffinity(0)))
        yield ("taskset", "-c", core), lambda pid: brake.stdin.write(f"{pid}\n".encode())


def _signal(pids, number):
    for pid in pids:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, number)


def _brake(pid):
    pids, periods = [pid], 0
    try:
        while not select.select([sys.stdin], [], [], SHARE * PERIOD_S)[0]:
            _signal(pids, signal.SIGSTOP)
            due = time.monotonic() + (1 - SHARE) * PERIOD_S
            stopped, pids = pids, family(pid) if periods % 50 == 0 else pids
            periods += 1
            time.sleep(max(0, due - time.monotonic()))
            _signal(stopped, signal.SIGCONT)
    finally:
        _signal(pids, signal.SIGCONT)


if __name__ == "__main__" and (line := sys.stdin.readline()):
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    _brake(int(line))
