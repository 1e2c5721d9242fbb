"""Tells a story as a game, so that saves, undo and every way of answering work as they do for the others.

Each paragraph is a move that needs no answer. That is where a story can be stopped, and where it goes on.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from voice_games.games.catalogue import find_game
from voice_games.games.dice import Dice
from voice_games.games.pictures import Picture
from voice_games.games.protocol import AnyGame, Game, NoSecret, Public, State, Step, Variant, seated
from voice_games.games.questions import PASS, Fact, Facts, Question, Value, fact
from voice_games.story import library
from voice_games.story.chapters import Chapter
from voice_games.wording.books import load_book
from voice_games.wording.template import BY

MORE = "more"  # the answer that asks for other friends and games
_ON_OFFER = ("first", "second")  # a small child cannot hold three friends and their games in mind
_FIELD = re.compile(r"\{(\w+)")


@dataclass(frozen=True, kw_only=True)
class Telling(Public):
    variant: str = "told"
    players: tuple[str, ...] = ()
    story: str
    todo: tuple[str, ...]  # passages; the first is being told
    at: int = 0  # how many of its paragraphs and questions are over
    flags: Mapping[str, str] = field(default_factory=dict)
    night: int | None = None  # at bedtime, how many stories came before this one
    last: bool = False  # on a journey, this is the ending
    # On a journey, who can be visited next and what can be played, in the order in which they are offered.
    friends: tuple[str, ...] = ()
    games: tuple[Chapter, ...] = ()
    visit: tuple[str, Chapter] | None = None  # the two that were chosen

    @property
    def choosing_visit(self) -> bool:
        return bool(self.friends) and not self.todo

    def value(self, flag: str) -> str:
        """A choice that was never made, or is no longer offered, counts as its first option."""
        options = library.story(self.story).options(flag.removesuffix(BY))
        if self.flags.get(flag.removesuffix(BY)) not in options:
            return "" if flag.endswith(BY) else options[0]
        return self.flags.get(flag, "")

    def with_choosers(self, names: Mapping[str, str]) -> "Telling":
        """Whoever chose is known by a piece during the telling, and by name before and after it."""
        choosers = {flag: names.get(who, who) for flag, who in self.flags.items() if flag.endswith(BY)}
        return replace(self, flags={**self.flags, **choosers})


class Storyteller(Game[Telling, NoSecret]):
    name = "story"
    variants = (Variant("told", ("sunshine", "dumpling", "buttercup", "sparky", "peanut", "sprout"), True),)
    public_type, secret_type = Telling, NoSecret
    has_die = False

    def start(self, table: Public, pictures: tuple[Picture, ...], dice: Dice) -> Step[Telling, NoSecret]:
        assert isinstance(table, Telling)
        return State(_settled(replace(table, turn=table.turn % len(table.players))), NoSecret()), ()

    def question(self, public: Telling) -> Question:
        if public.choosing_visit:
            return _whom_to_visit(public)
        if not public.todo or _steps(public)[public.at]:
            return Question(fact("narration"), (PASS,), opens_turn=True)
        passage = library.story(public.story).passages[public.todo[0]]
        choices = tuple(passage.cases)
        cue = _fact(public, f"story-{public.story}-{public.todo[0]}", passage.ask, choices=choices)
        return Question(cue, choices, opens_turn=True, optional=True, default=PASS)

    def apply(self, state: State[Telling, NoSecret], answer: str, dice: Dice) -> Step[Telling, NoSecret]:
        public = state.public
        if not (public.todo or public.friends):
            return State(replace(public, winners=()), NoSecret()), ()
        if public.todo and (paragraph := _steps(public)[public.at]):
            return State(_settled(replace(public, at=public.at + 1)), NoSecret()), (paragraph,)
        if answer == MORE:
            return State(_next_offers(public), NoSecret()), ()
        choice = dice.pick(self.question(public).choices) if answer == PASS else answer
        if public.choosing_visit:
            choice, chapter = _visit(public, choice)
            after = replace(public, todo=(f"{choice}_met",), friends=(), games=(), visit=(choice, chapter))
        else:
            chosen = {public.todo[0]: choice, public.todo[0] + BY: "" if answer == PASS else public.player}
            after = replace(public, at=public.at + 1, flags={**public.flags, **chosen})
        told = fact("chose-host" if answer == PASS else "chose-child", player=public.player, choice=choice)
        return State(_settled(after).next_turn(), NoSecret()), (told,)

    def choose(self, public: Telling, notes: object, dice: Dice) -> str:
        """The pick is made in `apply`, so that no child is later said to have made it."""
        return PASS

    def pictures(self, public: Telling) -> tuple[Picture, ...]:
        story = library.story(public.story)
        return tuple(
            Picture(
                word, story.words.get(word, ()), (story.meanings[word],) if word in story.meanings else ()
            )
            for word in self.question(public).choices
            if word != PASS
        )

    def standings(self, public: Telling) -> Facts:
        return (fact("standings-story"),)

    def position(self, public: Telling, player: str) -> Facts:
        return (fact(f"about-{public.story}"),)

    def board(self, public: Telling) -> Facts:
        return self.position(public, public.player)

    def praise(self, public: Telling, player: str) -> Fact:
        return fact("standings-story")

    def seat_latecomer(
        self, state: State[Telling, NoSecret], piece: str, dice: Dice
    ) -> Step[Telling, NoSecret] | None:
        return State(seated(state.public, piece), NoSecret()), ()


STORY = Storyteller()


def find_game_or_story(name: str) -> AnyGame:
    """The story is not in the catalogue, since no menu or journey offers it as a game."""
    return STORY if name.strip().lower() == STORY.name else find_game(name)


def _case(public: Telling) -> str:
    passage = library.story(public.story).passages[public.todo[0]]
    return public.value(passage.on or public.todo[0]) if passage.on or passage.ask else ""


def _steps(public: Telling) -> list[Fact | None]:
    """The paragraphs of the passage that is being told. None stands for its question."""

    def told(case: str) -> list[Fact]:
        texts = library.paragraphs(public.story, public.todo[0], case)
        return [_fact(public, key, text) for key, text in texts.items()]

    question = [None] if library.story(public.story).passages[public.todo[0]].ask else []
    return [*told(""), *question, *(told(case) if (case := _case(public)) else ())]


def _settled(public: Telling) -> Telling:
    """Go on from each passage that has nothing left to tell."""
    while public.todo and public.at >= len(_steps(public)):
        go = library.story(public.story).passages[public.todo[0]].go
        following = go if isinstance(go, str) else go[_case(public)]
        public = replace(public, todo=(following, *public.todo[1:]) if following else public.todo[1:], at=0)
    return public


def _fact(public: Telling, key: str, text: str, **about: Value) -> Fact:
    about |= {"player": public.player, "players": public.players}
    return fact(
        key, **about, **{flag: public.value(flag) for flag in _FIELD.findall(text) if flag not in about}
    )


def _whom_to_visit(public: Telling) -> Question:
    """Any game may be named in place of a friend."""
    friends = public.friends[: len(_ON_OFFER)]
    games = [chapter.game for chapter in public.games]
    about = dict(zip(_ON_OFFER, friends, strict=True))
    about |= {f"{place}_game": games[at % len(games)] for at, place in enumerate(_ON_OFFER)}
    traits = {friend: (place,) for friend, place in zip(friends, _ON_OFFER, strict=True)}
    traits |= {game: (load_book("story").grammar["game"].format(game),) for game in games}
    return Question(
        fact("story-visit", player=public.player, **about),
        friends,
        opens_turn=True,
        traits=traits,
        unlisted=(MORE, *games),
        optional=True,
        default=PASS,
    )


def _next_offers(public: Telling) -> Telling:
    friends, games, page = public.friends, public.games, len(_ON_OFFER)
    return replace(public, friends=friends[page:] + friends[:page], games=games[page:] + games[:page])


def _visit(public: Telling, answer: str) -> tuple[str, Chapter]:
    """A game that was not on offer is played with the first friend."""
    offers = [(public.friends[at], public.games[at % len(public.games)]) for at in range(len(_ON_OFFER))]
    offers += [(public.friends[0], chapter) for chapter in public.games]
    return next((friend, chapter) for friend, chapter in offers if answer in (friend, chapter.game))
