"""Starts a game or a story: seats its players, deals it, and introduces it."""

from dataclasses import replace

from voice_games.family import introductions, seats
from voice_games.games.questions import Fact, Facts, fact
from voice_games.host import saving
from voice_games.host.activity import Stage
from voice_games.host.context import Context
from voice_games.host.play.match import Match
from voice_games.host.setup.flows import Plan
from voice_games.story.telling import Telling


def begin(ctx: Context, plan: Plan, preface: Fact | None = None, fresh: bool = True) -> None:
    """Unless it is `fresh`, it follows on from the last match, and is saved over it."""
    speech, before = ctx.speech, ctx.activity.match(Stage.SEATED)
    # A game that was changed before its first move is saved over too.
    shelved = ctx.activity.shelved.match if ctx.activity.shelved else None
    replaces = (left := ctx.activity.match()) is not None and left.moves == 0 and left is not shelved
    speech.close_news()  # this game's save and wording know nothing of the last one
    match, facts = _deal(ctx, plan)
    if plan.telling and before and not fresh:
        match.moves = before.moves  # a voice that has faded over the game stays faded
    ctx.activity.begin(match)
    ctx.limits.end_at_turn(ctx.limits.ending.turn - (before.turns if before else 0))
    saving.seats_changed(ctx, match)
    if preface:
        speech.announce((preface,), news=False)
    if match.variant != plan.variant:
        speech.tell(fact("few-pictures"))
    if plan.telling is None:
        _introduce(ctx, match, before)
    speech.announce(facts)
    saving.save(ctx, fresh=fresh and not replaces)


def told_so_far(match: Match) -> Telling:
    """A story's state with names in place of pieces, so that it can be kept, or told to other players."""
    telling: Telling = match.public
    return telling.with_choosers(seats.names(match.seats))


def _deal(ctx: Context, plan: Plan) -> tuple[Match, Facts]:
    game, unfinished = plan.game, ctx.activity.match(Stage.UNFINISHED | Stage.OLD_SAVE)
    pack = ctx.prefs.pack if game.takes_packs else ()
    pictures = pack or ctx.language.book_of(game).pictures
    if game.takes_every_pack and not pack:
        shipped = (picture for each in ctx.options.packs.values() for picture in each.parse())
        pictures = tuple({picture.name: picture for picture in (*pictures, *shipped)}.values())
    fitting = (each for each in (plan.variant, *game.variants) if each.fewest_pictures <= len(pictures))
    variant = next(fitting, plan.variant)
    seated = ctx.party.sit_down(plan.seats, variant, ctx.activity.seats(Stage.SEATED))
    habits = ctx.prefs.habits.renamed(dict(plan.renamed)).before_game(ctx.activity.seed)
    if habits != ctx.prefs.habits:
        ctx.prefs.remember(habits)
    table = ctx.prefs.habits.table(variant, seated, unfinished.public if unfinished else None)
    if plan.telling:
        table = replace(plan.telling, players=table.players).with_choosers(
            {seat.called: seat.piece for seat in seated}
        )
    return Match.begin(game, replace(table, from_pack=bool(pack)), seated, ctx.activity.seed, pictures)


def _introduce(ctx: Context, match: Match, before: Match | None) -> None:
    """Only what is new since the last game."""
    tell, journey = ctx.speech.tell, ctx.activity.journey
    if before is None or (before.game, before.variant) != (match.game, match.variant):
        tell(fact(f"intro-{match.variant.name}"))
    one_team = journey and match.variant.together and not any(seat.companion for seat in match.seats)
    if not one_team and (before is None or seats.names(before.seats) != seats.names(match.seats)):
        tell(*introductions.pieces(match.seats))
    if before is None or (journey and len(journey.played) == 1):
        tell(*introductions.levels(match.public))
    if before is None:
        tell(*introductions.last_time(match.seats, ctx.prefs.habits))
