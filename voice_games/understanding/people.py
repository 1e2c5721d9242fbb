"""The people in a line: seated players, new names, and lists such as "me and my brother"."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from voice_games.understanding.expectation import Expectation
from voice_games.understanding.language import Language
from voice_games.understanding.lexicon import Words

LONGEST_NAME = 24  # letters


@dataclass(frozen=True)
class Line:
    words: Words
    typed: Mapping[str, str] | None = None  # each word as it was written; None for speech


@dataclass(frozen=True)
class Party:
    count: int
    names: tuple[str, ...]


class People:
    def __init__(self, expectation: Expectation, language: Language) -> None:
        self._expectation, self._lexicon = expectation, language.lexicon
        self._names = language.first_names
        self._ruled_out = {self._names.alike(name) for name in expectation.not_names}
        self._kinds = {
            self._lexicon.words(word)[0]: kind
            for kind in ("speaker", "one", "several", "between")
            for word in self._lexicon.phrasebook.people[kind]
        }
        self.seated: dict[Words, str] = {}
        for piece, called in expectation.players.items():
            self.seated.update(dict.fromkeys(map(self._lexicon.words, (piece, *called)), piece))
        for piece, called in expectation.players.items():
            for name in (alike for each in called for alike in self._names.alike(each)):
                self.seated.setdefault(self._lexicon.words(name), piece)
        self.seated.pop((), None)

    def known(self, line: Line, word: str) -> str | None:
        """The name that a word is by itself. "Will" and "hope" are names only when one is asked for."""
        written = line.typed.get(word, word) if line.typed is not None else ""
        ordinary = word in self._lexicon.ordinary
        if word not in self._names:
            return self._as_typed(written) if written[:1].isupper() and not ordinary else None
        if ordinary and not (
            self._expectation.names or written[:1].isupper() or word in self._lexicon.family
        ):
            return None
        if written:
            return self._as_typed(written)
        alike = self._names.alike(word)
        return None if alike in self._ruled_out else alike[0]

    def announced(self, line: Line, start: int) -> Iterator[tuple[int, str]]:
        """Each name that may start here, and where it ends. Typed, it need not be in the list."""
        parts = []
        for end, word in enumerate(line.words[start : start + 2], start + 1):
            if line.typed is None:
                if word in self._names and (alike := self._names.alike(word)) not in self._ruled_out:
                    yield end, alike[0]
                return
            written = line.typed.get(word, word)
            fanciful = start > 0 and (word in self._lexicon.things or (written.istitle() and len(word) > 1))
            if word in self._lexicon.ordinary and not (word in self._names or fanciful):
                return
            if (part := self._as_typed(written)) is None:
                return
            parts.append(part)
            yield end, " ".join(parts)

    def party(self, line: Line, start: int = 0, end: int | None = None) -> Party | None:
        """Who is listed, if these words are nothing but a list of people."""
        numbers = self._lexicon.phrasebook.numbers
        words = line.words[start:end]
        count, names, before = 0, [], ""
        for at, word in enumerate(words):
            kind = self._kinds.get(word, "number" if word in numbers else "name")
            following = self._kinds.get(words[at + 1]) if at + 1 < len(words) else None
            if kind == "name":
                if (name := self.known(line, word) or self._listed(line, words, at)) is None:
                    return None
                names.append(name)
                count += before not in ("one", "speaker")  # "my brother Sam", "I am Mia"
            elif kind == "number":
                if following not in ("one", "several"):
                    return None
                count += numbers[word]
            elif kind == "several" and before != "number":
                return None
            elif kind == "speaker":
                count += not any(self._kinds.get(earlier) == kind for earlier in words[:at])
            elif kind == "one":
                count += before not in ("number", "one")
            if kind != "between" or word in self._lexicon.joiners:
                before = kind
        return Party(count, tuple(names)) if count else None

    def _listed(self, line: Line, words: Words, at: int) -> str | None:
        """Typed beside "and", an unknown word is a name too."""
        beside = {*words[max(at - 1, 0) : at + 2]} & self._lexicon.joiners
        if line.typed is None or not beside or words[at] in self._lexicon.ordinary:
            return None
        return self._as_typed(line.typed.get(words[at], words[at]))

    @staticmethod
    def _as_typed(written: str) -> str | None:
        if len(written) > LONGEST_NAME or not written[0].isalpha():
            return None
        return written.capitalize() if written.islower() or written.isupper() else written
