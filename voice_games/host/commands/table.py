"""Every command, gathered from the table that ends each module here."""

from voice_games.host.commands import board, choices, closing, general, names, seating
from voice_games.host.commands.call import Command, CommandCall
from voice_games.host.evening import Evening
from voice_games.host.states import Awake, MovingOn, State
from voice_games.understanding.expectation import Verdict

COMMANDS: dict[str, Command] = {
    name: command
    for module in (board, choices, closing, general, names, seating)
    for name, command in module.COMMANDS.items()
}
_FOR_THE_ABSENT = ("join", "back", "games_won", "goes_first")


def obey(evening: Evening, state: Awake, verdict: Verdict) -> State:
    order, errand = CommandCall(evening, state, verdict), evening.errand
    if order.name in evening.language.remarks:
        following = general.remark(order)
    elif order.absent and order.name not in _FOR_THE_ABSENT:
        following = order.say("not-here", who=order.absent)
    else:
        following = COMMANDS[order.name](order)
    # Play has moved on, so a side question that is still open has lost its moment.
    if (
        isinstance(following, MovingOn)
        and errand
        and errand is evening.errand
        and evening.question is order.question
    ):
        evening.errand = None
    return following
