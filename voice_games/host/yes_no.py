"""Turns any question into a run of questions that need only yes or no. It knows nothing hidden."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from voice_games.games.dice import Dice
from voice_games.games.questions import PASS, Fact, Question, Style, fact

_FEW = 4  # so few are offered one by one


@dataclass(frozen=True)
class Offer:
    cue: Fact
    among: tuple[str, ...]


@dataclass(frozen=True)
class YesNoSearch:
    question: Question
    groups: Sequence[Offer]
    left: tuple[str, ...]
    spare: tuple[str, ...] = ()  # the other half of the last split, in case a child groups things differently
    later: tuple[str, ...] = ()  # the unlikely ones
    marked: tuple[str, ...] = ()  # for a secret, where every option is read whichever is picked
    rounds: int = 0

    @classmethod
    def of(cls, question: Question, groups: Sequence[Offer]) -> "YesNoSearch":
        """What has been seen comes first, among enough others that the child must still remember."""
        others = [option for option in question.choices if option not in question.likely]
        decoys = Dice(0, stream=" ".join(question.likely)).shuffled(others)[
            : max(_FEW - len(question.likely), 0)
        ]
        first = (*question.likely, *decoys) if question.likely else question.choices
        return cls(question, groups, question.choices).starting_with(first)

    def starting_with(self, options: Sequence[str]) -> "YesNoSearch":
        left = tuple(option for option in self.question.choices if option in options)
        return replace(
            self, left=left, later=tuple(each for each in self.question.choices if each not in left)
        )

    @property
    def offer(self) -> Offer:
        if not self.left:
            return Offer(fact("offer-pass"), (PASS,))
        if self._guessing and len(self.left) > _FEW:
            return self._split()
        return Offer(fact(f"offer-{self.question.cue.kind}", answer=self.left[0]), self.left[:1])

    def mark(self) -> "YesNoSearch":
        return self if self.left[0] in self.marked else replace(self, marked=(*self.marked, self.left[0]))

    def reply(self, yes: bool) -> "YesNoSearch | str":
        """The search with its next offer, or else the answer."""
        among = self.offer.among
        rest = tuple(option for option in self.left if option not in among)
        if self.question.style is Style.SECRET:
            marked = (self.mark() if yes else self).marked
            if rest:
                return replace(self, left=rest, marked=marked)
            return ",".join(marked[: self.question.most]) or self._again()
        if len(among) > 1:
            return replace(self, left=among, spare=rest) if yes else replace(self, left=rest, spare=among)
        if yes:
            return among[0]
        if rest:
            return replace(self, left=rest)
        if not (self._guessing and self.left):
            return self._again()
        return (
            replace(self, left=self.spare, spare=())
            if self.spare
            else replace(self, left=self.later, later=())
        )

    @property
    def _guessing(self) -> bool:
        return self.question.style in (Style.GUESS, Style.RIDDLE)

    def _again(self) -> "YesNoSearch":
        return replace(YesNoSearch.of(self.question, self.groups), rounds=self.rounds + 1)

    def _split(self) -> Offer:
        offers = [
            Offer(group.cue, among)
            for group in self.groups
            if 1 < len(among := tuple(each for each in self.left if each in group.among)) < len(self.left) - 1
        ]
        if offers:
            return min(offers, key=lambda offer: abs(2 * len(offer.among) - len(self.left)))
        some = self.left[: min(_FEW, len(self.left) // 2)]
        return Offer(fact("offer-list", among=some), some)
