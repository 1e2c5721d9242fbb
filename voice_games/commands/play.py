"""The menu, `play` and `resume`: sets the host up with the best channel to be had, and runs it."""

import logging
import time
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from voice_games.errors import Failure
from voice_games.host.play import snapshot
from voice_games.host.events import Started
from voice_games.host.habits import Habits
from voice_games.host.host import Host
from voice_games.host.opening import Opening, opening_for
from voice_games.loop import keyboard
from voice_games.loop.captions import captions_for
from voice_games.loop.channel import Post
from voice_games.loop.runner import Inbox, Runner, Sink
from voice_games.loop.sinks import EventFile, Keeper, log_effect
from voice_games.loop.typed import TypedChannel
from voice_games.settings import Settings
from voice_games.storage import models, paths
from voice_games.storage.habits import load_habits
from voice_games.storage.packs import load_pack
from voice_games.storage.saves import Saves
from voice_games.storage.settings_file import check_names

if TYPE_CHECKING:
    from voice_games.loop.spoken import SpokenChannel

log = logging.getLogger(__name__)

_RETRY_SECONDS = 3.0
_TYPE_INSTEAD = "I can't listen, so type your answers instead, one a line."


@dataclass(frozen=True)
class Request:
    game: str | None = None
    variant: str | None = None
    players: str | None = None
    seed: int | None = None
    resume: bool = False
    asleep: bool = False
    text: bool = False
    events: Path | None = None


def run(request: Request, settings: Settings) -> int:
    saves, inbox = Saves(paths.saves_folder()), Inbox()
    opening = _opening(request, settings, saves)
    with ExitStack() as stack:
        sinks: list[Sink] = [Keeper(saves, inbox.post), log_effect]
        if request.events:
            sinks.append(events := EventFile(request.events))
            stack.callback(events.close)
        typed = TypedChannel(inbox.post)
        spoken = None if request.text else _open_audio(request, settings, inbox.post, typed, stack)
        # Scanning needs a clock and a real key, and piped lines have neither.
        scanning = settings.answer_by == "switch" and (spoken is not None or keyboard.is_terminal())
        if settings.answer_by == "switch" and not scanning:
            settings = settings.but(answer_by="yes-no")
        sinks.append(captions := captions_for(settings.plain, typed=spoken is None))
        stack.callback(captions.close)

        live = spoken is not None or scanning
        runner = Runner(Host(settings, opening), inbox, spoken or typed, sinks, clock=live)
        inbox.post(Started())
        try:
            if live:
                with keyboard.switch_key(inbox.post) if scanning else nullcontext():
                    runner.run()
        except Failure as failure:  # the models load behind the first words, so they can fail this late
            if request.asleep or spoken is None:
                raise
            spoken.close()
            captions.close()
            captions.typed = True
            log.warning("%s\n%s", failure, _TYPE_INSTEAD)
            _lend_voice(settings, typed, stack)
            runner.fall_back(typed)
        _take_typed_answers(runner, typed)
    return 0


def _opening(request: Request, settings: Settings, saves: Saves) -> Opening:
    players = () if request.players is None else check_names(request.players.split(","))
    opening = opening_for(request.game, request.variant, players, request.seed)
    return replace(
        opening,
        unfinished=None if request.game else _unfinished(saves, request.resume),
        resume=request.resume,
        asleep=request.asleep,
        pack=load_pack(settings.pack) if settings.pack else (),
        habits=Habits.from_data(load_habits()),
    )


def _unfinished(saves: Saves, needed: bool) -> snapshot.Unfinished | None:
    try:
        data = saves.latest(snapshot.from_data)
    except Failure as failure:
        if needed:
            raise
        log.warning("%s", failure)
        return None
    finally:
        for notice in saves.notices:
            log.warning("%s", notice)
    if data is None and needed:
        raise Failure("There is no unfinished game. Start one with: voice-games play dog")
    return None if data is None else snapshot.from_data(data)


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


def _open_audio(
    request: Request, settings: Settings, post: Post, typed: TypedChannel, stack: ExitStack
) -> "SpokenChannel | None":
    """The live channel. Failing that, it says why, and gives typed play a voice if it can."""
    faults: list[Failure] = []
    found: list[Path] = []
    for ensure in (partial(models.ensure_voice, settings.voice), partial(models.ensure_recogniser)):
        try:
            found.append(ensure())
        except Failure as failure:
            if request.asleep or failure.exit_status != 1:
                raise
            faults.append(failure)
    if not faults:
        try:
            return _connect(settings, post, found[0], found[1], stack, keep_trying=request.asleep)
        except Failure as failure:
            if request.asleep:
                raise
            faults.append(failure)
    faults += _lend_voice(settings, typed, stack) if found and found[0].is_file() else ()
    log.warning("%s", "\n".join((*dict.fromkeys(map(str, faults)), _TYPE_INSTEAD)))
    return None


def _lend_voice(settings: Settings, typed: TypedChannel, stack: ExitStack) -> list[Failure]:
    try:
        typed.voice = _connect(settings, typed.from_voice, models.ensure_voice(settings.voice), None, stack)
    except Failure as failure:
        return [failure]
    return []


def _connect(
    settings: Settings,
    post: Post,
    voice: Path,
    recogniser: Path | None,
    stack: ExitStack,
    keep_trying: bool = False,
) -> "SpokenChannel":
    from voice_games.audio.launch import DeviceFailure
    from voice_games.loop.spoken import SpokenChannel

    told = False
    while True:
        try:
            channel = SpokenChannel(settings, post, voice, recogniser, paths.cache_folder())
        except DeviceFailure as failure:
            if not keep_trying:
                raise
            if not told:
                log.warning("%s\nWaiting for it.", failure)
            told = True
            time.sleep(_RETRY_SECONDS)
        else:
            stack.callback(channel.close)
            return channel
