"""Finds where a player's utterance begins and ends, and gives one verdict on it.

People leave about 200 ms between turns, which is no longer than the silence inside "tractor". So the ear
glances at the words in the first short gap, and ends the turn there only if they are a whole reply.
Otherwise the glance is thrown away, and the turn ends at a real pause. The wait for that pause is used
to hear doubtful words a second time.

A voice that does not stand out from the room is only overheard. Nobody is told that it has begun, and it is
decoded only if it turns out to be a few words between two pauses, as a child's answer after a parent's is.
"""

from dataclasses import dataclass

import numpy as np

from voice_games.audio.samples import FRAME, Samples
from voice_games.hearing import thresholds as t
from voice_games.hearing.detector import Detector, Frame
from voice_games.hearing.examples import Examples
from voice_games.hearing.interpreter import Decoding, Interpreter
from voice_games.hearing.recogniser import Recogniser
from voice_games.hearing.room import Room
from voice_games.hearing.utterance import Utterance
from voice_games.understanding.expectation import Expectation, Verdict
from voice_games.understanding.language import Language
from voice_games.understanding.matcher import CHATTER


@dataclass(frozen=True)
class Began:
    """Somebody has started to speak. Exactly one verdict follows."""


Events = list[Began | Verdict]


@dataclass
class _Turn:
    """How far the ear has got with the utterance under way."""

    utterance: Utterance
    words: Interpreter
    owed: bool  # a Began awaits its verdict
    glanced: int = 0  # frames that glances have used up
    told: Verdict | None = None  # an early verdict, which the speaker may yet add to
    voiced_when_told: int = 0
    lesson: Interpreter | None = None  # behind that verdict; it is learnt from later, not to delay the reply


class Ear:
    def __init__(self, recogniser: Recogniser, language: Language, examples: Examples | None = None) -> None:
        self._models_folder = recogniser.models_folder
        self._decoding = Decoding(Expectation(), recogniser, language)
        self._detector, self._room, self._examples = (
            Detector(self._models_folder),
            Room(),
            examples or Examples(),
        )
        self._turn: _Turn | None = None
        self._unclaimed = 0  # the latest frames, which belong to no utterance

    @property
    def hears_player(self) -> bool:
        """Whether a near voice is speaking now."""
        turn = self._turn
        return turn is not None and turn.utterance.near and turn.utterance.quiet < t.GLANCE_IN_NOISE

    def expect(self, expectation: Expectation) -> None:
        """Listen for something else. An utterance under way is judged against it, from its start."""
        if expectation != self._decoding.expectation:
            self._decoding = Decoding(expectation, self._decoding.recogniser, self._decoding.language)
            if self._turn:
                self._turn.words = Interpreter(self._turn.utterance, self._decoding, self._examples)

    def feed(self, samples: Samples) -> Events:
        """Hear any amount of 16 kHz mono sound."""
        asked, resting = self._decoding.expectation, self._decoding.language.lexicon.resting
        frames = self._detector.frames(samples, dozing=asked.occasion in resting and not asked.any_sound)
        return [event for frame in frames for event in self._step(frame)]

    def finish(self) -> Events:
        """The sound has ended, so judge what is left."""
        events = self.feed(np.zeros(4 * FRAME, np.float32))  # completes Silero's window
        if self._turn and self._turn.owed:
            events.append(self._tell(self._turn))
        self.reset()
        return events

    def reset(self) -> None:
        """Drop the utterance under way. It gets no verdict."""
        self._close()
        self._unclaimed = 0

    def survey(self, samples: Samples) -> None:
        """Get to know the room in a recording, before hearing it."""
        self._room.survey(list(Detector(self._models_folder).frames(samples)))

    def forget(self) -> None:
        """Drop all that has been learnt of the room and the players."""
        self.reset()
        self._detector, self._room, self._examples = Detector(self._models_folder), Room(), Examples()

    def _step(self, frame: Frame) -> Events:
        self._room.note(frame)
        self._unclaimed += 1
        turn = self._turn
        if turn is None:
            return self._begin() if frame.voice >= t.ONSET and frame.level >= t.FAINTEST else []
        if turn.utterance.yields_to(frame):
            return self._begin(announced=turn.owed)
        turn.utterance.add(frame)
        if turn.utterance.quiet == 0:
            turn.words.judgement = None
            self._unclaimed = 0 if turn.utterance.near else self._unclaimed
        if not turn.utterance.near:
            return self._overhear(turn)
        return self._listen(turn) if turn.owed else self._linger(turn)

    def _begin(self, announced: bool = False) -> Events:
        """`announced`: it takes the place of a fainter voice, and of the verdict that was owed on that."""
        lead_in = t.LEAD_IN if self._turn else self._unclaimed
        utterance = Utterance(list(self._detector.history), lead_in, self._room.backdrop(), announced)
        self._turn = _Turn(utterance, Interpreter(utterance, self._decoding, self._examples), utterance.near)
        return [Began()] if utterance.near and not announced else []

    def _overhear(self, turn: _Turn) -> Events:
        utterance = turn.utterance
        if utterance.quiet < t.PAUSE and utterance.age < t.LONGEST_ASIDE + t.PAUSE:
            return []
        verdict = self._tell(turn) if utterance.is_aside else CHATTER
        self._close()
        return [] if verdict == CHATTER else [Began(), verdict]

    def _listen(self, turn: _Turn) -> Events:
        utterance, words = turn.utterance, turn.words
        gap = t.GLANCE_IN_NOISE if utterance.noisy else t.GLANCE
        if len(utterance) >= (t.LONG if utterance.quiet >= gap else t.LONGEST):
            verdict = self._tell(turn)
            self._close()
            return [verdict]
        if utterance.quiet >= t.PAUSE:
            thinking = words.study().unfinished and utterance.quiet < t.THINKING
            return [] if thinking else [self._tell(turn)]
        due = len(utterance) - words.decoded >= t.BATCH or utterance.quiet == gap // 2
        if due and utterance.age >= t.SETTLE and words.judgement is None:
            words.catch_up()
        if utterance.quiet == gap and turn.glanced < t.GLANCE_BUDGET and not words.is_talk():
            judgement = words.look()
            turn.glanced += t.GLANCE_BUDGET if judgement.talk else len(utterance)
            if judgement.complete:
                return [self._tell(turn)]
        glanced_at = words.judgement and not words.judgement.talk
        if utterance.quiet == t.RECONSIDER and glanced_at and words.study().complete:
            return [self._tell(turn)]
        return []

    def _linger(self, turn: _Turn) -> Events:
        """After an early verdict, more speech is heard together with what came before it."""
        if turn.utterance.voiced - turn.voiced_when_told >= t.RESUMED:
            turn.owed, turn.lesson = True, None
            return [Began()]
        if turn.utterance.quiet >= t.PAUSE:
            self._close()
        return []

    def _tell(self, turn: _Turn) -> Verdict:
        verdict = turn.words.verdict()
        if _is_news(verdict, turn):
            turn.told, turn.lesson = verdict, turn.words
        else:
            verdict = CHATTER
        turn.owed, turn.voiced_when_told = False, turn.utterance.voiced
        return verdict

    def _close(self) -> None:
        turn, self._turn = self._turn, None
        if turn is None or turn.told is None:
            return
        if turn.lesson:
            turn.lesson.learn()
        utterance = turn.utterance
        if turn.told.outcome == "accepted":
            self._room.answered(utterance.loudest)
        if turn.told.outcome != "ignored" or (utterance.near and utterance.length <= t.SHORT_REPLY):
            self._room.disown(utterance.age + t.LATE)


def _is_news(verdict: Verdict, turn: _Turn) -> bool:
    """The rest of "croc...odile" or of "yes, please" is no second reply."""
    if turn.told is None:
        return True
    if verdict.outcome == "unsure":
        went_on = turn.utterance.voiced - turn.voiced_when_told >= t.WENT_ON
        return went_on and verdict.answer != turn.told.answer
    return verdict != turn.told and (verdict.outcome == "accepted" or verdict.meaning == "several")
