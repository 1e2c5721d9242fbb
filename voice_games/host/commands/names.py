"""Players' names: giving them, and putting them right. A piece is always the way out."""

from difflib import get_close_matches
from functools import partial

from voice_games.family import seats
from voice_games.games.questions import fact
from voice_games.host import scenes, turns
from voice_games.host.commands import seating
from voice_games.host.commands.call import Command, CommandCall
from voice_games.host.evening import Evening
from voice_games.host.play.match import Match
from voice_games.host.setup import side_dialogs
from voice_games.host.setup.flows import Setup
from voice_games.host.setup.menu import NAMED
from voice_games.host.states import MovingOn, State

_ALIKE = 0.5  # as "Mia" is to "Maya"
_TRIES = 3  # at one name, before the piece is used


def give_names(order: CommandCall) -> State:
    evening, names, table = order.evening, tuple(dict.fromkeys(order.verdict.names)), order.evening.table
    if not names:
        return wrong_name(order)
    if order.kind == "called" or (order.kind == "piece" and len(names) == 1):
        if order.kind == "piece":
            order.note("greeted-by-name", who=names[:1])
        turns.take(evening, NAMED + names[0])
        return MovingOn()
    if table and len(names) == 1:
        return _call(order, table, names[0])
    if len(names) == 1 and order.kind != "count":
        # One of those named so far is put right, or else one more has spoken up.
        so_far = [seat.called for seat in evening.lineup.family if seat.name]
        wrong = order.who
        if wrong is None and evening.party.wishes.players and names[0] not in so_far:
            wrong = _sounds_like(names[0], so_far)
        names = tuple(dict.fromkeys([names[0] if name == wrong else name for name in so_far] + [*names]))
    most = order.question.cue.about.get("most", seats.MOST) if order.question else seats.MOST
    if len(names) > int(str(most)):
        return order.say("too-many-count", most=most)
    return order.once_sure("change-players", partial(_change_players, evening, names))


def wrong_name(order: CommandCall) -> State:
    evening, table = order.evening, order.evening.table
    if table:
        return order.whoever(table, "who-misnamed", partial(_ask_name, evening, table))
    if order.who:
        evening.answering.wrong_names += (order.who,)
    order.note("sorry")
    if order.kind == "piece" and evening.menu:
        evening.menu.take_back()
    else:
        _change_players(evening, ())
    return MovingOn()


def new_players(order: CommandCall) -> State:
    if order.evening.journey and order.evening.playing:
        return order.say("players-journey")
    return order.once_sure("change-players", partial(_change_players, order.evening, ()))


def _change_players(evening: Evening, names: tuple[str, ...]) -> None:
    match, table = evening.playing, evening.table
    if names and not evening.seated:
        names = tuple(dict.fromkeys((*names, *(seat.called for seat in evening.party.wishes.latecomers))))
    evening.party.wishes.players, evening.party.wishes.latecomers = seats.named(names), ()
    if names:
        evening.speech.remark(fact("greeted-by-name", who=names))
    asked = evening.question
    if evening.menu and not table and asked and asked.cue.kind not in ("resume", "change"):
        evening.menu.replay()
    elif match and evening.journey:
        scenes.swap_chapter(evening, match.game, match.variant, seats.named(names))
        evening.party.wishes.players = None
    else:
        scenes.open_menu(evening, Setup.any_game, *((match.game, match.variant) if match else ()))


def _call(order: CommandCall, match: Match, name: str) -> State:
    evening = order.evening
    if seat := seats.find(match.seats, name):
        if seat in evening.party.kept(match.seats):
            return seating.join(order)
        return order.say("greeted-by-name", who=(seat.called,))
    if order.subject or not evening.playing:
        return order.whoever(match, "who-misnamed", lambda piece: _rename(evening, match, piece, name))
    called = {seat.called: seat.piece for seat in seats.people(match.seats)}
    misheard = None if match.moves else _sounds_like(name, list(called))
    rename = partial(_rename, evening, match, called.get(misheard or "", match.speaker), name)
    # From a seat that has a name, "I'm Leo" may well be somebody else speaking up.
    if order.name == "i_am" and match.seat(match.speaker).name and not misheard:
        return order.check(
            fact("newcomer-or-not", who=name), partial(seating.seat_player, evening, name), rename
        )
    rename()
    return order.proceed()


def _sounds_like(name: str, names: list[str]) -> str | None:
    return next(iter(get_close_matches(name, names, 1, _ALIKE)), None)


def _ask_name(evening: Evening, match: Match, piece: str) -> None:
    answering, name = evening.answering, match.seat(piece).name
    answering.wrong_names += (name,) if name else ()
    if len(answering.wrong_names) >= _TRIES:
        answering.wrong_names = ()
        return _rename(evening, match, piece, None)

    def take(answer: str) -> None:
        given = answer.removeprefix(NAMED) if answer.startswith(NAMED) else None
        _rename(evening, match, piece, None if given and seats.find(match.seats, given) else given)

    return evening.ask_aside(side_dialogs.name_question("called-what", piece), take)


def _rename(evening: Evening, match: Match, piece: str, name: str | None) -> None:
    was = match.seat(piece).called
    match.change_seats(piece, name=name)
    now = evening.habits.member(match.seat(piece).called)
    if now in evening.habits.members:  # it is somebody whom the host knows
        match.set_level(piece, now.level)
    else:
        evening.habits = evening.habits.renamed({was: now.name})
    evening.seats_changed(match)
    evening.speech.tell(fact("called-name" if name else "called-piece", player=piece))
    if evening.menu:
        evening.menu.replay()


COMMANDS: dict[str, Command] = {
    "call_me": give_names,
    "i_am": give_names,
    "players_are": give_names,
    "wrong_name": wrong_name,
    "new_players": new_players,
}
