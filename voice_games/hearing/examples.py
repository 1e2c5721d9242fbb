"""How each player says each word. It lives in memory, and goes when the program ends."""

from collections import defaultdict, deque
from collections.abc import Collection
from dataclasses import dataclass

from voice_games.hearing import thresholds as t
from voice_games.hearing.features import Imprint


@dataclass(frozen=True)
class Likeness:
    """What a player's examples of one answer say about an utterance."""

    evidence: float  # the log of how much likelier they make that answer
    own: bool  # the example is a sound of the player's own, in which the recogniser does not find the word


@dataclass(frozen=True)
class _Shelf:
    speaker: str | None
    answer: str
    own: bool  # kept apart, so that a parent's clear "yes" cannot push out the child's sound


class Examples:
    def __init__(self) -> None:
        self.learnt = 0
        self._shelves: dict[_Shelf, deque[Imprint]] = defaultdict(lambda: deque(maxlen=t.EXAMPLES_KEPT))

    def keep(self, speaker: str | None, answer: str, example: Imprint, own: bool) -> None:
        self._shelves[_Shelf(speaker, answer, own)].append(example)
        self.learnt += 1

    def has(self, speaker: str | None, answers: Collection[str], own: bool = False) -> bool:
        return any(shelf.own or not own for shelf in self._open_to(speaker, answers))

    def compare(self, speaker: str | None, answers: Collection[str], said: Imprint) -> dict[str, Likeness]:
        """An answer with no example is left out, and so neither gains nor loses."""
        distances = {
            shelf: min(said.distance(example) for example in self._shelves[shelf])
            for shelf in self._open_to(speaker, answers)
        }
        nearest_last = sorted(distances, key=distances.__getitem__, reverse=True)
        return {shelf.answer: Likeness(_evidence(distances[shelf]), shelf.own) for shelf in nearest_last}

    def _open_to(self, speaker: str | None, answers: Collection[str]) -> list[_Shelf]:
        """A question to the whole table may be answered by anybody."""
        return [
            shelf
            for shelf in self._shelves
            if shelf.answer in answers and (speaker is None or shelf.speaker in (speaker, None))
        ]


def _evidence(apart: float) -> float:
    return min(max((t.ALIKE - apart) / t.ALIKE_SCALE, t.MOST_UNLIKE), t.MOST_ALIKE)
