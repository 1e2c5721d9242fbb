"""The product with its real runner, storage and spoken channel, on a pretend sound card and clock."""

import time
from dataclasses import replace

from tests.support.stand_ins import FORMAT, ClockworkCard, MuteVoice, ToldEar
from voice_games.hearing.ear import Began
from voice_games.host import effects, events
from voice_games.host.host import Host
from voice_games.loop.runner import Inbox, Runner
from voice_games.loop.sinks import Keeper
from voice_games.loop.spoken import SpokenChannel
from voice_games.loop.starting import first_options
from voice_games.storage.store import Store
from voice_games.understanding.matcher import CHATTER, match

LONGEST_TALK = 10  # seconds, after which the real ear cuts in
NEVER = float("inf")


class Household:
    def __init__(self, request, settings, language):
        self.language, self.effects, self.timers = language, [], []
        self.card, self._ear, self._talk_ends = ClockworkCard(), ToldEar(), NEVER
        self._store, self._inbox = Store(), Inbox()
        self.host = Host(settings, first_options(request, settings, self._store, language), language)
        post, now = self._inbox.post, lambda: self.card.now
        self._channel = SpokenChannel(settings, post, self.card, MuteVoice(), lambda: self._ear, now=now)
        self.keeper = Keeper(self._store, post)
        sinks = [self.keeper, self._watch]
        self.runner = Runner(self.host, self._inbox, self._channel, sinks, clock=True, now=now)

    def start(self):
        self.post(events.Started())
        while self._ear.expectation is None:  # the ear is loaded on a thread
            time.sleep(0)
            self._pass_block()

    def post(self, event):
        self._inbox.post(event)
        self.runner.settle()

    def say(self, words, **changes):
        self.hear(replace(match(words, self.expectation, self.language), **changes))

    def begin_talking(self):
        if self.card.format and self._talk_ends == NEVER:
            self._talk_ends = self.card.now + LONGEST_TALK
            self._pass_block(Began())

    def hear(self, verdict):
        """A whole utterance, or the end of the one under way."""
        self.begin_talking()
        self._talk_ends = NEVER
        self._pass_block(verdict)

    def wait(self, seconds):
        card, until = self.card, self.card.now + seconds
        while not self.runner.over and (due := self._next_due) <= until:
            card.now = max(card.now, due)
            if due == card.next_piece:
                card.begin_piece()
                self._pass_block()
            elif due == self._talk_ends:
                self.hear(CHATTER)
            else:
                self.runner.step()
        card.now = until

    def let_it_finish(self):
        """Until it has said its say, and any reveal or turn of its own."""
        while self.card.playing or self.host.state in ("holding", "narrating"):
            if self.runner.over or self._next_due == NEVER:
                return
            self.wait(max(self._next_due - self.card.now, 0))

    def reopen(self):
        """As the device is when it has fallen behind. That ends any utterance."""
        self._talk_ends = NEVER
        self.card.reopen()
        self.runner.settle()

    def plug(self, plugged_in):
        self._talk_ends = NEVER
        self.card.plug_in(FORMAT) if plugged_in else self.card.unplug()
        self.runner.settle()

    def kill(self):
        self._channel.close()
        self._store.saves.begin()  # all that a dead process does: its lock is freed

    @property
    def _next_due(self):
        return min(self.card.next_piece, self._talk_ends, self.runner.next_timer)

    def _pass_block(self, *heard):
        self._ear.events = list(heard)
        self.card.pass_block()
        self.runner.settle()

    def _watch(self, effect):
        self.effects.append(effect)
        match effect:
            case effects.Listen():
                self.expectation, self.timers = effect.expectation, []
            case effects.StartTimer():
                self.timers.append(effect)
            case effects.Say() if effect.lines and self.card.format:
                assert self.card.has_whole_speech.wait(60), "the speaker was never given the speech"
