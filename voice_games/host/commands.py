"""What the host does with things that can be said at any time. Each method is named for its command."""

from collections.abc import Callable
from dataclasses import replace

from voice_games.games.catalogue import all_games
from voice_games.games.questions import Facts, Style, fact
from voice_games.host import agenda, prompts
from voice_games.host.evening import Evening
from voice_games.host.play.match import Match
from voice_games.host.play.seats import companion_name
from voice_games.host.states import Awake, Holding, MovingOn, Narrating, Paused, State
from voice_games.language.expectation import Verdict
from voice_games.language.wording import Tone

_MODE = "mode_"
_LEVELS = {
    "louder": ("louder", 1, "loudest"),
    "quieter": ("louder", -1, "quietest"),
    "faster": ("faster", 1, "fastest"),
    "slower": ("faster", -1, "slowest"),
}


def obey(evening: Evening, state: Awake, verdict: Verdict) -> State:
    return _Commands(evening, state).run(verdict)


def take_back(evening: Evening) -> bool:
    scene = evening.menu or evening.match
    if scene is None or not scene.take_back():
        return False
    evening.speech.drop_unsaid()
    if evening.playing:
        evening.speech.record("fact", kind="undone")
    return True


class _Commands:
    def __init__(self, evening: Evening, state: Awake) -> None:
        self._evening, self._speech = evening, evening.speech
        self._state = None if isinstance(state, Narrating) else state
        self._question = self._state.open.question if self._state else None

    def run(self, verdict: Verdict) -> State:
        name = verdict.answer or ""
        if name.startswith(_MODE):
            return self._change_mode(name.removeprefix(_MODE))
        if name in _LEVELS:
            return self._change_level(name)
        anywhere: Callable[[], State] | None = getattr(self, f"_{name}", None)
        if anywhere:
            return anywhere()
        if (match := self._evening.playing) is None:
            return self._say("no-game")
        in_game: Callable[[Match, str | None], State] = getattr(self, f"_game_{name}")
        return in_game(match, verdict.subject)

    def _again(self) -> State:
        self._speech.repeat()
        return self._ask("")

    def _help(self) -> State:
        return self._tell((prompts.advice(self._evening, self._state),)) if self._state else self._rules()

    def _rules(self) -> State:
        if match := self._evening.playing:
            return self._tell((fact(f"rules-{match.variant.name}"),))
        games = self._evening.menu.cast.games if self._evening.menu else ()
        return self._tell((fact(f"rules-{games[0].variants[0].name}" if len(games) == 1 else "about"),))

    def _undo(self) -> State:
        match = self._evening.playing
        if isinstance(self._state, Holding):
            return self._say("undone")
        if take_back(self._evening):
            return self._proceed("undone")
        if match is None or match.last is None:
            return self._say("nothing-to-undo")
        amends = match.make_amends()
        self._speech.announce(amends)
        return self._proceed() if amends else self._say("move-stands")

    def _pause(self) -> State:
        self._speech.remark(fact("paused"))
        return Paused()

    def _carry_on(self) -> State:
        return self._ask()

    def _new_game(self) -> State:
        agenda.change_game(self._evening)
        return self._proceed()

    def _dont_know(self) -> State:
        if self._question:
            agenda.pick(self._evening, self._question)
        return self._proceed()

    _you_choose = _dont_know

    def _unfair(self) -> State:
        self._evening.sore = True
        return self._say("comfort", "")

    def _hint(self) -> State:
        match, style = self._evening.playing, self._question.style if self._question else None
        if style is Style.RIDDLE:
            return self._dont_know()
        if match is None or style is not Style.GUESS:
            return self._help()
        if not self._evening.settings.hints:
            return self._say("hints-locked")
        hint = match.hint()
        self._speech.announce(hint)
        self._evening.save()
        return self._ask() if hint else self._say("hints-none")

    def _hints_on(self) -> State:
        self._evening.change_settings(hints=True)
        return self._say("hints-on")

    def _hints_off(self) -> State:
        self._evening.change_settings(hints=False)
        return self._say("hints-off")

    def _game_whose_turn(self, match: Match, subject: str | None) -> State:
        return self._tell((fact("whose-turn", player=match.public.player),))

    def _game_who_winning(self, match: Match, subject: str | None) -> State:
        return self._tell(match.game.standings(match.public))

    def _game_where_am_i(self, match: Match, subject: str | None) -> State:
        return self._tell(match.game.position(match.public, subject or match.speaker))

    def _game_showing(self, match: Match, subject: str | None) -> State:
        return self._tell(match.game.showing(match.public))

    def _game_board(self, match: Match, subject: str | None) -> State:
        return self._tell(match.game.board(match.public))

    def _game_under(self, match: Match, subject: str | None) -> State:
        return self._tell(match.game.under(match.public, subject)) if subject else self._say("secret")

    def _game_skip(self, match: Match, subject: str | None) -> State:
        self._speech.tell(fact("skipped", player=match.public.player))
        self._speech.announce(match.skip(), "watched")
        return self._proceed()

    def _game_leave(self, match: Match, subject: str | None) -> State:
        piece = subject or match.speaker
        if all(seat.companion or seat.piece == piece for seat in match.seats) or match.seat(piece).companion:
            return self._new_game()
        match.change_seat(piece, companion=True)
        self._evening.remember_players(match)
        companion = companion_name(match.seats, self._evening.language.host.grammar["companions"])
        self._speech.tell(fact("handed-over", companion=companion, player=piece))
        return self._proceed()

    def _game_play(self, match: Match, subject: str | None) -> State:
        called = self._evening.language.lexicon.game.format
        game = next(game for name, game in all_games().items() if called(name) == subject)
        if game.name == match.game.name:
            return self._ask()
        agenda.change_game(self._evening, game)
        return self._proceed()

    def _game_roll_for_me(self, match: Match, subject: str | None) -> State:
        if not match.game.has_die:
            return self._say("no-die")
        match.change_seat(match.speaker, rolls_by_itself=True)
        return self._proceed("auto-on")

    def _game_roll_myself(self, match: Match, subject: str | None) -> State:
        # It is said out of turn, and nobody can tell by whom.
        match.seats = tuple(replace(seat, rolls_by_itself=False) for seat in match.seats)
        return self._proceed("auto-off")

    def _change_mode(self, mode: str) -> State:
        self._evening.change_settings(mode=mode)
        return self._proceed(f"mode-{mode}")

    def _change_level(self, name: str) -> State:
        level, step, at_limit = _LEVELS[name]
        habits, settings = self._evening.habits, self._evening.settings
        # Another mode's limit may have been passed, so it can take more than one step to make a difference.
        for steps in range(1, 12):
            change = {level: getattr(habits, level) + step * steps}
            if replace(habits, **change).manner(settings) != habits.manner(settings):
                self._evening.remember(**change)
                return self._say(name, "")
        return self._say(at_limit, "")

    def _ask(self, tone: Tone = "again") -> State:
        return prompts.again(self._state, tone) if self._state else MovingOn()

    def _proceed(self, key: str = "") -> State:
        if key:
            self._speech.remark(fact(key))
        return MovingOn(interrupted=self._question)

    def _say(self, key: str, tone: Tone = "again") -> State:
        self._speech.remark(fact(key))
        return self._ask(tone)

    def _tell(self, facts: Facts) -> State:
        self._speech.tell(*facts)
        return self._ask()
