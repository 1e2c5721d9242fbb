"""Every state and every move of the conversation, as one table. The docs' diagram is drawn from it.

A row's handler returns the next state, or None to stay. It can go only where its row says.
"""

import re
from collections.abc import Callable
from functools import partial
from types import NoneType
from typing import NamedTuple

from transitions import Machine

from voice_games.host import forgetting, grown_up, prompts, replies, resting, turns
from voice_games.host.commands.table import obey
from voice_games.host.context import Context
from voice_games.host.states import (
    Asking,
    Asleep,
    Checking,
    Forgetting,
    Gone,
    Holding,
    Leaving,
    Lullaby,
    MovingOn,
    Narrating,
    Offering,
    Paused,
    Scanning,
    Starting,
    State,
    Unplugged,
)

States = tuple[type[State], ...]


class Row(NamedTuple):
    states: States
    trigger: str
    handler: Callable[..., State | None]
    leads_to: States = ()


_KEY = ("press", "button")
_CUT_SHORT = ("spoken", "stop", "lost")
_OPEN: States = (Asking, Offering)
_WAITING: States = (*_OPEN, Scanning, Checking)
AWAKE: States = (*_WAITING, Holding, Narrating)
_PUT: States = (*_OPEN, Scanning)
_OBEYED: States = (MovingOn, *_PUT, Paused, Asleep, Lullaby, Leaving)
_PICKED: States = (MovingOn, Holding, Scanning, Paused)

TABLE = (
    Row((Starting,), "start", resting.start, (MovingOn, Asleep)),
    Row((MovingOn,), "next", turns.advance, (*_PUT, Narrating, Asleep, Lullaby, Forgetting, Leaving)),
    # A clear answer
    Row((Asking,), "answer", replies.take_answer, (MovingOn, Holding, *_OPEN)),
    Row((Offering,), "answer", replies.take_offer, (MovingOn, Holding, Offering)),
    Row((Scanning,), "answer", replies.take_sound, _PICKED),
    Row((Checking,), "answer", replies.settle_doubt, (MovingOn, Holding, *_OPEN, Paused, Asleep)),
    Row((Holding,), "answer", replies.correct, (MovingOn, Holding, *_PUT)),
    # A word that may have been misheard
    Row((Asking,), "doubt", replies.ask_back, (Checking, MovingOn, *_OPEN)),
    Row((Offering,), "doubt", replies.ask_back, (Checking, MovingOn, Offering)),
    Row((Checking,), "doubt", replies.doubt_again, (Checking, MovingOn, Holding, *_OPEN, Paused, Asleep)),
    Row((Holding,), "doubt", replies.doubt_correction, (Checking,)),
    # A try that was not understood, and other sounds
    Row((Asking,), "miss", replies.count_miss, (MovingOn, *_OPEN)),
    Row((Offering,), "miss", replies.count_miss, (Offering,)),
    Row((Checking,), "miss", replies.count_miss, _OPEN),
    Row((*_WAITING, Holding), "several", replies.ask_for_one, _PUT),
    *(Row((*_OPEN, Checking), trigger, replies.keep_waiting) for trigger in ("chatter", "denial")),
    Row((Holding,), "denial", replies.ask_again, _PUT),
    Row((Scanning,), "voice", replies.mark_secret),
    # The timer
    Row((Asking, Checking), "silence", replies.nudge, (MovingOn, *_OPEN, Asleep)),
    Row((Offering,), "silence", replies.nudge, (MovingOn, Offering, Asleep)),
    Row((Scanning,), "silence", replies.scan_on, _PICKED),
    Row((Holding,), "silence", replies.reveal, (MovingOn,)),
    Row((Narrating,), "silence", resting.go_on, (MovingOn,)),
    Row((Asleep,), "silence", resting.sleep_deeply, (Asleep,)),
    # The host's own speech has ended
    Row(_WAITING, "spoken", prompts.wait_for_answer),
    Row((Holding,), "spoken", prompts.wait_for_correction),
    Row((Narrating,), "spoken", prompts.take_breath),
    # Commands
    Row(AWAKE, "command", obey, _OBEYED),
    Row((*AWAKE, Paused), "stop", resting.stop, (Asleep,)),
    *(Row((Paused,), trigger, resting.unpause, (MovingOn, Asleep)) for trigger in ("answer", "command")),
    Row((Asleep, Lullaby), "command", resting.wake, (MovingOn, Asleep)),
    # One key: a switch for those who answer by it, and otherwise a button that pauses
    Row((*_OPEN, Checking), "press", replies.press_for_yes, (MovingOn, Holding, *_OPEN, Paused, Asleep)),
    Row((Scanning,), "press", replies.press_to_pick, _PICKED),
    Row(AWAKE, "button", resting.pause, (Paused,)),
    *(Row((Paused,), trigger, resting.carry_on, (MovingOn,)) for trigger in _KEY),
    *(Row((Asleep,), trigger, resting.wake_by_button, (MovingOn,)) for trigger in _KEY),
    # A grown-up's panel
    Row((*AWAKE, Paused, Asleep, Lullaby), "request", grown_up.grant, (MovingOn, Paused, Asleep, Forgetting)),
    Row(AWAKE, "adjust", grown_up.adjust, (MovingOn,)),
    Row((Lullaby,), "adjust", grown_up.adjust, (Lullaby,)),
    Row((Paused, Unplugged, Asleep, Forgetting, Leaving, Gone), "adjust", grown_up.adjust),
    # Forgetting the family, here or in another running copy
    Row((Forgetting,), "forgotten", forgetting.finish, (Asleep, Leaving)),
    Row((Forgetting,), "lost", forgetting.note_unplugged, (Forgetting,)),
    Row((*AWAKE, Leaving), "forget", forgetting.follow, (Asleep, Leaving)),
    Row((Paused, Unplugged, Asleep, Lullaby), "forget", forgetting.follow, (Asleep,)),
    # The devices, and last words
    Row(AWAKE, "lost", resting.wait_for_device, (Unplugged,)),
    Row((Unplugged, *AWAKE), "back", resting.reconnect, (MovingOn,)),
    *(Row((Lullaby,), trigger, resting.end_lullaby, (Asleep, Gone)) for trigger in (*_CUT_SHORT, *_KEY)),
    *(Row((Leaving,), trigger, resting.quit_now, (Gone,)) for trigger in _CUT_SHORT),
)

# What the host says and listens for on entering each state.
ENTRIES: dict[type[State], Callable[..., None]] = {
    Starting: prompts.nothing,
    MovingOn: prompts.nothing,
    Asking: prompts.ask,
    Offering: prompts.offer,
    Scanning: prompts.offer,
    Checking: prompts.check,
    Holding: prompts.say_back,
    Narrating: prompts.narrate,
    Paused: prompts.wait_paused,
    Unplugged: prompts.stop_listening,
    Asleep: prompts.sleep,
    Lullaby: prompts.play_lullaby,
    Forgetting: prompts.stop_listening,
    Leaving: prompts.narrate,
    Gone: prompts.leave,
}

# A murmur is anything half heard while the host is talking: only a clear word is worth breaking off for.
_UNCLEAR = ("murmur", "doubt", "miss", "chatter", "denial")
_HEARD = ("voice", "answer", "several", *_UNCLEAR)
# Listed, so that an event which nobody thought about is an error and not a silence.
IGNORED: dict[type[State], tuple[str, ...]] = {
    Asking: ("voice", "murmur"),
    Offering: ("voice", "murmur"),
    Checking: ("voice", "murmur"),
    Scanning: _UNCLEAR,
    Holding: ("voice", "murmur", "miss", "chatter", "press"),
    Narrating: (*_HEARD, "press"),
    Paused: ("spoken", "voice", "several", *_UNCLEAR, "lost", "back"),
    Asleep: ("spoken", *_HEARD, "stop", "lost", "back"),
    Unplugged: ("spoken", *_HEARD, "command", "stop", *_KEY, "lost", "request"),
    Lullaby: (*_HEARD, "back"),
    Forgetting: ("spoken", *_HEARD, "command", "stop", *_KEY, "back", "forget", "request"),
    Leaving: (*_HEARD, "command", *_KEY, "back", "request"),
    Gone: ("spoken", *_HEARD, "command", "stop", *_KEY, "lost", "back", "forget", "request"),
}

NAMES = {state: re.sub(r"(?<=.)([A-Z])", r"_\1", state.__name__).lower() for state in ENTRIES}


class Conversation:
    """Runs the table. For each input the handler decides first, and then the move that it chose is made."""

    def __init__(self, ctx: Context) -> None:
        self.state: State = Starting()
        self._chosen: State | None = None
        self._ctx = ctx
        states = list(NAMES.values())
        self._machine = Machine(states=states, initial=states[0], queued=True, auto_transitions=False)

    def react(self, trigger: str, *heard: object) -> None:
        if trigger not in self._machine.events:  # adding all of them at once would hold up the first word
            self._add(trigger)
        self._machine.dispatch(trigger, *heard)

    def _add(self, trigger: str) -> None:
        for row in (row for row in TABLE if row.trigger == trigger):
            add = partial(self._machine.add_transition, trigger, [NAMES[state] for state in row.states])
            # A trigger's transitions are tried in order, so the handler runs once, before any guard.
            add(None, prepare=partial(self._decide, row), conditions=partial(self._chose, NoneType))
            for dest in row.leads_to:
                add(NAMES[dest], conditions=partial(self._chose, dest), after=self._enter)
            add(None, after=partial(self._refuse, row))
        for state in (state for state, triggers in IGNORED.items() if trigger in triggers):
            self._machine.add_transition(trigger, NAMES[state], None)

    def _decide(self, row: Row, *heard: object) -> None:
        self._chosen = row.handler(self._ctx, self.state, *heard)

    def _chose(self, dest: type, *_: object) -> bool:
        return type(self._chosen) is dest

    def _enter(self, *_: object) -> None:
        assert self._chosen is not None
        self.state = self._chosen
        ENTRIES[type(self.state)](self._ctx, self.state)
        if isinstance(self.state, MovingOn):
            self.react("next")
        elif not self._ctx.speech.under_way:  # no event will come to say that an empty speech has ended
            self.react("spoken")

    def _refuse(self, row: Row, *_: object) -> None:
        move = f"{type(self.state).__name__} to {type(self._chosen).__name__}"
        raise LookupError(f"the table has no move from {move} on {row.trigger}")
