"""Sets up the stand-in sound card of `odd_device`, and speaks into it."""

import json
import os
from pathlib import Path

import numpy as np

from voice_games.audio.samples import resampled


def device(name="Odd USB Audio", inputs=1, outputs=1, rates=(48000,), claims=None, hostapi=0):
    """It takes only these rates, and only this number of channels."""
    return {
        "name": name,
        "max_input_channels": inputs,
        "max_output_channels": outputs,
        "default_samplerate": claims or rates[0],
        "hostapi": hostapi,
        "rates": rates,
    }


class SoundCard:
    """Give a process `env`, as with a `Room`. The first speaker and microphone are the default ones."""

    def __init__(self, folder, *devices, pace=1.0, echo=True, taped=False):
        self._folder, self._ways = Path(folder), {"pace": pace, "echo": echo, "taped": taped}
        self.plug_in(*devices or [device()])
        for name in ("player", "tape"):
            (self._folder / name).touch()
        stand_in = str(Path(__file__).with_name("odd_device"))
        # With no sound server to ask, even on a desktop that has one.
        no_server = {"PULSE_SERVER": f"unix:{self._folder / 'no-server'}"}
        self.env = {**os.environ, "SOUND_CARD": str(folder), "PYTHONPATH": stand_in, **no_server}

    def plug_in(self, *devices):
        """These replace what was there."""
        self._microphone = next((each for each in devices if each["max_input_channels"]), None)
        card = {"devices": devices, **self._ways}
        (self._folder / "next.json").write_text(json.dumps(card))
        (self._folder / "next.json").replace(self._folder / "card.json")

    def say(self, samples, rate=16000, gains=None):
        """`gains` has the voice's level in each channel."""
        gains = gains or [1] * self._microphone["max_input_channels"]
        sound = np.outer(resampled(samples, rate, self._microphone["rates"][0]), gains)
        with (self._folder / "player").open("ab", buffering=0) as player:
            player.write(sound.astype(np.float32).tobytes())

    def tape(self):
        """All that has been played, if it is `taped`."""
        return np.fromfile(self._folder / "tape", np.float32)

    def stall(self, stalled=True):
        path = self._folder / "stall"
        path.touch() if stalled else path.unlink()


def quick_card(folder, **options):
    """For whole games: it runs several times as fast as sound does."""
    return SoundCard(folder, device(rates=(16000,)), pace=8, echo=False, **options)
