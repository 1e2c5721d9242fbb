"""How one thing gives way to the next: menu, game, chapter, goodnight."""

from collections.abc import Callable
from dataclasses import replace

from voice_games import story
from voice_games.family import introductions, seats
from voice_games.family.seats import Seats
from voice_games.games.catalogue import all_games
from voice_games.games.protocol import AnyGame, Variant, Way
from voice_games.games.questions import Fact, Facts, fact
from voice_games.host import saving
from voice_games.host.activity import Stage
from voice_games.host.context import Context
from voice_games.host.effects import Save
from voice_games.host.play.match import Match
from voice_games.host.setup.flows import Adventure, Outcome, Plan, Setup
from voice_games.host.setup.menu import Cast, Flow
from voice_games.host.states import Asleep, Gone, Leaving, Lullaby, State
from voice_games.settings.model import LONGEST_JOURNEY, NO_LIMIT, USUAL_JOURNEY


def setup(ctx: Context) -> Setup:
    return Setup(
        ctx.language.host.grammar,
        ctx.prefs.habits,
        ctx.prefs.settings.calm,
        ctx.party.wishes,
        **vars(ctx.lineup),
    )


def open_menu(ctx: Context, flow: Callable[..., Flow[Outcome]], *arguments: object) -> None:
    if ctx.activity.match():  # the menu may not have the words for this game's news
        ctx.speech.hold_unsaid()
    ctx.activity.open_menu(lambda: flow(setup(ctx), *arguments))


def welcome(ctx: Context, greeting: Fact, wanted: Way | None = None) -> None:
    key = "resume-journey" if ctx.activity.journey else "resume"
    open_menu(ctx, Setup.welcome, greeting, ctx.activity.match(Stage.UNFINISHED), key, wanted)
    ctx.speech.catch_up()


def plan_journey(ctx: Context, said: str | None) -> None:
    """`said` is the number of minutes, if one was asked for. It is said back, since it may be misheard."""
    minutes = minutes_asked(ctx, said) if said else USUAL_JOURNEY
    if said:
        ctx.speech.remark(fact("minutes-planned", minutes=minutes))
    shelved = None if said else ctx.activity.shelved
    open_menu(ctx, Setup.adventure, minutes, shelved.match if shelved else None)


def minutes_asked(ctx: Context, said: str) -> int:
    if int(said) > LONGEST_JOURNEY:
        ctx.speech.remark(fact("minutes-most", minutes=LONGEST_JOURNEY))
    return min(max(int(said), 1), LONGEST_JOURNEY)


def close_menu(ctx: Context) -> State | None:
    assert ctx.activity.menu is not None
    outcome = ctx.activity.menu.outcome
    ctx.activity.close_menu()
    if isinstance(outcome, Plan):
        if ctx.activity.journey:
            left = ctx.activity.match()
            ctx.activity.shelve(saving.unfinished(ctx, left) if left else ctx.options.offered)
        begin(ctx, outcome)
    elif isinstance(outcome, Adventure):
        told = ctx.prefs.habits.journeys
        ctx.activity.shelve(None)
        ctx.activity.set_journey(story.Journey.plan(ctx.language, outcome.minutes, ctx.activity.seed, told))
        ctx.prefs.remember(journeys=told + 1)
        return _next_chapter(ctx, outcome.seats)
    elif isinstance(outcome, Match):
        resume(ctx, outcome)
    else:
        return farewell(ctx)
    return None


# A game


def begin(ctx: Context, plan: Plan, preface: Facts = ()) -> None:
    speech, before = ctx.speech, ctx.activity.match(Stage.SEATED)
    # A chapter is saved over the one before it, and so is a game that was changed before its first move.
    shelved = ctx.activity.shelved.match if ctx.activity.shelved else None
    replaces = (left := ctx.activity.match()) is not None and left.moves == 0 and left is not shelved
    goes_on = ctx.activity.journey is not None and len(ctx.activity.journey.played) > 1
    speech.close_news()  # this game's save and wording know nothing of the last one
    match, facts = _deal(ctx, plan)
    ctx.activity.begin(match)
    ctx.limits.end_at_turn(ctx.limits.ending.turn - (before.turns if before else 0))
    saving.seats_changed(ctx, match)
    for told in preface:
        speech.tell(told)
        if told.kind == "chapter":
            speech.record_fact(told)
    if match.variant != plan.variant:
        speech.tell(fact("few-pictures"))
    _introduce(ctx, match, before)
    speech.announce(facts)
    saving.save(ctx, fresh=not (replaces or goes_on))


def _deal(ctx: Context, plan: Plan) -> tuple[Match, Facts]:
    game, unfinished = plan.game, ctx.activity.match(Stage.UNFINISHED | Stage.OLD_SAVE)
    pictures = (game.takes_packs and ctx.prefs.pack) or ctx.speech.book(game).pictures
    fitting = (each for each in (plan.variant, *game.variants) if each.fewest_pictures <= len(pictures))
    variant = next(fitting, plan.variant)
    seated = ctx.party.sit_down(plan.seats, variant, ctx.activity.seats(Stage.SEATED))
    habits = ctx.prefs.habits.renamed(dict(plan.renamed)).before_game(ctx.activity.seed)
    if habits != ctx.prefs.habits:
        ctx.prefs.remember(habits)
    table = ctx.prefs.habits.table(variant, seated, unfinished.public if unfinished else None)
    return Match.begin(game, table, seated, ctx.activity.seed, pictures)


def _introduce(ctx: Context, match: Match, before: Match | None) -> None:
    """Only what is new since the last game."""
    tell = ctx.speech.tell
    if before is None or (before.game, before.variant) != (match.game, match.variant):
        tell(fact(f"intro-{match.variant.name}"))
    if before is None or seats.names(before.seats) != seats.names(match.seats):
        tell(*introductions.pieces(match.seats))
    if before is None:
        tell(*introductions.levels(match.public))
    if before is None and not ctx.activity.journey:
        tell(*introductions.last_time(match.seats, ctx.prefs.habits))


def resume(ctx: Context, match: Match) -> None:
    party, shelved = ctx.party, ctx.activity.shelved
    reopens = shelved is not None and shelved.match is match
    saved = shelved if reopens else ctx.options.offered if ctx.activity.match(Stage.SAVED) else None
    if saved:
        ctx.prefs.use_save(saved.chosen, agreed=True)
        ctx.speech.close_news()
        ctx.speech.hold(saved.untold)
    if saved and ctx.prefs.habits.last_seed == match.dice.seed:
        party.sit_down_again(match.seats, ctx.prefs.habits.family)
    party.wish(players=party.wishes.players or None)  # nobody need ask afresh who is playing
    ctx.activity.resume(saved)
    ctx.speech.change_subject()
    saving.seats_changed(ctx, match)
    if reopens:
        saving.save(ctx, reopens=True)
    if saved and ctx.activity.journey:
        ctx.speech.tell(*ctx.activity.journey.recap())
    ctx.speech.tell_held()
    if away := party.away(match.seats):
        ctx.speech.tell(fact("standing-in", companion=party.companion(match.seats), player=away[0].piece))
    recap(ctx)


def recap(ctx: Context) -> None:
    if (match := ctx.activity.match()) and match.question and not ctx.activity.side_dialog:
        ctx.speech.remark(fact("recap", game=match.game.name, player=match.public.player))


def finish(ctx: Context, match: Match) -> State | None:
    """The game has ended, or its journey has no more time for it."""
    saving.save(ctx)  # so that a kill now cannot play the last move twice
    winners, speech = match.public.winners, ctx.speech
    speech.record("end", winners=[match.seat(piece).called for piece in winners or ()])
    if winners:
        speech.tell(fact("won-together" if match.variant.together else "won", player=winners[0]), news=True)
    if winners is not None:
        speech.tell(*match.praise())
    if ctx.prefs.settings.word_summary and match.said:
        speech.tell(fact("word-summary", said=match.said))
    away = ctx.party.away(match.seats)  # what the companion wins in their place is theirs
    seated = tuple(replace(seat, companion=False) if seat in away else seat for seat in match.seats)
    ctx.prefs.remember(
        ctx.prefs.habits.after_game(match.game, match.public, seated, match.dice.seed, match.moves)
    )
    ctx.activity.finish()
    if ctx.activity.journey:
        cast = ctx.players(match.seats)
        journey, facts = ctx.activity.journey.chapter_over(match.game, match.public, cast)
        ctx.activity.set_journey(journey)
        speech.tell(*facts)
        return _next_chapter(ctx, seats.starting_from(ctx.lineup.family, 1))
    ctx.outbox.send(Save(None))
    if not ctx.prefs.settings.offer_again or ctx.limits.ending.turn < NO_LIMIT:
        return farewell(ctx)
    open_menu(ctx, Setup.after, match, ctx.party.wishes.team)
    return None


# A journey


def _next_chapter(ctx: Context, family: Seats) -> State | None:
    journey = ctx.activity.journey
    assert journey is not None
    if (option := journey.next_game(all_games(), ctx.players(family), len(ctx.prefs.pack))) is None:
        ctx.speech.tell(*journey.ending(ctx.players(ctx.activity.seats(Stage.SEATED))))
        ctx.activity.set_journey(None)
        ctx.outbox.send(Save(None))
        return farewell(ctx)
    seated = seats.on_a_journey(family, option[1])
    journey, facts = journey.begin_chapter(option, ctx.players(seated))
    ctx.activity.set_journey(journey)
    begin(ctx, Plan(*option, seated), facts)
    return None


def swap_chapter(ctx: Context, game: AnyGame, variant: Variant | None, family: Seats) -> None:
    """Another game, or other players, for the same part of the story."""
    assert ctx.activity.journey is not None
    ways = [each for each in ((variant,) if variant else game.variants) if len(family) <= len(each.pieces)]
    if not ways:
        return ctx.speech.tell(fact("too-many-count", most=len((variant or game.variants[0]).pieces)))
    ctx.activity.set_journey(ctx.activity.journey.playing((game, ways[0])))
    ctx.speech.record("end", winners=[])
    ctx.speech.record_fact(fact("chapter", game=game.name, variant=ways[0].name))
    return begin(ctx, Plan(game, ways[0], seats.on_a_journey(family, ways[0])))


# The end of play


def farewell(ctx: Context) -> State:
    ctx.limits.cancel_ending()
    if ctx.prefs.settings.calm and (match := ctx.activity.match(Stage.SEATED)):
        return sing_lullaby(ctx, Gone() if ctx.options.exits else Asleep(), match)
    ctx.speech.remark(fact("goodbye"))
    if ctx.options.exits:
        return Leaving()
    if not ctx.prefs.settings.calm:
        ctx.speech.remark(fact("resting"))
    return Asleep()


def sing_lullaby(ctx: Context, then: Asleep | Gone, retold: Match | None = None) -> State:
    """Tonight's game as a tale, and then a tune."""
    tonight = ctx.prefs.habits.bedtimes
    if retold:
        ctx.activity.talk_about(Cast((retold.game,), retold.seats))
        cast = ctx.players(retold.seats)
        for told in story.bedtime.tale(tonight, retold.game, retold.public, cast):
            ctx.speech.remark(told)
    ctx.speech.remark(story.bedtime.lullaby(tonight))
    return Lullaby(then)
