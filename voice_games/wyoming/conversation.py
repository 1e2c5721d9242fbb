"""One speaker's game: a transcript comes in, and all that the host then says goes out as text."""

import heapq
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from voice_games.games.questions import NO, YES
from voice_games.host.effects import Effect, Listen, Prepare, Say, StartTimer
from voice_games.host.events import Event, Heard, LineBegan, Spoke, Started, TimedOut, TimePassed, Unanswered
from voice_games.host.host import Host
from voice_games.host.start_options import StartOptions
from voice_games.loop.runner import Inbox, Runner
from voice_games.loop.sinks import Keeper, log_effect
from voice_games.loop.starting import Recovery, Request, first_options
from voice_games.settings.model import NO_LIMIT, Settings
from voice_games.storage import paths
from voice_games.storage.store import Store
from voice_games.understanding.expectation import Expectation, Verdict
from voice_games.understanding.language import Language
from voice_games.wording.books import USUAL

log = logging.getLogger(__name__)

_WAKE, _CARRY_ON = (Verdict("accepted", "command", name) for name in ("wake", "carry_on"))
_LEAVING = ("stop", "goodbye")
# What may be said after the speaker's own wake word, whatever the host was doing.
_OPENINGS = Expectation({YES: (YES,), NO: (NO,)}, ("wake", *_LEAVING), occasion="paused")


@dataclass(frozen=True)
class Setup:
    """What every conversation is made from."""

    request: Request
    settings: Settings
    language: Language
    read: Callable[[str, Expectation], Verdict]
    now: Callable[[], float] = time.monotonic


class Conversation:
    """It is its own `Channel`, on which every line counts as said at once."""

    def __init__(self, setup: Setup, device: str) -> None:
        self._setup, self._store = setup, Store(paths.speaker_saves_folder(device))
        self._recovery = Recovery(self._store, unattended=True)
        self._said: list[str] = []
        self._listen = Listen(0, Expectation())
        self.used_at = self._time = setup.now()
        self._start(first_options(setup.request, setup.settings, self._store, setup.language))

    @property
    def listening(self) -> bool:
        return self._host.awake

    @property
    def in_game(self) -> bool:
        return self._host.at_table

    def reply(self, text: str) -> str:
        try:
            self._catch_up()
            if not self._said:
                self._answer(text)
        except Exception as error:
            log.error("Something unexpected went wrong: %r. Going back to the last save.", error)
            self._said = []
            self._start(self._recovery.options(self._options, awake=True, lasted=0))
        said, self._said = self._said, []
        return " ".join(said or [self._line("resting")])

    def close(self) -> None:
        self._store.saves.begin()

    def say(self, effect: Say) -> None:
        self._said += (line.text for line in effect.lines if line.text)
        for index in range(len(effect.lines)):
            self._inbox.post(LineBegan(effect.id, index))
        self._inbox.post(Spoke(effect.id))

    def prepare(self, effect: Prepare) -> None:
        pass

    def listen(self, effect: Listen) -> None:
        self._listen = effect

    def _start(self, options: StartOptions) -> None:
        # The family's latest game may be another speaker's, which must not hide this one's.
        self._options = replace(options, habits=replace(options.habits, last_seed=None))
        # Home Assistant decides how long to wait for an answer.
        self._host = Host(self._setup.settings.but(patience=NO_LIMIT), self._options, self._setup.language)
        self._inbox = inbox = Inbox()
        self._keeper = Keeper(self._store, inbox.post)
        self._alarms: list[tuple[float, int]] = []
        sinks = (self._keeper, self._set_alarm, log_effect)
        self._runner = Runner(self._host, inbox, self, sinks, clock=False)
        self._send(Started())

    def _catch_up(self) -> None:
        """Let happen what would have happened since the last turn, such as the end of the sleep timer."""
        now = self._setup.now()
        while self._alarms and self._alarms[0][0] <= now:
            self._time, timer_id = heapq.heappop(self._alarms)
            self._send(TimedOut(timer_id))
        self._send(TimePassed(now - self.used_at))
        self.used_at = self._time = now
        self._keeper.watch()
        self._runner.settle()

    def _answer(self, text: str) -> None:
        opening = self._setup.read(text, _OPENINGS)
        meant = opening.answer if opening.outcome == "accepted" else None
        playing = self.listening and self.in_game and self._listen.expectation.occasion != "replay"
        if playing and meant == "wake":  # It comes after a silence, and is no move.
            self._hear(_CARRY_ON)
        elif self.listening or self._read(text).outcome == "accepted":
            self._hear(self._read(text))
        elif meant not in _LEAVING:
            self._hear(_CARRY_ON if self._host.state == "paused" else _WAKE)
            # A request goes straight on from the greeting, but no yes answers a question that is unheard.
            if meant is None and self.listening and (verdict := self._read(text)).outcome == "accepted":
                del self._said[1:]
                self._hear(verdict)
        if self._said:
            return
        if self.listening:
            self._send(Unanswered())  # After a few of these it sleeps, and lets the microphone go.
        else:
            self._said.append(self._line("okay"))

    def _read(self, text: str) -> Verdict:
        return self._setup.read(text, self._listen.expectation)

    def _hear(self, verdict: Verdict) -> None:
        self._send(Heard(self._listen.id, verdict))

    def _send(self, event: Event) -> None:
        self._inbox.post(event)
        self._runner.settle()

    def _set_alarm(self, effect: Effect) -> None:
        if isinstance(effect, StartTimer) and not effect.beat:
            heapq.heappush(self._alarms, (self._time + effect.seconds, effect.id))

    def _line(self, key: str) -> str:
        return self._setup.language.host.say[key][USUAL][0]
