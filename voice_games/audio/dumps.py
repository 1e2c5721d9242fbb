"""Keeps a crash from writing the sound in memory to the disk."""

import sys

_PR_SET_DUMPABLE = 4


def forbid_core_dumps() -> None:
    """Each process that holds sound must call this itself, since starting a program undoes it."""
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":
        import ctypes

        # The limit does not apply where dumps are piped to a program, such as Ubuntu's apport.
        ctypes.CDLL(None).prctl(_PR_SET_DUMPABLE, ctypes.c_ulong(0))
