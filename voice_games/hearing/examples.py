"""The examples of how each player says each word."""

from collections import Counter
from collections.abc import Collection, Iterable

from msgspec.structs import replace

from voice_games.hearing import thresholds as t
from voice_games.storage.voices import Example


class Examples:
    """`kept` is only ever replaced whole, so that another thread may read it, or clear it."""

    def __init__(self, kept: tuple[Example, ...] = ()) -> None:
        self.kept = kept  # the oldest first
        self._relied_on: Example | None = None

    @property
    def teachers(self) -> frozenset[str]:
        """The players who have been through a warm-up, as far as their second word."""
        words = {(each.speaker, each.answer) for each in self.kept if each.taught}
        return frozenset(
            name for name, count in Counter(name for name, _ in words).items() if name and count > 1
        )

    def keep(self, example: Example) -> None:
        self.kept = latest((*self.kept, example))

    def clear(self) -> None:
        self.kept, self._relied_on = (), None

    def of(self, speaker: str | None, answers: Collection[str]) -> list[Example]:
        """A question to the whole table may be answered by anybody."""
        return [each for each in self.kept if each.answer in answers and speaker in (None, each.speaker)]

    def review(self, rejected: bool, relied_on: Example | None) -> None:
        """Note a reply: whether it turns down the one before, and the example that it owes its meaning to.

        An example that keeps misleading the ear was mislearnt, and is dropped.
        """
        last, self._relied_on = self._relied_on, relied_on
        if last and (rejected or last.rejections):
            reviewed = replace(last, rejections=last.rejections + 1 if rejected else 0)
            kept = (reviewed if each == last else each for each in self.kept)
            self.kept = tuple(each for each in kept if each.rejections < t.MOST_REJECTIONS)


def latest(examples: Iterable[Example]) -> tuple[Example, ...]:
    """Taught ones are counted apart, so that a parent's clear "yes" cannot push out the child's sound."""
    seen: Counter[object] = Counter()
    kept = []
    for each in reversed(list(dict.fromkeys(examples))):
        seen[word := (each.speaker, each.answer, each.taught)] += 1
        if seen[word] <= t.EXAMPLES_KEPT:
            kept.append(each)
    surplus = set(sorted(kept, key=lambda each: not each.taught)[t.MOST_EXAMPLES :])
    return tuple(each for each in reversed(kept) if each not in surplus)
