"""Sentences that stand for the patterns, so that the recogniser can be told to expect them.

It counts pairs of words, so each pair is needed only once, however many sentences it can be part of.
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import cycle, pairwise

from voice_games.understanding.expectation import Expectation
from voice_games.understanding.language import Language
from voice_games.understanding.moves import moves_of
from voice_games.understanding.patterns import Slot, examples
from voice_games.understanding.phrasebook import NO_COMMANDS, Phrasebook

Template = tuple[str | Slot, ...]

# Weights, where a common word has 1.
_FIRST = 4  # the first wording of a row
_OWN = 4  # a wording for this very question
_OTHER = 1
_PLAYER = 6
_CALLED = 120  # a name by itself, which would else be forced into the nearest answer
_PARTY = 30
_FILLER, _LISTED, _UNLISTED = 40, 120, 3
_NAME, _FRAMED_NAME = 3, 1


def sentences(expectation: Expectation, language: Language) -> Iterator[tuple[str, int]]:
    """Each sentence, and how much it is expected."""
    book = language.lexicon.phrasebook
    listened = frozenset((*expectation.commands, *expectation.answers, *NO_COMMANDS))
    players = [_called(piece, names) for piece, names in expectation.players.items()]
    fillers = _Fillers(expectation, language, players)
    for meaning, template, weight in _templates(book, expectation.occasion, listened & book.meanings):
        yield from ((sentence, weight) for sentence in fillers.fill(meaning, template))
    for name in players:
        yield name, _CALLED
        yield from ((frame.replace("*", name), _PLAYER) for frame in book.people["called"])
    if expectation.occasion == book.counting:
        yield from ((sentence, _PARTY) for sentence in book.people["heard"])
    if "journey" in expectation.commands:
        yield from ((sentence, _OTHER) for sentence in book.durations.heard)
    if expectation.phrasing:
        yield from moves_of(expectation.phrasing, language.lexicon).expected.items()
    if expectation.recital:
        yield from _list(expectation, language)
    if expectation.names:
        yield from _names(expectation, language)


def _list(expectation: Expectation, language: Language) -> Iterator[tuple[str, int]]:
    """The whole list however much is left of it, so that the grammar need not be built for each part."""
    things = expectation.recital.things if expectation.recital and expectation.left else ()
    yield from ((filler, _FILLER) for filler in expectation.fillers)
    for frame in language.lexicon.frames["listed"]:
        yield from ((frame.replace("*", thing), _UNLISTED) for thing in expectation.answers)
        yield from ((frame.replace("*", thing), _LISTED) for thing in things)
    yield " ".join(things), _LISTED


def _names(expectation: Expectation, language: Language) -> Iterator[tuple[str, int]]:
    """Every name that has not been ruled out, alone and in company."""
    frames = language.lexicon.phrasebook.people["named"]
    for group in language.first_names.without(expectation.not_names):
        for name in group:
            yield name, _NAME
            yield from ((frame.replace("*", name), _FRAMED_NAME) for frame in frames)


def _called(piece: str, phrases: tuple[str, ...]) -> str:
    """What the family most likely calls a player: a name if they have one, or else their piece."""
    return next((name for name in phrases if not name.islower()), phrases[-1] if phrases else piece)


@lru_cache(maxsize=32)
def _templates(book: Phrasebook, occasion: str, meanings: frozenset[str]) -> list[tuple[str, Template, int]]:
    kept = []
    seen: set[object] = set()
    rows = [row for row in book.rows_at(occasion).values() if row.meaning in meanings]
    for row in sorted(rows, key=lambda row: bool(row.keys)):
        for at, template in enumerate(examples(row.pattern)):
            pairs = {
                (row.meaning if Slot("subject") in pair else "", pair)
                for pair in pairwise(("", *template, ""))
            }
            first = at == 0 and not row.keys
            # Key words come in any order, so they need only be in the vocabulary.
            if first or not seen >= (set(template) if row.keys else pairs):
                kept.append((row.meaning, template, _OWN if row.at else _FIRST if first else _OTHER))
                seen |= {*pairs, *template}
    return kept


class _Fillers:
    """Fills a template once for each player. Other subjects take turns, to keep the grammar small."""

    def __init__(self, expectation: Expectation, language: Language, players: list[str]) -> None:
        self._expectation = expectation
        self._called = players
        self._turns: dict[str, Iterator[str]] = {}
        self._minutes = cycle(language.lexicon.phrasebook.durations.usual)

    def fill(self, meaning: str, template: Template) -> Iterator[str]:
        slots = {part.name for part in template if isinstance(part, Slot)}
        for player in self._called if slots & {"player", "player's"} else [""]:
            filling = {slot: self._word(slot, meaning, player) for slot in slots}
            if None not in filling.values():
                yield _joined(template, filling)

    def _word(self, slot: str, meaning: str, player: str) -> str | None:
        if slot in ("player", "player's"):
            return slot.replace("player", player)
        if slot == "minutes":
            return next(self._minutes)
        if slot in ("subject", "game"):
            command = (
                meaning if slot == "subject" else "play" if "play" in self._expectation.commands else "wake"
            )
            if command not in self._turns:
                self._turns[command] = cycle(self._expectation.subjects_of(command))
            return next(self._turns[command], None)
        return ""  # a name or a gap: the common words stand in for it


def _joined(template: Template, filling: Mapping[str, str | None]) -> str:
    return " ".join(
        filter(None, (filling[part.name] if isinstance(part, Slot) else part for part in template))
    )
