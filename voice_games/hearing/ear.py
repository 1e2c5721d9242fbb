"""Finds where an utterance begins and ends, and gives one verdict on it.

People leave about 200 ms between turns, which is no longer than the silence inside "tractor". So the ear
glances at the words in the first short gap, and ends the turn there only if they are a whole reply.
Otherwise the glance is thrown away, and the turn ends at a real pause. The wait for that pause is used
to hear doubtful words a second time.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from voice_games.hearing import grammar
from voice_games.hearing.detector import FRAME, Detector, Frame
from voice_games.hearing.judge import Judge, Judgement
from voice_games.hearing.recogniser import Decoder, Grammar, Recogniser, Samples, Transcript
from voice_games.hearing.utterance import Utterance
from voice_games.language.expectation import Expectation, Verdict
from voice_games.language.language import Language
from voice_games.language.matcher import CHATTER

_ONSET = 0.25  # Silero's probability
_FAINTEST = 0.001  # RMS

# Times are in frames of 10 ms.
_GLANCE, _GLANCE_IN_NOISE = 9, 18
_RECONSIDER = 25
_PAUSE = 45
_THINKING = 260
_SETTLE = 20  # decoding starts this late, when the voice's loudness is known
_RESUMED = 8  # less voice than this after an early verdict is only the release of a last consonant
_WENT_ON = 40  # more voice than this is more than the rest of a word
_BATCH = 10  # each call into Vosk has a cost of its own
_GLANCE_BUDGET = 450  # a wasted glance means decoding again, so a long speech gets only so many
_LONG, _LONGEST = 700, 1000  # endless talk is cut at the next gap, or failing that anywhere


@dataclass(frozen=True)
class Began:
    """Somebody has started to speak. Exactly one verdict follows."""


@dataclass
class _Turn:
    """How far the ear has got with the utterance under way."""

    utterance: Utterance
    decoded: int = 0  # frames that the decoder has had in this pass
    glanced: int = 0  # frames that glances have used up
    judgement: Judgement | None = None  # of the words so far
    transcripts: Sequence[Transcript] = ()  # behind that judgement
    told: Verdict | None = None  # an early verdict, which the speaker may yet add to
    voiced_when_told: int = 0
    owed: bool = True  # a Began awaits its verdict


class Ear:
    def __init__(self, recogniser: Recogniser, language: Language | None = None) -> None:
        self._language = language or Language.load()
        self._recogniser = recogniser
        self._detector = Detector()
        self._expectation = Expectation()
        self._judge = Judge(self._expectation, self._language)
        self._grammar: Grammar = ()
        self._decoder: Decoder | None = None  # only during a pass
        self._turn: _Turn | None = None
        self._unclaimed = 0  # the latest frames, which belong to no utterance

    def expect(self, expectation: Expectation) -> None:
        """Listen for something else. An utterance under way is judged against it, from its start."""
        if expectation == self._expectation:
            return
        self._expectation, self._judge = expectation, Judge(expectation, self._language)
        self._grammar, self._decoder = (), None
        if self._turn:
            self._turn.decoded, self._turn.judgement = 0, None

    def feed(self, samples: Samples) -> list[Began | Verdict]:
        """Hear any amount of 16 kHz mono sound."""
        return [event for frame in self._detector.frames(samples) if (event := self._step(frame))]

    def finish(self) -> list[Began | Verdict]:
        """The sound has ended, so judge what is left."""
        events = self.feed(np.zeros(4 * FRAME, np.float32))  # completes Silero's window
        if self._turn and self._turn.owed:
            events.append(self._tell(self._turn))
        self.reset()
        return events

    def reset(self) -> None:
        """Drop the utterance under way. It gets no verdict."""
        self._turn, self._decoder, self._unclaimed = None, None, 0

    def forget(self) -> None:
        """Drop all that has been learnt of the room and the players."""
        self.reset()
        self._detector = Detector()

    @property
    def hears_player(self) -> bool:
        """Whether a near voice is speaking now."""
        return self._turn is not None and self._turn.utterance.quiet < _GLANCE

    def _step(self, frame: Frame) -> Began | Verdict | None:
        self._unclaimed += 1
        turn = self._turn
        if turn is None:
            if frame.voice < _ONSET or frame.level < _FAINTEST:
                return None
            self._turn = _Turn(Utterance(list(self._detector.history), self._unclaimed))
            return Began()
        turn.utterance.add(frame)
        if turn.utterance.quiet == 0:
            turn.judgement, self._unclaimed = None, 0
        return self._listen(turn) if turn.owed else self._linger(turn)

    def _listen(self, turn: _Turn) -> Verdict | None:
        utterance = turn.utterance
        gap = _GLANCE_IN_NOISE if utterance.noisy else _GLANCE
        if len(utterance) >= (_LONG if utterance.quiet >= gap else _LONGEST):
            return self._end(turn)
        if utterance.quiet >= _PAUSE:
            thinking = self._study(turn).unfinished and utterance.quiet < _THINKING
            return None if thinking else self._end(turn)
        due = len(utterance) - turn.decoded >= _BATCH or utterance.quiet == gap // 2
        if due and utterance.age >= _SETTLE and turn.judgement is None:
            self._catch_up(turn)
        if utterance.quiet == gap and self._worth_a_glance(turn):
            judgement = self._look(turn)
            turn.glanced += _GLANCE_BUDGET if judgement.talk else len(utterance)
            if judgement.complete:
                return self._tell(turn)
        glanced_at = turn.judgement and not turn.judgement.talk
        if utterance.quiet == _RECONSIDER and glanced_at and self._study(turn).complete:
            return self._tell(turn)
        return None

    def _linger(self, turn: _Turn) -> Began | None:
        """After an early verdict, more speech is heard together with what came before it."""
        if turn.utterance.voiced - turn.voiced_when_told >= _RESUMED:
            turn.owed = True
            return Began()
        if turn.utterance.quiet >= _PAUSE:
            self._turn = None
        return None

    def _worth_a_glance(self, turn: _Turn) -> bool:
        return turn.glanced < _GLANCE_BUDGET and not self._judge.is_talk(self._catch_up(turn).so_far())

    def _catch_up(self, turn: _Turn) -> Decoder:
        if turn.decoded and turn.utterance.outgrown:
            self._decoder, turn.decoded = None, 0
        if self._decoder is None:
            self._decoder = self._fresh_decoder()
        if turn.decoded < len(turn.utterance):
            self._decoder.feed(turn.utterance.sound(turn.decoded))
            turn.decoded = len(turn.utterance)
        return self._decoder

    def _fresh_decoder(self) -> Decoder:
        self._grammar = self._grammar or grammar.weights(
            self._expectation, self._recogniser.knows, self._language
        )
        return self._recogniser.decoder(self._grammar)

    def _look(self, turn: _Turn) -> Judgement:
        if turn.judgement is None:
            decoder = self._catch_up(turn)
            turn.transcripts = decoder.finish()
            self._recogniser.give_back(self._grammar, decoder)
            turn.judgement = self._weigh(turn)
            self._decoder, turn.decoded = None, 0
        return turn.judgement

    def _study(self, turn: _Turn) -> Judgement:
        """A look, and where that leaves doubt, a second opinion."""
        if self._look(turn).doubtful:
            decoder = self._fresh_decoder()
            turn.judgement = self._weigh(turn, decoder.second_opinion(turn.utterance.sound(0)))
            self._recogniser.give_back(self._grammar, decoder)
        return self._look(turn)

    def _weigh(self, turn: _Turn, *more: Sequence[Transcript]) -> Judgement:
        return self._judge.weigh((turn.transcripts, *more), turn.utterance.voice, turn.utterance.noisy)

    def _tell(self, turn: _Turn) -> Verdict:
        judgement = self._look(turn)
        verdict = (judgement if judgement.complete else self._study(turn)).verdict
        if _is_news(verdict, turn):
            turn.told = verdict
        else:
            verdict = CHATTER
        turn.owed, turn.voiced_when_told = False, turn.utterance.voiced
        return verdict

    def _end(self, turn: _Turn) -> Verdict:
        self._turn = None
        return self._tell(turn)


def _is_news(verdict: Verdict, turn: _Turn) -> bool:
    """The rest of "croc...odile" or of "yes, please" is no second reply."""
    if turn.told is None:
        return True
    if verdict.outcome == "unsure":
        went_on = turn.utterance.voiced - turn.voiced_when_told >= _WENT_ON
        return went_on and verdict.answer != turn.told.answer
    return verdict != turn.told and (verdict.outcome == "accepted" or verdict.meaning == "several")
