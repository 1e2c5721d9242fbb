"""Plays a phrase, listens for it, and says what that shows."""

import contextlib
import re
from collections.abc import Iterator

from voice_games.audio.echo.gate import EchoGate
from voice_games.audio.local import server
from voice_games.audio.local.launch import DeviceFailure
from voice_games.audio.local.stream import Stream
from voice_games.audio.samples import HEARING_RATE, decibels
from voice_games.doctor.finding import Finding
from voice_games.doctor.recording import FAINT_DB, Announcer, Recording
from voice_games.hearing.recogniser import Recogniser
from voice_games.settings.model import Settings

OVERLOADED = "It is overloaded. Turn it down, or move it from the speaker."
NOISY_DB = -35
TURNED_DOWN = 0.5  # on the sound server's scale, where this is 18 dB below full


def check_sound(announcer: Announcer, recogniser: Recogniser | None) -> Iterator[Finding]:
    stream = None
    faults: dict[str, DeviceFailure] = {}
    for record in (True, False):  # without a microphone, the speaker can still be tried
        try:
            stream = stream or Stream(announcer.settings.speaker, announcer.settings.microphone, record)
        except DeviceFailure as failure:
            faults.setdefault(failure.fault, failure)
    for kind, fault in faults.items():
        subject = "Microphone" if "microphone" in kind else "Speaker" if "speaker" in kind else "Sound device"
        yield Finding("fault", subject, str(fault))
    if stream:
        with contextlib.closing(stream):
            yield from _try_out(stream, announcer, recogniser)


def _try_out(stream: Stream, announcer: Announcer, recogniser: Recogniser | None) -> Iterator[Finding]:
    if server.is_muted("speaker", stream.routes.get("speaker")):
        yield Finding("fault", "Speaker", "It is muted. Unmute it in the system's sound settings.")
    else:
        advice = ". You should hear a short test now" if announcer.narrator else ""
        yield Finding("ok", "Speaker", f"{stream.speaker}, at {stream.rate} Hz{advice}")
    if (recording := announcer.say(stream, "test")) is None:
        yield Finding("fault", "Sound device", "It stopped during the test. Check its cable or its pairing.")
        return
    if recording.glitches > 3:
        advice = "If the voice stutters, close other programs."
        yield Finding("note", "Sound device", f"It dropped sound {recording.glitches} times. {advice}")
    if stream.microphone is None:
        return
    gate = recording.echo()
    microphone = _microphone_finding(stream, recording, heard_the_test=bool(gate.canceller.path))
    yield microphone
    if microphone.state == "ok":
        yield _noise_finding(recording)
    if announcer.narrator and microphone.state != "fault":
        yield echo_finding(gate, announcer.settings)
        if gate.canceller.path and recogniser:
            yield _hearing_finding(recording, announcer.text("test"), recogniser)


def _microphone_finding(stream: Stream, recording: Recording, heard_the_test: bool) -> Finding:
    route, level = stream.routes.get("microphone"), f"a peak level of {recording.level:.0f} dB"
    if recording.overloaded:
        return Finding("fault", "Microphone", OVERLOADED)
    if recording.level >= FAINT_DB:
        return Finding("ok", "Microphone", f"{stream.microphone}, with {level}")
    muted, volume = server.is_muted("microphone", route), server.volume("microphone", route)
    mend = "Turn the microphone up, or let `voice-games doctor --setup` do it."
    if muted or (muted is None and not recording.heard.any()):
        cause = "It is muted." if muted else "It gave pure silence, so it is muted or may not be used."
        return Finding("fault", "Microphone", f"{cause} Check its switch, and the system's sound settings.")
    if volume is not None and volume < TURNED_DOWN:
        return Finding(
            "fault", "Microphone", f"It is too quiet, as it is turned down to {volume:.0%}. {mend}"
        )
    # Headphones, and a speakerphone that removes its own echo, leave only a voice to judge by.
    again = "Run this again, and talk during the test."
    if heard_the_test:
        return Finding("fault", "Microphone", f"It is too quiet, with {level}. {mend} {again}")
    if recording.heard.any():
        return Finding(
            "note", "Microphone", f"It heard very little, with {level}. It may be too low. {again}"
        )
    cause = "It is not muted, but it gave pure silence. Some do that in a quiet room."
    return Finding("note", "Microphone", f"{cause} {again}")


def _noise_finding(recording: Recording) -> Finding:
    if recording.noise > NOISY_DB:
        advice = "Move the microphone nearer the players, or use `--mode car`."
        return Finding("note", "Noise", f"{recording.noise:.0f} dB, which is loud. {advice}")
    return Finding("ok", "Noise", f"{recording.noise:.0f} dB")


def echo_finding(gate: EchoGate, settings: Settings) -> Finding:
    if not (path := gate.canceller.path):
        advice = "That is right for headphones. If you heard nothing either, turn the speaker up."
        return Finding("note", "Echo", f"The microphone did not hear the test. {advice}")
    late_ms, gain = 1000 * path.delay // HEARING_RATE, decibels(path.gain)
    found = f"{gain:.0f} dB, after {late_ms} ms."
    if not settings.talk_over:
        return Finding("ok", "Echo", f"{found} The host takes turns, as the settings ask.")
    if gate.talks_over:
        return Finding("ok", "Echo", f"{found} It is cancelled, so children can talk over the host.")
    advice = "Turn the speaker down, or move it away from the microphone."
    if gain < -25:
        advice = "It is faint already, so turn the microphone up."
    return Finding("note", "Echo", f"{found} It is not cancelled well, so the host takes turns. {advice}")


def _hearing_finding(recording: Recording, phrase: str, recogniser: Recogniser) -> Finding:
    said = set(re.findall(r"[\w']+", phrase.casefold()))
    understood = said & set(recogniser.transcribe(recording.heard).split())
    score = f"{len(understood)} of the test's {len(said)} words were understood"
    if 2 * len(understood) < len(said):
        advice = "Try a quieter room, or a better microphone placed nearer."
        return Finding("note", "Hearing", f"Only {score}. {advice}")
    return Finding("ok", "Hearing", score)
