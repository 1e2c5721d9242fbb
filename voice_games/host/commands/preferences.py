"""Changing how a game is played: the levels, the mode, the voice and the way of answering."""

from dataclasses import replace
from functools import partial

from voice_games.family import seats
from voice_games.games.levels import LEVELS
from voice_games.games.questions import fact
from voice_games.host import turns, undo
from voice_games.host.activity import Stage
from voice_games.host.commands.call import Command, CommandCall, in_game
from voice_games.host.play.match import Match
from voice_games.host.states import State
from voice_games.settings.model import MODES

_STEPS = {"easier": -1, "too_hard": -1, "harder": 1, "too_easy": 1}
_WAYS = {"answer_words": "words", "answer_yes_no": "yes-no", "answer_switch": "switch", "answer_key": "key"}


def change_level(call: CommandCall) -> State:
    """A level is remembered, so the host checks first unless it was plainly asked, and for whom."""
    ctx, match = call.ctx, call.ctx.activity.match(Stage.AT_TABLE)
    if match is None:
        return call.say("ask-later")
    guessed = ctx.activity.match() and call.subject is None and len(seats.people(match.seats)) > 1

    def set_level(piece: str, level: str) -> None:
        undo.note_request(ctx)
        undo.set_level(ctx, match, piece, level)
        call.note(f"level-{level}", player=piece)

    def change(piece: str) -> None:
        now, level = undo.level_of(ctx, match, piece), call.name.removeprefix("level_")
        if call.name in _STEPS:
            level = LEVELS[min(max(LEVELS.index(now) + _STEPS[call.name], 0), len(LEVELS) - 1)]
        if level != now and (guessed or call.name in ("too_hard", "too_easy")):
            call.check(fact(f"change-level-{level}", player=piece), partial(set_level, piece, level))
        else:
            set_level(piece, level)

    if guessed:
        change(call.speaker(match))
        return call.proceed()
    return call.whoever(match.seats, "who-for", change)


def change_mode(call: CommandCall) -> State:
    ctx, mode = call.ctx, call.name.removeprefix("mode_")
    if not ctx.prefs.allows_mode(mode):
        return call.say("still-bedtime")
    undo.note_request(ctx)
    ctx.prefs.choose(mode=mode)
    ctx.prefs.count_bedtime()
    ctx.limits.start_sleep_timer(ctx.prefs.settings.sleep_timer)
    call.note(f"mode-{mode}")
    return call.proceed()


def change_way_of_answering(call: CommandCall) -> State:
    ctx, way = call.ctx, _WAYS[call.name]
    if not ctx.prefs.can_answer_by(way):
        return call.say("answer-cannot")
    undo.note_request(ctx)
    ctx.prefs.choose(answer_by=way)
    ctx.prefs.remember(answer_by=None if way == "words" else way)
    ctx.answering.reset_ways()
    call.note(f"answer-{way}")
    return call.proceed()


def set_hints(on: bool, call: CommandCall) -> State:
    undo.note_request(call.ctx)
    call.ctx.prefs.choose(hints=on)
    call.ctx.prefs.remember(hints=on or None)
    return call.say("hints-on" if on else "hints-off")


def change_voice(level: str, step: int, at_limit: str, call: CommandCall) -> State:
    habits, settings = call.ctx.prefs.habits, call.ctx.prefs.settings
    # Another mode's limit may have been passed, so it can take more than one step to make a difference.
    changes = (replace(habits, **{level: getattr(habits, level) + step * steps}) for steps in range(1, 40))
    changed = next((each for each in changes if each.manner(settings) != habits.manner(settings)), None)
    if changed:
        undo.note_request(call.ctx)
        call.ctx.prefs.remember(changed)
    call.note(call.name if changed else at_limit)
    return call.again("")


def roll_for_me(call: CommandCall, match: Match) -> State:
    if not match.game.has_die:
        return call.say("no-die")
    match.change_seats(call.speaker(match), rolls_by_itself=True)
    call.note("auto-on")
    return call.proceed()


def roll_myself(call: CommandCall, match: Match) -> State:
    match.change_seats(*match.public.players, rolls_by_itself=False)  # it is said out of turn, by anybody
    call.note("auto-off")
    return call.proceed()


def learn_words(call: CommandCall) -> State:
    if (match := call.ctx.activity.match(Stage.AT_TABLE)) is None:
        return call.say("ask-later")
    return call.whoever(
        match.seats, "who-for", lambda piece: turns.warm_up(call.ctx, [match.seat(piece).called])
    )


COMMANDS: dict[str, Command] = {
    **dict.fromkeys((*_STEPS, *(f"level_{level}" for level in LEVELS)), change_level),
    **dict.fromkeys((f"mode_{mode}" for mode in MODES), change_mode),
    **dict.fromkeys(_WAYS, change_way_of_answering),
    "hints_on": partial(set_hints, True),
    "hints_off": partial(set_hints, False),
    "louder": partial(change_voice, "louder", 1, "loudest"),
    "quieter": partial(change_voice, "louder", -1, "quietest"),
    "faster": partial(change_voice, "faster", 1, "fastest"),
    "slower": partial(change_voice, "faster", -1, "slowest"),
    "roll_for_me": in_game(roll_for_me),
    "roll_myself": in_game(roll_myself),
    "learn_words": learn_words,
}
