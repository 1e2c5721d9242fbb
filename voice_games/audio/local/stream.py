"""One opening of the speaker and the microphone: sound goes out in pieces, and comes back in blocks."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Iterator

import numpy as np

from voice_games.audio.local import launch, server
from voice_games.audio.local.pump.messages import BLOCK, COMMAND, DIP, HUSH, PLAY_SOUND, PLAY_SPEECH, SET_PACE
from voice_games.audio.microphone import ChannelPicker
from voice_games.audio.samples import Samples
from voice_games.audio.transport import Block, Format, Pace

log = logging.getLogger(__name__)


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
        if server.lacks_speaker(speaker):
            raise launch.DeviceFailure("no speaker")
        if record and not microphone and server.lacks_microphone():
            raise launch.DeviceFailure("no microphone")
        environment = {role: server.environment(role, route) for role, route in self.routes.items()}
        self._pump = launch.start()
        opened = self._pump.ask(
            speaker=None if "speaker" in self.routes else speaker,
            microphone=None if "microphone" in self.routes else microphone,
            environment=environment,
            # PipeWire has one variable for both directions, so each must be opened under its own.
            apart=any(server.PIPEWIRE_ROUTE in variables for variables in environment.values()),
            record=record,
        )
        log.debug("opened %s, routed to %s", opened, self.routes)
        self.rate: int = opened["rate"]
        self.microphone_rate: int = opened["microphone_rate"]
        self.format = Format(self.rate, self.microphone_rate if record else None, opened["latency"])
        self.speaker: str = self.routes.get("speaker", opened["speaker"])
        self.microphone: str | None = self.routes.get("microphone", opened["microphone"])
        self._picker = ChannelPicker(opened["inputs"], self.microphone_rate) if opened["inputs"] > 1 else None
        self._sending = threading.Lock()
        self._number = 0
        self._settings = {SET_PACE: int(Pace.EASY), DIP: 0}
        self._waiting: deque[tuple[int, Callable[[], None]]] = deque()

    def play(
        self, samples: Samples, speech: bool = False, on_start: Callable[[], None] | None = None
    ) -> None:
        """Queue a piece at `rate`. `on_start` is called from `blocks`, as the piece reaches the device."""
        kind, sound = PLAY_SPEECH if speech else PLAY_SOUND, samples.tobytes()
        with self._sending:
            self._number += 1
            if on_start:
                self._waiting.append((self._number, on_start))
            self._pump.send(COMMAND.pack(kind, self._number, len(sound)) + sound)

    def hush(self) -> None:
        with self._sending:
            self._waiting = deque()
            self._pump.send(COMMAND.pack(HUSH, 0, 0))

    def dip(self, dipped: bool) -> None:
        self._set(DIP, dipped)

    def set_pace(self, pace: Pace) -> None:
        self._set(SET_PACE, pace)

    def blocks(self) -> Iterator[Block]:
        """Every block, as it comes, until the device goes or the stream is closed."""
        read = self._pump.read
        try:
            while True:
                begun, speech, glitch, recorded_size, played_size = BLOCK.unpack(read(BLOCK.size))
                recorded = np.frombuffer(read(recorded_size), np.float32)
                if self._picker:
                    recorded = self._picker(recorded)
                played = np.frombuffer(read(played_size), np.float32)
                if not played_size:
                    played = np.zeros(round(len(recorded) * self.rate / self.microphone_rate), np.float32)
                waiting = self._waiting
                while waiting and waiting[0][0] <= begun:
                    waiting.popleft()[1]()
                yield Block(recorded, played, speech, glitch)
        except EOFError:
            return

    def close(self) -> None:
        self._pump.close()

    def _set(self, kind: int, value: int) -> None:
        with self._sending:
            if self._settings[kind] != value:
                self._settings[kind] = value
                self._pump.send(COMMAND.pack(kind, value, 0))


def has_microphone(name: str | None) -> bool:
    """Whether there is one to open. The speaker, which may be in use, is left alone."""
    if name and server.find("microphone", name):
        return True
    return not (name is None and server.lacks_microphone()) and launch.finds_microphone(name)
