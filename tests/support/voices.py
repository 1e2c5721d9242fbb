"""Synthetic players, and the road outside the car. All of it is repeatable."""

import functools
import hashlib
import os
import subprocess
import tempfile
from importlib.metadata import version
from pathlib import Path

import numpy as np
import soundfile

from voice_games.audio.samples import HEARING_RATE, resampled, rms
from voice_games.voice import shaping, synthesiser
from voice_games.voice.cache import DiskCache
from voice_games.voice.shaping import levelled, trimmed
from voice_games.voice.synthesiser import Synthesiser

RATE = HEARING_RATE
MODELS = Path(os.environ.get("VOICE_GAMES_MODELS") or Path(__file__).parents[2] / ".cache" / "models")
RECOGNISER_FOLDER = MODELS / "vosk-model-small-en-us-0.15"
HOST_VOICE = MODELS / "en_US-ljspeech-medium.onnx"

PIPER = {"john": "en_US-john-medium", "cori": "en_GB-cori-high", "ljspeech": "en_US-ljspeech-medium"}
FLITE = {"flite": "slt", "slt": "slt", "rms": "rms", "awb": "awb", "kal": "kal16"}
ESPEAK = {"espeak": "en-us", "espeak-ng": "en-us", "espeak-female": "en-us+f3"}
ESPEAK |= {"polish": "pl+f3", "greek": "el+f3", "finnish": "fi+f3"}
VOICES = ("john", "cori", "ljspeech", "slt", "rms", "awb", "kal", "espeak", "espeak-female")
# As loud as the host at its usual volume.
VOLUME = 0.65
# Piper is slow and always says a text the same way, so workers and later runs share what it has said.
_SAID = DiskCache(Path(__file__).parents[2] / ".cache" / "test-speech")
_SOURCE = b"".join(Path(module.__file__).read_bytes() for module in (synthesiser, shaping))
_RENDERER = hashlib.sha256(_SOURCE).hexdigest(), version("piper-tts"), version("onnxruntime")


@functools.cache
def speak(text, voice="john", pitch=1.0):
    """The text as float32 at 16 kHz, trimmed. A pitch of 1.2 raises voice and formants, like a child's."""
    samples, rate = _render(text, voice, speed=1 / pitch)
    samples = resampled(samples, rate * pitch, RATE)
    speech = levelled(trimmed(samples, RATE), RATE) * np.float32(VOLUME)
    speech.flags.writeable = False  # every caller gets the same array
    return speech


def pause(seconds):
    return np.zeros(round(seconds * RATE), np.float32)


def road_noise(seconds, level=0.02, seed=0):
    """A model of a car's cabin at the given RMS: rumble that falls with frequency, engine hum and swell."""
    count = round(seconds * RATE)
    random = np.random.default_rng(seed)
    hertz = np.fft.rfftfreq(count, 1 / RATE)
    shape = hertz / (hertz + 30) / (1 + hertz / 120)
    noise = np.fft.irfft(np.fft.rfft(random.standard_normal(count)) * shape, count)
    time_s = np.arange(count) / RATE
    engine = sum(np.sin(2 * np.pi * 42 * n * time_s + random.uniform(0, 6)) / n for n in (1, 2, 3, 4))
    cabin = (noise / noise.std() + 0.3 * engine) * (1 + 0.2 * np.sin(2 * np.pi * 0.3 * time_s))
    return (cabin * level / rms(cabin)).astype(np.float32)


def on_the_road(speech, snr_db=10.0, seed=0):
    """The speech with road noise under it, and for half a second on either side."""
    padded = np.concatenate([pause(0.5), speech, pause(0.5)])
    return padded + road_noise(len(padded) / RATE, rms(speech) / 10 ** (snr_db / 20), seed)


@functools.cache
def _piper(voice):
    return Synthesiser(MODELS / f"{PIPER[voice]}.onnx")


def _render(text, voice, speed):
    if voice in PIPER:
        piper = _piper(voice)
        key = repr((_RENDERER, piper.identity, speed, text))
        if (said := _SAID.get(key)) is None:
            _SAID.put(key, said := piper.render(text, speed).tobytes())
        return np.frombuffer(said, np.float32).copy(), piper.rate
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/speech.wav"
        if voice in FLITE:
            stretch = f"duration_stretch={1 / speed}"
            command = ["flite", "-voice", FLITE[voice], "--setf", stretch, "-t", text, "-o", path]
        else:
            pace = str(round(160 * speed))
            command = ["espeak-ng", "-v", ESPEAK[voice], "-s", pace, "-w", path, "--", text]
        subprocess.run(command, check=True, capture_output=True)
        return soundfile.read(path, dtype="float32")
