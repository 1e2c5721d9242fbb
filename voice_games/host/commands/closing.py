"""Ending play: now, soon, or for good."""

from voice_games.games.questions import fact
from voice_games.host import forgetting, resting, saving, scenes, undo
from voice_games.host.commands.call import Command, CommandCall, in_game
from voice_games.host.context import Context
from voice_games.host.play.match import Match
from voice_games.host.states import Asleep, State
from voice_games.story.journey import NEARLY_THERE_MINUTES, Journey

_A_FEW_MINUTES = 3


def last_turn(call: CommandCall, match: Match) -> State:
    """The round is played out, so that everybody has had as many turns."""
    ctx = call.ctx
    if ctx.activity.journey:
        return _wind_up(call, 1)
    undo.note_request(ctx)
    ctx.limits.end_at_turn(match.turns + len(match.seats) - match.public.turn)
    return call.say("last-round" if len(match.seats) - match.public.turn > 1 else "last-turn")


def wind_up(call: CommandCall) -> State:
    usual = NEARLY_THERE_MINUTES if call.name == "nearly_there" else _A_FEW_MINUTES
    return _wind_up(call, scenes.minutes_asked(call.ctx, call.subject) if call.subject else usual)


def retime(ctx: Context, journey: Journey) -> None:
    undo.note_request(ctx)
    ctx.activity.set_journey(journey)
    saving.save(ctx)


def _wind_up(call: CommandCall, minutes: int) -> State:
    ctx = call.ctx
    if journey := ctx.activity.journey_in_play:
        longer = call.subject and minutes > journey.minutes_left
        retime(ctx, journey.lasting(minutes) if longer else journey.shorten(minutes))
    else:
        undo.note_request(ctx)
        ctx.limits.end_in(minutes)
    return call.say("nearly-there" if call.name == "nearly_there" else "winding-up", minutes=minutes)


COMMANDS: dict[str, Command] = {
    "goodbye": lambda call: resting.say_goodbye(call.ctx, call.state),
    "last_turn": in_game(last_turn),
    "wind_up": wind_up,
    "nearly_there": wind_up,
    "lullaby": lambda call: scenes.sing_lullaby(call.ctx, Asleep()),
    "forget_us": lambda call: call.check(fact("forget-us"), lambda: forgetting.begin(call.ctx)),
}
