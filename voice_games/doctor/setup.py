"""`doctor --setup`: finds a speaker and a microphone that work, by playing and listening, and saves them."""

import re
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import product

from voice_games.audio.local import launch, server
from voice_games.audio.local.launch import DeviceFailure
from voice_games.audio.local.stream import Stream
from voice_games.doctor.finding import Finding
from voice_games.doctor.recording import FAINT_DB, Announcer
from voice_games.doctor.sound_check import TURNED_DOWN, echo_finding
from voice_games.doctor.voice_trial import VoiceTrial, set_level
from voice_games.hearing.ear import Ear
from voice_games.service import unit
from voice_games.settings.writing import write_settings

Pair = tuple[str | None, str | None]  # a speaker and a microphone; None is the system's default
_MOST_CANDIDATES = 8  # of each role, since every pair is tried aloud


def set_up(announcer: Announcer, ear: Ear) -> Iterator[Finding]:
    speakers = candidates("speaker", announcer.settings.speaker)
    microphones = candidates("microphone", announcer.settings.microphone)
    if not speakers or not microphones:
        role = "microphone" if speakers else "speaker"
        yield Finding("fault", role.capitalize(), str(DeviceFailure(f"no {role}")))
        return
    yield from _unmute(speakers[0], microphones[0])
    trial, pairs = VoiceTrial(announcer, ear), list(product(speakers, microphones))
    if echoing := (yield from _first_with_an_echo(announcer, pairs)):
        # Another microphone may be nearer the child than the one that heard the speaker.
        pairs = list(dict.fromkeys([echoing, *product(echoing[:1], microphones)]))
    # Headphones and speakerphones give no echo. An answer then proves both devices at once.
    answered = yield from _first_with_an_answer(trial, pairs)
    if not (pair := answered or echoing):
        mend = "Check the cables and the volume, and run this again. The settings were not changed."
        yield Finding("fault", "Sound device", f"No microphone heard the test, or an answer. {mend}")
        return
    if not answered:
        advice = "Put the microphone within an arm's length of the children, and run this again."
        yield Finding("note", "Voice", f"No answer was understood. {advice}")
    path = write_settings({"speaker": pair[0], "microphone": pair[1]})
    yield Finding("ok", "Settings", f"{_named(pair)} are saved in {path}")
    if unit.path().exists():
        yield Finding("note", "Service", "To make it use them, run: systemctl --user restart voice-games")


def candidates(role: server.Role, chosen: str | None) -> list[str | None]:
    """The one in the settings, the default, then the likeliest, each by a name that outlasts a reboot."""
    names: list[str | None] = [*sorted((device.name for device in server.devices(role)), key=_unlikeliness)]
    if names:
        first = [chosen and server.find(role, chosen), server.default(role)]
        names = [*(name for name in first if name in names), *names]
    else:
        inventory = launch.inventory()
        channels = "max_output_channels" if role == "speaker" else "max_input_channels"
        found = [device["name"] for device in inventory["devices"] if device[channels]]
        # On ALSA only cards are devices, and their numbers change with the order in which they start.
        cards = [match[1] for name in found if (match := re.fullmatch(r"(.+) \(hw:\d+,\d+\)", name))]
        names = [*filter(None, [chosen]), None, *sorted(cards or found, key=_unlikeliness)] if found else []
    return list(dict.fromkeys(names))[:_MOST_CANDIDATES]


def _unlikeliness(name: str) -> int:
    """Somebody plugged a USB or Bluetooth device in, but HDMI sockets are listed even when empty."""
    return ("hdmi" in name.casefold()) - bool(re.search("usb|bluez", name, re.IGNORECASE))


def _unmute(speaker: str | None, microphone: str | None) -> Iterator[Finding]:
    """Only the devices in use are unmuted, since any other may have been muted on purpose."""
    first: dict[server.Role, str | None] = {"speaker": speaker, "microphone": microphone}
    for role, name in first.items():
        if server.is_muted(role, name) and server.unmute(role, name):
            yield Finding("ok", role.capitalize(), "It was muted, and is now on.")
    if (volume := server.volume("speaker", speaker)) is not None and volume < TURNED_DOWN:
        yield Finding("note", "Speaker", f"It is turned down to {volume:.0%}. Turn it up if it is faint.")


def _first_with_an_echo(announcer: Announcer, pairs: list[Pair]) -> Generator[Finding, None, Pair | None]:
    for pair in pairs:
        yield Finding("next", "Trying", _named(pair))
        try:
            stream = Stream(*pair)
        except DeviceFailure as failure:
            yield Finding("note", "Sound device", str(failure))
            continue
        with closing(stream):
            recording = announcer.say(stream, "setup-test", before_s=0.5)
            if recording and (gate := recording.echo()).canceller.path:
                if recording.overloaded or recording.level < FAINT_DB:
                    yield from set_level(stream, recording, recording, advise=recording.overloaded)
                else:
                    yield echo_finding(gate, announcer.settings)
                return pair
    return None


def _first_with_an_answer(trial: VoiceTrial, pairs: list[Pair]) -> Generator[Finding, None, Pair | None]:
    for pair in pairs:
        try:
            stream = Stream(*pair)
        except DeviceFailure:  # already reported
            continue
        with closing(stream):
            if (yield from trial.run(stream, tries=2 if pair == pairs[0] else 1)):
                return pair
    return None


def _named(pair: Pair) -> str:
    speaker, microphone = (repr(name) if name else "(the default)" for name in pair)
    return f"the speaker {speaker} and the microphone {microphone}"
