"""`voice-games wyoming`: be the conversation agent of Home Assistant's speakers."""

import asyncio
import gc
from collections.abc import Mapping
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
        asyncio.run(Server(address, Speakers(setup)).run(watchdog.beat))
    return 0


def _warm_up() -> None:
    """Each game's words are read when they are first needed, which would hold up a child's first replies."""
    for game in games():
        session = Session(game, seed=0)
        for _ in range(_FIRST_TURNS):
            if question := session.question:
                session.answer(f"{question['choices'][0]}?")
    gc.freeze()  # Otherwise a full collection goes through all of that again, in mid-reply.
