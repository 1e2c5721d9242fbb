"""Finds where an utterance begins and ends, and gives one verdict on it."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from voice_games.hearing import grammar
from voice_games.hearing.detector import FRAME, Detector, Frame
from voice_games.hearing.judge import Judge, Judgement
from voice_games.hearing.recogniser import Decoder, Recogniser, Samples
from voice_games.language.expectation import Expectation, Verdict

_ONSET, _VOICED = 0.4, 0.25
# Times are in frames of 10 ms.
_LEAD_IN = 35
_GLANCE, _GLANCE_IN_NOISE = 9, 20
_PAUSE = 45
_THINKING = 250
_LONGEST = 900


@dataclass(frozen=True)
class Began:
    """Somebody has started to speak. Exactly one verdict follows."""


class Ear:
    def __init__(self, recogniser: Recogniser) -> None:
        self._recogniser = recogniser
        self._detector = Detector()
        self._recent: deque[Frame] = deque(maxlen=_LEAD_IN)
        self._decoder: Decoder | None = None
        self._sound: list[Samples] = []
        self._fed = self._quiet = 0
        self._peak = self._floor = 0.0
        self._noisy = False
        self._judgement: Judgement | None = None
        self._expectation = Expectation()
        self._judge = Judge(self._expectation)

    def expect(self, expectation: Expectation) -> None:
        if expectation != self._expectation:
            self._expectation, self._judge = expectation, Judge(expectation)
            self._decoder, self._judgement, self._fed = None, None, 0

    def feed(self, samples: Samples) -> list[Began | Verdict]:
        return [event for frame in self._detector.frames(samples) if (event := self._step(frame))]

    def finish(self) -> list[Began | Verdict]:
        events = self.feed(np.zeros(10 * FRAME, np.float32))
        return [*events, self._close()] if self._sound else events

    def reset(self) -> None:
        if self._decoder:
            self._decoder.abandon()
        self._sound, self._judgement, self._fed = [], None, 0
        self._recent.clear()

    def _step(self, frame: Frame) -> Began | Verdict | None:
        if not self._sound:
            self._recent.append(frame)
            self._floor = self._detector.floor if frame.voice >= _ONSET else 0.0
            if frame.voice < _ONSET or frame.level < 0.002:
                return None
            self._peak = max(each.level for each in self._recent)
            self._noisy = len(self._recent) == _LEAD_IN and self._floor > 0.004
            self._sound = [np.zeros(FRAME, np.float32)] * (_LEAD_IN - len(self._recent))
            self._sound += [each.clean if self._noisy else each.raw for each in self._recent]
            self._quiet = 0
            return Began()
        self._peak = max(self._peak, frame.level)
        if frame.voice >= _VOICED and frame.level > self._peak * 0.02:
            self._quiet, self._judgement = 0, None
        else:
            self._quiet += 1
        if self._quiet <= _PAUSE:
            self._sound.append(frame.clean if self._noisy else frame.raw)
        if len(self._sound) >= _LONGEST:
            return self._close()
        if self._judgement is None:
            decoder = self._catch_up()
            glance = self._quiet == (_GLANCE_IN_NOISE if self._noisy else _GLANCE)
            if self._quiet >= _PAUSE or (glance and not self._judge.is_chatter(decoder.so_far())):
                self._look()
        if self._judgement is None:
            return None
        wait = 0 if self._judgement.complete else _THINKING if self._judgement.unfinished else _PAUSE
        return self._close() if self._quiet >= wait else None

    def _catch_up(self) -> Decoder:
        if self._decoder is None:
            sentences = grammar.sentences(self._expectation, self._recogniser.knows)
            self._decoder = self._recogniser.decoder(sentences)
        if self._fed < len(self._sound):
            self._decoder.feed(np.concatenate(self._sound[self._fed :]))
            self._fed = len(self._sound)
        return self._decoder

    def _look(self) -> Judgement:
        self._judgement = self._judge.weigh(self._catch_up().finish())
        self._fed = 0
        return self._judgement

    def _close(self) -> Verdict:
        verdict = (self._judgement or self._look()).verdict
        self.reset()
        return verdict
