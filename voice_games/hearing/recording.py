"""Judges a whole recording through the very path that live speech takes."""

import io
import struct
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

import numpy as np
import soundfile

from voice_games.audio.samples import FRAME, HEARING_RATE, Samples, resampled
from voice_games.errors import Failure
from voice_games.hearing.ear import Ear
from voice_games.hearing.recogniser import Recogniser
from voice_games.understanding.expectation import Expectation, Verdict
from voice_games.understanding.language import Language
from voice_games.understanding.matcher import CHATTER

LONGEST_SECONDS = 60
_MOST_BYTES = 200_000_000  # more than that long a recording has in eight channels of 32 bits at 96 kHz
_HEADERS = 1_000_000  # bytes; a cover picture may come before the sound
_BLOCK = 2 * FRAME


class _Stream(soundfile.SoundFile):  # type: ignore[misc]
    def seekable(self) -> bool:
        """Or it would seek after reading, which fails in a FLAC file of no stated length."""
        return False


def read_recording(path: Path, longest_seconds: int = LONGEST_SECONDS) -> Samples:
    """A WAV, FLAC or Ogg file or pipe, of any rate and any number of channels, as 16 kHz mono."""
    try:
        with path.open("rb") as stream:
            content = _read(stream, longest_seconds)
        with _Stream(io.BytesIO(_with_length(content))) as file:
            rate, mono = file.samplerate, _mono(file, longest_seconds * file.samplerate + 1)
    except OSError as error:
        raise Failure(
            f"{path} cannot be opened ({error.strerror}). Check its name and permissions."
        ) from error
    except (soundfile.SoundFileError, ValueError, MemoryError) as error:
        raise Failure(f"{path} is empty, damaged or not sound. Give a WAV, FLAC or Ogg file.") from error
    if not len(mono):
        raise Failure(f"{path} holds no sound. Record it again.")
    if len(mono) > longest_seconds * rate:
        raise Failure(f"{path} is longer than {longest_seconds} seconds. Cut it down.")
    return resampled(mono, rate, HEARING_RATE)


def _read(stream: BinaryIO, seconds: int) -> bytes:
    """The sound library must seek, and a pipe cannot. One that never ends is read only past the limit."""
    start = stream.read(32)
    plain_wav = len(start) == 32 and start[8:16] == b"WAVEfmt "
    most = int.from_bytes(start[28:], "little") * seconds + _HEADERS if plain_wav else _MOST_BYTES
    return start + stream.read(min(most, _MOST_BYTES))


def _mono(file: soundfile.SoundFile, most: int) -> Samples:
    channels = file.read(most, dtype="float32", always_2d=True)
    return np.asarray(np.nan_to_num(channels).clip(-1, 1).mean(axis=1), np.float32)


def _with_length(content: bytes) -> bytes:
    """A recorder that writes to a pipe, or is cut off, leaves a length of nothing in its WAV header."""
    at = 12
    while content[:4] == b"RIFF" and at + 8 <= len(content):
        name, size = struct.unpack_from("<4sI", content, at)
        if name == b"data" and size == 0:
            whole, rest = struct.pack("<I", len(content) - 8), struct.pack("<I", len(content) - at - 8)
            return b"".join([b"RIFF", whole, content[8 : at + 4], rest, content[at + 8 :]])
        at += 8 + size + size % 2
    return content


def hear_through(ear: Ear, samples: Samples) -> list[Verdict]:
    """One verdict for each utterance in 16 kHz mono samples."""
    ear.survey(samples)
    events = [event for at in range(0, len(samples), _BLOCK) for event in ear.feed(samples[at : at + _BLOCK])]
    return [event for event in [*events, *ear.finish()] if isinstance(event, Verdict)]


def verdicts(recogniser: Recogniser, expectation: Expectation, samples: Samples) -> list[Verdict]:
    """The same, heard by a fresh ear."""
    ear = Ear(recogniser, Language.load())
    ear.expect(expectation)
    return hear_through(ear, samples)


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
