"""One stretch of voice, measured against the room: where it begins and ends, and whether it stands out."""

from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from voice_games.audio.samples import FRAME, Samples
from voice_games.hearing import thresholds as t
from voice_games.hearing.cleaner import Cleaner
from voice_games.hearing.conditions import Conditions
from voice_games.hearing.detector import Frame
from voice_games.hearing.room import Backdrop


class Utterance:
    def __init__(self, history: Sequence[Frame], lead_in: int, backdrop: Backdrop, near: bool) -> None:
        """`history` ends at the onset, and its last `lead_in` frames belong to no earlier utterance."""
        self.backdrop = backdrop
        self.near = near or history[-1].loudness > backdrop.bar
        self._amid_talk = self.near and backdrop.talking
        spoken = self._spoken_already(history[-lead_in:])
        lead = history[-min(lead_in, max(t.LEAD_IN, spoken + t.LATE)) :]
        # A clatter, or a word that has stopped, must not be filtered against.
        loudest = backdrop.reach if self._amid_talk else backdrop.floor * t.STEADY
        room = [frame for frame in history[: -max(t.LATE, spoken)] if frame.loudness <= loudest]
        self._cleaner = Cleaner(lead, spoken, room, self._amid_talk)

        self.age = 0
        self.voiced = 1
        self.quiet = 0  # frames since the voice was last heard
        self._soft = 0  # and since it was last louder than the room can be
        self._last = len(self) - 1
        self.loudest = max(frame.loudness for frame in lead[-t.LATE :]) if self.near else 0.0
        self._earlier = 0.0  # the loudest moment before the present syllable
        self._voice = history[-1].voice
        self._after_a_pause = all(frame.voice < t.ONSET for frame in history[-t.KEPT_PAUSE : -1])

    def __len__(self) -> int:
        return len(self._cleaner.frames)

    @property
    def length(self) -> int:
        """From the first sound of the voice to its last."""
        return self._last - self._cleaner.first + 1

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
        return self._cleaner.floor > self._cleaner.peak * t.NOISY or self._talked_over

    @property
    def too_loud(self) -> bool:
        return self._cleaner.too_loud

    def conditions(self) -> Conditions:
        near = self.near and self._stands_out()
        return Conditions(
            self._voice,
            self.noisy,
            self._cleaner.narrow,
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
        distinct = frame.loudness > max(self._distinct, self.backdrop.din * t.HOLDS)
        self._soft = 0 if distinct else self._soft + 1
        if self._goes_on(frame):
            self.quiet = 0
            self.voiced += 1
            self.loudest = max(self.loudest, frame.loudness)
            self._voice = max(self._voice, frame.voice)
            self._last = len(self)
        else:
            self.quiet += 1
        self._cleaner.add(frame, self.quiet)
        self._earlier = max(self._earlier, self._cleaner.frames[-t.LATE].loudness)

    def sound(self, start: int = 0) -> Samples:
        """From that frame on, ready for the recogniser."""
        if start == 0:
            self._cleaner.begin_pass(self._talked_over)
        return self._cleaner.sound(start)

    def word(self) -> Samples:
        """The sound from the first strong frame to the last, with its soft edges."""
        strong = max(self.loudest * t.STRONG, min(self.backdrop.reach, self.loudest / 2))
        among = range(max(self._cleaner.first - t.LATE, 0), self._last + 1)
        places = [at for at in among if self._cleaner.frames[at].loudness >= strong] or [self._cleaner.first]
        start, end = max(places[0] - t.MARGIN_BEFORE, 0), places[-1] + t.MARGIN_AFTER
        return self.sound()[start * FRAME : end * FRAME]

    @property
    def _talked_over(self) -> bool:
        return self._amid_talk and self._clouded

    @property
    def _clouded(self) -> bool:
        return self.backdrop.din > self.loudest * t.CLOUDED

    @property
    def _distinct(self) -> float:
        """Anything louder than this is the same voice going on."""
        return min(self.backdrop.reach, self.loudest * t.RESUMES)

    def _goes_on(self, frame: Frame) -> bool:
        if frame.voice < t.VOICED or frame.level <= self._cleaner.peak * t.FADED:
            return False
        if not self._amid_talk:
            drowned = self.near and self.backdrop.lively and self._soft > t.SOFT_SYLLABLE
            return frame.loudness > self.backdrop.floor * t.HOLDS and not drowned
        resumes = self._distinct if self.quiet >= t.GAP else 0.0
        return frame.loudness > max(self.backdrop.din * t.HOLDS, resumes)

    def _stands_out(self) -> bool:
        if not self.backdrop.known:  # then it is measured against its own gaps, and what followed it
            heard = [frame.loudness for frame in self._cleaner.frames if frame.loudness]
            return self.loudest > float(np.quantile(heard or [0], t.GAPS_QUANTILE)) * t.OVER_ITS_GAPS
        return not self.backdrop.lively or self.loudest > self.backdrop.reach * t.PLAINLY

    def _spoken_already(self, lately: Sequence[Frame]) -> int:
        """For how many frames. Silero is late, and the first syllable need not be the one that stands out."""
        back = [frame.loudness for frame in reversed(lately[-t.LEAD_IN :])]
        over = [at for at, loudness in enumerate(back) if loudness > self.backdrop.reach]
        spoken = over[-1] + 1 if over and self._amid_talk else 1
        least = max(self.backdrop.din * t.HOLDS, back[0] * t.FADED)
        rising = takewhile(lambda loudness: loudness > least, back[spoken : spoken + t.LATE])
        return spoken + len(list(rising))
