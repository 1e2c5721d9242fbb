"""Fills in one wording, such as "(chime) That's {count:bone} for {player}!".

Round brackets hold a sound, as in "(dig)"; one of a family of sounds, as in "(noise:owl)" or
"(noise:{picture})"; or a change of voice, "(buddy)" or "(host)".
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from voice_games.games.questions import Value
from voice_games.wording.books import Book
from voice_games.wording.lines import BUDDY, HOST, Line
from voice_games.wording.pronouncing import speakable

PLAYER_FIELDS = frozenset({"player", "players", "other", "others"})
BY = "_by"  # ends a field for whoever made a choice in a story: a piece, a name, or nobody
_JOINERS = ("and", "or")
_ANY = "*"
_MARK = re.compile(r"\((\w+(?::\w+|:\{\w+\})?)\)")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_FIELD = re.compile(r"\{(\w+)(?::([\w|]+))?\}")


@dataclass(frozen=True)
class Filler:
    books: Sequence[Book]  # searched in order; the last is the host's
    names: Mapping[str, str]  # piece -> what its player is called

    def lines(
        self, wording: str, about: Mapping[str, Value], pronounce: Mapping[str, str]
    ) -> tuple[Line, ...]:
        """The wording is cut up before it is filled in, so that nothing in a name can act as markup."""
        names = {piece: speakable(pronounce.get(name.casefold(), name)) for piece, name in self.names.items()}
        aloud = Filler(self.books, names)
        lines, voice = [], HOST
        for at, part in enumerate(_MARK.split(wording)):
            if at % 2 and part in (HOST, BUDDY):
                voice = part
            elif at % 2:
                lines.append(Line(sound=_sound_name(part, about)))
            elif part.strip():
                sentences = _SENTENCE_END.split(part.strip())
                written = tuple(self._sentence(each, about) for each in sentences)
                spoken = (
                    written
                    if names == self.names
                    else tuple(aloud._sentence(each, about) for each in sentences)
                )
                lines.append(Line(" ".join(written), spoken, voice=voice))
        return tuple(lines)

    @property
    def _grammar(self) -> Mapping[str, Any]:
        return self.books[-1].grammar

    def _sentence(self, sentence: str, about: Mapping[str, Value]) -> str:
        text = _FIELD.sub(lambda found: self._field(found[1], about[found[1]], found[2] or ""), sentence)
        opener = _FIELD.match(sentence)
        return text if opener and opener[1] in PLAYER_FIELDS else text[:1].upper() + text[1:]

    def _field(self, name: str, value: Value, spec: str) -> str:
        steps = spec.split("|") if spec else []
        joiner = steps.pop() if steps and steps[-1] in _JOINERS else _JOINERS[0]
        items: Sequence[int | str] = value if isinstance(value, tuple) else () if value is None else (value,)
        form = steps[0] if steps else None
        if name in PLAYER_FIELDS:
            texts = [self._player(str(piece), form) for piece in items]
        elif name.endswith(BY):
            texts = [self._form("who", self.names.get(str(value), str(value)))]
        elif form and form.startswith("tally"):
            texts = [
                self._form(form, count).replace("<>", str(item)) for item, count in Counter(items).items()
            ]
        else:
            texts = [self._item(item, form) for item in items]
        return self._join(texts, joiner)

    def _player(self, piece: str, form: str | None) -> str:
        name = self.names[piece]
        if form is None or name.casefold() == piece:
            return name
        return self._form(form, piece).replace("<>", name)

    def _item(self, item: int | str, form: str | None) -> str:
        if form is None:
            return self._plain(item)
        if form == "a":
            rule = next(
                text for pattern, text in self._grammar["articles"] if re.search(pattern, str(item).lower())
            )
            return str(rule).replace("{}", str(item))
        if form == "choice" and item in self.names:
            return self._player(str(item), "seat")
        return self._form(form, item)

    def _form(self, form: str, item: int | str) -> str:
        tables = [book.forms[form] for book in self.books if form in book.forms]
        pattern = next(table[key] for key in (str(item), _ANY) for table in tables if key in table)
        return pattern.replace("{}", self._plain(item))

    def _plain(self, item: int | str) -> str:
        numbers: list[str] = self._grammar["numbers"]
        return numbers[item] if isinstance(item, int) and item < len(numbers) else str(item)

    def _join(self, texts: Sequence[str], joiner: str) -> str:
        if len(texts) < 2:
            return "".join(texts)
        return f"{self._grammar['comma'].join(texts[:-1])}{self._grammar[joiner]}{texts[-1]}"


def _sound_name(mark: str, about: Mapping[str, Value]) -> str:
    """A field can only pick within the family that the wording names, whatever a user put in it."""
    return _FIELD.sub(lambda found: str(about[found[1]]).casefold(), mark.replace(":", "_"))
