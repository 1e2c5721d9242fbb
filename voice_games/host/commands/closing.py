"""Ending play: now, soon, or for good."""

from dataclasses import replace
from functools import partial

from voice_games import story
from voice_games.games.questions import fact
from voice_games.host import resting, scenes
from voice_games.host.commands.call import Command, CommandCall, in_game
from voice_games.host.evening import Evening
from voice_games.host.play.match import Match
from voice_games.host.states import Asleep, Leaving, State

_A_FEW_MINUTES = 3


def last_turn(order: CommandCall, match: Match) -> State:
    """The round is played out, so that everybody has had as many turns."""
    evening = order.evening
    if evening.journey:
        return _wind_up(order, 1)
    evening.undone_by(partial(setattr, evening.curfew, "last_turn", evening.curfew.last_turn))
    evening.curfew.last_turn = match.turns + len(match.seats) - match.public.turn
    return order.say("last-round" if len(match.seats) - match.public.turn > 1 else "last-turn")


def wind_up(order: CommandCall) -> State:
    usual = story.NEARLY_THERE_MINUTES if order.name == "nearly_there" else _A_FEW_MINUTES
    return _wind_up(order, int(order.subject or usual))


def forget(order: CommandCall) -> State:
    evening = order.evening

    def delete() -> State:
        evening.forget()
        order.note("forgotten-all")
        return Leaving() if evening.opening.exits else Asleep()

    return order.check(fact("forget-us"), delete)


def retime(evening: Evening, before: story.Journey, after: story.Journey) -> None:
    def withdraw() -> None:
        evening.journey = evening.journey and replace(evening.journey, due=before.due, latest=before.latest)

    evening.undone_by(withdraw)
    evening.journey = after
    evening.save()


def _wind_up(order: CommandCall, minutes: int) -> State:
    evening = order.evening
    if evening.journey and evening.playing:
        retime(evening, evening.journey, evening.journey.shorten(minutes))
    else:
        evening.undone_by(partial(setattr, evening.curfew, "seconds_left", evening.curfew.seconds_left))
        evening.curfew.seconds_left = 60 * minutes
    return order.say("nearly-there" if order.name == "nearly_there" else "winding-up", minutes=minutes)


COMMANDS: dict[str, Command] = {
    "goodbye": lambda order: resting.say_goodbye(order.evening, order.state),
    "last_turn": in_game(last_turn),
    "wind_up": wind_up,
    "nearly_there": wind_up,
    "lullaby": lambda order: scenes.lull(order.evening, Asleep()),
    "forget_us": forget,
}
