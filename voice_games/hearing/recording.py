"""Judges a whole recording through the very path that live speech takes."""

import io
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np
import soundfile

from voice_games.audio.microphone import Booster, ChannelPicker
from voice_games.audio.samples import FRAME, HEARING_RATE, Samples, frame_levels, resampled
from voice_games.audio.transport import Block
from voice_games.errors import Failure
from voice_games.hearing.ear import Ear
from voice_games.hearing.listener import Listener
from voice_games.hearing.recogniser import Recogniser
from voice_games.understanding.expectation import Expectation, Verdict
from voice_games.understanding.language import Language
from voice_games.understanding.matcher import CHATTER

LONGEST_SECONDS = 60
_MOST_BYTES = 200_000_000  # more than that long a recording has in eight channels of 32 bits at 96 kHz
_HEADERS = 1_000_000  # bytes; a cover picture may come before the sound
_BLOCK = 2 * FRAME
_RUN_OUT = 100 * FRAME  # silence after a replay, so that the echo gate empties and the last word ends
_PAST_FRAMES = 100
_SOUNDING = 0.01  # of the loudest frame; a loopback recording has a hiss of its own


class _Stream(soundfile.SoundFile):  # type: ignore[misc]
    def seekable(self) -> bool:
        """Otherwise soundfile seeks after reading, which fails in a FLAC file of no stated length."""
        return False


def _mixed(channels: Samples, rate: int) -> Samples:
    return np.asarray(channels.mean(axis=1), np.float32)


def _picked(channels: Samples, rate: int) -> Samples:
    return ChannelPicker(channels.shape[1], rate)(channels)


def read_recording(
    path: Path, longest_seconds: int = LONGEST_SECONDS, mono: Callable[[Samples, int], Samples] = _mixed
) -> Samples:
    """A WAV, FLAC or Ogg file or pipe, of any rate and any number of channels, as 16 kHz mono."""
    try:
        with path.open("rb") as stream:
            content = _read(stream, longest_seconds)
        with _Stream(io.BytesIO(content)) as file:
            rate = file.samplerate
            channels = file.read(longest_seconds * rate + 1, dtype="float32", always_2d=True)
    except OSError as error:
        raise Failure(
            f"{path} cannot be opened ({error.strerror}). Check its name and permissions."
        ) from error
    except (soundfile.SoundFileError, ValueError, MemoryError) as error:
        raise Failure(f"{path} is empty, damaged or not sound. Give a WAV, FLAC or Ogg file.") from error
    if not len(channels):
        raise Failure(f"{path} holds no sound. Record it again.")
    if len(channels) > longest_seconds * rate:
        raise Failure(f"{path} is longer than {longest_seconds} seconds. Cut it down.")
    return resampled(mono(np.nan_to_num(channels).clip(-1, 1), rate), rate, HEARING_RATE)


def read_microphone(path: Path) -> Samples:
    """The channel and the gain on which live play would have settled, had this come from its microphone."""
    samples = read_recording(path, mono=_picked)
    frames = np.pad(samples, (0, -len(samples) % FRAME)).reshape(-1, FRAME)
    booster = Booster()
    # A recording has no past, so its quietest moment stands for the room before it.
    for frame in (*[min(frames, key=np.std)] * _PAST_FRAMES, *frames):
        booster(frame)
    return (samples * np.float32(booster.gain)).clip(-1, 1)


def _read(stream: BinaryIO, seconds: int) -> bytes:
    """soundfile cannot read FLAC from a pipe. A recorder that never stops is read to just past the limit."""
    start = stream.read(32)
    plain_wav = len(start) == 32 and start[8:16] == b"WAVEfmt "
    most = int.from_bytes(start[28:], "little") * seconds + _HEADERS if plain_wav else _MOST_BYTES
    return start + stream.read(min(most, _MOST_BYTES))


def hear_through(ear: Ear, samples: Samples) -> list[Verdict]:
    """One verdict for each utterance in 16 kHz mono samples."""
    ear.survey(samples)
    events = [event for at in range(0, len(samples), _BLOCK) for event in ear.feed(samples[at : at + _BLOCK])]
    return [event for event in [*events, *ear.finish()] if isinstance(event, Verdict)]


def judge_samples(recogniser: Recogniser, expectation: Expectation, samples: Samples) -> Verdict:
    """What a game would end up acting on, had these 16 kHz mono samples been the reply."""
    ear = Ear(recogniser, Language.load())
    ear.expect(expectation)
    return settle(hear_through(ear, samples))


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


def replay(ear: Ear, heard: Samples, played: Samples, talk_over: bool = True) -> list[Verdict]:
    """The verdicts through the echo path. The two sounds are at 16 kHz, and begin at the same instant."""
    listener = Listener(ear, talk_over)
    events = [event for block in blocks(heard, played) for event in listener.feed(block)]
    return [event for event in (*events, *ear.finish()) if isinstance(event, Verdict)]


def blocks(heard: Samples, played: Samples) -> Iterator[Block]:
    """A recording does not say which sounds are words, so all of them count as the host's voice."""
    played = played[: len(heard)]
    length = len(heard) + _RUN_OUT
    heard, played = (np.pad(side, (0, length - len(side))) for side in (heard, played))
    levels = frame_levels(played, FRAME)
    for index, sounding in enumerate((levels > _SOUNDING * levels.max()).tolist()):
        frame = slice(index * FRAME, (index + 1) * FRAME)
        yield Block(heard[frame], played[frame], sounding)
