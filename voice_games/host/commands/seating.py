"""Comings and goings: joining, leaving, dozing off, coming back, and whose turn is passed over."""

from functools import partial

from voice_games.family import seats
from voice_games.family.seats import Seat
from voice_games.games.levels import MIDDLE
from voice_games.games.questions import NO, fact
from voice_games.host import scenes, turns
from voice_games.host.commands import choices
from voice_games.host.commands.call import Command, CommandCall, in_game
from voice_games.host.evening import Evening
from voice_games.host.play.match import Match
from voice_games.host.setup import side_dialogs
from voice_games.host.setup.flows import Setup
from voice_games.host.setup.menu import NAMED
from voice_games.host.states import Asleep, State


def join(order: CommandCall) -> State:
    evening, match = order.evening, order.evening.table
    away = evening.party.kept(match.seats) if match and order.name == "back" else ()
    meant = order.who or (away[0].called if away else None)
    if names := order.verdict.names or ((meant,) if meant else ()):
        for name in names:
            seat_player(evening, name)
    elif match and order.name == "join" and (piece := _free_piece(match)):
        evening.ask_aside(side_dialogs.name_question("called-new", piece), partial(_seat_newcomer, evening))
    else:
        return order.say("join-how" if order.name == "join" else "welcome-back")
    return order.proceed()


def seat_player(evening: Evening, name: str) -> None:
    match, table, wishes = evening.playing, evening.table, evening.party.wishes
    seat = seats.find(table.seats, name) if table else None
    away = table is not None and seat in evening.party.kept(table.seats)
    if match and seat and away:
        match.change_seats(seat.piece, companion=False)
        _announce(evening, match, "joined-back", seat.piece)
    elif (seat and not away) or seats.find(wishes.latecomers, name):
        evening.speech.tell(fact("seated-already" if seat else "seated-next", who=name))
    elif table is None:
        family = evening.lineup.family
        if not family:  # the others have yet to say who they are
            wishes.latecomers += (Seat(name=name),)
        elif not seats.find(family, name):
            wishes.players = (*family, Seat(name=name))
        evening.speech.tell(fact("seated-next", who=name))
    elif not (match and _seat_now(evening, match, name)):
        if len(evening.lineup.family) >= seats.MOST:
            return evening.speech.tell(fact("too-many-count", most=seats.MOST))
        evening.undone_by(partial(_keep_waiting, evening, table, wishes.latecomers))
        _keep_waiting(evening, table, (*wishes.latecomers, Seat(name=name)))
        evening.speech.tell(fact("seated-next", who=name))
    if evening.menu:
        evening.menu.replay()
    return None


def leave(order: CommandCall, match: Match) -> State:
    piece = order.subject or match.speaker
    if _is_last(match, piece) or match.seat(piece).companion:
        return choices.new_game(order)
    _hand_over(order.evening, match, "left-game", piece)
    return order.proceed()


def doze(order: CommandCall, match: Match) -> State:
    def hand_over(piece: str) -> State | None:
        if (seat := match.seat(piece)).companion:
            key = "seated-already" if order.evening.party.is_companion(seat) else "seat-kept"
            order.note(key, player=piece, who=seat.called)
        elif _is_last(match, piece):  # when the last child sleeps, so does the host
            order.note("all-asleep")
            return Asleep()
        else:
            _hand_over(order.evening, match, "left-asleep", piece)
        return None

    return order.whoever(match, "who-asleep", hand_over)


def skip(order: CommandCall, match: Match) -> State:
    if order.evening.errand and order.question and order.subject is None:  # only the side question is meant
        turns.pick(order.evening, order.question)
    elif order.subject in (None, match.public.player):
        turns.skip(order.evening, match)
    else:
        match.change_seats(order.subject, skips=True)
        order.note("skipped-next", player=order.subject)
    return order.proceed()


def go_first(order: CommandCall) -> State:
    evening, table = order.evening, order.evening.table

    def put_first(name: str) -> None:
        wishes, match = evening.party.wishes, evening.playing
        evening.undone_by(partial(setattr, wishes, "starter", wishes.starter))
        wishes.starter = name
        unplayed = (
            match is not None and not match.moves and not evening.journey and seats.find(match.seats, name)
        )
        order.note("starts-now" if unplayed else "starts-next", who=name)
        if match and unplayed:
            evening.seed = match.dice.seed
            scenes.open_menu(evening, Setup.any_game, match.game, match.variant)

    if order.who:
        put_first(order.who)
        return order.proceed()
    if table is None:
        return order.say("which-player")
    return order.whoever(table, "who-asks", lambda piece: put_first(table.seat(piece).called))


def _keep_waiting(evening: Evening, table: Match, latecomers: seats.Seats) -> None:
    evening.party.wishes.latecomers = latecomers
    evening.seats_changed(table)


def _seat_newcomer(evening: Evening, answer: str) -> None:
    if answer != NO:
        seat_player(evening, answer.removeprefix(NAMED) if answer.startswith(NAMED) else answer.capitalize())


def _seat_now(evening: Evening, match: Match, name: str) -> bool:
    """On a free piece. The companion gives up its own seat if it has not played, or if there is no other."""
    spare = next((seat.piece for seat in match.seats if evening.party.is_companion(seat)), None)
    piece = _free_piece(match) if match.moves or spare is None else None
    facts = match.join(Seat(piece, name)) if piece else None
    if facts is None and spare:
        piece, facts = spare, ()
        match.change_seats(spare, name=name, companion=False)
    if facts is None or piece is None:
        return False
    if (level := evening.habits.member(name).level) != MIDDLE:
        match.set_level(piece, level)
    _announce(evening, match, "joined-new", piece)
    evening.speech.announce(facts, news=False)
    return True


def _free_piece(match: Match) -> str | None:
    return next((piece for piece in match.variant.pieces if piece not in match.public.players), None)


def _is_last(match: Match, piece: str) -> bool:
    return all(seat.companion or seat.piece == piece for seat in match.seats)


def _hand_over(evening: Evening, match: Match, key: str, piece: str) -> None:
    match.change_seats(piece, companion=True)
    _announce(evening, match, key, piece, companion=evening.party.companion(match.seats))


def _announce(evening: Evening, match: Match, key: str, piece: str, **about: str) -> None:
    evening.seats_changed(match)
    evening.speech.announce((fact(key, player=piece, **about),), news=False)


COMMANDS: dict[str, Command] = {
    "join": join,
    "back": join,
    "leave": in_game(leave),
    "dozed": in_game(doze),
    "skip": in_game(skip),
    "goes_first": go_first,
}
