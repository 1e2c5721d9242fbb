"""Which work gives way on a busy processor. The sound device, listening and the host give way to nothing."""

import contextlib
import os
import sys

# None goes lower, because a thread that is starved while it holds Python's lock stops every other too.
NEEDED_NOW, NEEDED_SOON = 6, 12


def give_way(niceness: int) -> None:
    """For good, on the calling thread."""
    if sys.platform == "linux":  # elsewhere this would lower the whole process
        with contextlib.suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, 0, os.getpriority(os.PRIO_PROCESS, os.getpid()) + niceness)
