"""The sound of one utterance, made ready for the recogniser. It is held only until the turn ends."""

from collections.abc import Sequence
from statistics import median

import numpy as np

from voice_games.audio.samples import FRAME, Samples
from voice_games.hearing import thresholds as t
from voice_games.hearing.cleaner import Cleaner, is_narrow, mean_power
from voice_games.hearing.detector import WINDOW, Frame

_NOTHING = Frame(np.zeros(FRAME, np.float32), np.zeros(WINDOW // 2 + 1, np.complex64), 0.0, 0.0, 0.0)


class Take:
    def __init__(self, lead: Sequence[Frame], spoken: int, room: Sequence[Frame], among_others: bool) -> None:
        """The last `spoken` frames of `lead` are the voice's first. `room` is what to filter against."""
        self.frames = [_NOTHING] * (t.LEAD_IN - len(lead)) + list(lead)
        self.first = len(self.frames) - spoken
        self.peak = max(frame.level for frame in lead[-t.LATE :])
        self._room = room if len(room) >= t.LEAST_BACKGROUND else []
        self.floor = median(frame.level for frame in self._room) if self._room else 0.0
        self._among_others = among_others
        self._outside = [at < self.first - t.MARGIN_BEFORE for at in range(len(self.frames))]
        self._treatment = False, False  # filtered, and widened
        self._cleaner = Cleaner(None, False, False)
        self._clean: list[Samples] = []
        self._gain = 1.0

    @property
    def narrow(self) -> bool:
        return is_narrow(self.frames[: self.first + t.SETTLE])

    @property
    def outgrown(self) -> bool:
        """Whether the voice has become far louder than it was when this pass began."""
        return self.peak * self._gain > t.OUTGROWN * t.BEST_LEVEL

    def add(self, frame: Frame, quiet: int) -> None:
        """`quiet` is how many frames have passed since the voice was last heard."""
        if not quiet:
            self.peak = max(self.peak, frame.level)
        if quiet <= t.KEPT_PAUSE:
            self.frames.append(frame)
            self._outside.append(quiet > t.MARGIN_AFTER)

    def begin_pass(self, talked_over: bool) -> None:
        """Gain and filter are fixed for a pass of the recogniser, so that words keep their shape."""
        self._gain = min(t.BEST_LEVEL / self.peak, t.MOST_GAIN)
        filtered = bool(self._room) and (talked_over or self.floor > self.peak * t.AUDIBLE_NOISE)
        narrow = self.narrow
        if (filtered, narrow) != self._treatment:
            self._treatment, self._clean = (filtered, narrow), []
            self._cleaner = Cleaner(mean_power(self._room) if filtered else None, self._among_others, narrow)

    def sound(self, start: int) -> Samples:
        for at in range(len(self._clean), len(self.frames)):
            self._clean.append(self._cleaner.clean(self.frames[at], self._outside[at]))
        return np.concatenate(self._clean[start:]) * np.float32(self._gain)
