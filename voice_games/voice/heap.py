"""Keeps glibc from hoarding the memory that Piper has finished with. Elsewhere this does nothing."""

import contextlib
import ctypes
import sys

_M_MMAP_THRESHOLD = -3


def return_large_blocks() -> None:
    """Left alone, each thread's heap grows to fit its longest sentence: 150 MB more over one game."""
    _call("mallopt", _M_MMAP_THRESHOLD, 1 << 20)


def trim() -> None:
    _call("malloc_trim", 0)


def _call(name: str, *arguments: int) -> None:
    if sys.platform == "linux":
        with contextlib.suppress(AttributeError):  # another C library
            getattr(ctypes.CDLL(None), name)(*arguments)
