"""An always-on speaker has no screen, so it says its address and a code aloud."""

import logging
import threading
import time
from contextlib import closing
from urllib.parse import urlsplit

from voice_games.audio.local.stream import Stream
from voice_games.audio.samples import silence
from voice_games.errors import Failure
from voice_games.models.store import ensure_voice
from voice_games.phone.hub import Hub
from voice_games.settings.model import Settings
from voice_games.understanding.language import Language
from voice_games.voice.narrator import Narrator
from voice_games.wording.books import USUAL
from voice_games.wording.lines import Line, Manner
from voice_games.wording.template import Filler

log = logging.getLogger(__name__)

_ANNOUNCING_S = 8 * 60  # for each address, since a speaker that nobody pairs with must fall silent in the end
_AGAIN_S, _RETRY_S, _CHECK_S = 60, 20, 2
_SPEED = 0.85  # Somebody is typing it.


def announce(hub: Hub, settings: Settings, language: Language) -> None:
    """Runs for ever. It is silent while a device is paired at this address, as after a power cut at night."""
    last_host, since = "", 0.0
    while True:
        host, rest_s = hub.address.hosts()[0], _CHECK_S
        try:
            if host != last_host or host == "localhost" or host in hub.pairings.devices().values():
                last_host, since = host, time.monotonic()
            elif time.monotonic() - since < _ANNOUNCING_S:
                _say(lines(hub.address.url(), hub.codes.offer()[1], language), settings)
                rest_s = _AGAIN_S
        except Failure as failure:  # A Bluetooth speaker may have yet to connect.
            log.warning("The address could not be spoken. %s", failure)
            rest_s = _RETRY_S
        time.sleep(rest_s)


def lines(url: str, code: str, language: Language) -> tuple[Line, ...]:
    say, parts = language.book("doctor").say, urlsplit(url)
    texts = {"scheme": parts.scheme.upper(), "host": parts.hostname, "port": parts.port, "code": code}
    about = {
        name: ", ".join(say["phone-dot"][USUAL][0] if sign == "." else sign for sign in str(text))
        for name, text in texts.items()
    }
    return Filler((language.host,), {}).lines(say["phone-address"][USUAL][0], about, {})


def _say(words: tuple[Line, ...], settings: Settings) -> None:
    manner, ended = Manner(_SPEED, min(settings.volume, settings.volume_limit)), threading.Event()
    with closing(Stream(settings.speaker, None, record=False)) as stream:
        # With no cache folder, the code is never written to disk.
        stream.play(Narrator(ensure_voice(settings.voice)).render(words, manner, stream.rate))
        stream.play(silence(1, stream.rate))
        stream.play(silence(0, stream.rate), on_start=ended.set)
        for _ in stream.blocks():
            if ended.is_set():
                return
