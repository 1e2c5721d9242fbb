"""All that the game knows of a speaker and a microphone. It is light to import, even for typed play."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING, Protocol

from voice_games.errors import Failure

if TYPE_CHECKING:
    from voice_games.audio.samples import Samples
    from voice_games.settings.model import Settings


class TransportFailure(Failure):
    lacks_microphone = False  # If so, the speaker may still open alone.


class Pace(IntEnum):
    """How often blocks are wanted. Waking a thread costs more processor time than handling its block."""

    PROMPT = 0  # Somebody is speaking, so each block is wanted at once.
    EASY = 1  # Blocks may come several at a time.
    DOZING = 2  # The host is paused or asleep, so blocks may be long.


@dataclass(frozen=True)
class Format:
    rate: int
    microphone_rate: int | None  # None when there is only a speaker
    latency_s: float = 0.0  # from a piece's beginning to its being heard


@dataclass(frozen=True)
class Block:
    """The same short stretch of time at the microphone and at the speaker, each at its own rate."""

    recorded: Samples
    played: Samples
    speech: bool  # the host's voice was played, rather than a sound or nothing
    glitch: bool = False  # the device dropped some sound just before


class Client(Protocol):
    """Called from `Transport.run`. `lost` and `back` always alternate."""

    def opened(self, form: Format) -> None: ...

    def block(self, block: Block) -> None: ...

    def lost(self) -> None: ...

    def back(self) -> None: ...


class Transport(Protocol):
    """Any thread may call these, and only `run` blocks. While the device is away, they do nothing."""

    @property
    def format(self) -> Format | None:
        """None while the device is away."""

    def run(self, client: Client) -> None:
        """Pass on every block, until closed."""

    def play(self, samples: Samples, speech: bool, on_start: Callable[[], None]) -> None:
        """Queue a piece. `on_start` is called from `run`, as the piece reaches the device."""

    def hush(self) -> None:
        """Drop every piece."""

    def dip(self, dipped: bool) -> None:
        """Play more softly, or as loud as before."""

    def set_pace(self, pace: Pace) -> None:
        """To or from `DOZING`, a moment of sound may be lost."""

    def close(self) -> None: ...


# It is given the settings, and whether the microphone is wanted. It may raise `TransportFailure`.
OpenTransport = Callable[["Settings", bool], Transport]
