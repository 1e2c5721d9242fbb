"""Changing what is played: the game, its variant or its pictures, or a journey."""

from functools import partial

from voice_games.games.catalogue import all_games
from voice_games.games.protocol import AnyGame, Variant
from voice_games.games.questions import fact
from voice_games.host import journeys, scenes, turns, undo
from voice_games.host.activity import Stage
from voice_games.host.commands.call import Command, CommandCall
from voice_games.host.commands.closing import retime
from voice_games.host.context import Context
from voice_games.host.play.match import Match
from voice_games.host.setup.flows import Setup
from voice_games.host.states import MovingOn, State
from voice_games.story.telling import MORE, STORY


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

    if ctx.activity.journey_in_play:
        change()
        return call.say("pack-later", game=game.name)
    return call.once_sure("change-pack", change_and_play)


def start_journey(call: CommandCall) -> State:
    ctx = call.ctx
    waiting = ctx.activity.match(Stage.UNFINISHED) if ctx.activity.journey else None
    if waiting and ctx.activity.menu and not call.subject:
        scenes.resume(ctx, waiting)
        return call.proceed()
    if (journey := ctx.activity.journey_in_play) is None:
        return call.once_sure("change-journey", partial(scenes.plan_journey, ctx, call.subject))
    if call.subject:
        journey = journey.lasting(scenes.minutes_asked(ctx, call.subject))
        retime(ctx, journey)
    return call.say("minutes-left", minutes=journey.minutes_left)


def _visit(ctx: Context, match: Match, answer: str) -> None:
    if match.question and match.question.takes(answer) and not ctx.activity.side_dialog:
        turns.take(ctx, answer)
    else:
        ctx.speech.remark(fact("visit-first"))


def _switch(call: CommandCall, game: AnyGame, variant: Variant | None) -> State:
    match = call.ctx.activity.match()
    if match and (match.game, match.variant) == (game, variant):
        return call.say("already-playing")
    on_one_team = match and match.game is game and match.variant.together
    key = "change-team" if variant and variant.together and not on_one_team else "change-way"
    return call.once_sure(key, partial(leave_game, call.ctx, game, variant))


COMMANDS: dict[str, Command] = {
    "new_game": new_game,
    "play": new_game,
    "not_game": avoid_game,
    "variant": change_variant,
    "together": play_together,
    "pack": change_pack,
    "journey": start_journey,
}
