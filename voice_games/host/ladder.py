"""Turns any question into a run of questions that need only yes or no. It knows nothing hidden."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from voice_games.games.questions import PASS, Fact, Question, Style, fact

_FEW = 4  # so few are offered one by one


@dataclass(frozen=True)
class Offer:
    cue: Fact
    among: tuple[str, ...]


@dataclass(frozen=True)
class Ladder:
    question: Question
    groups: Mapping[str, Sequence[str]]
    left: tuple[str, ...]
    spare: tuple[str, ...] = ()  # the other half of the last split, in case a child groups things differently
    marked: tuple[str, ...] = ()  # for a secret, where every option is read whichever is picked
    rounds: int = 0

    @classmethod
    def of(cls, question: Question, groups: Mapping[str, Sequence[str]]) -> "Ladder":
        return cls(question, groups, question.choices)

    @property
    def offer(self) -> Offer:
        if not self.left:
            return Offer(fact("offer-pass"), (PASS,))
        if self._guessing and len(self.left) > _FEW:
            return self._split()
        return Offer(fact(f"offer-{self.question.cue.kind}", answer=self.left[0]), self.left[:1])

    def mark(self) -> "Ladder":
        return self if self.left[0] in self.marked else replace(self, marked=(*self.marked, self.left[0]))

    def reply(self, yes: bool) -> "Ladder | str":
        """The next rung, or the answer."""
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
        return replace(self, left=self.spare, spare=()) if self._guessing and self.left else self._again()

    @property
    def _guessing(self) -> bool:
        return self.question.style in (Style.GUESS, Style.RIDDLE)

    def _again(self) -> "Ladder":
        return Ladder(self.question, self.groups, self.question.choices, rounds=self.rounds + 1)

    def _split(self) -> Offer:
        offers = [
            Offer(fact("offer-group", group=name), among)
            for name, members in self.groups.items()
            if 1 < len(among := tuple(option for option in self.left if option in members)) < len(self.left)
        ]
        if offers:
            return min(offers, key=lambda offer: abs(2 * len(offer.among) - len(self.left)))
        some = self.left[: min(_FEW, len(self.left) // 2)]
        return Offer(fact("offer-list", among=some), some)
