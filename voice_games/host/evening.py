"""What outlasts any one question: the settings, the family, the game and the menu."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from voice_games import story
from voice_games.family import seats
from voice_games.family.habits import Habits
from voice_games.family.party import Lineup, Party, Wishes
from voice_games.family.seats import Seats
from voice_games.games.protocol import AnyGame
from voice_games.games.questions import Facts, Question, fact
from voice_games.host.effects import Forget, Remember, Save, Show
from voice_games.host.outbox import Outbox
from voice_games.host.play import snapshot
from voice_games.host.play.match import Match
from voice_games.host.setup import side_dialogs
from voice_games.host.setup.flows import Outcome, Setup
from voice_games.host.setup.menu import Cast, Flow, Menu
from voice_games.host.speech import Speech
from voice_games.host.start_options import StartOptions
from voice_games.host.states import State
from voice_games.host.time_limits import TimeLimits
from voice_games.settings.model import Settings
from voice_games.understanding.language import Language
from voice_games.wording.books import Book
from voice_games.wording.lines import Manner
from voice_games.wording.wording import Script, Wording

T = TypeVar("T")


@dataclass
class Answering:
    """How the players have been answering, across questions."""

    last: str | None = None
    last_question: Question | None = None
    silences: int = 0  # since anybody spoke
    fluent: set[str | None] = field(default_factory=set)  # players who need no yes-and-no questions
    warmed_up: tuple[str, ...] = ()  # names of those who have taught it their own words
    wrong_names: tuple[str, ...] = ()


@dataclass(frozen=True)
class SideDialog:
    menu: Menu[Any]
    then: Callable[[Any], State | None]


class Evening:
    def __init__(self, settings: Settings, opening: StartOptions, language: Language) -> None:
        self.settings, self.opening, self.language = opening.settings(settings), opening, language
        self.set_by_grown_up = settings
        self.habits = opening.habits
        for name, level in settings.levels.items():
            self.habits = self.habits.with_member(replace(self.habits.member(name), level=level))
        chosen = self.habits.pack if self.habits.pack in opening.packs else None
        self.pack = opening.pack or (opening.open_pack(chosen) if chosen else ())
        self.seed, self.notices = opening.seed, opening.notices
        self.outbox = Outbox()
        self.answering, self.curfew = Answering(), TimeLimits(self.outbox)
        named = opening.players or settings.players
        self.party = Party(language.host.grammar["companions"], named, in_order=bool(opening.players))

        unfinished = opening.unfinished
        self.match = unfinished.match if unfinished else None  # until it ends
        self.journey = unfinished.journey if unfinished else None
        self.untold = unfinished.untold if unfinished else ()  # until the match goes on
        self.seated: Match | None = None  # the latest that the players have sat down to
        self.menu: Menu[Outcome] | None = None  # while it is open, the match waits
        self.errand: SideDialog | None = None  # while it is open, both wait
        self._owed: Facts = ()  # the news in the last save

        respellings = {name.casefold(): said for name, said in settings.pronounce.items()}
        self._wording = Wording(random.Random(opening.seed), self.settings.calm, respellings)
        self.speech = Speech(self.outbox, self._script(Cast()))

    @property
    def playing(self) -> Match | None:
        return self.match if self.match is self.seated and not self.menu else None

    @property
    def waiting(self) -> Match | None:
        """The unfinished game that is offered on waking."""
        return self.match if self.seated or self.opening.offered else None

    @property
    def table(self) -> Match | None:
        """The game in play, or the one just over while its players are still being spoken to."""
        lingering = (
            self.seated and not self.match and self.speech.script.names == seats.names(self.seated.seats)
        )
        return self.seated if lingering else self.playing

    @property
    def asker(self) -> Menu[Any] | Match | None:
        return self.errand.menu if self.errand else self.menu or self.match

    @property
    def question(self) -> Question | None:
        return self.asker.question if self.asker else None

    @property
    def answer_by(self) -> str:
        return "yes-no" if self.settings.answer_by in self.opening.cannot else self.settings.answer_by

    @property
    def scans(self) -> bool:
        return self.answer_by in ("switch", "key")

    @property
    def manner(self) -> Manner:
        # A faded voice stays faded for the goodnight.
        return self.habits.manner(self.settings, self.seated.moves if self.seated else 0)

    @property
    def lineup(self) -> Lineup:
        return self.party.lineup(self.seated.seats if self.seated else (), self.habits.family)

    @property
    def setup(self) -> Setup:
        return Setup(self.language.host.grammar, self.habits, self.settings.calm, **vars(self.lineup))

    @property
    def games_in_hand(self) -> tuple[AnyGame, ...]:
        """The game in play, or those that the menu is asking about."""
        return (self.playing.game,) if self.playing else self.menu.cast.games if self.menu else ()

    @property
    def game_in_hand(self) -> AnyGame | None:
        games = self.games_in_hand
        return self.table.game if self.table else games[0] if len(games) == 1 else None

    def players(self, seated: Seats) -> list[story.Player]:
        member = self.habits.member
        return [story.Player(s.piece, s.name, member(s.called).level, s.companion) for s in seated]

    def book(self, game: AnyGame) -> Book:
        return self.language.book(game.name, game.prompts)

    def lay(self, cast: Cast) -> None:
        self.speech.script = self._script(cast)
        self.speech.retold = frozenset().union(*(game.retold for game in cast.games))

    def run_errand(self, flow: Callable[[], Flow[T]], then: Callable[[T], State | None]) -> None:
        self.errand = SideDialog(Menu(flow, self.speech.tell, self.lay), then)

    def ask_aside(self, question: Question, then: Callable[[str], State | None]) -> None:
        self.run_errand(lambda: side_dialogs.ask(question), then)

    def undone_by(self, withdraw: Callable[[], None]) -> None:
        """A request may have been misheard. In a game, "undo" then takes it back and leaves the moves."""
        if match := self.playing:
            match.note_request(withdraw)

    def change_settings(self, **changes: Any) -> None:
        self.settings = self.settings.but(**changes)
        self._wording.calm = self.settings.calm
        self.curfew.start_sleep_timer(self.settings.sleep_timer)

    def leave_bedtime(self) -> None:
        """Unless it is a grown-up's setting."""
        self.settings = self.settings.but(mode=self.set_by_grown_up.mode)
        self._wording.calm = self.settings.calm

    def remember(self, habits: Habits | None = None, **changes: Any) -> None:
        self.habits = replace(habits or self.habits, **changes)
        self.outbox.send(Remember(self.habits.to_data()))

    def forget(self) -> None:
        self.outbox.send(Forget())
        self.match = self.seated = self.menu = self.journey = None
        self.habits, self.party.wishes, self.answering, self.untold = Habits(), Wishes(), Answering(), ()
        self.opening = replace(self.opening, unfinished=None)
        self.speech.drop_unsaid()
        self.speech.change_subject()
        self.lay(Cast())

    def seats_changed(self, match: Match) -> None:
        self.lay(Cast(self.menu.cast.games if self.menu else (match.game,), match.seats))
        self.remember(family=self.party.everybody(match.seats), last_seed=match.dice.seed)

    def settle_news(self) -> None:
        """Speech has ended or broken off, so what was told must not be told again after a restart."""
        if self._owed:
            self.save()

    def save(self, fresh: bool = False) -> None:
        """Save and show the game in play, with the news that it still owes."""
        if (match := self.playing) is None:
            return
        self._owed = self.speech.untold + self.untold
        unfinished = snapshot.Unfinished(match, self._owed, snapshot.chosen(self.settings), self.journey)
        self.outbox.send(Save(snapshot.to_data(unfinished), fresh))
        game, script = match.game, self.speech.script
        title = script.quote(fact("title", game=game.name))[0].text
        rows = tuple(
            line.text for seen in game.board(match.public) for line in script.quote(seen) if line.text
        )
        layout = game.board_layout(match.public)
        self.outbox.send(Show(title, rows, layout, script.names, game.name, match.variant.name))

    def _script(self, cast: Cast) -> Script:
        own = (self.language.book(name) for name in ("remarks", "doctor", "host"))
        books = (*map(self.book, cast.games), *story.books(self.language, self.journey), *own)
        return Script(self._wording, books, seats.names(cast.seats))
