"""The menu, `play`, `journey` and `resume`: runs the host, and starts it again after a fault."""

import logging
import time
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from voice_games import service
from voice_games.audio.transport import OpenTransport
from voice_games.cli.channels import Channels
from voice_games.errors import Failure
from voice_games.hearing.examples import Examples
from voice_games.host.effects import Effect, Listen
from voice_games.host.events import Started
from voice_games.host.host import Host
from voice_games.host.start_options import StartOptions
from voice_games.loop import keyboard
from voice_games.loop.captions import captions_for
from voice_games.loop.channel import Post
from voice_games.loop.prerender import Prerenderer
from voice_games.loop.runner import Inbox, Runner, Sink
from voice_games.loop.sinks import Background, EventFile, Keeper, log_effect
from voice_games.loop.starting import Recovery, Request, first_options
from voice_games.loop.typed import TypedChannel
from voice_games.loop.voices import VoiceKeeper
from voice_games.settings.model import Settings
from voice_games.storage.store import Store
from voice_games.understanding.language import Language

if TYPE_CHECKING:
    from voice_games.cli.phone import Phone

__all__ = ["Request", "run"]

log = logging.getLogger(__name__)

_LONGEST_REST_S = 20  # between tries; it is less than the watchdog allows


def run(
    request: Request,
    settings: Settings,
    open_transport: OpenTransport | None = None,
    listen: tuple[str, int] | None = None,
) -> int:
    """With an address to listen on, play is through a browser. With no transport either, it is typed."""
    language, store = Language.load(), Store()
    options, recovery = first_options(request, settings, store, language), Recovery(store, request.asleep)
    with ExitStack() as stack:
        events = [stack.enter_context(closing(EventFile(request.events)))] if request.events else []
        phone = None
        if listen:
            from voice_games.cli.phone import Phone

            phone = stack.enter_context(closing(Phone(listen, settings, language, request.asleep)))
        while True:
            attempt = _Attempt(settings, language, open_transport, request.asleep, phone)
            began = time.monotonic()
            try:
                attempt.play(options, store, events)
                return 0
            except (Failure, BrokenPipeError):
                raise
            except Exception as error:
                log.error("Something unexpected went wrong: %r. Going back to the last save.", error)
                log.debug("its traceback", exc_info=True)
            awake = attempt.host.awake if attempt.host else not options.asleep
            options = recovery.options(options, awake, time.monotonic() - began)
            if options.asleep:
                time.sleep(min(2**recovery.faults, _LONGEST_REST_S))


@dataclass
class _Attempt:
    """One host, with its channels, from its first word until it ends or fails."""

    settings: Settings
    language: Language
    open_transport: OpenTransport | None
    unattended: bool
    phone: "Phone | None"
    host: Host | None = None

    def play(self, options: StartOptions, store: Store, events: list[EventFile]) -> None:
        settings, language, phone, inbox = self.settings, self.language, self.phone, Inbox()
        inbox.post(Started())  # ahead of anything that a button or a device may post
        with ExitStack() as stack:
            heartbeat = service.attach(settings, inbox.post, stack)
            examples = Examples()
            channels = stack.enter_context(closing(Channels(settings, language, inbox.post, examples)))
            if phone:
                channels.open(phone.open_transport, unattended=True, if_deaf="notice-phone-microphone")
                phone.hub.screen.panel.begin(settings, options)
                phone.wait_for_start()  # The models load meanwhile.
                settings, options = phone.hub.screen.panel.applied()
            elif self.open_transport:
                channels.open(self.open_transport, self.unattended)
            typed, spoken = channels.typed, channels.spoken
            if spoken and spoken.deaf and settings.button:
                settings = settings.but(answer_by="key")
            voices = VoiceKeeper(store, examples, settings.remember_voices)
            self.host = host = Host(settings, replace(options, taught_by=examples.teachers), language)
            if self.unattended and not (settings.button or phone or keyboard.is_terminal()):
                host.rule_out(("key",))  # there is none to press
            # Scanning needs a clock and a real key. Piped lines have neither, and typed words need no clock.
            live = spoken is not None or (host.scans and keyboard.is_terminal())
            captions = stack.enter_context(closing(captions_for(host.settings.plain, not spoken)))
            keeper = Keeper(store, inbox.post)
            # They run in order, so a game is on disk before its question is in the events.
            sinks: list[Sink] = [voices, keeper, *events]
            if live:
                sinks = [stack.enter_context(closing(Background(sinks, inbox.post)))]
                sinks.append(_switch_key(host, inbox.post, stack))
            if spoken:
                sinks.append(Prerenderer(settings, language, host.pack, spoken.when_idle))
            # Speech stops being rendered before the keeper deletes its cache.
            sinks = [channels.forget, *sinks, log_effect, captions]
            chores = [heartbeat, keeper.watch]
            if phone:
                sinks.append(phone.hub.screen.attach(host, inbox.post))
                chores.append(partial(phone.wake_at_tap, host, inbox.post))
            runner = Runner(host, inbox, spoken or typed, sinks, clock=live)
            try:
                if live:
                    runner.run(*chores)
            except Failure as failure:  # The models load during the first words, so they can fail this late.
                if self.unattended or phone or spoken is None:
                    raise
                captions.close()
                captions.typed = True
                channels.fall_back(self.open_transport, failure)
                runner.fall_back(typed)
            _take_typed_answers(runner, typed, keeper)


def _switch_key(host: Host, post: Post, stack: ExitStack) -> Sink:
    """The keyboard is taken over only once somebody answers by it."""
    waiting = [keyboard.switch_key(post)]

    def sink(effect: Effect) -> None:
        if waiting and isinstance(effect, Listen) and host.scans:
            stack.enter_context(waiting.pop())

    return sink


def _take_typed_answers(runner: Runner, typed: TypedChannel, keeper: Keeper) -> None:
    while True:
        speaking = typed.speaking  # Read this first: whatever ended the speech has been posted by then.
        runner.settle()
        if runner.over:
            return
        if typed.speaking:
            runner.step()
        elif not speaking:
            if (line := keyboard.read_line(typed.secret)) is None:
                return
            keeper.watch()
            runner.settle()
            typed.type(line)
