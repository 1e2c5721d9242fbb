"""Rendered speech, kept in memory and on disk, each within a bound.

Nothing depends on the disk. An entry that is damaged, or that another running copy has just removed,
is a miss, and a disk that is full or read-only is not written to.
"""

import contextlib
import hashlib
import logging
import os
import shutil
import threading
import zlib
from collections import OrderedDict
from pathlib import Path

import numpy as np

from voice_games.audio.samples import Samples

log = logging.getLogger(__name__)

MEMORY_BYTES = 6_000_000  # two minutes of speech
DISK_BYTES = 150_000_000  # nearly an hour
_FULL_SCALE = 32767
FOLDER = "speech"


def forget_speech(cache_folder: Path) -> None:
    """Delete all of it, since nothing on disk tells which sentences hold a name."""
    shutil.rmtree(cache_folder / FOLDER, ignore_errors=True)


def encode(samples: Samples) -> bytes:
    return np.round(samples * _FULL_SCALE).astype("<i2").tobytes()


def decode(data: bytes) -> Samples:
    return np.frombuffer(data, "<i2").astype(np.float32) / np.float32(_FULL_SCALE)


class MemoryCache:
    """Forgets whatever was used longest ago."""

    def __init__(self, limit: int = MEMORY_BYTES) -> None:
        self._limit = limit
        self._entries: OrderedDict[str, bytes] = OrderedDict()
        self._size = 0
        self._lock = threading.Lock()

    def get(self, key: str) -> bytes | None:
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
            return self._entries.get(key)

    def put(self, key: str, data: bytes) -> None:
        with self._lock:
            self._size += len(data) - len(self._entries.pop(key, b""))
            self._entries[key] = data
            while self._size > self._limit:
                self._size -= len(self._entries.popitem(last=False)[1])


class DiskCache:
    """One file for each entry, with a checksum in front. Forgets whatever was used longest ago."""

    def __init__(self, folder: Path, limit: int = DISK_BYTES) -> None:
        self._folder = folder
        self._limit = limit
        self._free = 0  # bytes that may be written before the folder is measured again

    def get(self, key: str) -> bytes | None:
        path = self._path(key)
        try:
            content = path.read_bytes()
        except OSError:
            return None
        if content[:4] != _checksum(key, content[4:]):
            log.debug("a damaged entry in the speech cache will be rendered again")
            return None
        with contextlib.suppress(OSError):
            os.utime(path)
        return content[4:]

    def put(self, key: str, data: bytes) -> None:
        path = self._path(key)
        draft = path.with_suffix(f".{os.getpid()}-{threading.get_ident()}.draft")
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(_checksum(key, data) + data)
            draft.replace(path)
            self._free -= len(data) + 4
            if self._free < 0:
                self._prune()
        except OSError as error:
            log.debug("the speech cache cannot be written: %s", error.strerror)
            with contextlib.suppress(OSError):
                draft.unlink()

    def _prune(self) -> None:
        """Make a tenth of the limit free. Drafts that a crash left behind grow old, and go the same way."""
        entries = []
        for path in self._folder.iterdir():
            with contextlib.suppress(OSError):
                status = path.stat()
                entries.append((status.st_mtime_ns, status.st_size, path))
        self._free = self._limit // 10
        excess = sum(size for _, size, _ in entries) + self._free - self._limit
        for _, size, path in sorted(entries):
            if excess <= 0:
                break
            with contextlib.suppress(OSError):
                path.unlink()
            excess -= size

    def _path(self, key: str) -> Path:
        return self._folder / f"{hashlib.blake2s(_bytes(key), digest_size=16).hexdigest()}.pcm"


def _bytes(key: str) -> bytes:
    return key.encode(errors="backslashreplace")


def _checksum(key: str, data: bytes) -> bytes:
    # Seeded by the key, so that the zeros which a power cut can leave do not pass.
    return zlib.crc32(data, zlib.crc32(_bytes(key))).to_bytes(4, "little")
