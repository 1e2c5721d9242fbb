"""Changing what is played and how: the game, its pictures, the levels, the voice and the way of answering."""

from dataclasses import replace
from functools import partial

from voice_games.family import seats
from voice_games.games.catalogue import all_games
from voice_games.games.levels import LEVELS
from voice_games.games.protocol import AnyGame, Variant
from voice_games.games.questions import fact
from voice_games.host import journeys, scenes, turns, undo
from voice_games.host.activity import Stage
from voice_games.host.commands.call import Command, CommandCall, in_game
from voice_games.host.commands.closing import retime
from voice_games.host.context import Context
from voice_games.host.play.match import Match
from voice_games.host.setup.flows import Setup
from voice_games.host.states import MovingOn, State
from voice_games.settings.model import MODES
from voice_games.story.telling import MORE, STORY

_STEPS = {"easier": -1, "too_hard": -1, "harder": 1, "too_easy": 1}
_WAYS = {"answer_words": "words", "answer_yes_no": "yes-no", "answer_switch": "switch", "answer_key": "key"}


def leave_game(ctx: Context, game: AnyGame | None = None, variant: Variant | None = None) -> State | None:
    """A journey goes on, with its next chapter or with the game that was named."""
    if not (ctx.activity.journey and (match := ctx.activity.match())):
        scenes.open_menu(ctx, Setup.any_game, game, variant)
    elif match.game is STORY:
        if game and variant:
            journeys.offer_first(match, game, variant)
        _visit(ctx, match, game.name if game else MORE)
    elif game:
        journeys.swap_chapter(ctx, game, variant, ctx.lineup.family)
    else:
        return scenes.finish(ctx, match)
    return None


def new_game(call: CommandCall) -> State:
    ctx, match = call.ctx, call.ctx.activity.match()
    game, variant = ctx.language.titles.way(call.subject) or (None, None)
    if game and variant:
        return _switch(call, game, variant)
    if match and game is match.game:
        return call.again()
    if game is None and journeys.choose_again(ctx):
        return call.proceed()
    if match and ctx.activity.journey and match.game is not STORY:
        return call.check(fact("change" if game else "change-chapter"), partial(leave_game, ctx, game))
    if match and not ctx.activity.journey:
        scenes.open_menu(ctx, Setup.change, match, game)
    else:
        leave_game(ctx, game)
    return call.proceed()


def avoid_game(call: CommandCall) -> State:
    ctx, match = call.ctx, call.ctx.activity.match()
    if (game := ctx.language.titles.game(call.subject)) is None:
        return call.again()
    if game not in ctx.activity.games:  # otherwise a question follows, which undo closes
        undo.note_request(ctx)
    ctx.party.wish(not_game=game.name)
    if match and match.game is game:
        return call.check(
            fact("change-chapter" if ctx.activity.journey else "change"), partial(leave_game, ctx)
        )
    call.note("game-avoided", game=game.name)
    return call.again() if match else leave_game(ctx) or MovingOn()


def change_variant(call: CommandCall) -> State:
    ctx, game = call.ctx, call.ctx.activity.game
    if game is None:
        return call.say("no-game")
    names = tuple(variant.name for variant in game.variants)
    if call.subject not in names:
        key = "variants-are" if len(names) > 1 else "variants-one"
        ctx.speech.tell_from(game, fact(key, variants=names))
        return call.again()
    return _switch(call, game, game.variant(call.subject))


def play_together(call: CommandCall) -> State:
    ctx = call.ctx
    team = scenes.setup(ctx).team_game(ctx.language.titles.game(call.subject) or ctx.activity.game)
    return _switch(call, *team) if team else call.say("no-team")


def change_pack(call: CommandCall) -> State:
    ctx, name, packs = call.ctx, call.subject, call.ctx.options.packs
    game = next(
        (game for game in (ctx.activity.game, *all_games().values()) if game and game.takes_packs), None
    )
    if name is None or game is None:
        return call.say("packs-are" if packs else "packs-none", packs=tuple(packs))

    def change() -> None:
        undo.note_request(ctx)
        if name in packs:
            ctx.prefs.choose_pack(name, packs[name].parse())
        else:
            ctx.prefs.choose_pack(None, ())

    def change_and_play() -> State | None:
        change()
        call.note("pack-chosen" if name in packs else "pack-usual", pack=name)
        match = ctx.activity.match()
        return leave_game(ctx, game, match.variant if match and match.game is game else None)

    if ctx.activity.journey and ctx.activity.match():
        change()
        return call.say("pack-later", game=game.name)
    return call.once_sure("change-pack", change_and_play)


def start_journey(call: CommandCall) -> State:
    ctx = call.ctx
    if (
        ctx.activity.menu
        and ctx.activity.journey
        and (match := ctx.activity.match(Stage.UNFINISHED))
        and not call.subject
    ):
        scenes.resume(ctx, match)
        return call.proceed()
    if not (ctx.activity.journey and ctx.activity.match()):
        return call.once_sure("change-journey", partial(scenes.plan_journey, ctx, call.subject))
    if call.subject:
        retime(ctx, ctx.activity.journey.lasting(scenes.minutes_asked(ctx, call.subject)))
    return call.say("minutes-left", minutes=ctx.activity.journey.minutes_left)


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


def _visit(ctx: Context, match: Match, answer: str) -> None:
    if match.question and match.question.takes(answer) and not ctx.activity.side_dialog:
        turns.take(ctx, answer)
    else:
        ctx.speech.remark(fact("visit-first"))


def _switch(call: CommandCall, game: AnyGame, variant: Variant | None) -> State:
    match = call.ctx.activity.match()
    if match and (match.game, match.variant) == (game, variant):
        return call.say("already-playing")
    key = "change-team" if variant and variant.together else "change-way"
    return call.once_sure(key, partial(leave_game, call.ctx, game, variant))


COMMANDS: dict[str, Command] = {
    "new_game": new_game,
    "play": new_game,
    "not_game": avoid_game,
    "variant": change_variant,
    "together": play_together,
    "pack": change_pack,
    "journey": start_journey,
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
