"""A room in arithmetic: the live listening code, fed faster than real time, with any echo one likes."""

from dataclasses import dataclass

import numpy as np

from tests.support.hardware import GainControl
from tests.support.room import echo_response
from tests.support.voices import RATE
from voice_games.audio.samples import FRAME, joined
from voice_games.audio.transport import Block
from voice_games.hearing.ear import Ear
from voice_games.hearing.listener import Listener
from voice_games.understanding.expectation import Verdict
from voice_games.understanding.language import Language
from voice_games.wording.lines import Line, Manner

DEVICE_DELAY_S = 0.04
GAIN = 0.5  # as in the virtual room, whose microphone averages the host and the player


@dataclass(frozen=True)
class Monologue:
    samples: np.ndarray
    speech: np.ndarray  # whether each sample is the host's voice
    questions: list  # (start, end) of each, in samples


def monologue(narrator, questions, pause_s=1.0, manner=None):
    """The host asks each question (a tuple of sentences), plays the cue, and waits."""
    samples, speech, places, length = [], [], [], 0
    for sentences in questions:
        start = length
        for piece in narrator.pieces(
            [Line(sentences=sentences), Line(sound="cue")], manner or Manner(), RATE
        ):
            samples.append(piece.samples)
            speech.append(np.full(len(piece.samples), piece.speech))
            length += len(piece.samples)
        places.append((start, length))
        samples.append(np.zeros(round(pause_s * RATE), np.float32))
        speech.append(np.zeros(len(samples[-1]), bool))
        length += len(samples[-1])
    return Monologue(joined(samples), np.concatenate(speech), places)


def echo_of(samples, delay_s=0.0, reverb_s=0.0, gain=GAIN, direct=1.0):
    response = echo_response(RATE, DEVICE_DELAY_S + delay_s, reverb_s, direct)
    echo = np.zeros(len(samples) + len(response), np.float32)
    size = 1 << 18
    spectrum = np.fft.rfft(response, size)
    for start in range(0, len(samples), size // 2):
        part = np.fft.irfft(np.fft.rfft(samples[start : start + size // 2], size) * spectrum)
        echo[start : start + size] += part[: len(echo) - start]
    return echo[: len(samples)] * np.float32(gain)


def gain_controlled(microphone):
    control = GainControl()
    return joined([control(microphone[at : at + FRAME]) for at in range(0, len(microphone), FRAME)])


def with_player(microphone, utterances, gain=GAIN):
    """The microphone's sound with each (start, samples) spoken into it."""
    microphone = microphone.copy()
    for start, samples in utterances:
        microphone[start : start + len(samples)] += gain * samples[: len(microphone) - start]
    return microphone


def verdicts(recogniser, expectation, host, microphone, talk_over=True):
    """(sample at which it came, verdict) for everything that the listener judged."""
    listener = Listener(Ear(recogniser, Language.load()), talk_over)
    listener.ear.expect(expectation)
    found = []
    for now in range(FRAME, len(microphone), FRAME):
        block = slice(now - FRAME, now)
        events = listener.feed(Block(microphone[block], host.samples[block], bool(host.speech[block].any())))
        found += [(now, event) for event in events if isinstance(event, Verdict)]
    return found
