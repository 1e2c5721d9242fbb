"""The product as it is really wired, with its runner and its storage, on a pretend clock and sound card."""

from dataclasses import replace

from voice_games.host import effects, events
from voice_games.host.host import Host
from voice_games.language.matcher import match
from voice_games.loop.openings import first_opening
from voice_games.loop.runner import Inbox, Runner
from voice_games.loop.sinks import Keeper
from voice_games.storage import paths
from voice_games.storage.saves import Saves

LINE_SECONDS = 1.0


class SoundCard:
    """Plays a line a second. It reports no end of an empty speech, so the host cannot count on one."""

    def __init__(self, post):
        self.post, self.now, self.plugged_in = post, 0.0, True
        self.listening, self.playing = None, []

    def say(self, effect):
        lines = [events.LineBegan(effect.id, at) for at in range(len(effect.lines))]
        steps = [*lines, events.Spoke(effect.id)] if lines and self.plugged_in else []
        self.playing = [(self.now + at * LINE_SECONDS, event) for at, event in enumerate(steps)]

    def listen(self, effect):
        self.listening = effect

    def prepare(self, effect):
        pass


class Household:
    def __init__(self, request, settings, language):
        self.language, self.effects = language, []
        self._saves, self._inbox = Saves(paths.saves_folder()), Inbox()
        self.card = SoundCard(self._inbox.post)
        self.host = Host(settings, first_opening(request, settings, self._saves, language), language)
        sinks = [Keeper(self._saves, self._inbox.post), self.effects.append]
        self.runner = Runner(self.host, self._inbox, self.card, sinks, clock=True, now=lambda: self.card.now)
        self.post(events.Started())

    @property
    def expectation(self):
        return self.card.listening.expectation

    @property
    def timers(self):
        """Those that the host would still act on."""
        return [effect for effect in self.effects[self._spoke_at :] if isinstance(effect, effects.StartTimer)]

    @property
    def _spoke_at(self):
        return next(
            at for at in reversed(range(len(self.effects))) if self.effects[at] is self.card.listening
        )

    def post(self, event):
        self._inbox.post(event)
        self.runner.settle()

    def say(self, words, **changes):
        self.hear(replace(match(words, self.expectation, self.language), **changes))

    def hear(self, verdict):
        if self.card.plugged_in:
            self.post(events.SpeechBegan(self.card.listening.id))
            self.post(events.Heard(self.card.listening.id, verdict))

    def wait(self, seconds):
        card, until = self.card, self.card.now + seconds
        while not self.runner.over:
            line_due = card.playing[0][0] if card.playing else float("inf")
            if (due := min(line_due, self.runner.next_timer)) > until:
                break
            card.now = max(card.now, due)
            self.post(card.playing.pop(0)[1]) if due == line_due else self.runner.step()
        card.now = until

    def let_it_finish(self):
        while not self.runner.over and self.card.plugged_in:
            if not (self.card.playing or self.host.state in ("holding", "narrating")):
                return
            before = len(self.effects), len(self.card.playing)
            self.wait(3 if not self.card.playing else self.card.playing[-1][0] - self.card.now)
            if before == (len(self.effects), len(self.card.playing)):
                return

    def plug(self, plugged_in):
        self.card.plugged_in, self.card.playing = plugged_in, self.card.playing if plugged_in else []
        self.post(events.DeviceBack() if plugged_in else events.DeviceLost())

    def kill(self):
        self._saves.begin()  # all that a dead process does: its lock is freed
