"""The people in a line: seated players, new names, and lists such as "me and my brother"."""

from collections.abc import Iterator

from voice_games.understanding.expectation import UNNAMED, Expectation
from voice_games.understanding.language import Language
from voice_games.understanding.lexicon import Words
from voice_games.understanding.tokens import Line

LONGEST_NAME = 24  # letters


class People:
    def __init__(self, expectation: Expectation, language: Language) -> None:
        self._expectation, self._lexicon = expectation, language.lexicon
        self._names = language.first_names
        self._ruled_out = {self._names.alike(name) for name in expectation.not_names}
        self._kinds = {
            self._lexicon.words(word)[0]: kind
            for kind in ("speaker", "introducer", "one", "several", "joiner", "between")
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
        written = line.written.get(word, word) if line.written is not None else ""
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
            if line.written is None:
                if word in self._names and (alike := self._names.alike(word)) not in self._ruled_out:
                    yield end, alike[0]
                return
            written = line.written.get(word, word)
            fanciful = start > 0 and (word in self._lexicon.things or (written.istitle() and len(word) > 1))
            if word in self._lexicon.ordinary and not (word in self._names or fanciful):
                return
            if (part := self._as_typed(written)) is None:
                return
            parts.append(part)
            yield end, " ".join(parts)

    def opens_list(self, line: Line, at: int) -> bool:
        return self._kinds.get(line.words[at]) in ("speaker", "one") or bool(self.known(line, line.words[at]))

    def party(self, line: Line, start: int = 0, end: int | None = None) -> tuple[str, ...]:
        """Everybody listed, if these words are nothing but a list of people. Some may be `UNNAMED`."""
        numbers = self._lexicon.phrasebook.numbers
        words = line.words[start:end]
        kinds = [self._kinds.get(word, "number" if word in numbers else "name") for word in words]
        people: list[str] = []
        before, has_speaker = "", False
        for at, (word, kind) in enumerate(zip(words, kinds, strict=True)):
            following = kinds[at + 1 : at + 2]
            if kind == "name" and following == ["one"] and word.endswith(self._lexicon.possessive):
                continue  # "Leo's friend"
            if kind == "name":
                name = self.known(line, word) or self._unlisted(line, word, kinds[max(at - 1, 0) : at + 2])
                if name is None:
                    return ()
                # "My brother Sam", "I'm Mia" and "it's me, Mia" are one person each.
                alone = before == "speaker" and kinds.count("name") == 1 and "joiner" not in kinds
                if people[-1:] == [UNNAMED] and (before in ("one", "introducer") or alone):
                    people.pop()
                people.append(name)
            elif kind == "number":
                if following not in (["one"], ["several"]):
                    return ()
                people += [UNNAMED] * numbers[word]
            elif kind == "several" and before != "number":
                return ()
            elif kind == "one" and before not in ("number", "one"):
                people.append(UNNAMED)
            elif not has_speaker and (kind == "speaker" or (kind == "introducer" and "name" in kinds)):
                people.append(UNNAMED)
                has_speaker = True
            before = before if kind == "between" else kind
        return tuple(people)

    def _unlisted(self, line: Line, word: str, kinds_around: list[str]) -> str | None:
        """An unknown word is a name too, if it is typed beside "and"."""
        if line.written is None or "joiner" not in kinds_around or word in self._lexicon.ordinary:
            return None
        return self._as_typed(line.written.get(word, word))

    @staticmethod
    def _as_typed(written: str) -> str | None:
        if len(written) > LONGEST_NAME or not written[0].isalpha():
            return None
        return written.capitalize() if written.islower() or written.isupper() else written
