"""Hears one utterance as a reply to one question: a first pass, a second opinion, the player's examples."""

from collections.abc import Sequence
from dataclasses import replace

from voice_games.hearing import lists, names
from voice_games.hearing import thresholds as t
from voice_games.hearing.examples import Examples
from voice_games.hearing.grammar import Decoding
from voice_games.hearing.judge import Evidence, Judgement
from voice_games.hearing.likeness import Likeness, compare, features
from voice_games.hearing.recogniser import Decoder, Transcript
from voice_games.hearing.utterance import Utterance
from voice_games.hearing.votes import cast
from voice_games.storage.voices import Example, Features
from voice_games.understanding.expectation import Verdict
from voice_games.understanding.matcher import CHATTER, MISS


class Interpreter:
    def __init__(self, utterance: Utterance, decoding: Decoding, examples: Examples) -> None:
        self.judgement: Judgement | None = None  # of the words so far
        self.decoded = 0  # frames that the decoder has had in this pass
        self._utterance, self._decoding, self._examples = utterance, decoding, examples
        self._decoder: Decoder | None = None  # only during a pass
        self.transcripts: Sequence[Transcript] = ()
        self._likenesses: dict[str, Likeness] = {}
        self._second: Sequence[Transcript] | None = None
        self._shortlisted: Sequence[Transcript] | None = None
        self._final: Judgement | None = None

    def catch_up(self) -> Decoder:
        if self._decoder is None or self._utterance.cleaner.too_loud:
            self._decoder, self.decoded = self._decoding.recogniser.decoder(self._decoding.grammar), 0
        if self.decoded < len(self._utterance):
            self._decoder.feed(self._utterance.sound(self.decoded))
            self.decoded = len(self._utterance)
        return self._decoder

    def is_talk(self) -> bool:
        return self._decoding.judge.is_talk(self.catch_up().so_far())

    def judge(self) -> Judgement:
        """End the pass, and judge the words so far."""
        if self.judgement is None:
            decoder = self.catch_up()
            self.transcripts, self._likenesses = decoder.finish(), {}
            self._second = self._shortlisted = None
            self._decoding.recogniser.give_back(self._decoding.grammar, decoder)
            self._decoder, self.decoded = None, 0
            self.judgement = self._weigh()
            if examples := self._helpful_examples(self.judgement):
                self._likenesses = compare(self._features(), examples)
                self.judgement = self._weigh()
        return self.judgement

    def reconsider(self) -> Judgement:
        """Judge the words so far, and decode them again if that leaves doubt."""
        if self.judge().doubtful:
            self._second = self._decoding.second_opinion(self._utterance.sound())
            self.judgement = self._weigh()
        if self.judge().obscure and self._shortlisted is None and self._decoding.shortlist:
            self._shortlisted = self._decoding.shortlisted(self._utterance.sound())
            self.judgement = self._weigh()
        return self.judge()

    def may_go_on(self) -> bool:
        """Whether the speaker, who has paused, should still be waited for."""
        judgement, quiet = self.reconsider(), self._utterance.quiet
        if judgement.unfinished:
            return quiet < t.THINKING_FRAMES
        awaited = lists.awaits_new_thing(judgement.verdict, self._decoding.expectation)
        return awaited and quiet < lists.NEW_THING_FRAMES

    def verdict(self) -> Verdict:
        self._final = self.judge() if self.judge().complete else self.reconsider()
        verdict = self._final.verdict
        verdict = names.second_pass(verdict, self.transcripts, self._utterance.sound, self._decoding)
        return replace(verdict, near=self._utterance.conditions().surely_near)

    def learn(self) -> None:
        """Keep the utterance as an example, if its meaning is known and it was no secret."""
        asked, judgement = self._decoding.expectation, self._final
        if judgement is None or judgement.verdict == CHATTER:
            return
        verdict = judgement.verdict
        answer = verdict.answer if verdict.meaning == "answer" and not asked.secret else None
        said = next((transcript.text for transcript in self.transcripts), "")
        # Only the recogniser's own best guess counts, or the examples would teach themselves.
        recognised = said in map(str.casefold, asked.answers.get(answer or "", ()))
        likeness = None if recognised else self._likenesses.get(answer or "")
        rejected = verdict.answer == "undo" or (verdict.answer, asked.occasion) == ("no", "confirm")
        self._examples.review(rejected, likeness.nearest if likeness and likeness.evidence > 0 else None)
        if asked.secret or not self._utterance.is_one_word:
            return
        if asked.teaches and asked.any_sound:
            if (verdict.outcome, verdict.meaning) == ("accepted", "answer"):
                own = judgement.recognised != asked.teaches
                self._examples.keep(Example(asked.speaker, asked.teaches, self._features(), True, own))
        # Unasked, a child may say anything, and that must not come to stand for the picture.
        elif asked.teaches and (verdict == MISS or answer == asked.teaches):
            self._examples.keep(Example(asked.speaker, asked.teaches, self._features()))
        elif asked.speaker and answer and recognised and judgement.complete:
            self._examples.keep(Example(asked.speaker, answer, self._features()))

    def _helpful_examples(self, judgement: Judgement) -> list[Example]:
        """Comparing takes time, so a clear word is compared only where it may be a player's own sound."""
        asked = self._decoding.expectation
        if asked.any_sound or self._utterance.length > t.LONGEST_WORD_FRAMES:
            return []
        examples = self._examples.of(asked.speaker, asked.answers)
        return examples if not judgement.complete or any(each.own for each in examples) else []

    def _features(self) -> Features:
        return features(self._utterance.word(), self._decoding.recogniser.models_folder)

    def _weigh(self) -> Judgement:
        opinions = [self.transcripts] if self._second is None else [self.transcripts, self._second]
        judge, conditions = self._decoding.judge, self._utterance.conditions()
        usual = judge.weigh(Evidence(opinions, conditions, self._likenesses, self._shortlisted))
        if not (asked := self._decoding.expectation).left:
            return usual
        judgement = lists.weigh(usual, cast(opinions, judge.read), asked, conditions.near)
        return judgement if self._second is None else replace(judgement, doubtful=False)
