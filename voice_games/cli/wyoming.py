"""`voice-games wyoming`: be the conversation agent of Home Assistant's speakers."""

import asyncio
import gc
import signal
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from typing import Any

from voice_games.api import Session, games
from voice_games.loop.starting import Request, first_options
from voice_games.service.fallbacks import settings_to_play_with
from voice_games.service.watchdog import Watchdog
from voice_games.settings.model import Settings
from voice_games.storage.store import Store
from voice_games.understanding.language import Language
from voice_games.understanding.sounds_like import SoundsLike
from voice_games.voice.synthesiser import phonemiser
from voice_games.wyoming.address import Address
from voice_games.wyoming.conversation import Setup
from voice_games.wyoming.server import Server
from voice_games.wyoming.speakers import Speakers

_FIRST_TURNS = 5


def run(where: Mapping[str, Any], flags: Mapping[str, Any], players: str | None, unattended: bool) -> int:
    address = Address(**where)
    with closing(Watchdog()) as watchdog, suppress(KeyboardInterrupt):
        # Home Assistant has its own voice, so none is to be downloaded.
        settings, notices = settings_to_play_with({**flags, "voice": Settings.voice}, unattended)
        language, request = Language.load(), Request(players=players, asleep=True, notices=notices)
        first_options(request, settings, Store(), language)  # A mistake is refused now, and not in mid-talk.
        setup = Setup(request, settings, language, SoundsLike(language, phonemiser()).read)
        _warm_up()
        asyncio.run(_serve(Server(address, Speakers(setup)), watchdog.beat))
    return 0


async def _serve(server: Server, heartbeat: Callable[[], None]) -> None:
    """An exception from a signal could strike inside the event loop, and leave a task waiting for good."""
    loop, serving = asyncio.get_running_loop(), asyncio.create_task(server.run(heartbeat))
    usual = signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(serving.cancel))
    try:
        with suppress(asyncio.CancelledError):
            await serving
    finally:
        signal.signal(signal.SIGTERM, usual)


def _warm_up() -> None:
    """Each game's words are read when they are first needed, which would hold up a child's first replies."""
    for game in games():
        session = Session(game, seed=0)
        for _ in range(_FIRST_TURNS):
            if question := session.question:
                session.answer(f"{question['choices'][0]}?")
    gc.freeze()  # Otherwise a full collection goes through all of that again, in mid-reply.
