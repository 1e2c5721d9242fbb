"""What the room has sounded like for the last minute, and how loud its players are. It keeps only levels."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from voice_games.hearing import thresholds as t
from voice_games.hearing.detector import Frame


@dataclass(frozen=True)
class Backdrop:
    """The room just before a voice, in terms of `Frame.loudness`."""

    known: bool = False  # it had been heard for long enough to tell
    lively: bool = False  # there is talk or music, and not only steady noise
    talking: bool = False  # and it has words in it
    floor: float = 0.0  # what never stops
    din: float = 0.0  # its loud moments
    reach: float = 0.0  # how loud it may get
    distant: float = 0.0  # a voice no louder than this is the radio's, even after a lull
    bar: float = 0.0  # what a voice must exceed to stand out


class Room:
    def __init__(self) -> None:
        self._loudness: deque[float] = deque(maxlen=t.MINUTE)
        self._voiced: deque[bool] = deque(maxlen=t.MINUTE)
        self._players: deque[float] = deque(maxlen=t.PLAYERS_KEPT)

    def note(self, frame: Frame) -> None:
        self._loudness.append(frame.loudness)
        self._voiced.append(frame.voice >= t.VOICED)

    def disown(self, frames: int) -> None:
        """So many of the latest frames were a player's, and say nothing about the room."""
        for _ in range(min(frames, len(self._loudness))):
            self._loudness.pop()
            self._voiced.pop()

    def answered(self, loudness: float) -> None:
        self._players.append(loudness)

    def backdrop(self) -> Backdrop:
        minute = np.array(self._loudness)[: -t.LATE]
        if len(minute) < t.LEAST_BACKGROUND:
            return Backdrop()
        lately = minute[-t.LATELY :]
        floor, din = np.quantile(lately, (t.FLOOR_QUANTILE, t.DIN_QUANTILE)).tolist()
        lively = din > floor * t.LIVELY
        reach = _reach(lately) if lively else 0.0
        voiced = np.array(self._voiced)[: -t.LATE]
        talk, talking = minute[voiced], lively and voiced[-t.LATELY :].mean() > t.TALKING
        furthest = max(reach, _reach(talk)) if len(talk) >= t.BUSY * t.MINUTE else reach
        players = min(self._players, default=0.0)
        distant = min(furthest, players * t.DISTANT)
        reach = max(reach, din * t.STANDS_OUT, distant)
        # Talk is full of surprises, so a voice must be far over it, or else as loud as the players have been.
        over_talk = min(din * t.OVER_TALK, players * t.LIKE_A_PLAYER or np.inf)
        bar = max(reach, over_talk) if talking and din > floor * t.ONE_VOICE else reach
        return Backdrop(True, lively, bool(talking), floor, din, reach, distant, bar)

    def survey(self, frames: Sequence[Frame]) -> None:
        """A recording has no past, so the sound that goes on round its loudest voice stands for one."""
        loudness = np.array([frame.loudness for frame in frames])
        loud = np.flatnonzero(loudness >= loudness.max(initial=0) / (t.HEADROOM * t.PLAINLY))
        around = [*frames[: max(loud[0] - t.LATE, 0)], *frames[loud[-1] + t.PAUSE :]] if len(loud) else []
        if len(around) < t.SHORT_REPLY:
            return
        din = np.quantile([frame.loudness for frame in around], t.DIN_QUANTILE)
        # A sentence's softer words lie round its loudest too, but with quiet before and after them.
        if max(loudness[: t.KEPT_PAUSE].max(), loudness[-t.KEPT_PAUSE :].max()) > din / t.TAKES_OVER:
            for frame in around:
                self.note(frame)
            if loudness.max() > din * t.OVER_TALK:
                self.answered(float(loudness.max()))


def _reach(loudness: NDArray[np.float64]) -> float:
    """How loud such a background may get."""
    return float(min(loudness.max() * t.HEADROOM, np.quantile(loudness, t.DIN_QUANTILE) * t.LOUDEST_DIN))
