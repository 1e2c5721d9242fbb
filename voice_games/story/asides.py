"""Something to say in the dice games, besides "roll". An aside changes nothing, and is never marked.

A card is the key of a question in the prompts, `aside-SORT-WORD-WORD`, whose words are its likely answers.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from voice_games.games.bird import Paths
from voice_games.games.dice import COLOURS, Dice
from voice_games.games.dog import Garden
from voice_games.games.flower import Beds
from voice_games.games.garden import places_for
from voice_games.games.levels import BIG, LITTLE
from voice_games.games.protocol import AnyGame, Public
from voice_games.games.questions import NO, YES, Facts, Question, Style, Value, fact
from voice_games.story.chapters import is_talkative
from voice_games.story.player import Player
from voice_games.wording.books import Book

_KIND = "aside"
_FOR_ANYBODY = ("noise", "pick", "say")
_SORTS = {LITTLE: _FOR_ANYBODY, BIG: ("pick", "finish", "think", "say")}
_USUAL_SORTS = (*_FOR_ANYBODY, "finish")
_NUMBERS = ("none", "one", "two", "three", "four", "five")
_IN_HAND = 3  # answers kept in credit, since no aside follows a winning roll
_SPIED = 6  # things of each colour that the host can think of


@dataclass(frozen=True)
class Asides:
    deck: tuple[str, ...] = ()  # a card goes to the back once it has been asked
    friends: tuple[str, ...] = ()  # the cards that belong to a scene, until they have been asked
    credit: int = 0  # other answers, less rolls
    asked: int = 0
    rested: tuple[str, ...] = ()  # pieces whose last turn had no aside
    spied: tuple[str, ...] = ()  # the colours that have been looked for

    @classmethod
    def dealt(cls, books: Sequence[Book], dice: Dice) -> "Asides":
        cards = [key for book in books for key in book.ask if key.startswith(f"{_KIND}-")]
        deck = [card for card in cards if _sort(card) in (*_USUAL_SORTS, *_SORTS[BIG])]
        return cls(dice.shuffled(deck), tuple(card for card in cards if _sort(card) == "friend"))

    def after_turn(
        self, game: AnyGame, public: Public, facts: Facts, player: Player, scene: str, dice: Dice
    ) -> tuple["Asides", Question | None]:
        """A player gets one on every other bare roll, and on every turn while rolls might be the majority."""
        colour = next((str(told.about.get("colour", "")) for told in facts if told.kind == "rolled"), "")
        bare = any(told.kind == "rolled" for told in facts)
        credit = self.credit + (-1 if bare else _spare_answers(game, public, facts))
        others = tuple(piece for piece in self.rested if piece != player.piece)
        wanted = credit < _IN_HAND or (bare and player.piece in self.rested)
        if not wanted or public.winners is not None or is_talkative(game):
            return replace(self, credit=credit, rested=(*others, player.piece)), None
        asides = replace(self, credit=credit + 1, asked=self.asked + 1, rested=others)
        return asides._choose(public, facts, player, colour, scene, dice)

    def _choose(
        self, public: Public, facts: Facts, player: Player, colour: str, scene: str, dice: Dice
    ) -> tuple["Asides", Question | None]:
        """One in three is about the game. The beat slips, so that no seat always gets the same sort."""
        piece = player.piece
        if card := next((card for card in self.friends if card.split("-")[2] == scene), None):
            friends = tuple(other for other in self.friends if other != card)
            return replace(self, friends=friends), _ask(card, card.split("-")[3:], piece)
        on_the_board = _about_the_board(public, facts, piece, colour) if colour else []
        beat = (self.asked + self.asked // 6) % 3
        if beat == 0 and on_the_board:
            return self, dice.pick(on_the_board)
        fresh = colour in COLOURS and colour not in self.spied[-2:] and self.spied.count(colour) < _SPIED
        if beat == 1 and fresh and dice.below(2):
            key = f"{_KIND}-spy-{colour}-{self.spied.count(colour) + 1}"
            return replace(self, spied=(*self.spied, colour)), _ask(key, (YES, NO), piece, colour=colour)
        card = next(card for card in self.deck if _sort(card) in _SORTS.get(player.level, _USUAL_SORTS))
        deck = (*(other for other in self.deck if other != card), card)
        return replace(self, deck=deck), _ask(card, card.split("-")[2:], piece)


def reply(question: Question, answer: str) -> Facts:
    """The same whatever was said, so nothing is ever right or wrong. A preference is said back first."""
    if _sort(question.cue.key) == "pick" and answer in question.choices:
        return (fact(f"{_KIND}-picked", answer=answer), question.cue)
    return (question.cue,)


def around(question: Question, facts: Facts) -> tuple[Facts, Facts]:
    """What to tell of a move before its aside, and what after: matching the colour is the child's job."""
    return (facts[:1], facts[1:]) if _sort(question.cue.key) == "match" else (facts, ())


def _about_the_board(public: Public, facts: Facts, piece: str, colour: str) -> list[Question]:
    kinds = {told.kind for told in facts}
    if isinstance(public, Paths) and public.together:
        return [_count("nest", public.home, piece)] if public.home and "nested" not in kinds else []
    if isinstance(public, Paths):
        match = _ask(f"{_KIND}-match-bird", (YES, NO), piece, colour=colour)
        needs = _ask(f"{_KIND}-needs", COLOURS, piece, needs=public.needs(piece))
        if "joker" in kinds:
            return [_count("hops", public.hops[piece], piece)]
        return [match] if "moved" in kinds else [match, needs]
    if isinstance(public, Beds):
        match = _ask(f"{_KIND}-match-{'team' if public.together else 'bed'}", (YES, NO), piece, colour=colour)
        if public.together or "planted" in kinds or not public.scores[piece]:
            return [match]
        return [match, _count("flowers", public.scores[piece], piece)]
    return []


def _spare_answers(game: AnyGame, public: Public, facts: Facts) -> int:
    """By how many the other answers of a turn outnumbered its roll, at the least."""
    if not game.has_die:
        return 1
    if isinstance(public, Garden) and public.variant == "classic":
        # A place was named as well as a picture, unless the colour left no choice.
        return any(told.about.get("place") not in (None, *places_for("orange")) for told in facts)
    return 0


def _count(what: str, count: int, piece: str) -> Question:
    return _ask(f"{_KIND}-count-{what}", _NUMBERS, piece, count=count)


def _ask(key: str, choices: Sequence[str], piece: str, **about: Value) -> Question:
    return Question(fact(key, player=piece, **about), tuple(choices), Style.ECHO)


def _sort(card: str) -> str:
    return card.split("-")[1]
