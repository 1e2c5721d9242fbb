"""Comings and goings: joining, leaving, dozing off, coming back, and whose turn is passed over."""

from dataclasses import replace
from functools import partial

from voice_games.family import seats
from voice_games.family.seats import Seat
from voice_games.games.levels import MIDDLE
from voice_games.games.questions import NO, fact
from voice_games.host import saving, scenes, turns, undo
from voice_games.host.activity import Stage
from voice_games.host.commands import choices
from voice_games.host.commands.call import Command, CommandCall, in_game
from voice_games.host.context import Context
from voice_games.host.play.match import Match
from voice_games.host.setup import side_dialogs
from voice_games.host.setup.flows import Setup
from voice_games.host.setup.menu import NAMED
from voice_games.host.states import Asleep, State


def join(call: CommandCall) -> State:
    ctx, match = call.ctx, call.ctx.activity.match(Stage.AT_TABLE)
    away = ctx.party.away(match.seats) if match and call.name == "back" else ()
    meant = call.who or (away[0].called if away else None)
    if names := call.verdict.names or ((meant,) if meant else ()):
        for name in names:
            seat_player(ctx, name)
    elif match and call.name == "join" and (piece := _free_piece(match)):
        ctx.activity.ask(side_dialogs.name_question("called-new", piece), partial(_seat_newcomer, ctx))
    else:
        return call.say("join-how" if call.name == "join" else "welcome-back")
    return call.proceed()


def seat_player(ctx: Context, name: str) -> None:
    match, table, wishes = ctx.activity.match(), ctx.activity.match(Stage.AT_TABLE), ctx.party.wishes
    seat = seats.find(table.seats, name) if table else None
    away = table is not None and seat in ctx.party.away(table.seats)
    if match and seat and away:
        match.change_seats(seat.piece, companion=False)
        _announce(ctx, match, "joined-back", seat.piece)
    elif (seat and not away) or seats.find(wishes.latecomers, name):
        ctx.speech.tell(fact("seated-already" if seat else "seated-next", who=name))
    elif table is None:
        family = ctx.lineup.family
        if not family:  # the others have yet to say who they are
            ctx.party.wish(latecomers=(*wishes.latecomers, Seat(name=name)))
        elif not seats.find(family, name):
            ctx.party.wish(players=(*family, Seat(name=name)))
        ctx.speech.tell(fact("seated-next", who=name))
    elif not (match and _seat_now(ctx, match, name)):
        if len(ctx.lineup.family) >= seats.MOST:
            return ctx.speech.tell(fact("too-many-count", most=seats.MOST))
        undo.note_request(ctx)
        ctx.party.wish(latecomers=(*wishes.latecomers, Seat(name=name)))
        saving.seats_changed(ctx, table)
        ctx.speech.tell(fact("seated-next", who=name))
    if ctx.activity.menu:
        ctx.activity.menu.replay()
    return None


def leave(call: CommandCall) -> State:
    ctx = call.ctx
    if (match := ctx.activity.match()) is None:
        others = tuple(seat for seat in ctx.lineup.family if seat.called != call.who)
        if not (call.who and others and ctx.activity.menu):
            return call.say("no-game")
        ctx.party.wish(players=others)
        call.note("left-out", who=call.who)
        ctx.activity.menu.replay()
        return call.proceed()
    if _is_last(match, piece := call.subject or call.speaker(match)) or match.seat(piece).companion:
        return choices.new_game(call)
    return call.whoever(match.seats, "who-asks", partial(hand_over, call.ctx, match, "left-game"))


def doze(call: CommandCall, match: Match) -> State:
    def keep_place(piece: str) -> State | None:
        if (seat := match.seat(piece)).companion:
            key = "seated-already" if call.ctx.party.is_companion(seat) else "seat-kept"
            call.note(key, player=piece, who=seat.called)
        elif _is_last(match, piece):  # when the last child sleeps, so does the host
            call.note("all-asleep")
            return Asleep()
        else:
            hand_over(call.ctx, match, "left-asleep", piece)
        return None

    return call.whoever(match.seats, "who-asleep", keep_place)


def skip(call: CommandCall, match: Match) -> State:
    if call.ctx.activity.side_dialog and call.question and call.subject is None:
        turns.pick(call.ctx, call.question)  # only the side question is meant
    elif call.subject in (None, match.public.player):
        turns.skip(call.ctx, match)
    else:
        match.change_seats(call.subject, skips=True)
        call.note("skipped-next", player=call.subject)
    return call.proceed()


def go_first(call: CommandCall) -> State:
    ctx = call.ctx

    def put_first(name: str) -> None:
        undo.note_request(ctx)
        ctx.party.wish(starter=name)
        if call.kind == "starter" and (seat := seats.find(call.table, name)):
            call.note("starts-now", who=name)
            turns.take(ctx, seat.piece)
        else:
            unplayed = _unplayed(ctx) if seats.find(call.table, name) else None
            call.note("starts-now" if unplayed else "starts-next", who=name)
            _deal_again(ctx, unplayed)

    if call.who:
        put_first(call.who)
        return call.proceed()
    if not call.table:
        return call.say("which-player")
    return call.whoever(call.table, "who-asks", lambda piece: put_first(ctx.speech.names[piece]))


def pick_piece(call: CommandCall) -> State:
    ctx, wanted, match = call.ctx, call.subject, call.ctx.activity.match(Stage.AT_TABLE)
    if ctx.activity.journey or not (call.table and (game := ctx.activity.game)):
        return call.say("piece-journey" if ctx.activity.journey else "piece-later")
    ways = (way for way in game.variants if call.table[0].piece in way.pieces)
    pieces = (match.variant if match else next(ways)).pieces
    owners = {seat.piece: seat.called for seat in call.table if not ctx.party.is_companion(seat)}
    if wanted in owners:
        return call.say("piece-taken", who=owners[wanted], piece=wanted)
    if wanted not in pieces:
        free = tuple(piece for piece in pieces if piece not in owners)
        return call.say("pieces-free" if free else "pieces-none", pieces=free)

    def give(piece: str) -> None:
        undo.note_request(ctx)
        ctx.party.wish(pieces={**ctx.party.wishes.pieces, owners[piece]: wanted})
        call.note(
            "piece-now" if _unplayed(ctx) or not match else "piece-next", who=owners[piece], piece=wanted
        )
        _deal_again(ctx, _unplayed(ctx))
        if ctx.activity.menu and not match:
            ctx.activity.menu.replay()

    named = tuple(seat for seat in seats.people(call.table) if seat.called in call.verdict.names)
    about_nobody = replace(call, verdict=replace(call.verdict, subject=None))  # its subject is a piece
    return about_nobody.whoever(named or call.table, "who-asks", give)


def _unplayed(ctx: Context) -> Match | None:
    """The game in play, if nothing would be lost by starting it again."""
    match = ctx.activity.match()
    return match if match and not match.moves and not ctx.activity.journey else None


def _deal_again(ctx: Context, match: Match | None) -> None:
    if match:
        ctx.activity.reuse_seed(match)
        scenes.open_menu(ctx, Setup.any_game, match.game, match.variant)


def _seat_newcomer(ctx: Context, answer: str) -> None:
    if answer != NO:
        seat_player(ctx, answer.removeprefix(NAMED) if answer.startswith(NAMED) else answer.capitalize())


def _seat_now(ctx: Context, match: Match, name: str) -> bool:
    """On a free piece. The companion gives up its own seat if it has not played, or if there is no other."""
    spare = next((seat.piece for seat in match.seats if ctx.party.is_companion(seat)), None)
    piece = _free_piece(match) if match.moves or spare is None else None
    facts = match.join(Seat(piece, name)) if piece else None
    if facts is None and spare:
        piece, facts = spare, ()
        match.change_seats(spare, name=name, companion=False)
    if facts is None or piece is None:
        return False
    if (level := ctx.prefs.habits.member(name).level) != MIDDLE:
        match.set_level(piece, level)
    _announce(ctx, match, "joined-new", piece)
    ctx.speech.announce(facts, news=False)
    return True


def _free_piece(match: Match) -> str | None:
    return next((piece for piece in match.variant.pieces if piece not in match.public.players), None)


def _is_last(match: Match, piece: str) -> bool:
    return all(seat.companion or seat.piece == piece for seat in match.seats)


def hand_over(ctx: Context, match: Match, key: str, piece: str) -> None:
    match.change_seats(piece, companion=True)
    _announce(ctx, match, key, piece, companion=ctx.party.companion(match.seats))


def _announce(ctx: Context, match: Match, key: str, piece: str, **about: str) -> None:
    saving.seats_changed(ctx, match)
    ctx.speech.announce((fact(key, player=piece, **about),), news=False)


COMMANDS: dict[str, Command] = {
    "join": join,
    "back": join,
    "leave": leave,
    "dozed": in_game(doze),
    "skip": in_game(skip),
    "goes_first": go_first,
    "be_piece": pick_piece,
}
