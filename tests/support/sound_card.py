"""Sets up the stand-in sound card of `odd_device`, and speaks into it."""

import json
import os
from pathlib import Path

import numpy as np

from voice_games.audio.samples import resampled


class SoundCard:
    """Give a process `env`, as with a `Room`. It takes only these rates and this number of channels."""

    def __init__(self, folder, rates=(48000,), claims=48000, channels=1, pace=1.0, echo=True):
        self._folder, self._rate, self._channels = Path(folder), rates[0], channels
        card = {"rates": rates, "claims": claims, "channels": channels, "pace": pace, "echo": echo}
        (self._folder / "card.json").write_text(json.dumps(card))
        (self._folder / "player").touch()
        stand_in = str(Path(__file__).with_name("odd_device"))
        self.env = {**os.environ, "SOUND_CARD": str(folder), "PYTHONPATH": stand_in}

    def say(self, samples, rate=16000):
        with (self._folder / "player").open("ab", buffering=0) as player:
            player.write(np.repeat(resampled(samples, rate, self._rate), self._channels).tobytes())

    def stall(self, stalled=True):
        path = self._folder / "stall"
        path.touch() if stalled else path.unlink()
