"""What the family is doing, as a stack: a journey, its match, a menu over that, and a side dialog on top."""

from collections.abc import Callable
from enum import Flag, auto
from typing import Any, TypeVar

from voice_games.family import seats
from voice_games.family.seats import Seats
from voice_games.games.protocol import AnyGame
from voice_games.games.questions import Question
from voice_games.host.play.match import Match
from voice_games.host.play.snapshot import Unfinished
from voice_games.host.setup import side_dialogs
from voice_games.host.setup.flows import Outcome
from voice_games.host.setup.menu import Cast, Flow, Menu
from voice_games.host.speech import Speech
from voice_games.host.start_options import StartOptions
from voice_games.host.states import State
from voice_games.story.journey import Journey

T = TypeVar("T")


class Stage(Flag):
    """There is at most one match, and it is at one of the first six stages."""

    OLD_SAVE = auto()  # a later game has been played since, so it is not offered
    SAVED = auto()  # it came from the disk, and nobody has agreed to carry on yet
    PLAYING = auto()
    BEHIND_MENU = auto()
    JUST_OVER = auto()  # the host is still talking to its players
    OVER = auto()

    UNFINISHED = SAVED | PLAYING | BEHIND_MENU
    AT_TABLE = PLAYING | JUST_OVER
    SEATED = PLAYING | BEHIND_MENU | JUST_OVER | OVER  # it has been played since the host started


class Activity:
    def __init__(self, options: StartOptions, speech: Speech) -> None:
        self._speech = speech
        self.seed = options.seed  # for the next game
        self._match = options.unfinished.match if options.unfinished else None
        self._stage = Stage.SAVED if options.offered else Stage.OLD_SAVE
        self.journey = options.offered.journey if options.offered else None
        self.shelved = options.shelved  # a journey that was left for another game, until it is asked for
        self.menu: Menu[Outcome] | None = None
        self.side_dialog: Menu[Any] | None = None
        self._after_side_dialog: Callable[[Any], State | None] = lambda _: None
        self.talk_about(Cast())

    def match(self, stages: Stage = Stage.PLAYING) -> Match | None:
        """The match, if it is at one of these stages."""
        stage = self._stage
        if stage is Stage.PLAYING and self.menu:
            stage = Stage.BEHIND_MENU
        elif stage is Stage.OVER and self._match and self._speech.names == seats.names(self._match.seats):
            stage = Stage.JUST_OVER
        return self._match if stage in stages else None

    def seats(self, stages: Stage = Stage.PLAYING) -> Seats:
        return match.seats if (match := self.match(stages)) else ()

    @property
    def journey_in_play(self) -> Journey | None:
        """The journey, unless it is waiting on the disk or behind a menu."""
        return self.journey if self.match() else None

    @property
    def top(self) -> Menu[Any] | Match | None:
        """Whatever asks the next question. Everything under it waits."""
        return self.side_dialog or self.menu or self.match(Stage.UNFINISHED)

    @property
    def question(self) -> Question | None:
        return self.top.question if self.top else None

    @property
    def games(self) -> tuple[AnyGame, ...]:
        """The game in play, or those that the menu is asking about."""
        return (match.game,) if (match := self.match()) else self.menu.cast.games if self.menu else ()

    @property
    def game(self) -> AnyGame | None:
        """The one that "this game" would mean."""
        match = self.match(Stage.AT_TABLE)
        return match.game if match else self.games[0] if len(self.games) == 1 else None

    def talk_about(self, cast: Cast) -> None:
        self._speech.set_cast(cast, self.journey is not None)

    def set_journey(self, journey: Journey | None) -> None:
        self.journey = journey

    def shelve(self, left: Unfinished | None) -> None:
        self.shelved, self.journey = left, None

    def begin(self, match: Match) -> None:
        self._match, self._stage, self.seed = match, Stage.PLAYING, self.seed + 1

    def resume(self, saved: Unfinished | None) -> None:
        """Carry on with a saved game, or else with the one behind the menu."""
        if saved:
            self._match, self.journey = saved.match, saved.journey
        if self.journey:
            self.shelved = None
        self._stage, self.menu = Stage.PLAYING, None

    def finish(self) -> None:
        self._stage = Stage.OVER

    def reuse_seed(self, match: Match) -> None:
        """The next game is dealt as this one was."""
        self.seed = match.dice.seed

    def drop_match(self) -> None:
        self._match = self.journey = None

    def forget(self) -> None:
        self._match = self.journey = self.shelved = self.menu = self.side_dialog = None
        self.talk_about(Cast())

    def open_menu(self, flow: Callable[[], Flow[Outcome]]) -> None:
        self.side_dialog = None
        self.menu = Menu(flow, self._speech.tell, self.talk_about)

    def close_menu(self) -> None:
        self.menu = None

    def open_side_dialog(self, flow: Callable[[], Flow[T]], then: Callable[[T], State | None]) -> None:
        self.side_dialog, self._after_side_dialog = Menu(flow, self._speech.tell, self.talk_about), then

    def ask(self, question: Question, then: Callable[[str], State | None]) -> None:
        """Open a side dialog of one question."""
        self.open_side_dialog(lambda: side_dialogs.ask(question), then)

    def close_side_dialog(self) -> State | None:
        """Act on its outcome, if it was answered to the end."""
        dialog, self.side_dialog = self.side_dialog, None
        return self._after_side_dialog(dialog.outcome) if dialog and dialog.question is None else None
