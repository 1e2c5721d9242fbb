"""Starting, pausing, sleeping and waking."""

from voice_games import story
from voice_games.family.party import Wishes
from voice_games.games.protocol import Way
from voice_games.games.questions import Fact, fact
from voice_games.host import scenes, turns
from voice_games.host.evening import Evening
from voice_games.host.setup.flows import Setup
from voice_games.host.setup.menu import Cast
from voice_games.host.states import Asleep, Gone, Lullaby, MovingOn, Paused, State, Unplugged, engaged
from voice_games.understanding.expectation import Verdict

_ANOTHER_DAY_SECONDS = 4 * 3600


def start(evening: Evening, _: State) -> State:
    opening = evening.opening
    if opening.asleep:
        return Asleep()
    greeting = _get_up(evening, fact("greeting"))
    if opening.resume and evening.match:
        scenes.go_back_to(evening, evening.match)
    elif opening.journey:
        scenes.open_menu(evening, Setup.adventure, opening.journey)
    elif opening.game:
        if evening.settings.calm:
            evening.speech.tell(greeting)
        scenes.open_menu(evening, Setup.this_game, *opening.game)
    else:
        scenes.welcome(evening, greeting)
    _warm_up(evening)
    return MovingOn("again" if opening.resume else "")


def wake(evening: Evening, state: Asleep | Lullaby, verdict: Verdict) -> State | None:
    if evening.curfew.lights_out:
        if isinstance(state, Lullaby):
            return None
        evening.speech.remark(fact("lights-out"))
        return Asleep()
    if verdict.answer == "journey" and (verdict.subject or not (evening.journey and evening.waiting)):
        _get_up(evening, fact("woken"))
        scenes.open_menu(evening, Setup.adventure, story.minutes_asked(verdict.subject))
        return MovingOn()
    if verdict.answer not in ("wake", "journey") and evening.asker:
        return carry_on(evening, state)
    return _welcome_back(evening, evening.language.titles.way(verdict.subject))


def wake_by_button(evening: Evening, _: State) -> State:
    """A hand can do what a voice cannot, and start the sleep timer afresh."""
    evening.curfew.lift()
    return _welcome_back(evening, None)


def pause(evening: Evening, state: State) -> State:
    evening.speech.remark(fact("paused"))
    return Paused(engaged(state))


def unpause(evening: Evening, state: Paused, verdict: Verdict) -> State | None:
    if verdict.answer == "goodbye":
        return say_goodbye(evening, state)
    return carry_on(evening, state) if verdict.answer in (None, "carry_on") else None


def carry_on(evening: Evening, state: State) -> State:
    evening.curfew.start_sleep_timer(evening.settings.sleep_timer)
    scenes.recap(evening)
    return MovingOn("again", resumes=engaged(state))


def stop(evening: Evening, state: State, _: Verdict) -> State:
    return Asleep("just-stopped", engaged(state))


def say_goodbye(evening: Evening, state: State) -> State:
    evening.speech.remark(fact("goodbye-kept" if evening.match else "goodbye"))
    return Asleep("just-stopped", engaged(state))


def sleep_deeply(*_: object) -> State:
    return Asleep()


def end_lullaby(evening: Evening, state: Lullaby, *_: object) -> State:
    return state.then


def wait_for_device(evening: Evening, state: State) -> State:
    evening.speech.remark(fact("cut-off"))  # heard only if it is just the microphone that has gone
    return Unplugged(engaged(state))


def reconnect(evening: Evening, state: State) -> State:
    evening.speech.remark(fact("reconnected"))
    return carry_on(evening, state)


def pass_time(evening: Evening, state: State, seconds: float) -> None:
    """An always-on speaker runs for weeks, so a long sleep must do what a restart would."""
    evening.curfew.seconds_left -= seconds
    if not isinstance(state, Asleep):
        if evening.journey and evening.playing:
            evening.journey = evening.journey.passed(seconds)
        return
    state.seconds += seconds
    if state.seconds >= _ANOTHER_DAY_SECONDS:
        if evening.settings.calm:
            evening.leave_bedtime()
        if evening.match is None:
            evening.seated, evening.party.wishes = None, Wishes()


def go_on(*_: object) -> State:
    return MovingOn()


def quit_now(*_: object) -> State:
    return Gone()


def _welcome_back(evening: Evening, wanted: Way | None) -> State:
    evening.lay(Cast())
    scenes.welcome(evening, _get_up(evening, fact("woken")), wanted)
    _warm_up(evening)
    return MovingOn()


def _get_up(evening: Evening, greeting: Fact) -> Fact:
    """Gives the greeting that suits the hour."""
    evening.curfew.call_off()
    evening.curfew.start_sleep_timer(evening.settings.sleep_timer)
    evening.answering.silences = 0
    for notice in evening.notices:
        evening.speech.remark(notice)
    evening.notices = ()
    if not evening.settings.calm:
        return greeting
    evening.remember(bedtimes=evening.habits.bedtimes + 1)
    return story.bedtime.greeting(evening.habits.bedtimes)


def _warm_up(evening: Evening) -> None:
    if names := [name for name in evening.settings.warm_up if name not in evening.answering.warmed_up]:
        turns.warm_up(evening, names)
