"""What the room has sounded like for the last minute, and how loud its players are. It keeps only levels."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from voice_games.hearing import thresholds as t
from voice_games.hearing.detector import Frame


@dataclass(frozen=True)
class Background:
    """The room just before a voice. Its levels are on the scale of `Frame.loudness`."""

    known: bool = False  # the room has been heard for long enough to measure
    varying: bool = False  # it holds talk or music, and not only steady noise
    talking: bool = False  # it holds talk
    floor: float = 0.0  # the level of its quiet moments
    high: float = 0.0  # the level of its loud moments
    ceiling: float = 0.0  # the loudest that it is expected to get
    distant: float = 0.0  # a voice no louder than this is the radio's, even after a lull
    near_above: float = 0.0  # a voice louder than this stands out, and is taken for a player's


class Room:
    def __init__(self) -> None:
        self._loudness: deque[float] = deque(maxlen=t.MEMORY_FRAMES)
        self._voiced: deque[bool] = deque(maxlen=t.MEMORY_FRAMES)
        self._players: deque[float] = deque(maxlen=t.REPLIES_KEPT)

    def note(self, frame: Frame) -> None:
        self._loudness.append(frame.loudness)
        self._voiced.append(frame.voice >= t.VOICED_PROBABILITY)

    def drop_latest(self, frames: int) -> None:
        """Forget this many of the latest frames: they were a player's, and say nothing about the room."""
        for _ in range(min(frames, len(self._loudness))):
            self._loudness.pop()
            self._voiced.pop()

    def note_player(self, loudness: float) -> None:
        self._players.append(loudness)

    def background(self) -> Background:
        minute = np.array(self._loudness)[: -t.LAG_FRAMES]
        if len(minute) < t.LEAST_ROOM_FRAMES:
            return Background()
        lately = minute[-t.RECENT_FRAMES :]
        floor, high = np.quantile(lately, (t.FLOOR_QUANTILE, t.HIGH_QUANTILE)).tolist()
        varying = high > floor * t.VARYING_RATIO
        ceiling = _ceiling(lately) if varying else 0.0
        voiced = np.array(self._voiced)[: -t.LAG_FRAMES]
        talk, talking = minute[voiced], varying and voiced[-t.RECENT_FRAMES :].mean() > t.TALKING_FRACTION
        radio_on = len(talk) >= t.RADIO_FRACTION * t.MEMORY_FRAMES
        furthest = max(ceiling, _ceiling(talk)) if radio_on else ceiling
        players = min(self._players, default=0.0)
        distant = min(furthest, players * t.DISTANT_RATIO)
        ceiling = max(ceiling, high * t.STANDS_OUT_RATIO, distant)
        # Talk has sudden loud syllables, so a voice must be far over it, or as loud as the players have been.
        over_talk = min(high * t.OVER_TALK_RATIO, players * t.PLAYER_RATIO or np.inf)
        near_above = max(ceiling, over_talk) if talking and high > floor * t.ONE_VOICE_RATIO else ceiling
        return Background(True, varying, bool(talking), floor, high, ceiling, distant, near_above)

    def survey(self, frames: Sequence[Frame]) -> None:
        """Measure a recording's room from the sound on either side of its loudest voice."""
        loudness = np.array([frame.loudness for frame in frames])
        loud = np.flatnonzero(loudness >= loudness.max(initial=0) / (t.HEADROOM_RATIO * t.SURELY_NEAR_RATIO))
        if not len(loud):
            return
        around = [*frames[: max(loud[0] - t.LAG_FRAMES, 0)], *frames[loud[-1] + t.PAUSE_FRAMES :]]
        if len(around) < t.LEAST_SURVEY_FRAMES:
            return
        high = np.quantile([frame.loudness for frame in around], t.HIGH_QUANTILE)
        # If the recording starts and ends quietly, that sound was only the sentence's softer words.
        ends = max(loudness[: t.SURVEY_END_FRAMES].max(), loudness[-t.SURVEY_END_FRAMES :].max())
        if ends > high / t.SURVEY_END_RATIO:
            for frame in around:
                self.note(frame)
            if loudness.max() > high * t.OVER_TALK_RATIO:
                self.note_player(float(loudness.max()))


def _ceiling(loudness: NDArray[np.float64]) -> float:
    """How loud such a background may get."""
    high = np.quantile(loudness, t.HIGH_QUANTILE)
    return float(min(loudness.max() * t.HEADROOM_RATIO, high * t.BANG_RATIO))
