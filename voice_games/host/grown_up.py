"""What a grown-up asks for on a panel. It cannot be misheard, so the host does it without checking."""

from voice_games.family import seats
from voice_games.games.catalogue import find_game
from voice_games.games.questions import fact
from voice_games.host import forgetting, resting, scenes, undo
from voice_games.host.activity import Stage
from voice_games.host.commands import names, seating
from voice_games.host.context import Context
from voice_games.host.effects import KeepVoices
from voice_games.host.events import Adjusted, Requested
from voice_games.host.setup.flows import Setup
from voice_games.host.states import Asleep, Awake, Holding, Lullaby, MovingOn, Paused, State, Unplugged


def grant(ctx: Context, state: State, request: Requested) -> State | None:
    match request.what:
        case "forget":
            ctx.party.name(())
            return forgetting.begin(ctx)
        case "pause" if isinstance(state, Awake):
            return resting.pause(ctx, state)
        case "pause":
            return Asleep() if isinstance(state, Lullaby) else None
        case "carry_on" if isinstance(state, Paused):
            return resting.carry_on(ctx, state)
        case "carry_on":
            return resting.wake_by_button(ctx, state) if isinstance(state, Asleep | Lullaby) else None
    if ctx.limits.lights_out:
        ctx.limits.cancel_sleep_timer()
    resting.start_playing(ctx, fact("woken"))
    if request.what == "journey":
        scenes.plan_journey(ctx, str(request.minutes))
    elif request.what == "story":
        scenes.plan_story(ctx)
    else:
        game = find_game(request.game)
        scenes.open_menu(ctx, Setup.any_game, game, game.variant(request.variant))
    return MovingOn()


def adjust(ctx: Context, state: State, change: Adjusted) -> State | None:
    """What was being said goes on from the same sentence, in the new voice. A resting host stays silent."""
    speaks = isinstance(state, Awake | Lullaby) and not isinstance(state, Holding)
    if speaks:
        ctx.speech.take_up_again()
    timer = ctx.prefs.settings.sleep_timer
    ctx.prefs.adjust(change.settings, change.touch)
    if change.pack is not None:
        ctx.prefs.choose_pack(None, change.pack)
    if "remember_voices" in change.settings:
        ctx.outbox.send(KeepVoices(ctx.prefs.settings.remember_voices))
    if "players" in change.settings:
        _change_players(ctx, state)
    if "levels" in change.settings:
        _change_levels(ctx)
    if ctx.prefs.settings.sleep_timer != timer:
        ctx.limits.cancel_sleep_timer()
    if isinstance(state, Awake | Paused | Unplugged):
        ctx.limits.start_sleep_timer(ctx.prefs.settings.sleep_timer)
        ctx.prefs.count_bedtime()
    if isinstance(state, Lullaby):
        return state
    return MovingOn() if speaks or (isinstance(state, Holding) and "players" in change.settings) else None


def _change_players(ctx: Context, state: State) -> None:
    """Those who are in the game keep their places. If none of them is named, it starts afresh."""
    wanted, match = ctx.prefs.settings.players, ctx.activity.match()
    ctx.party.name(wanted)
    seated = seats.people(match.seats) if match else ()
    leaving = [seat for seat in seated if not seats.find(seats.named(wanted), seat.called)]
    if match and len(leaving) < len(seated):
        for seat in leaving:
            seating.hand_over(ctx, match, "left-game", seat.piece)
        for name in (name for name in wanted if not seats.find(seated, name)):
            seating.seat_player(ctx, name)
    elif wanted and isinstance(state, Awake):
        names.change_players(ctx, wanted)


def _change_levels(ctx: Context) -> None:
    match = ctx.activity.match(Stage.UNFINISHED)
    for name, level in ctx.prefs.settings.levels.items():
        if match and (seat := seats.find(match.seats, name)):
            undo.set_level(ctx, match, seat.piece, level)
        else:
            ctx.prefs.remember_level(name, level)
