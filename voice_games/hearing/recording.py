"""Judges a whole recording through the very path that live speech takes."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import soundfile
import soxr

from voice_games.errors import Failure
from voice_games.hearing.ear import Ear
from voice_games.hearing.recogniser import RATE, Recogniser, Samples
from voice_games.language.expectation import Expectation, Verdict
from voice_games.language.matcher import CHATTER

LONGEST_SECONDS = 60
_BLOCK = RATE // 50


def read_recording(path: Path) -> Samples:
    """A WAV, FLAC or Ogg file of any rate and any number of channels, as 16 kHz mono."""
    try:
        with path.open("rb") as stream, soundfile.SoundFile(stream) as file:
            rate = file.samplerate
            channels = file.read(LONGEST_SECONDS * rate + 1, dtype="float32", always_2d=True)
    except OSError as error:
        raise Failure(
            f"{path} cannot be opened ({error.strerror}). Check its name and permissions."
        ) from error
    except (soundfile.SoundFileError, ValueError, MemoryError) as error:
        raise Failure(f"{path} is empty, damaged or not sound. Give a WAV, FLAC or Ogg file.") from error
    if not len(channels):
        raise Failure(f"{path} holds no sound. Record it again.")
    if len(channels) > LONGEST_SECONDS * rate:
        raise Failure(f"{path} is longer than {LONGEST_SECONDS} seconds. Cut it down to one reply.")
    mono = np.nan_to_num(channels).clip(-1, 1).mean(axis=1)
    return np.asarray(mono if rate == RATE else soxr.resample(mono, rate, RATE), np.float32)


def verdicts(recogniser: Recogniser, expectation: Expectation, samples: Samples) -> list[Verdict]:
    """One verdict for each utterance in 16 kHz mono samples, heard by a fresh ear."""
    ear = Ear(recogniser)
    ear.expect(expectation)
    events = [event for at in range(0, len(samples), _BLOCK) for event in ear.feed(samples[at : at + _BLOCK])]
    return [event for event in [*events, *ear.finish()] if isinstance(event, Verdict)]


def judge_samples(recogniser: Recogniser, expectation: Expectation, samples: Samples) -> Verdict:
    """What a game would end up acting on, had these 16 kHz mono samples been the reply."""
    return settle(verdicts(recogniser, expectation, samples))


def settle(heard: Iterable[Verdict]) -> Verdict:
    """A later answer replaces an earlier one, talk changes nothing, and nothing is heard after "stop"."""
    standing = CHATTER
    for verdict in heard:
        if verdict.outcome == "accepted" and (verdict.meaning, verdict.answer) == ("command", "stop"):
            return verdict
        doubted = verdict.meaning == "several" or (
            verdict.meaning == "answer" and verdict.answer != standing.answer
        )
        if doubted or _rank(verdict) >= _rank(standing):
            standing = verdict
    return standing


def _rank(verdict: Verdict) -> int:
    if verdict.outcome == "accepted":
        return 4 if verdict.meaning == "answer" else 3
    return 2 if verdict.outcome == "unsure" else int(verdict.meaning != "chatter")
