"""What outlasts any one question: the settings, the family's habits, the game and the menu."""

import random
from dataclasses import dataclass, field, replace
from typing import Any

from voice_games.games.protocol import AnyGame
from voice_games.games.questions import Facts, Question, fact
from voice_games.host.effects import Remember, Save, Show
from voice_games.host.opening import Opening
from voice_games.host.outbox import Outbox
from voice_games.host.play import seats, snapshot
from voice_games.host.play.match import Match
from voice_games.host.setup.flows import Cast
from voice_games.host.setup.menu import Menu
from voice_games.host.speech import Speech
from voice_games.language.books import Book
from voice_games.language.language import Language
from voice_games.language.lines import Manner
from voice_games.language.wording import Script, Wording
from voice_games.settings import Settings


@dataclass
class Answering:
    """How the players have been answering, across questions."""

    last: str | None = None
    last_question: Question | None = None
    silences: int = 0  # since anybody spoke
    fluent: set[str | None] = field(default_factory=set)  # players who need no yes-and-no questions


class Evening:
    def __init__(self, settings: Settings, opening: Opening, language: Language) -> None:
        self.settings, self.opening, self.language, self.habits = settings, opening, language, opening.habits
        respellings = {name.casefold(): said for name, said in settings.pronounce.items()}
        self._wording = Wording(random.Random(opening.seed), settings.calm, respellings)
        self.outbox = Outbox()
        self.speech = Speech(self.outbox, Script(self._wording, (language.host,), {}))
        self.answering = Answering()
        self.match = opening.unfinished.match if opening.unfinished else None  # until it ends
        self.seated: Match | None = None  # the latest that the players have sat down to
        self.menu: Menu | None = None  # while it is open, the match waits
        self.untold = opening.unfinished.untold if opening.unfinished else ()  # until the match goes on
        self.seed = opening.seed
        self.sore = False  # somebody found this game unfair
        self.lights_out_id: int | None = None
        self.lights_out = False
        self.introduced: object = None
        self._owed: Facts = ()  # the news in the last save

    @property
    def playing(self) -> Match | None:
        return self.match if self.match is self.seated and not self.menu else None

    @property
    def question(self) -> Question | None:
        return self.menu.question if self.menu else self.match.question if self.match else None

    @property
    def manner(self) -> Manner:
        # A faded voice stays faded for the goodnight.
        return self.habits.manner(self.settings, self.seated.moves if self.seated else 0)

    def book(self, game: AnyGame) -> Book:
        return self.language.book(game.name, game.prompts)

    def lay(self, cast: Cast) -> None:
        books = (*map(self.book, cast.games), self.language.host)
        self.speech.script = Script(self._wording, books, seats.names(cast.seats))
        self.speech.retold = frozenset().union(*(game.retold for game in cast.games))

    def change_settings(self, **changes: Any) -> None:
        self.settings = self.settings.but(**changes)
        self._wording.calm = self.settings.calm
        if "mode" in changes:
            self.set_lights_out()

    def set_lights_out(self) -> None:
        self.lights_out, self.lights_out_id = False, self.outbox.alarm(self.settings.sleep_timer * 60)

    def remember(self, **changes: Any) -> None:
        self.habits = replace(self.habits, **changes)
        self.outbox.send(Remember(self.habits.to_data()))

    def remember_players(self, match: Match) -> None:
        self.remember(family=seats.people(match.seats), last_seed=match.dice.seed)

    def settle_news(self) -> None:
        """Speech has ended or broken off, so what was told must not be told again after a restart."""
        if self._owed:
            self.save()

    def save(self, fresh: bool = False) -> None:
        """Save and show the game in play, with the news that it still owes."""
        if (match := self.playing) is None:
            return
        # Bedtime is left behind, since the game may well go on in the morning.
        chosen = {} if self.settings.calm else {"mode": self.settings.mode}
        self._owed = self.speech.untold
        self.outbox.send(Save(snapshot.to_data(snapshot.Unfinished(match, self._owed, chosen)), fresh))
        quote, names = self.speech.script.quote, self.speech.script.names
        rows = tuple(line.text for seen in match.game.board(match.public) for line in quote(seen))
        layout = match.game.layout(match.public)
        title = quote(fact("title", game=match.game.name))[0].text
        self.outbox.send(Show(title, rows, layout, names, match.game.name, match.variant.name))
