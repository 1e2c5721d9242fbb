"""How one thing gives way to the next: menu, game, chapter, goodnight."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from voice_games import story
from voice_games.family import seats
from voice_games.family.seats import Seat, Seats
from voice_games.games.catalogue import all_games
from voice_games.games.levels import MIDDLE
from voice_games.games.protocol import AnyGame, Public, Variant
from voice_games.games.questions import Fact, Facts, fact
from voice_games.host.effects import Save
from voice_games.host.evening import Evening, Wishes
from voice_games.host.play.match import Match
from voice_games.host.setup.flows import Adventure, Outcome, Plan, Setup, Way
from voice_games.host.setup.menu import Cast, Flow, Menu
from voice_games.host.states import Asleep, Gone, Leaving, Lulling, State
from voice_games.settings import MODES, NO_LIMIT


def setup(evening: Evening) -> Setup:
    """Who is taken to be playing."""
    known, named = evening.habits.family, evening.opening.players or evening.settings.players
    wishes = evening.wishes
    made = partial(Setup, evening.language.host.grammar, evening.habits, evening.settings.calm)
    if wishes.players is not None:
        return made(wishes.players, certain=True, introduced=bool(wishes.players))
    if evening.seated:
        return made((*seats.people(evening.seated.seats), *wishes.latecomers), settled=True, certain=True)
    if named:
        returning = {seat.name for seat in known} == set(named)
        return made(seats.named(named), settled=bool(evening.opening.players) or returning, certain=True)
    # The piece of somebody who was waiting for a seat is only a label for their name.
    return made(tuple(replace(seat, piece=seat.piece or seat.called) for seat in known), settled=bool(known))


def open_menu(evening: Evening, flow: Callable[..., Flow[Outcome]], *arguments: object) -> None:
    if evening.playing:  # it waits with its own game, whose words the menu may not have
        evening.untold += evening.speech.take_untold()
    evening.errand = None
    evening.menu = Menu(lambda: flow(setup(evening), *arguments), evening.speech.tell, evening.lay)


def welcome(evening: Evening, greeting: Fact, wanted: Way | None = None) -> None:
    waiting = evening.match if evening.seated or evening.opening.offered else None
    resume = "resume-journey" if evening.journey else "resume"
    open_menu(evening, Setup.welcome, greeting, waiting, resume, wanted)
    evening.speech.catch_up()


def has_journey_waiting(evening: Evening) -> bool:
    return bool(evening.journey and evening.match and (evening.seated or evening.opening.offered))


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
    speech, game, before = evening.speech, plan.game, evening.seated
    evening.habits = evening.habits.renamed(dict(plan.renamed))
    evening.absent = _still_absent(evening, plan.seats)
    pictures = (game.takes_packs and evening.pack) or evening.book(game).pictures
    fitting = (each for each in (plan.variant, *game.variants) if each.fewest_pictures <= len(pictures))
    variant, starter = next(fitting, plan.variant), seats.find(plan.seats, evening.wishes.starter or "")
    people = seats.starting_from(plan.seats, plan.seats.index(starter) if starter else 0)
    seated = seats.with_companion(people, variant, evening.companions)
    levels = {seat.piece: evening.habits.member(seat.called).level for seat in people}
    table = Public(
        variant=variant.name,
        players=tuple(seat.piece for seat in seated),
        help_levels={piece: level for piece, level in levels.items() if level != MIDDLE},
        riddles_heard=_riddles(evening),
    )
    # A chapter is saved over the one before it, and so is a game that was changed before its first move.
    replaces = before is not None and before is evening.match and before.moves == 0
    goes_on = evening.journey is not None and len(evening.journey.played) > 1
    speech.close_news()  # this game's save and wording know nothing of the last one
    evening.match, facts = Match.begin(game, table, seated, evening.seed, pictures)
    evening.seed, evening.untold, evening.wishes = evening.seed + 1, (), Wishes()
    evening.curfew.last_turn -= before.turns if before else 0
    evening.seated = evening.match
    evening.seats_changed(evening.match)
    for told in preface:
        speech.tell(told)
        if told.kind == "chapter":
            speech.record_fact(told)
    if variant != plan.variant:
        speech.tell(fact("few-pictures"))
    if before is None or (before.game, before.variant) != (game, variant):
        speech.tell(fact(f"intro-{variant.name}"))
    if before is None or seats.names(before.seats) != seats.names(seated):
        speech.tell(*_introductions(evening, evening.match, first=before is None))
    speech.announce(facts)
    evening.save(fresh=not (replaces or goes_on))


def go_back_to(evening: Evening, match: Match) -> None:
    stored = evening.opening.unfinished if evening.seated is None else None
    if stored and "mode" not in evening.settings.chosen and stored.chosen.get("mode") in MODES:
        evening.change_settings(mode=stored.chosen["mode"])
    if stored and evening.habits.last_seed == match.dice.seed:
        evening.absent = tuple(
            seat for seat in evening.habits.family if seat.name and not seats.find(match.seats, seat.called)
        )
    evening.seated = match
    evening.speech.change_subject()
    evening.seats_changed(match)
    if stored and evening.journey:
        evening.speech.tell(*evening.journey.recap())
    tell_untold(evening)
    if away := seats.kept_for(match.seats, evening.companions):
        companion = seats.companion_name(match.seats, evening.companions)
        evening.speech.tell(fact("standing-in", companion=companion, player=away[0].piece))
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
    _remember_game(evening, match)
    evening.match = None
    if evening.journey:
        evening.journey, facts = evening.journey.chapter_over(
            match.game, match.public, players(evening, match.seats)
        )
        speech.tell(*facts)
        return _next_chapter(evening, seats.starting_from(setup(evening).family, 1))
    evening.outbox.send(Save(None))
    if not evening.settings.offer_again or evening.curfew.last_turn < NO_LIMIT:
        return farewell(evening)
    open_menu(evening, Setup.after, match, evening.wishes.team)
    return None


def players(evening: Evening, seated: Seats) -> list[story.Player]:
    level = (evening.habits.member(seat.called).level for seat in seated)
    return [story.Player(seat.piece, seat.name, next(level), seat.companion) for seat in seated]


def _still_absent(evening: Evening, playing: Seats) -> Seats:
    """Nobody is, once the family has said afresh who is playing."""
    before = evening.seated
    if before is None or evening.wishes.players is not None or len(playing) != len(setup(evening).family):
        return ()
    away = (
        *evening.absent,
        *seats.named(seat.called for seat in seats.kept_for(before.seats, evening.companions)),
    )
    return tuple(seat for seat in away if not seats.find(playing, seat.called))


def _riddles(evening: Evening) -> tuple[str, ...]:
    """An unfinished game has the latest list."""
    heard: tuple[str, ...] = evening.match.public.riddles_heard if evening.match else ()
    return (*(clue for clue in evening.habits.riddles if clue not in heard), *heard)


def _introductions(evening: Evening, match: Match, first: bool) -> list[Fact]:
    people, levels, facts = seats.people(match.seats), match.public.help_levels, []
    if len(people) < len(match.seats):
        facts.append(fact("companion", player=match.seats[0].piece, other=match.seats[1].piece))
    elif any(seat.name for seat in people):
        facts.append(fact("pieces", players=match.public.players))
    if not first:
        return facts
    for level in sorted(set(levels.values())):
        facts.append(
            fact(f"levels-{level}", players=tuple(piece for piece in levels if levels[piece] == level))
        )
    finds = [(seat.piece, find) for seat in people if (find := evening.habits.member(seat.called).last_find)]
    if finds and not evening.journey:
        piece, find = finds[sum(evening.habits.played.values()) % len(finds)]
        facts.append(fact("last-time", player=piece, thing=find))
    return facts


def _remember_game(evening: Evening, match: Match) -> None:
    habits = evening.habits.with_game(match.game.name)
    for seat in (*seats.people(match.seats), *seats.kept_for(match.seats, evening.companions)):
        won, found = (
            seat.piece in (match.public.winners or ()),
            match.game.things_won(match.public, seat.piece),
        )
        habits = habits.with_member(habits.member(seat.called).after_game(won, found))
    evening.remember(habits, riddles=_riddles(evening))


# A journey


def _next_chapter(evening: Evening, family: Seats) -> State | None:
    journey, games = evening.journey, all_games()
    assert journey is not None
    pictures = len(evening.pack)
    if (found := journey.next_chapter(games, players(evening, family), pictures)) is None:
        evening.speech.tell(*journey.ending(players(evening, evening.seated.seats if evening.seated else ())))
        evening.journey = None
        evening.outbox.send(Save(None))
        return farewell(evening)
    game = games[found[1].game]
    variant = game.variant(found[1].variant)
    seated = _on_journey(family, variant)
    cast = players(evening, seated)
    # Asked again, since the story names the players by their pieces in this chapter.
    evening.journey, _, facts = journey.next_chapter(games, cast, pictures) or found
    begin(evening, Plan(game, variant, seated), (() if journey.played else journey.opening(cast)) + facts)
    return None


def swap_chapter(evening: Evening, game: AnyGame, variant: Variant | None, family: Seats) -> None:
    """Another game, or other players, for the same part of the story."""
    assert evening.journey is not None
    ways = [each for each in ((variant,) if variant else game.variants) if len(family) <= len(each.pieces)]
    if not ways:
        return evening.speech.tell(fact("too-many-count", most=len((variant or game.variants[0]).pieces)))
    chapter = story.Chapter(game.name, ways[0].name)
    evening.journey = replace(evening.journey, played=(*evening.journey.played, chapter))
    evening.speech.record("end", winners=[])
    evening.speech.record_fact(fact("chapter", game=chapter.game, variant=chapter.variant))
    return begin(evening, Plan(game, ways[0], _on_journey(family, ways[0])))


def _on_journey(family: Seats, variant: Variant) -> Seats:
    """A player who is called after a piece gets that piece wherever a game has it."""
    return seats.with_pieces([Seat(seat.called.casefold(), seat.called) for seat in family], variant)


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
        cast = players(evening, retold.seats)
        for told in story.bedtime.tale(tonight, retold.game, retold.public, cast):
            evening.speech.remark(told)
    evening.speech.remark(story.bedtime.lullaby(tonight))
    return Lulling(then)
