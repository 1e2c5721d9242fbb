"""Starting, pausing, sleeping and waking."""

from voice_games.games.protocol import Way
from voice_games.games.questions import Fact, fact
from voice_games.host import scenes, turns
from voice_games.host.activity import Stage
from voice_games.host.context import Context
from voice_games.host.setup.flows import Setup
from voice_games.host.setup.menu import Cast
from voice_games.host.states import Asleep, Gone, Lullaby, MovingOn, Paused, State, Unplugged, engaged
from voice_games.story import bedtime
from voice_games.understanding.expectation import Verdict

_ANOTHER_DAY_SECONDS = 4 * 3600


def start(ctx: Context, _: State) -> State:
    options = ctx.options
    if options.asleep:
        return Asleep()
    greeting = start_playing(ctx, fact("greeting"))
    if options.resume and (match := ctx.activity.match(Stage.SAVED)):
        scenes.resume(ctx, match)
    elif options.journey:
        scenes.open_menu(ctx, Setup.adventure, options.journey)
    elif options.game:
        if ctx.prefs.settings.calm:
            ctx.speech.tell(greeting)
        scenes.open_menu(ctx, Setup.this_game, *options.game)
    else:
        scenes.welcome(ctx, greeting)
    _warm_up(ctx)
    return MovingOn("again" if options.resume else "")


def wake(ctx: Context, state: Asleep | Lullaby, verdict: Verdict) -> State | None:
    if verdict.answer == "scared":
        ctx.speech.remark(fact("remark-scared"))
        return Asleep("just-stopped", engaged(state))
    if ctx.limits.lights_out:
        if isinstance(state, Lullaby):
            return None
        ctx.speech.remark(fact("lights-out"))
        return Asleep()
    if verdict.answer == "journey" and (verdict.subject or not ctx.activity.journey):
        start_playing(ctx, fact("woken"))
        scenes.plan_journey(ctx, verdict.subject)
        return MovingOn()
    if verdict.answer in ("story", "same_story"):
        start_playing(ctx, fact("woken"))
        scenes.plan_story(ctx, same=verdict.answer == "same_story")
        return MovingOn()
    if verdict.answer not in ("wake", "journey") and ctx.activity.top:
        return carry_on(ctx, state)
    return _welcome_back(ctx, ctx.language.titles.way(verdict.subject))


def wake_by_button(ctx: Context, _: State) -> State:
    """The button starts the sleep timer afresh, which no voice can do."""
    ctx.limits.cancel_sleep_timer()
    return _welcome_back(ctx, None)


def pause(ctx: Context, state: State) -> State:
    ctx.speech.remark(fact("paused"))
    return Paused(engaged(state))


def unpause(ctx: Context, state: Paused, verdict: Verdict) -> State | None:
    if verdict.answer == "goodbye":
        return say_goodbye(ctx, state)
    return carry_on(ctx, state) if verdict.answer in (None, "carry_on") else None


def carry_on(ctx: Context, state: State) -> State:
    ctx.limits.start_sleep_timer(ctx.prefs.settings.sleep_timer)
    scenes.recap(ctx)
    return MovingOn("again", resumes=engaged(state))


def stop(ctx: Context, state: State, _: Verdict) -> State:
    return Asleep("just-stopped", engaged(state))


def say_goodbye(ctx: Context, state: State) -> State:
    ctx.speech.remark(fact("goodbye-kept" if ctx.activity.match(Stage.UNFINISHED) else "goodbye"))
    return Asleep("just-stopped", engaged(state))


def sleep_deeply(*_: object) -> State:
    return Asleep()


def end_lullaby(ctx: Context, state: Lullaby, *_: object) -> State:
    return state.then


def wait_for_device(ctx: Context, state: State) -> State:
    ctx.speech.remark(fact("cut-off"))  # heard only if it is just the microphone that has gone
    return Unplugged(engaged(state))


def reconnect(ctx: Context, state: State) -> State:
    ctx.speech.remark(fact("reconnected"))
    return carry_on(ctx, state)


def pass_time(ctx: Context, state: State, seconds: float) -> None:
    """An always-on speaker runs for weeks, so a long sleep must do what a restart would."""
    ctx.limits.pass_time(seconds)
    if not isinstance(state, Asleep):
        if ctx.activity.journey and ctx.activity.match():
            ctx.activity.set_journey(ctx.activity.journey.passed(seconds))
        return
    state.seconds += seconds
    if state.seconds >= _ANOTHER_DAY_SECONDS:
        ctx.prefs.begin_new_day()
        if ctx.activity.match(Stage.UNFINISHED) is None:
            ctx.activity.drop_match()
            ctx.party.drop_wishes()


def go_on(*_: object) -> State:
    return MovingOn()


def quit_now(*_: object) -> State:
    return Gone()


def _welcome_back(ctx: Context, wanted: Way | None) -> State:
    ctx.activity.talk_about(Cast())
    scenes.welcome(ctx, start_playing(ctx, fact("woken")), wanted)
    _warm_up(ctx)
    return MovingOn()


def start_playing(ctx: Context, greeting: Fact) -> Fact:
    """Gives back the greeting, or at bedtime a calmer one."""
    ctx.limits.cancel_ending()
    ctx.limits.start_sleep_timer(ctx.prefs.settings.sleep_timer)
    ctx.answering.reset_silences()
    ctx.speech.give_notices()
    ctx.prefs.count_bedtime()
    return bedtime.greeting(ctx.prefs.habits.bedtimes) if ctx.prefs.settings.calm else greeting


def _warm_up(ctx: Context) -> None:
    if names := [name for name in ctx.prefs.settings.warm_up if name not in ctx.answering.warmed_up]:
        turns.warm_up(ctx, names)
