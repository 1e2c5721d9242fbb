"""Players' names: giving them, and putting them right. A piece is always the way out."""

from difflib import get_close_matches
from functools import partial

from voice_games.family import seats
from voice_games.games.questions import fact
from voice_games.host import journeys, saving, scenes, turns
from voice_games.host.activity import Stage
from voice_games.host.commands import seating
from voice_games.host.commands.call import Command, CommandCall
from voice_games.host.context import Context
from voice_games.host.play.match import Match
from voice_games.host.setup import side_dialogs
from voice_games.host.setup.flows import Setup
from voice_games.host.setup.menu import NAMED
from voice_games.host.states import MovingOn, State
from voice_games.understanding.expectation import UNNAMED

_ALIKE = 0.5  # as "Mia" is to "Maya"
_TRIES = 3  # at one name, before the piece is used


def give_names(call: CommandCall) -> State:
    ctx, names = call.ctx, _distinct(call.verdict.names)
    table = ctx.activity.match(Stage.AT_TABLE)
    if not names:
        return wrong_name(call)
    if call.kind == "called" or (call.kind == "piece" and len(names) == 1):
        if call.kind == "piece":
            call.note("greeted-by-name", who=names[:1])
        turns.take(ctx, NAMED + next(filter(None, names)))
        return MovingOn()
    if UNNAMED in names and ctx.activity.journey_in_play:
        return call.say("players-journey")
    introduces = len(names) == 1 and call.name != "players_are" and call.kind != "count"
    if table and introduces:
        return _name_seat(call, table, names[0])
    if introduces:
        # One of those named so far is put right, or else one more has spoken up.
        so_far = [seat.called for seat in ctx.lineup.family if seat.name]
        wrong = call.who
        if wrong is None and ctx.party.wishes.players and names[0] not in so_far:
            wrong = _sounds_like(names[0], so_far)
        names = _distinct((*(names[0] if name == wrong else name for name in so_far), *names))
    most = call.question.cue.about.get("most", seats.MOST) if call.question else seats.MOST
    if len(names) > int(str(most)):
        return call.say("too-many-count", most=most)
    return call.once_sure("change-players", partial(change_players, ctx, names))


def wrong_name(call: CommandCall) -> State:
    ctx, table = call.ctx, call.ctx.activity.match(Stage.AT_TABLE)
    if table:
        return call.whoever(table.seats, "who-misnamed", partial(_ask_name, ctx, table))
    if call.who:
        ctx.answering.note_wrong_name(call.who)
    call.note("sorry")
    if call.kind == "piece" and ctx.activity.menu:
        ctx.activity.menu.take_back()
    else:
        change_players(ctx, ())
    return MovingOn()


def new_players(call: CommandCall) -> State:
    if call.ctx.activity.journey_in_play:
        return call.say("players-journey")
    return call.once_sure("change-players", partial(change_players, call.ctx, ()))


def change_players(ctx: Context, names: tuple[str, ...]) -> None:
    match, table = ctx.activity.match(), ctx.activity.match(Stage.AT_TABLE)
    if names and not ctx.activity.match(Stage.SEATED):
        names = _distinct((*names, *(seat.called for seat in ctx.party.wishes.latecomers)))
    ctx.party.wish(players=seats.named(names), latecomers=())
    if names:
        ctx.speech.remark(fact("greeted-by-name", who=tuple(filter(None, names))))
    asked = ctx.activity.question
    if ctx.activity.menu and not table and asked and asked.cue.kind not in ("resume", "change"):
        ctx.activity.menu.replay()
    elif match and ctx.activity.journey:
        journeys.swap_chapter(ctx, match.game, match.variant, seats.named(names))
        ctx.party.wish(players=None)
    else:
        scenes.open_menu(ctx, Setup.any_game, *((match.game, match.variant) if match else ()))


def _name_seat(call: CommandCall, match: Match, name: str) -> State:
    ctx = call.ctx
    if seat := seats.find(match.seats, name):
        if seat in ctx.party.away(match.seats):
            return seating.join(call)
        return call.say("greeted-by-name", who=(seat.called,))
    if call.subject or not ctx.activity.match():
        return call.whoever(match.seats, "who-misnamed", lambda piece: _rename(ctx, match, piece, name))
    called = {seat.called: seat.piece for seat in seats.people(match.seats)}
    misheard = None if match.moves else _sounds_like(name, list(called))
    rename = partial(_rename, ctx, match, called.get(misheard or "", call.speaker(match)), name)
    # From a seat that has a name, "I'm Leo" may well be somebody else speaking up.
    if call.name == "i_am" and match.seat(call.speaker(match)).name and not misheard:
        return call.check(fact("newcomer-or-not", who=name), partial(seating.seat_player, ctx, name), rename)
    rename()
    return call.proceed()


def _distinct(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for at, name in enumerate(names) if name == UNNAMED or name not in names[:at])


def _sounds_like(name: str, names: list[str]) -> str | None:
    return next(iter(get_close_matches(name, names, 1, _ALIKE)), None)


def _ask_name(ctx: Context, match: Match, piece: str) -> None:
    answering, name = ctx.answering, match.seat(piece).name
    if name:
        answering.note_wrong_name(name)
    if len(answering.wrong_names) >= _TRIES:
        answering.reset_wrong_names()
        return _rename(ctx, match, piece, None)

    def take(answer: str) -> None:
        given = answer.removeprefix(NAMED) if answer.startswith(NAMED) else None
        _rename(ctx, match, piece, None if given and seats.find(match.seats, given) else given)

    return ctx.activity.ask(side_dialogs.name_question("called-what", piece), take)


def _rename(ctx: Context, match: Match, piece: str, name: str | None) -> None:
    was = match.seat(piece).called
    match.change_seats(piece, name=name)
    now = ctx.prefs.habits.member(match.seat(piece).called)
    if now in ctx.prefs.habits.members:  # it is somebody whom the host knows
        match.set_level(piece, now.level)
    else:
        ctx.prefs.remember(ctx.prefs.habits.renamed({was: now.name}))
    saving.seats_changed(ctx, match)
    ctx.speech.tell(fact("called-name" if name else "called-piece", player=piece))
    if ctx.activity.menu:
        ctx.activity.menu.replay()


COMMANDS: dict[str, Command] = {
    "call_me": give_names,
    "i_am": give_names,
    "players_are": give_names,
    "wrong_name": wrong_name,
    "new_players": new_players,
}
