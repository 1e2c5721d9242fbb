"""What a screen may offer just now, and what a tap on it means. It holds nothing hidden."""

from dataclasses import dataclass

from voice_games.games.questions import NO, YES
from voice_games.host import expectations
from voice_games.host.context import Context
from voice_games.host.states import Asking, Asleep, Engaged, Holding, Lullaby, Paused, Scanning, State
from voice_games.understanding.expectation import Verdict

_BESIDE_THE_CHOICES = ("again", "dont_know", "pause")
_TO_GO_ON: dict[type[State], str] = {Paused: "carry_on", Asleep: "wake", Lullaby: "wake"}


@dataclass(frozen=True)
class Tile:
    answer: str
    word: str
    thing: str  # what its picture should show


@dataclass(frozen=True)
class Choices:
    id: int  # a tap quotes it, so that it cannot answer a later question
    tiles: tuple[Tile, ...] = ()
    commands: tuple[str, ...] = ()
    most: int = 1
    secret: bool = False


def choices(ctx: Context, state: State) -> Choices:
    """There are none until the voice has reached the question, so the screen never runs ahead of it."""
    listen_id = ctx.outbox.listen_id
    if command := _TO_GO_ON.get(type(state)):
        return Choices(listen_id, commands=(command,))
    correcting = isinstance(state, Holding) and ctx.prefs.answer_by == "words"
    if not isinstance(state, Engaged) or (ctx.speech.before_question and not correcting):
        return Choices(listen_id)
    question = state.open.question
    names = ctx.speech.names if expectations.is_about_players(question) else {}

    def tile(answer: str, thing: str) -> Tile:
        return Tile(answer, names.get(thing, thing), thing)

    if isinstance(state, Scanning):
        offered, *others = state.search.offer.among
        tiles: tuple[Tile, ...] = (tile(YES, YES if others else offered),)
    elif isinstance(state, Asking) or correcting:
        tiles = tuple(tile(choice, choice) for choice in question.choices)
    else:
        tiles = () if isinstance(state, Holding) else (tile(YES, YES), tile(NO, NO))
    most = question.most if isinstance(state, Asking) else 1
    return Choices(listen_id, tiles, _BESIDE_THE_CHOICES, most, state.open.secret)


def verdict(offered: Choices, answers: tuple[str, ...]) -> Verdict | None:
    """None for anything that was not on offer."""
    if 0 < len(answers) <= offered.most and set(answers) <= {tile.answer for tile in offered.tiles}:
        return Verdict("accepted", "answer", answers[0], answers[1:])
    if len(answers) == 1 and answers[0] in offered.commands:
        return Verdict("accepted", "command", answers[0])
    return None
