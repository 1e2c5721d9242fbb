"""Readings taken from outside the program: from the tape, and from Linux's accounts of its processes."""

import math
import time
from pathlib import Path

import numpy as np

from tests.support.room import RATE, spans


def percentile(values, share):
    """By nearest rank, so that a reply which never came can count as infinite."""
    return sorted(values)[math.ceil(share * len(values)) - 1]


def gap(room, since_s):
    """From the end of what the player said after since_s to the start of the reply."""
    app, player = room.tape(since_s)
    if not (said := spans(player, 0.3)):
        return math.inf
    start, end = said[0][0], said[-1][1]
    return min((began - end for began, _ in spans(app, 0.15) if began > start), default=math.inf)


def dropouts(samples):
    """How often sound breaks off into a millisecond of zeros. What is meant to end is faded first."""
    edges = np.flatnonzero(np.diff(np.abs(samples) < 1e-4, prepend=True, append=False))[1:]
    silences = edges[: len(edges) // 2 * 2].reshape(-1, 2)
    starts = silences[silences[:, 1] - silences[:, 0] >= RATE // 1000, 0]
    return sum(bool(np.abs(samples[max(0, start - 4) : start]).max() > 0.01) for start in starts)


def peak_megabytes(pid):
    """The high-water marks of the process and its children, added up. Shared libraries count in each."""
    return sum(_field(each, "VmHWM:") for each in family(pid)) / 1024


def share_of_a_core(pid, wait):
    """What the process and its children, living or ended, use while `wait` runs."""
    began, used = time.monotonic(), processor_seconds(pid)
    wait()
    return (processor_seconds(pid) - used) / (time.monotonic() - began)


def wait_for_rendering(pid, limit_s=15):
    """Rendering ahead takes a whole core for a while, and is no part of the cost of listening."""
    for _ in range(limit_s):
        if share_of_a_core(pid, lambda: time.sleep(1)) < 0.35:
            return


def processor_seconds(pid):
    ticks = (Path(f"/proc/{each}/stat").read_text().rpartition(")")[2].split()[11:15] for each in family(pid))
    return sum(int(count) for counts in ticks for count in counts) / 100


def family(pid):
    """The process, and the one that holds its sound device."""
    found = [pid]
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            if _field(folder.name, "PPid:") == pid and b"pump" in (folder / "cmdline").read_bytes():
                found.append(int(folder.name))
        except OSError:
            continue
    return found


def _field(pid, name):
    return int(Path(f"/proc/{pid}/status").read_text().partition(name)[2].split()[0])
