"""One stretch of voice, measured against the room: where it begins and ends, and whether it stands out."""

from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from voice_games.audio.samples import FRAME, Samples
from voice_games.hearing import thresholds as t
from voice_games.hearing.cleaner import Cleaner
from voice_games.hearing.conditions import Conditions
from voice_games.hearing.detector import Frame
from voice_games.hearing.room import Background


class Utterance:
    def __init__(self, history: Sequence[Frame], lead_in: int, background: Background, near: bool) -> None:
        """`history` ends at the onset, and its last `lead_in` frames belong to no earlier utterance."""
        self.background = background
        self.near = near or history[-1].loudness > background.near_above
        self._amid_talk = self.near and background.talking
        spoken = self._spoken_already(history[-lead_in:])
        lead = history[-min(lead_in, max(t.LEAD_IN_FRAMES, spoken + t.LAG_FRAMES)) :]
        # A clatter, or a word that has stopped, must not be filtered against.
        loudest = background.ceiling if self._amid_talk else background.floor * t.CLATTER_RATIO
        room = [frame for frame in history[: -max(t.LAG_FRAMES, spoken)] if frame.loudness <= loudest]
        self.cleaner = Cleaner(lead, spoken, room, self._amid_talk)

        self.age = 0  # frames since the onset
        self.voiced = 1  # frames with the voice in them
        self.quiet = 0  # frames since the voice was last heard
        self._soft = 0  # frames since it was last louder than the room can be
        self._last = len(self) - 1
        self.loudest = max(frame.loudness for frame in lead[-t.LAG_FRAMES :]) if self.near else 0.0
        self._earlier = 0.0  # the loudest moment before the present syllable
        self._voice = history[-1].voice
        before = history[-t.BEFORE_ASIDE_FRAMES : -1]
        self._after_a_pause = all(frame.voice < t.ONSET_PROBABILITY for frame in before)

    def __len__(self) -> int:
        return len(self.cleaner.frames)

    @property
    def length(self) -> int:
        """In frames, from the first sound of the voice to its last."""
        return self._last - self.cleaner.first + 1

    @property
    def is_one_word(self) -> bool:
        return t.SHORTEST_WORD_FRAMES <= self.length <= t.LONGEST_WORD_FRAMES

    @property
    def is_aside(self) -> bool:
        """Whether a voice that did not stand out may still be a player's: a few words between two pauses."""
        alone = self._after_a_pause and self.quiet >= t.PAUSE_FRAMES
        return alone and self.loudest > max(self.background.distant, self.background.floor * t.ASIDE_RATIO)

    @property
    def noisy(self) -> bool:
        return self.cleaner.floor > self.cleaner.peak * t.NOISY_RATIO or self._talked_over

    def conditions(self) -> Conditions:
        near = self.near and self._stands_out()
        return Conditions(
            self._voice,
            self.noisy,
            self.cleaner.narrow,
            near,
            surely_near=near and self.background.known,
            masked=self._masked,
            brief=self.length <= t.ATTEMPT_FRAMES,
            blip=self.length < t.BLIP_FRAMES,
        )

    def yields_to(self, frame: Frame) -> bool:
        """Whether this frame begins a nearer voice, so that the utterance so far was only background."""
        if frame.voice < t.ONSET_PROBABILITY:
            return False
        if not self.near:
            return frame.loudness > self.background.near_above
        out_of_quiet = self.background.known and not self.background.varying and self.age < t.NEW_VOICE_FRAMES
        jump = t.NEW_VOICE_RATIO if out_of_quiet else t.TAKEOVER_RATIO
        return self.voiced >= t.TAKEOVER_FRAMES and frame.loudness > self._earlier * jump

    def add(self, frame: Frame) -> None:
        self.age += 1
        distinct = frame.loudness > max(self._same_voice_above, self.background.high * t.GOES_ON_RATIO)
        self._soft = 0 if distinct else self._soft + 1
        if self._goes_on(frame):
            self.quiet = 0
            self.voiced += 1
            self.loudest = max(self.loudest, frame.loudness)
            self._voice = max(self._voice, frame.voice)
            self._last = len(self)
        else:
            self.quiet += 1
        self.cleaner.add(frame, self.quiet)
        self._earlier = max(self._earlier, self.cleaner.frames[-t.SYLLABLE_FRAMES].loudness)

    def sound(self, start: int = 0) -> Samples:
        """From that frame on, ready for the recogniser."""
        if start == 0:
            self.cleaner.begin_pass(self._talked_over)
        return self.cleaner.sound(start)

    def word(self) -> Samples:
        """The sound from the first strong frame to the last, with its soft edges."""
        strong = max(self.loudest * t.WORD_EDGE_RATIO, min(self.background.ceiling, self.loudest / 2))
        among = range(max(self.cleaner.first - t.LAG_FRAMES, 0), self._last + 1)
        places = [at for at in among if self.cleaner.frames[at].loudness >= strong] or [self.cleaner.first]
        start, end = max(places[0] - t.MARGIN_FRAMES, 0), places[-1] + t.MARGIN_FRAMES
        return self.sound()[start * FRAME : end * FRAME]

    @property
    def _talked_over(self) -> bool:
        return self._amid_talk and self._masked

    @property
    def _masked(self) -> bool:
        return self.background.high > self.loudest * t.MASKED_RATIO

    @property
    def _same_voice_above(self) -> float:
        return min(self.background.ceiling, self.loudest * t.RESUME_RATIO)

    def _goes_on(self, frame: Frame) -> bool:
        if frame.voice < t.VOICED_PROBABILITY or frame.level <= self.cleaner.peak * t.FADED_RATIO:
            return False
        if not self._amid_talk:
            drowned = self.near and self.background.varying and self._soft > t.MASKED_FRAMES
            # Silero lingers after a word, and meanwhile each swell of a steady noise would prolong it.
            swell = 0.0 if self.background.varying else self.background.high
            return frame.loudness > max(self.background.floor * t.GOES_ON_RATIO, swell) and not drowned
        resumes = self._same_voice_above if self.quiet >= t.GAP_FRAMES else 0.0
        return frame.loudness > max(self.background.high * t.GOES_ON_RATIO, resumes)

    def _stands_out(self) -> bool:
        if not self.background.known:  # then it is measured against its own gaps, and what followed it
            heard = [frame.loudness for frame in self.cleaner.frames if frame.loudness]
            return self.loudest > float(np.quantile(heard or [0], t.GAPS_QUANTILE)) * t.GAPS_RATIO
        return not self.background.varying or self.loudest > self.background.ceiling * t.SURELY_NEAR_RATIO

    def _spoken_already(self, lately: Sequence[Frame]) -> int:
        """How many frames were spoken before the onset: Silero is late, and a word may begin softly."""
        back = [frame.loudness for frame in reversed(lately[-t.LEAD_IN_FRAMES :])]
        over = [at for at, loudness in enumerate(back) if loudness > self.background.ceiling]
        spoken = over[-1] + 1 if over and self._amid_talk else 1
        least = max(self.background.high * t.GOES_ON_RATIO, back[0] * t.FADED_RATIO)
        rising = takewhile(lambda loudness: loudness > least, back[spoken : spoken + t.LAG_FRAMES])
        return spoken + len(list(rising))
