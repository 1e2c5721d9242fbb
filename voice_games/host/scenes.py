"""How one thing gives way to the next: menu, game, chapter, goodnight."""

from collections.abc import Callable

from voice_games import story
from voice_games.family import introductions, seats
from voice_games.family.seats import Seats
from voice_games.games.catalogue import all_games
from voice_games.games.protocol import AnyGame, Variant, Way
from voice_games.games.questions import Fact, Facts, fact
from voice_games.host.effects import Save
from voice_games.host.evening import Evening
from voice_games.host.play.match import Match
from voice_games.host.setup.flows import Adventure, Outcome, Plan, Setup
from voice_games.host.setup.menu import Cast, Flow, Menu
from voice_games.host.states import Asleep, Gone, Leaving, Lullaby, State
from voice_games.settings.model import NO_LIMIT


def open_menu(evening: Evening, flow: Callable[..., Flow[Outcome]], *arguments: object) -> None:
    if evening.playing:  # it waits with its own game, whose words the menu may not have
        evening.untold += evening.speech.take_untold()
    evening.errand = None
    evening.menu = Menu(lambda: flow(evening.setup, *arguments), evening.speech.tell, evening.lay)


def welcome(evening: Evening, greeting: Fact, wanted: Way | None = None) -> None:
    resume = "resume-journey" if evening.journey else "resume"
    open_menu(evening, Setup.welcome, greeting, evening.waiting, resume, wanted)
    evening.speech.catch_up()


def close_menu(evening: Evening) -> State | None:
    assert evening.menu is not None
    outcome, evening.menu = evening.menu.outcome, None
    if isinstance(outcome, Plan):
        evening.journey = None
        begin(evening, outcome)
    elif isinstance(outcome, Adventure):
        told = evening.habits.journeys
        evening.journey = story.Journey.plan(evening.language, outcome.minutes, evening.seed, told)
        evening.remember(journeys=told + 1)
        return _next_chapter(evening, outcome.seats)
    elif isinstance(outcome, Match):
        go_back_to(evening, outcome)
    else:
        return farewell(evening)
    return None


# A game


def begin(evening: Evening, plan: Plan, preface: Facts = ()) -> None:
    speech, before = evening.speech, evening.seated
    # A chapter is saved over the one before it, and so is a game that was changed before its first move.
    replaces = before is not None and before is evening.match and before.moves == 0
    goes_on = evening.journey is not None and len(evening.journey.played) > 1
    speech.close_news()  # this game's save and wording know nothing of the last one
    match, facts = _deal(evening, plan)
    evening.match = evening.seated = match
    evening.seed, evening.untold = evening.seed + 1, ()
    evening.curfew.last_turn -= before.turns if before else 0
    evening.seats_changed(match)
    for told in preface:
        speech.tell(told)
        if told.kind == "chapter":
            speech.record_fact(told)
    if match.variant != plan.variant:
        speech.tell(fact("few-pictures"))
    _introduce(evening, match, before)
    speech.announce(facts)
    evening.save(fresh=not (replaces or goes_on))


def _deal(evening: Evening, plan: Plan) -> tuple[Match, Facts]:
    game, before, unfinished = plan.game, evening.seated, evening.match
    pictures = (game.takes_packs and evening.pack) or evening.book(game).pictures
    fitting = (each for each in (plan.variant, *game.variants) if each.fewest_pictures <= len(pictures))
    variant = next(fitting, plan.variant)
    seated = evening.party.sit_down(plan.seats, variant, before.seats if before else ())
    evening.habits = evening.habits.renamed(dict(plan.renamed))
    table = evening.habits.table(variant, seated, unfinished.public if unfinished else None)
    return Match.begin(game, table, seated, evening.seed, pictures)


def _introduce(evening: Evening, match: Match, before: Match | None) -> None:
    """Only what is new since the last game."""
    tell = evening.speech.tell
    if before is None or (before.game, before.variant) != (match.game, match.variant):
        tell(fact(f"intro-{match.variant.name}"))
    if before is None or seats.names(before.seats) != seats.names(match.seats):
        tell(*introductions.pieces(match.seats))
    if before is None:
        tell(*introductions.levels(match.public))
    if before is None and not evening.journey:
        tell(*introductions.last_time(match.seats, evening.habits))


def go_back_to(evening: Evening, match: Match) -> None:
    party, stored = evening.party, evening.opening.unfinished if evening.seated is None else None
    if stored and "mode" in stored.chosen and "mode" not in evening.settings.chosen:
        evening.change_settings(mode=stored.chosen["mode"])
    if stored and evening.habits.last_seed == match.dice.seed:
        party.sit_down_again(match.seats, evening.habits.family)
    party.wishes.players = party.wishes.players or None  # if they were to be asked afresh, that is off
    evening.seated = match
    evening.speech.change_subject()
    evening.seats_changed(match)
    if stored and evening.journey:
        evening.speech.tell(*evening.journey.recap())
    tell_untold(evening)
    if away := party.kept(match.seats):
        evening.speech.tell(fact("standing-in", companion=party.companion(match.seats), player=away[0].piece))
    recap(evening)


def tell_untold(evening: Evening) -> None:
    evening.speech.tell(*evening.untold, tone="watched", news=True)
    evening.untold = ()


def recap(evening: Evening) -> None:
    if (match := evening.playing) and match.question and not evening.errand:
        evening.speech.remark(fact("recap", game=match.game.name, player=match.public.player))


def finish(evening: Evening, match: Match) -> State | None:
    """The game has ended, or its journey has no more time for it."""
    evening.save()  # so that a kill now cannot play the last move twice
    winners, speech = match.public.winners, evening.speech
    speech.record("end", winners=[match.seat(piece).called for piece in winners or ()])
    if winners:
        speech.tell(fact("won-together" if match.variant.together else "won", player=winners[0]), news=True)
    if winners is not None:
        speech.tell(*match.praise())
    if evening.settings.word_summary and match.said:
        speech.tell(fact("word-summary", said=match.said))
    family = (*seats.people(match.seats), *evening.party.kept(match.seats))
    evening.remember(evening.habits.after_game(match.game, match.public, family))
    evening.match = None
    if evening.journey:
        cast = evening.players(match.seats)
        evening.journey, facts = evening.journey.chapter_over(match.game, match.public, cast)
        speech.tell(*facts)
        return _next_chapter(evening, seats.starting_from(evening.lineup.family, 1))
    evening.outbox.send(Save(None))
    if not evening.settings.offer_again or evening.curfew.last_turn < NO_LIMIT:
        return farewell(evening)
    open_menu(evening, Setup.after, match, evening.party.wishes.team)
    return None


# A journey


def _next_chapter(evening: Evening, family: Seats) -> State | None:
    journey = evening.journey
    assert journey is not None
    if (option := journey.next_game(all_games(), evening.players(family), len(evening.pack))) is None:
        evening.speech.tell(*journey.ending(evening.players(evening.seated.seats if evening.seated else ())))
        evening.journey = None
        evening.outbox.send(Save(None))
        return farewell(evening)
    seated = seats.on_a_journey(family, option[1])
    evening.journey, facts = journey.begin_chapter(option, evening.players(seated))
    begin(evening, Plan(*option, seated), facts)
    return None


def swap_chapter(evening: Evening, game: AnyGame, variant: Variant | None, family: Seats) -> None:
    """Another game, or other players, for the same part of the story."""
    assert evening.journey is not None
    ways = [each for each in ((variant,) if variant else game.variants) if len(family) <= len(each.pieces)]
    if not ways:
        return evening.speech.tell(fact("too-many-count", most=len((variant or game.variants[0]).pieces)))
    evening.journey = evening.journey.playing((game, ways[0]))
    evening.speech.record("end", winners=[])
    evening.speech.record_fact(fact("chapter", game=game.name, variant=ways[0].name))
    return begin(evening, Plan(game, ways[0], seats.on_a_journey(family, ways[0])))


# The end of play


def farewell(evening: Evening) -> State:
    evening.curfew.call_off()
    if evening.settings.calm and evening.seated:
        return lull(evening, Gone() if evening.opening.exits else Asleep(), evening.seated)
    evening.speech.remark(fact("goodbye"))
    if evening.opening.exits:
        return Leaving()
    if not evening.settings.calm:
        evening.speech.remark(fact("resting"))
    return Asleep()


def lull(evening: Evening, then: Asleep | Gone, retold: Match | None = None) -> State:
    """Tonight's game as a tale, and then a tune."""
    tonight = evening.habits.bedtimes
    if retold:
        evening.lay(Cast((retold.game,), retold.seats))
        cast = evening.players(retold.seats)
        for told in story.bedtime.tale(tonight, retold.game, retold.public, cast):
            evening.speech.remark(told)
    evening.speech.remark(story.bedtime.lullaby(tonight))
    return Lullaby(then)
