"""Leads a journey from its story into a game, and back again."""

from dataclasses import replace

from voice_games.family import seats
from voice_games.family.seats import Seats
from voice_games.games.catalogue import all_games
from voice_games.games.protocol import AnyGame, Variant
from voice_games.games.questions import fact
from voice_games.host import dealing
from voice_games.host.context import Context
from voice_games.host.play.match import Match
from voice_games.host.setup.flows import Adventure, Plan
from voice_games.story.chapters import Chapter
from voice_games.story.journey import Journey
from voice_games.story.telling import STORY


def set_out(ctx: Context, adventure: Adventure) -> None:
    told = ctx.prefs.habits.journeys
    ctx.activity.shelve(None)
    ctx.prefs.remember(journeys=told + 1)
    _tell_on(ctx, Journey.plan(adventure.minutes, ctx.activity.seed, told), adventure.seats)


def after_game(ctx: Context, journey: Journey, match: Match) -> None:
    people = [seat.piece for seat in seats.people(match.seats)]
    journey, told = journey.chapter_over(match.public, match.variant.together, people)
    ctx.speech.tell(told)
    _tell_on(ctx, journey, seats.starting_from(ctx.lineup.family, 1))


def after_story(ctx: Context, journey: Journey, match: Match) -> bool:
    """Go on to the game that was chosen, the ending, or another story. False if the journey is over."""
    told, family = dealing.told_so_far(match), ctx.lineup.family
    journey = replace(journey, flags=told.flags)
    if told.visit:
        friend, chapter = told.visit
        game = all_games()[chapter.game]
        _play(ctx, journey.visiting(friend), game, game.variant(chapter.variant), family)
    elif not told.last:
        ctx.activity.set_journey(journey)
        dealing.begin(ctx, Plan.to_tell(journey.finale(), family), fresh=False)
    elif another := journey.next_story():
        ctx.speech.tell(fact("story-another"))
        _tell_on(ctx, another, family)
    else:
        return False
    return True


def choose_again(ctx: Context) -> bool:
    """Go back to the choice of a friend. False unless their game has yet to have a move."""
    journey, match = ctx.activity.journey, ctx.activity.match()
    if journey is None or match is None or match.game is STORY or match.moves:
        return False
    ctx.speech.record("end", winners=[])
    _tell_on(ctx, replace(journey, played=journey.played[:-1]), ctx.lineup.family, only_visit=True)
    return True


def offer_first(match: Match, game: AnyGame, variant: Variant) -> None:
    """A way of playing that was asked for by name takes the place of the one that was to be offered."""
    others = (chapter for chapter in match.public.games if chapter.game != game.name)
    games = (Chapter(game.name, variant.name), *others)
    match.state = replace(match.state, public=replace(match.public, games=games))


def swap_chapter(ctx: Context, game: AnyGame, variant: Variant | None, family: Seats) -> None:
    """Another game, or other players, for the same part of the story."""
    journey, match = ctx.activity.journey, ctx.activity.match()
    assert journey is not None
    if match and match.game is STORY:
        return dealing.begin(ctx, Plan.to_tell(dealing.told_so_far(match), family), fresh=False)
    ways = [each for each in ((variant,) if variant else game.variants) if len(family) <= len(each.pieces)]
    if not ways:
        return ctx.speech.tell(fact("too-many-count", most=len((variant or game.variants[0]).pieces)))
    ctx.speech.record("end", winners=[])
    return _play(ctx, journey, game, ways[0], family)


def _tell_on(ctx: Context, journey: Journey, family: Seats, only_visit: bool = False) -> None:
    levels = [ctx.prefs.habits.member(seat.called).level for seat in family]
    telling = journey.between_games(all_games().values(), levels, len(ctx.prefs.pack))
    ctx.activity.set_journey(journey)
    telling = replace(telling, todo=(), turn=1) if only_visit else telling  # the prize was the first turn
    dealing.begin(ctx, Plan.to_tell(telling, family), fresh=not (journey.played or only_visit))


def _play(ctx: Context, journey: Journey, game: AnyGame, variant: Variant, family: Seats) -> None:
    """Somebody may have joined since the game was offered. If it has no seat for them, they choose again."""
    if len(family) > len(variant.pieces):
        ctx.speech.tell(fact("too-many-count", most=len(variant.pieces)))
        return _tell_on(ctx, journey, family, only_visit=True)
    journey, preface = journey.playing(game, variant, len(family))
    ctx.activity.set_journey(journey)
    return dealing.begin(ctx, Plan(game, variant, seats.on_a_journey(family, variant)), preface, fresh=False)
