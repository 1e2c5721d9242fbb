"""A virtual room: a private PulseAudio server with a speaker, a microphone and one tape of both.

The tape is stereo on one clock (left: the app, right: the player), so gaps are read from the
sound itself and the app's own timestamps are never trusted.
"""

import math
import os
import subprocess
import sys
import tempfile
import time
import wave
from pathlib import Path

import numpy as np

RATE = 48000
FRAME = RATE // 100
_BYTES_A_SAMPLE = 8
_BACKGROUND_S = 600
_MONO = "channels=1 channel_map=mono"


def loud_frames(samples, floor=0.004):
    """Whether each 10 ms frame is above the floor."""
    frames = samples[: len(samples) // FRAME * FRAME].reshape(-1, FRAME)
    return np.sqrt((frames**2).mean(axis=1)) > floor


def spans(samples, bridge_s):
    """[start, end] in seconds of each stretch of sound, joined across pauses under bridge_s."""
    found = []
    for frame in np.flatnonzero(loud_frames(samples)).tolist():
        if found and frame / 100 - found[-1][1] < bridge_s:
            found[-1][1] = (frame + 1) / 100
        else:
            found.append([frame / 100, (frame + 1) / 100])
    return found


def echo_response(rate, delay_s, reverb_s, direct=1.0):
    """The path from speaker to microphone, of unit energy. Usually a third is a tail that falls 60 dB."""
    time_s = np.arange(round(reverb_s * rate) + 1) / rate
    response = np.zeros(len(time_s))
    if reverb_s:
        response = np.random.default_rng(0).standard_normal(len(time_s)) * 1000 ** (-time_s / reverb_s)
        response[time_s < 0.003] = 0
        response *= np.sqrt(0.5 / (response**2).sum())
    response[0] = direct
    response = np.pad(response, (round(delay_s * rate), 0))
    return (response / np.sqrt((response**2).sum())).astype(np.float32)


class Room:
    """Give a process `env`, and its default devices are this room's.

    With `echo` the app is as loud in the microphone as the player. A delay or reverberation implies it.
    So does `cheap`: a speaker that distorts, and a microphone with a gain control.
    `background` is 16 kHz sound that goes round and round in the microphone, and is not on the tape.
    """

    def __init__(self, echo=False, delay_s=0.0, reverb_s=0.0, muted=False, cheap=False, background=()):
        self._cheap, self._background = cheap, background
        self._echo, self._delay_s, self._reverb_s, self._muted = echo, delay_s, reverb_s, muted
        self._has_walls = bool(delay_s or reverb_s) and not cheap
        self._processes = []

    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory()
        self.folder = Path(self._folder.name)
        self.env = {**os.environ, "PULSE_SERVER": f"unix:{self.folder / 'native'}"}
        self._tape = self.folder / "tape"
        self._tape.touch()
        try:
            self.start_server()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop_server()
        self._folder.cleanup()

    def start_server(self):
        """Start the sound server, or start it again on the same socket. The tape carries on."""
        command = ["pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no"]
        # Loaded last, so that no client finds the room half built.
        door = f"module-native-protocol-unix socket={self.folder / 'native'} auth-anonymous=1"
        script = self.folder / "room.pa"
        script.write_text(
            "".join(f"load-module {module}\n" for module in self._modules())
            + ("set-sink-volume walls 88947\n" if self._has_walls else "")
            + f"set-default-sink speaker\nset-default-source mic\nset-source-mute mic {int(self._muted)}\n"
            + f"load-module {door}\n"
        )
        private = {**os.environ, "HOME": str(self.folder), "XDG_RUNTIME_DIR": str(self.folder)}
        self._processes.append(
            subprocess.Popen([*command, f"--file={script}"], env=private, stderr=subprocess.DEVNULL)
        )
        wait_until(lambda: self.pactl("info"), "the room's PulseAudio did not start")
        os.truncate(self._tape, self._tape.stat().st_size // _BYTES_A_SAMPLE * _BYTES_A_SAMPLE)
        before = self.now()
        record = ["parec", "-d", "room.monitor", "--channels=2", "--no-remix", "--latency-msec=10"]
        with self._tape.open("ab") as tape:
            self._processes.append(
                subprocess.Popen(
                    [*record, f"--rate={RATE}", "--format=float32le"],
                    env=self.env,
                    stdout=tape,
                    stderr=subprocess.DEVNULL,
                )
            )
        wait_until(lambda: self.now() > before, "the room's tape did not start")
        if len(self._background):
            self._start_background()
        if self._cheap:
            air = [sys.executable, "-m", "tests.support.hardware", str(self._delay_s), str(self._reverb_s)]
            self._processes.append(subprocess.Popen(air, env=self.env, cwd=Path(__file__).parents[2]))

    def stop_server(self):
        while self._processes:
            process = self._processes.pop()
            process.terminate()
            process.wait()

    def _modules(self):
        """The room's channels are the app, the player, and whatever else reaches the microphone."""
        one_side = f"module-remap-sink master=room {_MONO} remix=no"
        pair = "channels=2 channel_map=front-left,front-right remix=no"
        microphone = f"module-remap-source source_name=mic {_MONO}"
        mixed = "master_channel_map=mono remix=yes"
        room = f"module-null-sink sink_name=room rate={RATE} norewinds=1"
        speaker = [f"{one_side} sink_name=speaker master_channel_map=front-left"]
        player = f"{one_side} sink_name=player master_channel_map=front-right"
        if self._cheap:
            air = f"module-null-sink sink_name=air rate={RATE} norewinds=1 {_MONO}"
            return [f"{room} channels=2", *speaker, player, air, f"{microphone} master=air.monitor {mixed}"]
        if not (self._has_walls or len(self._background)):
            heard = mixed if self._echo else "master_channel_map=front-right remix=no"
            return [f"{room} channels=2", *speaker, player, f"{microphone} master=room.monitor {heard}"]
        if self._has_walls:
            # The server's headphone filter convolves: one ear gets the app as it is, the other its echo,
            # on a third channel. The filter scales by 0.4, which the volume of `walls` puts back.
            response = echo_response(RATE, self._delay_s, self._reverb_s)
            direct = self._write_response("direct", np.eye(1, len(response))[0])
            reflected = self._write_response("reflected", response)
            speaker = [
                f"module-remap-sink sink_name=walls master=room {pair} master_channel_map=front-left,aux0",
                f"module-virtual-surround-sink sink_name=speaker sink_master=walls {_MONO} "
                f"hrir_left={direct} hrir_right={reflected}",
            ]
        return [
            f"{room} format=float32le channels=3 channel_map=front-left,front-right,aux0",
            *speaker,
            player,
            f"{one_side} sink_name=background master_channel_map=aux0",
            f"module-remap-source source_name=air master=room.monitor {pair} "
            "master_channel_map=front-right,aux0",
            f"{microphone} master=air {mixed}",
        ]

    def _start_background(self):
        path = self.folder / "background"
        repeats = math.ceil(_BACKGROUND_S * 16000 / len(self._background))
        np.tile(np.asarray(self._background, "<f4"), repeats).tofile(path)
        play = ["pacat", "-d", "background", "--channels=1", "--format=float32le", "--rate=16000", path]
        self._processes.append(subprocess.Popen(play, env=self.env, stderr=subprocess.DEVNULL))

    def _write_response(self, name, response):
        path = self.folder / f"{name}.wav"
        with wave.open(str(path), "wb") as file:
            file.setparams((1, 4, RATE, 0, "NONE", ""))
            file.writeframes((response.astype(float) * (2**31 - 1)).astype("<i4").tobytes())
        return path

    def pactl(self, *args):
        return subprocess.run(["pactl", *args], env=self.env, capture_output=True).returncode == 0

    def mute(self, muted=True):
        self._muted = muted
        assert self.pactl("set-source-mute", "mic", str(int(muted)))

    def say(self, samples, rate=16000):
        """Speak as the player, and return when that has been played."""
        play = ["pacat", "-d", "player", "--channels=1", "--format=float32le", "--latency-msec=30"]
        data = np.asarray(samples, "<f4").tobytes()
        subprocess.run([*play, f"--rate={rate}"], env=self.env, input=data, check=True)

    def now(self):
        """The length of the tape, in seconds."""
        return self._tape.stat().st_size // _BYTES_A_SAMPLE / RATE

    def tape(self, since_s=0.0, until_s=None):
        """The app's and the player's channels. Only the stretch asked for is read."""
        first = max(0, round(since_s * RATE))
        last = round(min(self.now(), np.inf if until_s is None else until_s) * RATE)
        count = 2 * max(0, last - first)
        both = np.fromfile(self._tape, "<f4", count, offset=first * _BYTES_A_SAMPLE).reshape(-1, 2)
        return both[:, 0], both[:, 1]

    def wait_for_quiet(self, quiet_s=0.7, limit_s=30):
        """Return once the app has been silent for quiet_s."""

        def quiet():
            return self.now() >= quiet_s and not loud_frames(self.tape(self.now() - quiet_s)[0]).any()

        wait_until(quiet, "the app never fell silent", limit_s)

    def wait_for_sound(self, since_s=None, limit_s=30):
        """The time on the tape of the app's first sound after since_s, or from now."""
        since_s = self.now() if since_s is None else since_s
        wait_until(lambda: loud_frames(self.tape(since_s)[0]).any(), "the app made no sound", limit_s)
        return since_s + spans(self.tape(since_s)[0], 0.3)[0][0]

    def gaps(self, since_s=0.0):
        """Seconds from the end of each of the player's utterances to the app's next sound."""
        app, player = self.tape(since_s)
        starts = [start for start, _ in spans(app, 0.3)]
        return [
            min((s - end for s in starts if s > start), default=float("inf"))
            for start, end in spans(player, 0.6)
        ]


def wait_until(condition, complaint="it never happened", limit_s=15):
    deadline = time.monotonic() + limit_s
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(complaint)
        time.sleep(0.03)
