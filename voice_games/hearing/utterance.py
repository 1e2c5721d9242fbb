"""One stretch of voice, measured against the room. Its sound is held in memory only until its verdict."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from statistics import median

import numpy as np

from voice_games.audio.samples import FRAME, Samples
from voice_games.hearing import thresholds as t
from voice_games.hearing.cleaner import Cleaner, Power, is_narrow, mean_power
from voice_games.hearing.detector import WINDOW, Frame
from voice_games.hearing.room import Backdrop

_NOTHING = Frame(np.zeros(FRAME, np.float32), np.zeros(WINDOW // 2 + 1, np.complex64), 0.0, 0.0, 0.0)


@dataclass(frozen=True)
class Conditions:
    """How well an utterance could be heard."""

    voice: float = 1.0  # how sure Silero was that somebody spoke
    noisy: bool = False  # the background can hide the soft parts of a word
    narrow: bool = False  # a telephone band
    near: bool = True  # it stood out from all else in the room
    plainly_a_player: bool = True  # and the room had been heard before it, so that this is known
    smeared: bool = False  # by a room's echoes, say, so that the recogniser doubts that it was speech
    clouded: bool = False  # by music, talk or noise
    brief: bool = True  # no longer than a try at answering

    @property
    def a_try(self) -> bool:
        """Whether, words apart, it sounded like a player's try at answering."""
        return self.plainly_a_player and self.brief

    @property
    def poor(self) -> bool:
        return self.noisy or self.narrow or self.smeared or self.clouded


class Utterance:
    def __init__(self, history: Sequence[Frame], lead_in: int, backdrop: Backdrop, near: bool) -> None:
        """`history` ends at the onset, and its last `lead_in` frames belong to no earlier utterance."""
        self.backdrop = backdrop
        self.near = near or history[-1].loudness > backdrop.bar
        self._among_others = self.near and backdrop.talking
        spoken = self._spoken_already(history[-lead_in:])
        lead = history[-min(lead_in, max(t.LEAD_IN, spoken + t.LATE)) :]
        self.quiet = 0  # frames since the voice was last heard
        self.voiced = 1
        self.age = 0
        self._soft = 0  # frames since the voice was last louder than the room can be
        self.loudest = max(frame.loudness for frame in lead[-t.LATE :]) if self.near else 0.0
        self._voice = history[-1].voice
        self._after_a_pause = all(frame.voice < t.ONSET for frame in history[-t.KEPT_PAUSE : -1])
        self._peak = max(frame.level for frame in lead[-t.LATE :])
        self._earlier = 0.0  # the loudest moment before the present syllable
        self._background = self._without_players(history[: -max(t.LATE, spoken)])
        self._floor = median(frame.level for frame in self._background) if self._background else 0.0
        self._frames = [_NOTHING] * (t.LEAD_IN - len(lead)) + list(lead)
        self._first = len(self._frames) - spoken
        self._last = len(self._frames) - 1
        self._outside = [at < self._first - t.MARGIN_BEFORE for at in range(len(self._frames))]
        self._treatment: tuple[bool, bool] | None = None
        self._cleaner = Cleaner(None, False, False)
        self._clean: list[Samples] = []
        self._gain = 1.0

    def __len__(self) -> int:
        return len(self._frames)

    @property
    def length(self) -> int:
        """From the first sound of the voice to its last."""
        return self._last - self._first + 1

    @property
    def is_one_word(self) -> bool:
        return t.SHORTEST_EXAMPLE <= self.length <= t.LONGEST_EXAMPLE

    @property
    def is_aside(self) -> bool:
        """Whether a voice that did not stand out may still be a player's: a few words between two pauses."""
        alone = self._after_a_pause and self.quiet >= t.PAUSE
        return alone and self.loudest > max(self.backdrop.distant, self.backdrop.floor * t.OVER_THE_FLOOR)

    @property
    def noisy(self) -> bool:
        return self._floor > self._peak * t.NOISY or (self._among_others and self._clouded)

    @property
    def outgrown(self) -> bool:
        """Whether the voice has become far louder than it was when this pass began."""
        return self._peak * self._gain > t.OUTGROWN * t.BEST_LEVEL

    def conditions(self) -> Conditions:
        near = self.near and self._stands_out()
        return Conditions(
            self._voice,
            self.noisy,
            self._is_narrow(),
            near,
            plainly_a_player=near and self.backdrop.known,
            clouded=self._clouded,
            brief=self.length <= t.LONGEST_TRY,
        )

    def yields_to(self, frame: Frame) -> bool:
        """Whether this frame is a nearer voice, beside which all so far was only the room."""
        if frame.voice < t.ONSET:
            return False
        if not self.near:
            return frame.loudness > self.backdrop.bar
        out_of_quiet = self.backdrop.known and not self.backdrop.lively and self.age < t.LONGEST_ASIDE
        jump = t.TAKES_OVER_A_PLAYER if out_of_quiet else t.TAKES_OVER
        return self.voiced >= t.TAKE_OVER_AFTER and frame.loudness > self._earlier * jump

    def add(self, frame: Frame) -> None:
        self.age += 1
        self._soft = (
            0 if frame.loudness > max(self._distinct, self.backdrop.din * t.HOLDS) else self._soft + 1
        )
        if self._goes_on(frame):
            self.quiet = 0
            self.voiced += 1
            self.loudest = max(self.loudest, frame.loudness)
            self._voice = max(self._voice, frame.voice)
            self._peak = max(self._peak, frame.level)
            self._last = len(self._frames)
        else:
            self.quiet += 1
        if self.quiet <= t.KEPT_PAUSE:
            self._frames.append(frame)
            self._outside.append(self.quiet > t.MARGIN_AFTER)
            self._earlier = max(self._earlier, self._frames[-t.LATE].loudness)

    def sound(self, start: int = 0) -> Samples:
        """From that frame on. Gain and filter are fixed for a pass, so that words keep their shape."""
        if start == 0:
            self._gain = min(t.BEST_LEVEL / self._peak, t.MOST_GAIN)
            self._choose_treatment()
        for at in range(len(self._clean), len(self._frames)):
            self._clean.append(self._cleaner.clean(self._frames[at], self._outside[at]))
        return np.concatenate(self._clean[start:]) * np.float32(self._gain)

    def word(self) -> Samples:
        """The sound from the first strong frame to the last, with its soft edges."""
        strong = max(self.loudest * t.STRONG, min(self.backdrop.reach, self.loudest / 2))
        among = range(max(self._first - t.LATE, 0), self._last + 1)
        places = [at for at in among if self._frames[at].loudness >= strong] or [self._first]
        return self.sound()[
            max(places[0] - t.MARGIN_BEFORE, 0) * FRAME : (places[-1] + t.MARGIN_AFTER) * FRAME
        ]

    @property
    def _clouded(self) -> bool:
        return self.backdrop.din > self.loudest * t.CLOUDED

    @property
    def _distinct(self) -> float:
        """Anything louder than this is the same voice going on."""
        return min(self.backdrop.reach, self.loudest * t.RESUMES)

    def _goes_on(self, frame: Frame) -> bool:
        if frame.voice < t.VOICED or frame.level <= self._peak * t.FADED:
            return False
        if not self._among_others:
            drowned = self.near and self.backdrop.lively and self._soft > t.SOFT_SYLLABLE
            return frame.loudness > self.backdrop.floor * t.HOLDS and not drowned
        resumes = self._distinct if self.quiet >= t.GAP else 0.0
        return frame.loudness > max(self.backdrop.din * t.HOLDS, resumes)

    def _stands_out(self) -> bool:
        if not self.backdrop.known:  # then it is measured against its own gaps, and what followed it
            heard = [frame.loudness for frame in self._frames if frame.loudness]
            return self.loudest > float(np.quantile(heard or [0], t.GAPS_QUANTILE)) * t.OVER_ITS_GAPS
        return not self.backdrop.lively or self.loudest > self.backdrop.reach * t.PLAINLY

    def _spoken_already(self, lately: Sequence[Frame]) -> int:
        """For how many frames. Silero is late, and the first syllable need not be the one that stands out."""
        back = [frame.loudness for frame in reversed(lately[-t.LEAD_IN :])]
        over = [at for at, loudness in enumerate(back) if loudness > self.backdrop.reach]
        spoken = over[-1] + 1 if over and self._among_others else 1
        least = max(self.backdrop.din * t.HOLDS, back[0] * t.FADED)
        rising = takewhile(lambda loudness: loudness > least, back[spoken : spoken + t.LATE])
        return spoken + len(list(rising))

    def _without_players(self, before: Sequence[Frame]) -> list[Frame]:
        """The frames to filter against. A clatter or a word that has stopped must not be subtracted."""
        if self._among_others:
            frames = [frame for frame in before if frame.loudness <= self.backdrop.reach]
        else:
            steady = self.backdrop.floor * t.STEADY
            frames = [frame for frame in before if frame.loudness <= steady]
        return frames if len(frames) >= t.LEAST_BACKGROUND else []

    def _is_narrow(self) -> bool:
        return is_narrow(self._frames[: self._first + t.SETTLE])

    def _choose_treatment(self) -> None:
        audible = self._among_others and self._clouded
        filtered = bool(self._background) and (audible or self._floor > self._peak * t.AUDIBLE_NOISE)
        treatment = filtered, self._is_narrow()
        if treatment != self._treatment:
            noise: Power | None = mean_power(self._background) if filtered else None
            self._treatment, self._cleaner, self._clean = (
                treatment,
                Cleaner(noise, self._among_others, treatment[1]),
                [],
            )
