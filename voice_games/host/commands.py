"""What the host does with things that can be said at any time. Each method is named for its command."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from voice_games.games.catalogue import all_games
from voice_games.games.questions import Fact, Facts, Style, fact
from voice_games.host.exchange import Exchange
from voice_games.host.match import Match
from voice_games.host.programme import Programme
from voice_games.host.seats import companion_name
from voice_games.language.expectation import Verdict
from voice_games.language.lexicon import Lexicon

# ask: put the open question again, in full. repeat: as it was. proceed: the question has changed.
Then = Literal["ask", "repeat", "proceed", "pause"]
_MODE = "mode_"
_ADVICE = {
    Style.ROLL: "help-roll",
    Style.GUESS: "help-guess",
    Style.RIDDLE: "help-guess",
    Style.ECHO: "help-echo",
}
_LEVELS = {
    "louder": ("louder", 1, "loudest"),
    "quieter": ("louder", -1, "quietest"),
    "faster": ("faster", 1, "fastest"),
    "slower": ("faster", -1, "slowest"),
}


def advice(exchange: Exchange, programme: Programme) -> Fact:
    """What can be said now."""
    if programme.settings.answer_by == "switch":
        return fact("help-switch")
    if exchange.ladder or exchange.yes_or_no:
        return fact("help-yes")
    return fact(_ADVICE.get(exchange.question.style, "help"), choices=exchange.question.choices)


class Commands:
    def __init__(self, programme: Programme) -> None:
        self._programme, self._floor = programme, programme.floor

    def run(self, verdict: Verdict, exchange: Exchange | None) -> Then:
        """`exchange` is None between turns that the host plays itself."""
        name = verdict.answer or ""
        if name.startswith(_MODE):
            return self._change_mode(name.removeprefix(_MODE))
        if name in _LEVELS:
            return self._change_level(name)
        anywhere: Callable[[Exchange | None], Then] | None = getattr(self, f"_{name}", None)
        if anywhere:
            return anywhere(exchange)
        if (match := self._programme.playing) is None:
            return self._say("no-game")
        in_game: Callable[[Match, str | None], Then] = getattr(self, f"_game_{name}")
        return in_game(match, verdict.subject)

    def take_back(self) -> bool:
        scene = self._programme.menu or self._programme.match
        if scene is None or not scene.take_back():
            return False
        self._floor.drop_unsaid()
        if self._programme.playing:
            self._floor.record("fact", kind="undone")
        return True

    # In the menu too

    def _again(self, exchange: Exchange | None) -> Then:
        self._floor.repeat()
        return "repeat"

    def _help(self, exchange: Exchange | None) -> Then:
        if exchange is None:
            return self._rules(exchange)
        return self._tell((advice(exchange, self._programme),))

    def _rules(self, exchange: Exchange | None) -> Then:
        if match := self._programme.playing:
            return self._tell((fact(f"rules-{match.variant.name}"),))
        games = self._programme.menu.table.games if self._programme.menu else ()
        return self._tell((fact(f"rules-{games[0].variants[0].name}" if len(games) == 1 else "about"),))

    def _undo(self, exchange: Exchange | None) -> Then:
        match = self._programme.playing
        if exchange and exchange.held:
            return self._say("undone")
        if self.take_back():
            return self._say("undone", "proceed")
        if match is None or match.last is None:
            return self._say("nothing-to-undo")
        amends = match.make_amends()
        self._floor.announce(amends)
        return "proceed" if amends else self._say("move-stands")

    def _pause(self, exchange: Exchange | None) -> Then:
        return self._say("paused", "pause")

    def _carry_on(self, exchange: Exchange | None) -> Then:
        return "ask"

    def _new_game(self, exchange: Exchange | None) -> Then:
        self._programme.change_game()
        return "proceed"

    def _dont_know(self, exchange: Exchange | None) -> Then:
        if exchange:
            self._programme.pick(exchange.question)
        return "proceed"

    _you_choose = _dont_know

    def _unfair(self, exchange: Exchange | None) -> Then:
        self._programme.sore = True
        return self._say("comfort", "repeat")

    def _hint(self, exchange: Exchange | None) -> Then:
        match, style = self._programme.playing, exchange.question.style if exchange else None
        if style is Style.RIDDLE:
            return self._dont_know(exchange)
        if match is None or style is not Style.GUESS:
            return self._help(exchange)
        if not self._programme.settings.hints:
            return self._say("hints-locked")
        hint = match.hint()
        self._floor.announce(hint)
        return "ask" if hint else self._say("hints-none")

    def _hints_on(self, exchange: Exchange | None) -> Then:
        self._programme.change_settings(hints=True)
        return self._say("hints-on")

    def _hints_off(self, exchange: Exchange | None) -> Then:
        self._programme.change_settings(hints=False)
        return self._say("hints-off")

    # In a game

    def _game_whose_turn(self, match: Match, subject: str | None) -> Then:
        return self._tell((fact("whose-turn", player=match.public.player),))

    def _game_who_winning(self, match: Match, subject: str | None) -> Then:
        return self._tell(match.game.standings(match.public))

    def _game_where_am_i(self, match: Match, subject: str | None) -> Then:
        return self._tell(match.game.position(match.public, subject or _speaker(match)))

    def _game_showing(self, match: Match, subject: str | None) -> Then:
        return self._tell(match.game.showing(match.public))

    def _game_board(self, match: Match, subject: str | None) -> Then:
        return self._tell(match.game.board(match.public))

    def _game_under(self, match: Match, subject: str | None) -> Then:
        if subject is None:
            return self._say("secret")
        return self._tell(match.game.under(match.public, subject))

    def _game_skip(self, match: Match, subject: str | None) -> Then:
        self._floor.tell(fact("skipped", player=match.public.player))
        self._floor.announce(match.skip(), "watched")
        return "proceed"

    def _game_leave(self, match: Match, subject: str | None) -> Then:
        piece = subject or _speaker(match)
        if all(seat.companion or seat.piece == piece for seat in match.seats) or match.seat(piece).companion:
            return self._new_game(None)
        match.change_seat(piece, companion=True)
        self._programme.remember_players(match)
        self._floor.tell(fact("handed-over", companion=companion_name(match.seats), player=piece))
        return "proceed"

    def _game_play(self, match: Match, subject: str | None) -> Then:
        game = {Lexicon.load().game.format(name): game for name, game in all_games().items()}[subject or ""]
        if game.name == match.game.name:
            return "ask"
        self._programme.change_game(game)
        return "proceed"

    def _game_roll_for_me(self, match: Match, subject: str | None) -> Then:
        if not match.game.has_die:
            return self._say("no-die")
        match.change_seat(_speaker(match), rolls_by_itself=True)
        return self._say("auto-on", "proceed")

    def _game_roll_myself(self, match: Match, subject: str | None) -> Then:
        # It is said out of turn, and nobody can tell by whom.
        match.seats = tuple(replace(seat, rolls_by_itself=False) for seat in match.seats)
        return self._say("auto-off", "proceed")

    def _change_mode(self, mode: str) -> Then:
        self._programme.change_settings(mode=mode)
        return self._say(f"mode-{mode}", "proceed")

    def _change_level(self, name: str) -> Then:
        level, step, at_limit = _LEVELS[name]
        habits, settings = self._programme.habits, self._programme.settings
        # Another mode's limit may have been passed, so it can take more than one step to make a difference.
        for steps in range(1, 12):
            change = {level: getattr(habits, level) + step * steps}
            if replace(habits, **change).manner(settings) != habits.manner(settings):
                self._programme.remember(**change)
                return self._say(name, "repeat")
        return self._say(at_limit, "repeat")

    def _say(self, key: str, then: Then = "ask") -> Then:
        self._floor.remark(fact(key))
        return then

    def _tell(self, facts: Facts) -> Then:
        self._floor.tell(*facts)
        return "ask"


def _speaker(match: Match) -> str:
    """Who "I" most likely is: the player whose turn it is, or else the last who is a person."""
    turn: int = match.public.turn
    order = (match.seats[turn - back] for back in range(len(match.seats)))
    return next(seat.piece for seat in order if not seat.companion)
