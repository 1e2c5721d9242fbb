"""Every command, gathered from the table that ends each module here."""

from voice_games.host.commands import board, choices, closing, general, names, preferences, seating
from voice_games.host.commands.call import Command, CommandCall
from voice_games.host.context import Context
from voice_games.host.states import Awake, MovingOn, State
from voice_games.understanding.expectation import Verdict

COMMANDS: dict[str, Command] = {
    name: command
    for module in (board, choices, closing, general, names, preferences, seating)
    for name, command in module.COMMANDS.items()
}
_FOR_THE_ABSENT = ("join", "back", "games_won", "goes_first")


def obey(ctx: Context, state: Awake, verdict: Verdict) -> State:
    call, side_dialog = CommandCall(ctx, state, verdict), ctx.activity.side_dialog
    if call.name in ctx.language.remarks:
        following = general.remark(call)
    elif call.absent and call.name not in _FOR_THE_ABSENT:
        following = call.say("not-here", who=call.absent)
    else:
        following = COMMANDS[call.name](call)
    # Play has moved on, so a side question that is still unanswered no longer applies.
    unanswered = side_dialog is ctx.activity.side_dialog and ctx.activity.question is call.question
    if isinstance(following, MovingOn) and unanswered and call.question:
        ctx.activity.close_side_dialog()
    return following
