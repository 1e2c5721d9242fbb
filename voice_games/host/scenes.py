"""How one thing gives way to the next: menu, game, story, goodnight."""

from collections.abc import Callable
from dataclasses import replace

from voice_games.games.protocol import Way
from voice_games.games.questions import Fact, fact
from voice_games.host import dealing, journeys, saving
from voice_games.host.activity import Stage
from voice_games.host.context import Context
from voice_games.host.effects import Save
from voice_games.host.play.match import Match
from voice_games.host.setup.flows import ADVENTURE, Adventure, Outcome, Plan, Setup
from voice_games.host.setup.menu import Flow
from voice_games.host.states import Asleep, Gone, Leaving, Lullaby, State
from voice_games.host.time_limits import Ending
from voice_games.settings.model import LONGEST_JOURNEY, NO_LIMIT, USUAL_JOURNEY
from voice_games.story import bedtime, library
from voice_games.story.telling import STORY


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
    ctx.prefs.remember(greetings=ctx.prefs.habits.greetings + 1)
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
        dealing.begin(ctx, outcome)
    elif isinstance(outcome, Adventure):
        journeys.set_out(ctx, outcome)
    elif outcome == ADVENTURE and ctx.activity.journey and (left := ctx.activity.match(Stage.UNFINISHED)):
        resume(ctx, left)
    elif outcome == ADVENTURE:
        plan_journey(ctx, None)
    elif isinstance(outcome, Match):
        resume(ctx, outcome)
    else:
        return farewell(ctx)
    return None


# A game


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
    if match.game is not STORY:  # a paragraph that was cut off comes after the recap
        ctx.speech.tell_held()
    if away := party.away(match.seats):
        ctx.speech.tell(fact("standing-in", companion=party.companion(match.seats), player=away[0].piece))
    recap(ctx)


def recap(ctx: Context) -> None:
    if (match := ctx.activity.match()) and match.question and not ctx.activity.side_dialog:
        ctx.speech.remark(fact("recap", game=match.game.name, player=match.public.player))
        ctx.speech.tell(*match.game.reminder(match.public))


def finish(ctx: Context, match: Match) -> State | None:
    """The game has ended, or its journey has no more time for it."""
    saving.save(ctx)  # so that a kill now cannot play the last move twice
    if match.game is STORY:
        return _finish_story(ctx, match)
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
        journeys.after_game(ctx, ctx.activity.journey, match)
    elif ctx.prefs.settings.offer_again and ctx.limits.ending.turn == NO_LIMIT:
        ctx.outbox.send(Save(None))
        open_menu(ctx, Setup.after, match, ctx.party.wishes.team)
    else:
        return farewell(ctx)
    return None


# A bedtime story


def plan_story(ctx: Context, same: bool = False) -> None:
    """The next story, or the `same` again. One that is left halfway counts as heard, once another is."""
    habits, match = ctx.prefs.habits, ctx.activity.match()
    told = dealing.told_so_far(match) if match and match.game is STORY else None
    nights, flags = habits.nights, habits.story_flags
    if told and told.night is not None:
        nights, flags = told.night + 1, told.flags
        ctx.speech.drop_unsaid()
    if same and nights:
        ctx.speech.remark(fact("story-again"))
    open_menu(ctx, Setup.story, bedtime.story(max(nights - same, 0), flags))


def _finish_story(ctx: Context, match: Match) -> State | None:
    ctx.activity.finish()
    if journey := ctx.activity.journey:
        if journeys.after_story(ctx, journey, match):
            return None
        ctx.speech.tell(fact("story-end"))
        ctx.activity.set_journey(None)
        return farewell(ctx)
    told = dealing.told_so_far(match)
    ctx.speech.record("end", winners=[])
    ctx.prefs.remember(nights=max(ctx.prefs.habits.nights, (told.night or 0) + 1), story_flags=told.flags)
    if ctx.prefs.habits.nights % len(library.nights()) == 0:
        ctx.speech.tell(fact("story-last"))
    if _is_bedtime(ctx) or not ctx.prefs.settings.offer_again:
        return farewell(ctx)
    ctx.outbox.send(Save(None))
    open_menu(ctx, Setup.any_game)
    return None


def _is_bedtime(ctx: Context) -> bool:
    """The `story` command ends in a lullaby, whatever the mode."""
    return ctx.prefs.settings.calm or (ctx.options.game is not None and ctx.options.game[0] is STORY)


# The end of play


def farewell(ctx: Context) -> State | None:
    """At bedtime a story follows a game, unless somebody has asked for an end."""
    match, habits = ctx.activity.match(Stage.SEATED), ctx.prefs.habits
    unhurried = ctx.limits.ending == Ending() and not ctx.limits.lights_out
    if ctx.prefs.settings.calm and unhurried and match and match.game is not STORY:
        tonight = Plan.to_tell(bedtime.story(habits.nights, habits.story_flags), ctx.lineup.family)
        dealing.begin(ctx, tonight, fresh=False)
        return None
    ctx.outbox.send(Save(None))
    ctx.limits.cancel_ending()
    if match and _is_bedtime(ctx):
        # It sleeps lightly at first, so that "another story" is still heard.
        return sing_lullaby(ctx, Gone() if ctx.options.exits else Asleep("just-stopped"))
    ctx.speech.remark(fact("goodbye"))
    if ctx.options.exits:
        return Leaving()
    if not ctx.prefs.settings.calm:
        ctx.speech.remark(fact("resting"))
    return Asleep()


def sing_lullaby(ctx: Context, then: Asleep | Gone) -> State:
    ctx.speech.remark(bedtime.lullaby(ctx.prefs.habits.bedtimes))
    return Lullaby(then)
