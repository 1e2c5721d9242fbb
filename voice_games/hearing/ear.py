"""Finds where a player's utterance begins and ends, and gives one verdict on it.

People leave about 200 ms between turns, which is no longer than the silence inside "tractor". So the ear
checks the words at the first short gap, and ends the turn there only if they are a whole reply.
Otherwise the turn ends at a real pause. The wait for that pause is used to decode doubtful words again.
A sentence is then heard once more, by Moonshine, and its verdict waits for that while listening goes on.

A voice that does not stand out from the room is only overheard. Nobody is told that it has begun, and it is
decoded only if it is an aside: a few words between two pauses, as a child's answer after a parent's is.
"""

from concurrent.futures import Executor, Future
from dataclasses import dataclass

import numpy as np

from voice_games.audio.samples import FRAME, Samples
from voice_games.hearing import lists, networks, sentences
from voice_games.hearing import thresholds as t
from voice_games.hearing.detector import Detector, Frame
from voice_games.hearing.examples import Examples
from voice_games.hearing.grammar import Decoding
from voice_games.hearing.interpreter import Interpreter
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
    verdict_due: bool  # a Began awaits its verdict
    checked: int = 0  # frames decoded by checks at short gaps
    second_hearing: Future[Verdict] | None = None  # of the words so far, as a sentence
    verdict: Verdict | None = None  # one that was given early, which the speaker may yet add to
    voiced_at_verdict: int = 0
    to_learn: Interpreter | None = None  # it is learnt from when the turn closes, not to delay the reply


class Ear:
    def __init__(
        self,
        recogniser: Recogniser,
        language: Language,
        examples: Examples | None = None,
        worker: Executor | None = None,
    ) -> None:
        """`worker` builds decoders and hears sentences again. With none, `feed` does both itself."""
        self._models_folder, self._worker = recogniser.models_folder, worker
        if worker:  # loading holds Python's lock, so it must not wait for the first sentence
            for network in (networks.ENCODER, networks.DECODER):
                networks.session(self._models_folder, network)
        self._decoding = Decoding(Expectation(), recogniser, language)
        self._detector, self._room = Detector(self._models_folder), Room()
        self._examples = examples or Examples()
        self._turn: _Turn | None = None
        self._free_frames = 0  # how many of the latest frames belong to no utterance

    @property
    def hears_player(self) -> bool:
        """Whether a near voice is speaking now."""
        turn = self._turn
        return turn is not None and turn.utterance.near and turn.utterance.quiet < t.STILL_SPEAKING_FRAMES

    def expect(self, expectation: Expectation) -> None:
        """Listen for something else. An utterance under way is judged against it, from its start."""
        if expectation != self._decoding.expectation:
            self._decoding = Decoding(expectation, self._decoding.recogniser, self._decoding.language)
            if self._worker and expectation.answers:
                self._worker.submit(self._decoding.prepare)
            if self._turn:
                self._turn.words = Interpreter(self._turn.utterance, self._decoding, self._examples)
                self._turn.second_hearing = None

    def feed(self, samples: Samples) -> Events:
        """Hear any amount of 16 kHz mono sound."""
        asked, resting = self._decoding.expectation, self._decoding.language.lexicon.resting
        frames = self._detector.frames(samples, idle=asked.occasion in resting and not asked.any_sound)
        return [event for frame in frames for event in self._step(frame)]

    def finish(self) -> Events:
        """The sound has ended, so judge what is left."""
        events = self.feed(np.zeros(4 * FRAME, np.float32))  # completes Silero's window
        if self._turn and self._turn.verdict_due:
            events += self._end_turn(self._turn, wait=True)
        self.reset()
        return events

    def reset(self) -> None:
        """Drop the utterance under way. It gets no verdict."""
        self._close()
        self._free_frames = 0

    def survey(self, samples: Samples) -> None:
        """Measure the room in a recording, before hearing it."""
        self._room.survey(list(Detector(self._models_folder).frames(samples)))

    def forget(self) -> None:
        """Drop all that has been learnt of the room and the players."""
        self.reset()
        self._detector, self._room = Detector(self._models_folder), Room()
        self._examples.clear()

    def _step(self, frame: Frame) -> Events:
        self._room.note(frame)
        self._free_frames += 1
        turn = self._turn
        if turn is None:
            onset = frame.voice >= t.ONSET_PROBABILITY and frame.level >= t.FAINTEST_LEVEL
            return self._begin() if onset else []
        if turn.utterance.yields_to(frame):
            return self._begin(announced=turn.verdict_due)
        turn.utterance.add(frame)
        if turn.utterance.quiet == 0:
            turn.words.judgement = turn.second_hearing = None
            self._free_frames = 0 if turn.utterance.near else self._free_frames
        if not turn.utterance.near:
            return self._overhear(turn)
        return self._listen(turn) if turn.verdict_due else self._after_verdict(turn)

    def _begin(self, announced: bool = False) -> Events:
        """`announced`: a Began was sent for a fainter voice that this one replaces, so none is sent again."""
        lead_in = t.LEAD_IN_FRAMES if self._turn else self._free_frames
        utterance = Utterance(list(self._detector.history), lead_in, self._room.background(), announced)
        self._turn = _Turn(utterance, Interpreter(utterance, self._decoding, self._examples), utterance.near)
        return [Began()] if utterance.near and not announced else []

    def _overhear(self, turn: _Turn) -> Events:
        utterance = turn.utterance
        if utterance.quiet < t.PAUSE_FRAMES and utterance.age < t.ASIDE_FRAMES + t.PAUSE_FRAMES:
            return []
        verdict = self._give(turn, turn.words.verdict()) if utterance.is_aside else CHATTER
        self._close()
        return [] if verdict == CHATTER else [Began(), verdict]

    def _listen(self, turn: _Turn) -> Events:
        utterance, words = turn.utterance, turn.words
        if turn.second_hearing:
            return self._end_turn(turn)
        gap = t.NOISY_CHECK_FRAMES if utterance.noisy else t.CHECK_FRAMES
        longer = lists.LONGER_FACTOR if self._decoding.expectation.recital else 1
        if len(utterance) >= longer * (t.CUT_AT_GAP_FRAMES if utterance.quiet >= gap else t.CUT_FRAMES):
            verdict = self._give(turn, words.verdict())
            self._close()
            return [verdict]
        if utterance.quiet >= t.PAUSE_FRAMES:
            return [] if words.may_go_on() else self._end_turn(turn)
        due = len(utterance) - words.decoded >= t.BATCH_FRAMES or utterance.quiet == gap // 2
        if due and utterance.age >= t.SETTLE_FRAMES and words.judgement is None:
            words.catch_up()
        checking = utterance.quiet == gap - t.DECODING_FRAMES and turn.checked < t.CHECK_BUDGET_FRAMES
        if checking and not words.is_talk():
            turn.checked += t.CHECK_BUDGET_FRAMES if words.judge().talk else len(utterance)
        if utterance.quiet == gap and words.judgement and words.judgement.complete:
            return self._end_turn(turn)
        maybe_reply = words.judgement and not words.judgement.talk
        if utterance.quiet == t.RECONSIDER_FRAMES and maybe_reply and words.reconsider().complete:
            return self._end_turn(turn)
        return []

    def _after_verdict(self, turn: _Turn) -> Events:
        """After an early verdict, more speech is heard together with what came before it."""
        if turn.utterance.voiced - turn.voiced_at_verdict >= t.RESUMED_FRAMES:
            turn.verdict_due, turn.to_learn = True, None
            return [Began()]
        if turn.utterance.quiet >= t.PAUSE_FRAMES:
            self._close()
        return []

    def _end_turn(self, turn: _Turn, wait: bool = False) -> Events:
        """The verdict, or nothing while the worker is still at it."""
        if turn.second_hearing is None:
            words, utterance = turn.words, turn.utterance
            verdict, complete, asked = words.verdict(), words.judge().complete, self._decoding.expectation
            if not sentences.is_worth_checking(verdict, complete, words.transcripts, utterance, asked):
                return [self._give(turn, verdict)]
            check = sentences.Check(verdict, words.transcripts, utterance.sound(), self._decoding)
            if self._worker is None:
                return [self._give(turn, check.run())]
            turn.second_hearing = self._worker.submit(check.run)
        return [self._give(turn, turn.second_hearing.result())] if wait or turn.second_hearing.done() else []

    def _give(self, turn: _Turn, verdict: Verdict) -> Verdict:
        if _is_new_reply(verdict, turn):
            turn.verdict, turn.to_learn = verdict, turn.words
        else:
            verdict = CHATTER
        turn.verdict_due, turn.voiced_at_verdict = False, turn.utterance.voiced
        return verdict

    def _close(self) -> None:
        turn, self._turn = self._turn, None
        if turn is None or turn.verdict is None:
            return
        if turn.to_learn:
            turn.to_learn.learn()
        utterance = turn.utterance
        if turn.verdict.outcome == "accepted":
            self._room.note_player(utterance.loudest)
        if turn.verdict.outcome != "ignored" or (utterance.near and utterance.length <= t.SHORT_REPLY_FRAMES):
            self._room.drop_latest(utterance.age + t.LAG_FRAMES)


def _is_new_reply(verdict: Verdict, turn: _Turn) -> bool:
    """The rest of "croc...odile" or of "yes, please" is no second reply."""
    if turn.verdict is None:
        return True
    if verdict.outcome == "unsure":
        went_on = turn.utterance.voiced - turn.voiced_at_verdict >= t.NEW_WORD_FRAMES
        return went_on and verdict.answer != turn.verdict.answer
    return verdict != turn.verdict and (verdict.outcome == "accepted" or verdict.meaning == "several")
