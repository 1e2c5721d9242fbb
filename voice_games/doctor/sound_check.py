"""Plays a phrase, listens for it, and says what that shows. What is recorded stays in memory."""

import contextlib
import importlib.util
import re
import threading
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from voice_games.audio import server
from voice_games.audio.echo import FRAME
from voice_games.audio.echo.canceller import Canceller
from voice_games.audio.echo.gate import EchoGate
from voice_games.audio.launch import DeviceFailure
from voice_games.audio.samples import HEARING_RATE, Samples, decibels, joined, peak, resampled, silence
from voice_games.audio.stream import Block, Stream
from voice_games.doctor.finding import Finding
from voice_games.hearing.recogniser import Recogniser
from voice_games.language.lines import Line, Manner
from voice_games.settings import Settings
from voice_games.voice.narrator import Narrator, Piece

QUIET_BEFORE_S, QUIET_AFTER_S = 1.0, 0.8
NOISY_DB = -35


@dataclass(frozen=True)
class Recording:
    """At 16 kHz. It begins with the room's own noise."""

    heard: Samples
    played: Samples
    clipped: float  # the share of samples at full scale


def check_sound(
    settings: Settings, phrase: tuple[str, ...], narrator: Narrator | None, recogniser: Recogniser | None
) -> Iterator[Finding]:
    stream = None
    faults: dict[str, DeviceFailure] = {}
    for record in (True, False):  # without a microphone, the speaker can still be tried
        try:
            stream = stream or Stream(settings.speaker, settings.microphone, record)
        except DeviceFailure as failure:
            faults.setdefault(failure.fault, failure)
    for kind, fault in faults.items():
        subject = "Microphone" if "microphone" in kind else "Speaker" if "speaker" in kind else "Sound device"
        yield Finding("fault", subject, str(fault))
    if stream:
        with contextlib.closing(stream):
            yield from _try_out(stream, settings, phrase, narrator, recogniser)


def _try_out(
    stream: Stream,
    settings: Settings,
    phrase: tuple[str, ...],
    narrator: Narrator | None,
    recogniser: Recogniser | None,
) -> Iterator[Finding]:
    if server.is_muted("speaker", stream.routes.get("speaker")):
        yield Finding("fault", "Speaker", "It is muted. Unmute it in the system's sound settings.")
    else:
        advice = ". You should hear a short test now" if narrator else ""
        yield Finding("ok", "Speaker", f"{stream.speaker}, at {stream.rate} Hz{advice}")
    manner = Manner(volume=min(settings.volume, settings.volume_limit))
    pieces = list(narrator.pieces([Line(sentences=phrase)], manner, stream.rate)) if narrator else []
    blocks = _play(stream, pieces)
    if blocks is None:
        yield Finding("fault", "Sound device", "It stopped during the test. Check its cable or its pairing.")
        return
    if (glitches := sum(block.glitch for block in blocks)) > 3:
        advice = "If the voice stutters, close other programs."
        yield Finding("note", "Sound device", f"It dropped sound {glitches} times. {advice}")
    if stream.microphone is None:
        return
    recording = _recording(blocks, stream.rate)
    microphone = _microphone(stream, recording)
    yield microphone
    if microphone.state == "ok":
        yield _noise(recording)
    if pieces and microphone.state != "fault":
        yield from _echo(recording, settings, phrase, recogniser)


def _play(stream: Stream, pieces: list[Piece]) -> list[Block] | None:
    """Every block until the phrase has died away, or None if the device went first."""
    ended = threading.Event()
    stream.play(silence(QUIET_BEFORE_S, stream.rate))
    for piece in pieces:
        stream.play(piece.samples, piece.speech)
    stream.play(silence(QUIET_AFTER_S, stream.rate))
    stream.play(silence(0, stream.rate), on_start=ended.set)
    blocks = []
    for block in stream.blocks():
        blocks.append(block)
        if ended.is_set():
            return blocks
    return None


def _recording(blocks: list[Block], rate: int) -> Recording:
    heard, played = joined([b.recorded for b in blocks]), joined([b.played for b in blocks])
    clipped = float((np.abs(heard) > 0.99).mean())
    return Recording(resampled(heard, rate, HEARING_RATE), resampled(played, rate, HEARING_RATE), clipped)


def _microphone(stream: Stream, recording: Recording) -> Finding:
    if recording.clipped > 0.002:
        return Finding("fault", "Microphone", "It is overloaded. Turn it down, or move it from the speaker.")
    if recording.heard.any():
        level = decibels(peak(recording.heard))
        return Finding("ok", "Microphone", f"{stream.microphone}, with a peak level of {level:.0f} dB")
    muted = server.is_muted("microphone", stream.routes.get("microphone"))
    if muted is False:
        advice = "Some do that in a quiet room. Run this again, and talk during the test."
        return Finding("note", "Microphone", f"It is not muted, but it gave pure silence. {advice}")
    cause = (
        "It is muted." if muted else "It gave pure silence, so it is muted or this program may not use it."
    )
    return Finding("fault", "Microphone", f"{cause} Check its switch, and the system's sound settings.")


def _noise(recording: Recording) -> Finding:
    level = decibels(float(recording.heard[: round(QUIET_BEFORE_S * HEARING_RATE)].std()))
    if level > NOISY_DB:
        advice = "Move the microphone nearer the players, or use `--mode car`."
        return Finding("note", "Noise", f"{level:.0f} dB, which is loud. {advice}")
    return Finding("ok", "Noise", f"{level:.0f} dB")


def _echo(
    recording: Recording, settings: Settings, phrase: tuple[str, ...], recogniser: Recogniser | None
) -> Iterator[Finding]:
    canceller = _cancel(recording)
    if not canceller.path:
        advice = "That is right for headphones. If you heard nothing either, turn the speaker up."
        yield Finding("note", "Echo", f"The microphone did not hear the test. {advice}")
        return
    late_ms, gain = 1000 * canceller.path.delay // HEARING_RATE, decibels(canceller.path.gain)
    echo = f"{gain:.0f} dB, after {late_ms} ms."
    if not settings.talk_over:
        yield Finding("ok", "Echo", f"{echo} The host takes turns, as the settings ask.")
    elif canceller.reliable:
        yield Finding("ok", "Echo", f"{echo} It is cancelled, so children can talk over the host.")
    else:
        advice = "Turn the speaker down, or move it away from the microphone."
        if not importlib.util.find_spec("pywebrtc_audio"):
            advice = "Install pywebrtc-audio to talk over it."
        yield Finding("note", "Echo", f"{echo} It is not cancelled well, so the host takes turns. {advice}")
    if recogniser:
        yield _understanding(recording, phrase, recogniser)


def _cancel(recording: Recording) -> Canceller:
    gate = EchoGate()
    for start in range(0, len(recording.heard) - FRAME, FRAME):
        heard, played = recording.heard[start : start + FRAME], recording.played[start : start + FRAME]
        gate.feed(heard, played, speech=peak(played) > 1e-4)
    return gate.canceller


def _understanding(recording: Recording, phrase: tuple[str, ...], recogniser: Recogniser) -> Finding:
    said = set(re.findall(r"[\w']+", " ".join(phrase).casefold()))
    understood = said & set(recogniser.transcribe(recording.heard).split())
    score = f"{len(understood)} of the test's {len(said)} words were understood"
    if 2 * len(understood) < len(said):
        advice = "Try a quieter room, or a better microphone placed nearer."
        return Finding("note", "Hearing", f"Only {score}. {advice}")
    return Finding("ok", "Hearing", score)
