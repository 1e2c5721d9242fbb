"""A cheap speaker and microphone. As a program, it is the air between the two in `Room(cheap=True)`."""

import subprocess
import sys

import numpy as np

from tests.support.room import echo_response

RATE = 16000
FRAME = RATE // 100


def distorted(samples):
    """An overdriven cone, which goes further one way than the other."""
    return ((np.tanh(5 * samples + 0.3) - np.tanh(0.3)) / 4).astype(np.float32)


class GainControl:
    """Brings frames of 10 ms towards one level: down within 50 ms, and up at 6 dB a second."""

    def __init__(self):
        self._gain = 1.0

    def __call__(self, frame):
        wanted = np.clip(0.1 / (frame.std() + 1e-9), 0.5, 4)
        was, self._gain = self._gain, np.clip(wanted, 0.85 * self._gain, 1.007 * self._gain)
        return (frame * np.linspace(was, self._gain, len(frame))).clip(-1, 1).astype(np.float32)


def _carry_sound(delay_s, reverb_s):
    form = ("--format=float32le", f"--rate={RATE}")
    listen = ["parec", "-d", "room.monitor", "--channels=2", "--no-remix", "--latency-msec=10", *form]
    deliver = ["pacat", "-d", "air", "--channels=1", "--latency-msec=80", *form]
    response, control = echo_response(RATE, delay_s, reverb_s), GainControl()
    lately = np.zeros(len(response) - 1 + FRAME, np.float32)
    with (
        subprocess.Popen(listen, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as room,
        subprocess.Popen(deliver, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, bufsize=0) as air,
    ):
        while len(data := room.stdout.read(8 * FRAME)) == 8 * FRAME:
            app, player = np.frombuffer(data, "<f4").reshape(-1, 2).T
            lately = np.concatenate((lately[FRAME:], distorted(app)))
            air.stdin.write(control((np.convolve(lately, response, "valid") + player) / 2).tobytes())


if __name__ == "__main__":
    _carry_sound(*map(float, sys.argv[1:]))
