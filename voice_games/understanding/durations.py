"""Lengths of time in a line: "thirty five minutes", "an hour and a half", "1h30"."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

Words = tuple[str, ...]
_LONGEST = 9  # words
_HUGE = 1e9  # past any limit, but still a number that can be rounded


@dataclass(frozen=True)
class Durations:
    """The [minutes] table of sentences.toml."""

    units: Mapping[str, int]
    amounts: Mapping[str, float]
    fillers: list[str]
    plus: str
    usual: list[str]
    heard: list[str]

    def find(self, words: Words) -> Iterator[tuple[int, int, int]]:
        """The start, end and minutes of each. The "five minutes" in "thirty five minutes" is not one."""
        start = len(words) if self.units.keys().isdisjoint(words) else 0
        while start < len(words):
            ends = range(min(start + _LONGEST, len(words)), start, -1)
            end, minutes = next(((end, n) for end in ends if (n := self._minutes(words[start:end]))), (0, 0))
            if minutes and _number(words[start - 1 : start]) is None:
                yield start, end, round(minutes)
                if words[start] in self.fillers:  # the "a" of "a ten minute drive" may be the pattern's
                    yield start + 1, end, round(minutes)
            start = max(end, start + 1)

    def _minutes(self, words: Words) -> float | None:
        total, start, unit = 0.0, 0, 0
        for at, word in enumerate(words):
            if word in self.units:
                amount = self._amount(words[start + (unit > 0 and words[start] == self.plus) : at])
                if amount is None or 0 < unit <= self.units[word]:
                    return None
                unit, start = self.units[word], at + 1
                total += amount * unit
        if not unit or start == len(words):
            return total
        # What follows the last unit is a part of it ("and a half"), or else minutes ("one hour thirty").
        rest = self._amount(words[start + (words[start] == self.plus) :])
        if rest is None or words[-1] in self.fillers or (unit == 1 and rest >= 1):
            return None
        return total + (rest * unit if rest < 1 else rest)

    def _amount(self, words: Words) -> float | None:
        bare = tuple(word for word in words if word not in self.fillers)
        amount = self.amounts.get(" ".join(words)) or self.amounts.get(" ".join(bare)) or _number(bare)
        if amount is None and self.plus in bare:
            at = bare.index(self.plus)
            whole, part = _number(bare[:at]), self.amounts.get(" ".join(bare[at + 1 :]))
            return whole + part if whole and part else None
        return amount


def _number(words: Words) -> float | None:
    from text_to_num import text2num

    text = " ".join(words)
    with suppress(ValueError):
        return min(float(text), _HUGE) if text[:1].isdigit() else text2num(text, "en")
    return None
