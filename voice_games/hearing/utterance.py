"""The sound of one utterance, made ready for the recogniser. It is held in memory only until its verdict."""

from collections.abc import Sequence
from statistics import median

import numpy as np

from voice_games.hearing.denoiser import Denoiser
from voice_games.hearing.detector import FRAME, VOICED, Frame
from voice_games.hearing.recogniser import Samples

# Times are in frames of 10 ms.
_LEAD_IN = 45  # Silero notices a voice late, and the recogniser needs to hear the room first
_LATE = 25  # how much of the lead-in may already be speech
_KEPT_PAUSE = 35

_FADED = 0.02  # of the loudest frame
_NOISY = 0.1  # the background, as a share of the loudest frame
_AUDIBLE_NOISE = 0.05  # below this, filtering does more harm than good
_BEST_LEVEL = 0.2  # the model does not normalise loudness, and hears faint speech worse
_MOST_GAIN = 10.0


class Utterance:
    def __init__(self, history: Sequence[Frame], lead_in: int) -> None:
        """`history` ends at the onset, and its last `lead_in` frames belong to no earlier utterance."""
        background = [frame for frame in history[:-_LATE] if frame.voice < VOICED]
        lead = history[-min(lead_in, _LEAD_IN) :]
        self.quiet = 0  # frames since the voice was last heard
        self.voiced = 1
        self.age = 0
        self.voice = history[-1].voice  # how sure Silero has been
        self._peak = max(frame.level for frame in lead[-_LATE:])
        self._denoiser = Denoiser.after(background)
        self._floor = median(frame.level for frame in background) if self._denoiser else 0.0
        self._gain = 1.0
        self._raw: list[Samples] = [np.zeros(FRAME, np.float32)] * (_LEAD_IN - len(lead))
        self._clean = self._raw.copy()
        self._sound = self._raw
        for frame in lead:
            self._keep(frame)

    def __len__(self) -> int:
        return len(self._raw)

    @property
    def noisy(self) -> bool:
        """Whether the background can hide the soft parts of a word."""
        return self._floor > self._peak * _NOISY

    @property
    def outgrown(self) -> bool:
        """Whether the voice has become far louder than it was when this pass began."""
        return self._peak * self._gain > 3 * _BEST_LEVEL

    def add(self, frame: Frame) -> None:
        self.age += 1
        if frame.voice >= VOICED and frame.level > self._peak * _FADED:
            self.quiet = 0
            self.voiced += 1
            self.voice = max(self.voice, frame.voice)
            self._peak = max(self._peak, frame.level)
        else:
            self.quiet += 1
        if self.quiet <= _KEPT_PAUSE:
            self._keep(frame)

    def sound(self, start: int) -> Samples:
        """From that frame on. Gain and filter are fixed for a pass, so that words keep their shape."""
        if start == 0:
            self._gain = min(_BEST_LEVEL / self._peak, _MOST_GAIN)
            self._sound = self._clean if self._floor > self._peak * _AUDIBLE_NOISE else self._raw
        return np.concatenate(self._sound[start:]) * np.float32(self._gain)

    def _keep(self, frame: Frame) -> None:
        self._raw.append(frame.samples)
        if self._denoiser:
            self._clean.append(self._denoiser.clean(frame.samples))
