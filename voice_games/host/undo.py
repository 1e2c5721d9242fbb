"""Takes back the latest step: an answer, a change of seats, or a request that is no move."""

from dataclasses import replace

from voice_games.family import seats
from voice_games.host import saving
from voice_games.host.context import Context
from voice_games.host.play.match import BeforeRequest, Match


def note_request(ctx: Context) -> None:
    """Call this before granting a request. It may have been misheard, so "undo" must be able to reach it."""
    if match := ctx.activity.match():
        journey = ctx.activity.journey
        times = (journey.due, journey.latest) if journey else None
        levels = {piece: level_of(ctx, match, piece) for piece in match.public.players}
        match.note_request(
            BeforeRequest(ctx.prefs.choices(), ctx.party.wishes, ctx.limits.ending, times, levels)
        )


def withdraw_request(ctx: Context, match: Match) -> bool:
    """False if the latest step was not a request."""
    if (before := match.pop_request()) is None:
        return False
    ctx.prefs.restore(before.choices)
    ctx.limits.start_sleep_timer(ctx.prefs.settings.sleep_timer)
    ctx.limits.set_ending(before.ending)
    ctx.party.wish(**vars(before.wishes))
    if (journey := ctx.activity.journey) and (times := before.journey_times):
        ctx.activity.set_journey(replace(journey, due=times[0], latest=times[1]))
    for piece, level in before.levels.items():
        if level != level_of(ctx, match, piece):
            set_level(ctx, match, piece, level)
    saving.seats_changed(ctx, match)
    return True


def take_back(ctx: Context) -> bool:
    """Undo the latest answer or change of seats, in the menu or in the game."""
    asker, before = ctx.activity.menu or ctx.activity.match(), ctx.activity.seats()
    if asker is None or not asker.take_back():
        return False
    ctx.speech.drop_unsaid()
    if isinstance(asker, Match):
        ctx.speech.drop_held()
        ctx.speech.record("fact", kind="undone")
        if asker.seats != before:
            _record_seats(ctx, before, asker.seats)
            saving.seats_changed(ctx, asker)
    return True


def level_of(ctx: Context, match: Match, piece: str) -> str:
    return str(match.public.help_levels.get(piece, ctx.prefs.habits.member(match.seat(piece).called).level))


def set_level(ctx: Context, match: Match, piece: str, level: str) -> None:
    match.set_level(piece, level)
    ctx.prefs.remember_level(match.seat(piece).called, level)


def _record_seats(ctx: Context, before: seats.Seats, after: seats.Seats) -> None:
    were, are = ({seat.piece: seat.called for seat in seats.people(each)} for each in (before, after))
    for kind, some, others in (("left", were, are), ("joined", are, were)):
        for piece in (piece for piece in some if piece not in others):
            ctx.speech.record("fact", kind=kind, player=some[piece])
