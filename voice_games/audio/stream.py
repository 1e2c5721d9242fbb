"""One opening of the speaker and the microphone: sound goes out in pieces, and comes back in blocks."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from voice_games.audio import launch, server
from voice_games.audio.pump import BLOCK, EASY, HUSH, ORDER, PLAY_SOUND, PLAY_SPEECH, SET_PACE
from voice_games.audio.samples import Samples

log = logging.getLogger(__name__)

_ROUTING = {"speaker": "PULSE_SINK", "microphone": "PULSE_SOURCE"}


@dataclass(frozen=True)
class Block:
    """The same short stretch of time at the microphone and at the speaker, at the device's rate."""

    recorded: Samples
    played: Samples
    speech: bool  # the host's voice was played, rather than a sound or nothing
    glitch: bool = False  # the device dropped some sound just before


class Stream:
    """Raises `DeviceFailure` if it cannot open. Once the device has gone, it is of no more use."""

    def __init__(self, speaker: str | None, microphone: str | None, record: bool = True) -> None:
        names: dict[server.Role, str | None] = {
            "speaker": speaker,
            "microphone": microphone if record else None,
        }
        # PortAudio sees a whole sound server as one device, so the server is told which of its own to use.
        self.routes = {
            role: route for role, name in names.items() if name and (route := server.find(role, name))
        }
        self._pump = launch.start()
        opened = self._pump.ask(
            speaker=None if "speaker" in self.routes else speaker,
            microphone=None if "microphone" in self.routes else microphone,
            environment={_ROUTING[role]: route for role, route in self.routes.items()},
            record=record,
        )
        log.debug("opened %s, routed to %s", opened, self.routes)
        self.rate: int = opened["rate"]
        self.latency_s: float = opened["latency"]
        self.speaker: str = self.routes.get("speaker", opened["speaker"])
        self.microphone: str | None = self.routes.get("microphone", opened["microphone"])
        self._inputs: int = opened["inputs"]
        self._sending = threading.Lock()
        self._number = 0
        self.pace = EASY
        self._waiting: deque[tuple[int, Callable[[], None]]] = deque()

    def play(
        self, samples: Samples, speech: bool = False, on_start: Callable[[], None] | None = None
    ) -> None:
        """Queue a piece at `rate`. `on_start` is called from `blocks`, as the piece reaches the device."""
        with self._sending:
            self._number += 1
            if on_start:
                self._waiting.append((self._number, on_start))
            kind = PLAY_SPEECH if speech else PLAY_SOUND
            self._pump.send(ORDER.pack(kind, self._number, samples.nbytes) + samples.tobytes())

    def hush(self) -> None:
        with self._sending:
            self._waiting = deque()
            self._pump.send(ORDER.pack(HUSH, 0, 0))

    def set_pace(self, pace: int) -> None:
        """One of the pump's paces. To or from `DOZING`, the device is opened again and a moment is lost."""
        with self._sending:
            if pace != self.pace:
                self.pace = pace
                self._pump.send(ORDER.pack(SET_PACE, pace, 0))

    def blocks(self) -> Iterator[Block]:
        """Every block, as it comes, until the device goes or the stream is closed."""
        try:
            while True:
                begun, speech, glitch, recorded_size, played_size = BLOCK.unpack(self._read(BLOCK.size))
                recorded = np.frombuffer(self._read(recorded_size), np.float32)
                if self._inputs > 1:
                    recorded = recorded.reshape(-1, self._inputs).mean(axis=1)
                played = np.frombuffer(self._read(played_size) or bytes(recorded.nbytes), np.float32)
                waiting = self._waiting
                while waiting and waiting[0][0] <= begun:
                    waiting.popleft()[1]()
                yield Block(recorded, played, speech, glitch)
        except EOFError:
            return

    def close(self) -> None:
        self._pump.close()

    def _read(self, size: int) -> bytes:
        try:
            data = self._pump.reports.read(size)
        except (OSError, ValueError) as error:  # closed by another thread
            raise EOFError from error
        if len(data) < size:
            raise EOFError
        return data
