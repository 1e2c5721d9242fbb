"""Locks, and writing a file so that a kill or a power cut leaves either the old one or the new one."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

OWNER_ONLY = 0o600
SHARED = 0o666  # less the umask


@contextlib.contextmanager
def replacing(path: Path, mode: int = OWNER_ONLY) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is whole and on the disk."""
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.part")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except BaseException:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise
    sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    """Make renames and removals last. Windows and some network disks cannot, and need not."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def try_lock(path: Path, seconds: float = 0) -> contextlib.ExitStack | None:
    """A lock that is held until it is closed or the process dies; None if another holds it."""
    from filelock import FileLock, Timeout

    held = contextlib.ExitStack()
    try:
        held.enter_context(FileLock(path, timeout=seconds, mode=OWNER_ONLY, thread_local=False))
    except Timeout:
        return None
    except OSError:
        pass  # on a disk without locks, saving matters more than guarding against a second copy
    return held


def set_aside(path: Path) -> Path:
    """Move a damaged file to a new name beside it, and give that name. Raises OSError when it cannot."""
    return path.rename(f"{path}.damaged-{os.urandom(3).hex()}")
