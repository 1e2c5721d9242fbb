"""The menu, `play`, `journey` and `resume`: sets the host up with the best channel to be had, and runs it."""

import logging
import time
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import TYPE_CHECKING

from voice_games import service
from voice_games.cli.channels import TYPE_INSTEAD, lend_voice, open_audio
from voice_games.errors import Failure
from voice_games.host.effects import Effect, Forget, Listen
from voice_games.host.events import Started
from voice_games.host.host import Host
from voice_games.host.start_options import StartOptions
from voice_games.loop import keyboard
from voice_games.loop.captions import captions_for
from voice_games.loop.channel import Post
from voice_games.loop.prerender import Rehearser
from voice_games.loop.runner import Inbox, Runner, Sink
from voice_games.loop.sinks import Background, EventFile, Keeper, log_effect
from voice_games.loop.starting import Recovery, Request, first_opening
from voice_games.loop.typed import TypedChannel
from voice_games.settings.model import Settings
from voice_games.storage import paths
from voice_games.storage.saves import Saves
from voice_games.understanding.language import Language

if TYPE_CHECKING:
    from voice_games.loop.spoken import SpokenChannel

__all__ = ["Request", "run"]

log = logging.getLogger(__name__)

_LONGEST_REST = 20  # seconds between tries, which is less than the watchdog allows


def run(request: Request, settings: Settings) -> int:
    language, saves = Language.load(), Saves(paths.saves_folder())
    opening, recovery = first_opening(request, settings, saves, language), Recovery(saves, request.asleep)
    with ExitStack() as stack:
        events = [stack.enter_context(closing(EventFile(request.events)))] if request.events else []
        while True:
            sitting, began = _Sitting(request, settings, language), time.monotonic()
            try:
                sitting.play(opening, saves, events)
                return 0
            except (Failure, BrokenPipeError):
                raise
            except Exception as error:
                log.error("Something unexpected went wrong: %r. Going back to the last save.", error)
                log.debug("its traceback", exc_info=True)
            opening = recovery.opening(opening, sitting.awake(opening), time.monotonic() - began)
            if opening.asleep:
                time.sleep(min(2 ** min(recovery.faults, 5), _LONGEST_REST))


class _Sitting:
    """One host, with its channel, from its first word until it ends or fails."""

    def __init__(self, request: Request, settings: Settings, language: Language) -> None:
        self._request, self._settings, self._language = request, settings, language
        self._host: Host | None = None

    def awake(self, opening: StartOptions) -> bool:
        state = self._host.state if self._host else "starting"
        return not opening.asleep if state == "starting" else state not in ("asleep", "lulling", "paused")

    def play(self, opening: StartOptions, saves: Saves, events: list[EventFile]) -> None:
        request, settings, language, inbox = self._request, self._settings, self._language, Inbox()
        inbox.post(Started())  # ahead of anything that a button or a device may post
        with ExitStack() as stack:
            heartbeat = service.attach(settings, inbox.post, stack)
            typed, spoken = TypedChannel(inbox.post, language), None
            if not request.text:
                spoken = open_audio(settings, language, inbox.post, typed, stack, asleep=request.asleep)
            if spoken and spoken.deaf and settings.button:
                settings = settings.but(answer_by="key")
            opening = replace(opening, cannot=self._cannot(opening, spoken is not None))
            self._host = host = Host(settings, opening, language)
            live = spoken is not None or host.evening.scans
            captions = stack.enter_context(
                closing(captions_for(host.evening.settings.plain, typed=not spoken))
            )
            # In order, so that a game is on disk before its question is in the events.
            sinks: list[Sink] = [Keeper(saves, inbox.post), *events]
            if live:
                sinks = [stack.enter_context(closing(Background(sinks, inbox.post)))]
                sinks.append(_switch_key(host, inbox.post, stack))
            if spoken:
                sinks.append(Rehearser(settings, language, host.evening.pack, spoken.when_idle))
            sinks += [_forgetter(spoken, typed), log_effect, captions]
            runner = Runner(host, inbox, spoken or typed, sinks, clock=live)
            try:
                if live:
                    runner.run(heartbeat)
            except Failure as failure:  # the models load behind the first words, so they can fail this late
                if request.asleep or spoken is None:
                    raise
                spoken.close()
                captions.close()
                captions.typed = True
                log.warning("%s\n%s", failure, TYPE_INSTEAD)
                lend_voice(settings, typed, stack)
                host.evening.opening = replace(opening, cannot=("switch", "key"))
                runner.fall_back(typed)
            _take_typed_answers(runner, typed)

    def _cannot(self, opening: StartOptions, spoken: bool) -> tuple[str, ...]:
        """Scanning needs a clock and a real key. Piped lines have neither, and typed words need no clock."""
        if spoken:
            keyless = self._request.asleep and not (self._settings.button or keyboard.is_terminal())
            return ("key",) if keyless else ()
        scans = keyboard.is_terminal() and opening.settings(self._settings).answer_by in ("switch", "key")
        return () if scans else ("switch", "key")


def _switch_key(host: Host, post: Post, stack: ExitStack) -> Sink:
    """The keyboard is taken over only once somebody answers by it."""
    waiting = [keyboard.switch_key(post)]

    def sink(effect: Effect) -> None:
        if waiting and isinstance(effect, Listen) and host.evening.scans:
            stack.enter_context(waiting.pop())

    return sink


def _forgetter(spoken: "SpokenChannel | None", typed: TypedChannel) -> Sink:
    """Sentences that were rendered hold the family's names."""

    def sink(effect: Effect) -> None:
        if isinstance(effect, Forget):
            from voice_games.voice.cache import forget_speech

            for channel in (spoken, typed.voice):
                if channel:
                    channel.forget()
            forget_speech(paths.cache_folder())

    return sink


def _take_typed_answers(runner: Runner, typed: TypedChannel) -> None:
    while True:
        speaking = typed.speaking  # read first: whatever ended the speech has been posted by then
        runner.settle()
        if runner.over:
            return
        if typed.speaking:
            runner.step()
        elif not speaking:
            if (line := keyboard.read_line(typed.secret)) is None:
                return
            typed.type(line)
