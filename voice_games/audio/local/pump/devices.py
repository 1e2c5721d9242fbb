"""Finds the devices by name, and a rate and a number of channels that they will take."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from voice_games.audio.local.pump.callbacks import Pump, Relay
from voice_games.audio.local.pump.messages import SERVER_DEVICES
from voice_games.audio.transport import Pace

# A block's length, then the microphone's and the speaker's buffers. The speaker's is longer than it need
# be: each time that it runs dry, the echo moves.
AWAKE_S = ((0.01, 0.02, 0.05), (0.02, 0.06, 0.12), (0.04, 0.12, 0.24))  # for each buffer step
DOZING_S = (0.08, 0.16, 0.16)
COMMON_RATES = (48000, 44100, 32000, 16000, 8000)
LONGEST_MME_NAME = 31  # Windows' oldest interface cuts names there
_KINDS = {"speaker": "output", "microphone": "input"}

Json = dict[str, Any]
Opener = Callable[[], list[Any]]


class CannotOpen(Exception):
    """Its arguments are the kind of fault, which the parent puts into words, and a detail."""


@dataclass(frozen=True)
class Endpoint:
    """The speaker or the microphone, with a rate and a number of channels to try."""

    device: Json
    rate: int
    channels: int
    environment: dict[str, str]  # tells a sound server which of its own devices is meant


def find_device(sounddevice: Any, name: str | None, role: str) -> Json:
    """The default speaker or microphone, or the one with this name or part of a name."""
    kind = _KINDS[role]
    if name is None:
        try:
            return dict(sounddevice.query_devices(kind=kind))
        except (sounddevice.PortAudioError, ValueError) as error:
            raise CannotOpen(f"no {role}", "") from error
    wanted = name.strip().casefold()

    def is_whole(device: Json) -> bool:
        known: str = device["name"].casefold()
        return known == wanted or (len(known) == LONGEST_MME_NAME and wanted.startswith(known))

    usable = [device for device in sounddevice.query_devices() if device[f"max_{kind}_channels"]]
    matches = [device for device in usable if is_whole(device) or wanted in device["name"].casefold()]
    if not matches:
        raise CannotOpen(f"unknown {role}", name)
    # Windows lists a device once for each of its interfaces. The first is that of the default devices.
    return dict(min(matches, key=lambda device: not is_whole(device)))


def negotiate(sounddevice: Any, request: Json, pipe: int) -> tuple[list[Any], Opener, Pump, Json]:
    """The open streams, a way to open them again, their pump, and the reply for the parent."""
    errors: list[str] = []
    for speaker, microphone, together in _plans(sounddevice, request, errors):
        pump = Pump(pipe, speaker.rate, speaker.channels)
        opener = partial(_open_together if together else _open_apart, sounddevice, pump, speaker, microphone)
        try:
            streams = opener()
        except sounddevice.PortAudioError as error:
            errors.append(str(error))
            continue
        reply = {
            "rate": speaker.rate,
            "speaker": speaker.device["name"],
            "latency": streams[0].latency[1] if together else streams[0].latency,
            "microphone": microphone and microphone.device["name"],
            "microphone_rate": (microphone or speaker).rate,
            "inputs": microphone.channels if microphone else 0,
        }
        return streams, opener, pump, reply
    raise CannotOpen("refused", errors[0])


def _plans(sounddevice: Any, request: Json, errors: list[str]) -> Iterator[tuple[Endpoint, Any, bool]]:
    """One stream for both comes first, because it keeps the echo in step with what was played."""
    speakers = _formats(sounddevice, request, "speaker")
    if not request["record"]:
        yield from ((speaker, None, False) for speaker in speakers)
        return
    microphones = _formats(sounddevice, request, "microphone")
    out, into = speakers[0], microphones[0]
    if out.device["hostapi"] == into.device["hostapi"] and not request["apart"]:
        yield from ((s, m, True) for s in speakers for m in microphones if s.rate == m.rate)
    for microphone in microphones:
        try:
            _open_one(sounddevice.RawInputStream, microphone, *AWAKE_S[0][:2], lambda *_: None).close()
        except sounddevice.PortAudioError as error:
            errors.append(str(error))
        else:
            yield from ((speaker, microphone, False) for speaker in speakers)
            return


def _formats(sounddevice: Any, request: Json, role: str) -> list[Endpoint]:
    """The device's own rate is tried first."""
    device = find_device(sounddevice, request[role], role)
    # A sound server takes any rate, and most often runs at the first common one.
    own_rate = COMMON_RATES[0] if device["name"] in SERVER_DEVICES else round(device["default_samplerate"])
    # Asked for one channel, a stereo microphone gives only its left, or a sum in which the two may cancel.
    counts = (1, 2, 8) if role == "speaker" else (2, 1, 8)
    most = device[f"max_{_KINDS[role]}_channels"]
    return [
        Endpoint(device, rate, channels, request["environment"].get(role, {}))
        for rate in dict.fromkeys((own_rate, *COMMON_RATES))
        for channels in dict.fromkeys(min(count, most) for count in counts)
    ]


def _open_together(sounddevice: Any, pump: Pump, speaker: Endpoint, microphone: Endpoint) -> list[Any]:
    block_s, *latencies_s = DOZING_S if pump.pace == Pace.DOZING else AWAKE_S[pump.buffer_step]
    os.environ.update(speaker.environment | microphone.environment)
    stream = sounddevice.RawStream(
        speaker.rate,
        round(speaker.rate * block_s),
        (microphone.device["index"], speaker.device["index"]),
        (microphone.channels, speaker.channels),
        dtype="float32",
        latency=tuple(latencies_s),
        callback=pump.exchange,
    )
    return [stream]


def _open_apart(sounddevice: Any, pump: Pump, speaker: Endpoint, microphone: Endpoint | None) -> list[Any]:
    block_s, input_s, output_s = DOZING_S if pump.pace == Pace.DOZING else AWAKE_S[pump.buffer_step]
    if microphone is None:
        return [_open_one(sounddevice.RawOutputStream, speaker, block_s, output_s, pump.play)]
    relay = Relay(pump, microphone.channels, microphone.rate / speaker.rate)
    return [
        _open_one(sounddevice.RawOutputStream, speaker, block_s, output_s, relay.play),
        _open_one(sounddevice.RawInputStream, microphone, block_s, input_s, relay.record),
    ]


def _open_one(
    kind: Any, side: Endpoint, block_s: float, latency_s: float, callback: Callable[..., None]
) -> Any:
    os.environ.update(side.environment)
    try:
        frames, index = round(side.rate * block_s), side.device["index"]
        return kind(side.rate, frames, index, side.channels, "float32", latency_s, callback=callback)
    finally:
        for name in side.environment:
            del os.environ[name]
