"""Which devices are paired, and the codes that pair another."""

import hashlib
import math
import secrets
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Literal

import msgspec

from voice_games.errors import Failure
from voice_games.storage.disk import replacing

TYPED_CODE_S = 15 * 60
MOST_TRIES, TRIES_S = 5, 30  # Guessing for all of a typed code's life then wins once in 6,000 times.


class _Stored(msgspec.Struct):
    version: Literal[1]
    devices: dict[str, str]  # the SHA-256 of each one's secret, and the host name that it paired by


class Pairings:
    """The file is read each time, so that `voice-games unpair` counts at once in a running copy."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def devices(self) -> dict[str, str]:
        try:
            return msgspec.json.decode(self._path.read_bytes(), type=_Stored).devices
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except (OSError, ValueError) as error:
            raise Failure(
                f"{self._path}, the list of paired phones, is damaged or from a newer release ({error}). "
                "Run `voice-games unpair`, then pair them again."
            ) from None

    def knows(self, secret: str) -> bool:
        return _digest(secret) in self.devices()

    def add(self, host: str) -> str:
        secret = secrets.token_urlsafe(32)
        self._write(self.devices() | {_digest(secret): host})
        return secret

    def remove(self, secret: str) -> None:
        self._write({digest: host for digest, host in self.devices().items() if digest != _digest(secret)})

    def clear(self) -> None:
        self._path.unlink(missing_ok=True)

    def _write(self, devices: dict[str, str]) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(self._path) as file:
            file.write(msgspec.json.encode(_Stored(1, devices)))


class Codes:
    """A long code goes in an address, and six digits are for typing. Using any one spends them all."""

    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self._now = now
        self._long = secrets.token_urlsafe(16)
        self._typed, self._typed_until = "", -math.inf
        self._wrong_at: deque[float] = deque([-math.inf], MOST_TRIES)

    def offer(self) -> tuple[str, str]:
        """The long code and the typed one, which lasts from now."""
        if self._now() > self._typed_until:
            self._typed = f"{secrets.randbelow(10**6):06}"
        self._typed_until = self._now() + TYPED_CODE_S
        return self._long, self._typed

    def spend(self, code: str) -> Literal["paired", "stale", "wait"]:
        """The long code cannot be guessed, so somebody else's wrong tries never lock it."""
        if not _same(code, self._long):
            if len(self._wrong_at) == MOST_TRIES and self._now() - self._wrong_at[0] < TRIES_S:
                return "wait"
            digits = "".join(filter(str.isalnum, code))
            if self._now() > self._typed_until or not _same(digits, self._typed):
                self._wrong_at.append(self._now())
                return "stale"
        self._long, self._typed_until = secrets.token_urlsafe(16), -math.inf
        return "paired"


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _same(one: str, other: str) -> bool:
    return secrets.compare_digest(_digest(one), _digest(other))
