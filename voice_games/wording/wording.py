"""Facts to sentences: picks which wording of a line fits the moment."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from voice_games.games.questions import Fact
from voice_games.wording.books import USUAL, Book, Entry
from voice_games.wording.lines import Line
from voice_games.wording.template import Filler

Section = Literal["say", "ask"]
# again: asked once more, in full. offered: options follow one by one. watched: the host moved for somebody.
# companion: the companion moved.
Tone = Literal["", "again", "offered", "watched", "companion"]
_FAMILIAR = 4  # uses after which a line is said briefly
_FAMILIAR_TONE = 2


@dataclass
class Wording:
    """Varies the lines. It has its own random source, so rewording never changes a seeded game."""

    chance: random.Random
    calm: bool = False
    pronounce: Mapping[str, str] = field(default_factory=dict)  # by case-folded name
    _uses: Counter[tuple[int, Tone]] = field(default_factory=Counter)
    _last: dict[int, str] = field(default_factory=dict)

    def pick(self, entry: Entry, tone: Tone) -> str:
        if tone in ("watched", "companion") and not {tone, "watched"} & entry.keys():
            tone = ""
        # Each tone is counted apart, so that a line is shortened only after it was heard in full.
        uses, in_tone = self._uses[id(entry), ""], self._uses[id(entry), tone]
        self._uses[id(entry), tone] += 1
        fitting = {
            f"{tone}-brief": in_tone >= _FAMILIAR_TONE,
            tone: True,
            "watched": tone in ("watched", "companion"),
            "calm-first": self.calm and uses == 0,
            "calm": self.calm,
            "first": uses == 0,
            "brief": uses >= _FAMILIAR,
            USUAL: True,
        }
        texts = next(entry[occasion] for occasion, fits in fitting.items() if fits and occasion in entry)
        text = self.chance.choice([text for text in texts if text != self._last.get(id(entry))] or texts)
        self._last[id(entry)] = text
        return text


@dataclass(frozen=True)
class Script:
    """The wording of one game, for one table of players."""

    wording: Wording
    books: Sequence[Book]  # searched in order; the last is the host's
    names: Mapping[str, str]
    _quoted: dict[str, tuple[Line, ...]] = field(default_factory=dict, init=False, compare=False)

    def tell(self, fact: Fact, tone: Tone = "", section: Section = "say") -> tuple[Line, ...]:
        return self._fill(self.wording.pick(self._entry(section, fact.key, tone), tone), fact)

    def quote(self, fact: Fact) -> tuple[Line, ...]:
        """A line's first wording, which can be known ahead and counts as no use."""
        if (key := repr(fact)) not in self._quoted:  # the same few are wanted on every turn
            self._quoted[key] = self._fill(self._entry("say", fact.key, "")[USUAL][0], fact)
        return self._quoted[key]

    def other_words(self, word: str) -> tuple[str, ...]:
        return self._other_words.get(word, ())

    @cached_property
    def _other_words(self) -> dict[str, tuple[str, ...]]:
        found: dict[str, tuple[str, ...]] = {}
        for word, others in (entry for book in self.books for entry in book.words.items()):
            found[word] = (*found.get(word, ()), *others)
        return found

    def _fill(self, text: str, fact: Fact) -> tuple[Line, ...]:
        return Filler(self.books, self.names).lines(text, fact.about, self.wording.pronounce)

    def _entry(self, section: Section, key: str, tone: Tone) -> Entry:
        """The most specific entry for `a-b-c`, `a-b` or `a`; for a question, one with the tone."""
        parts = key.split("-")
        keys = ["-".join(parts[:length]) for length in range(len(parts), 0, -1)]
        entries: list[Entry] = [
            getattr(book, section)[key]
            for key in keys
            for book in self.books
            if key in getattr(book, section)
        ]
        if not entries:
            raise LookupError(f"no prompt file has [{section}] {key}")
        return next((entry for entry in entries if section == "ask" and tone in entry), entries[0])
