"""What the paired pages' messages mean: who has the sound, and pairing. The rest go to the screen."""

import secrets
import threading
import time
from typing import Annotated, Any

import msgspec
import segno

from voice_games.audio.transport import Format
from voice_games.phone.addresses import Address
from voice_games.phone.links import MESSAGE, Page, Pages, message_in, packets
from voice_games.phone.pairing import Codes, Pairings
from voice_games.phone.screen import Screen
from voice_games.phone.transport import Stream
from voice_games.understanding.language import Language

# So a page may send 20 messages a second, or sound at twice the speed that it is made.
_MESSAGE_COST_S, _BLOCK_COST_S, _SOUND_COST = 0.05, 0.002, 0.4
_MOST_PAGES = 16
_SILENT_S = 10


class _Start(msgspec.Struct):
    rate: Annotated[int, msgspec.Meta(ge=8000, le=192000)]
    latency: Annotated[float, msgspec.Meta(ge=0, le=2)]
    microphone: bool
    ticket: str | None = None  # A page that carries on by itself shows the one that its tap was given.


class Hub:
    """It is called on the server's thread. An `unattended` one lets a page carry on after a restart."""

    def __init__(self, address: Address, pairings: Pairings, language: Language, unattended: bool) -> None:
        self.address, self.pairings, self.codes = address, pairings, Codes()
        self.pages = Pages()
        self.screen = Screen(self.pages, language)
        self.tapped = threading.Event()  # set at each press of Start
        self._unattended = unattended
        self._stream: Stream | None = None
        self._ticket: str | None = None

    def stream(self) -> Stream | None:
        return stream if (stream := self._stream) and not stream.ended else None

    def join(self, secret: str) -> Page:
        if len(self.pages) >= _MOST_PAGES:
            self.leave(next(page for page in self.pages.values() if not page.listener))
        page = Page(secret)
        self.pages[page.id] = page
        self._count_devices()
        self.screen.joined(page)
        return page

    def leave(self, page: Page) -> None:
        self.pages.pop(page.id, None)
        if page.listener:
            self._end_stream("lost")

    def tidy(self) -> None:
        """Let go of pages that have fallen silent or been unpaired, and of a stream that has stalled."""
        if self._stream and self._stream.ended:
            self._end_stream("lost")
        for page in list(self.pages.values()):
            if time.monotonic() - page.heard_at > _SILENT_S or not self.pairings.knows(page.secret):
                self.leave(page)
                self._count_devices()

    def receive(self, page: Page, batch: bytes) -> None:
        """Raises ValueError if it is malformed, too large or too soon."""
        page.charge(_BLOCK_COST_S)
        for kind, body in packets(batch):
            if page.id not in self.pages:  # It has been unpaired or dropped.
                return
            if kind == MESSAGE:
                page.charge(_MESSAGE_COST_S)
                self._obey(page, message_in(body))
            else:
                seconds = stream.receive(body) if page.listener and (stream := self._stream) else 0
                page.charge(_BLOCK_COST_S + _SOUND_COST * seconds)

    def _obey(self, page: Page, message: dict[str, Any]) -> None:
        match message.get("type"):
            case "ping":
                page.send({"type": "pong"})
            case "start":
                self._start(page, msgspec.convert(message, _Start))
            case "stop":
                if page.listener:
                    self._end_stream("lost")
            case "invite":
                (long, typed), url = self.codes.offer(), self.address.url()
                picture = segno.make(f"{url}#{long}").svg_data_uri(scale=6, light="white")
                page.send({"type": "invitation", "address": url, "code": typed, "qr": picture})
            case "unpair":
                self.pairings.clear() if message.get("everyone") else self.pairings.remove(page.secret)
                self.tidy()
            case _:
                self.screen.receive(page, message)

    def _start(self, page: Page, start: _Start) -> None:
        if start.ticket not in (None, self._ticket) and (self._ticket or not self._unattended):
            return page.send({"type": "sound-state", "state": "taken" if self._ticket else "off"})
        self._end_stream("lost" if page.listener else "taken")
        self._ticket, page.listener = start.ticket or secrets.token_urlsafe(8), True
        page.send({"type": "sound-state", "state": "on", "ticket": self._ticket})
        self._stream = Stream(
            page, Format(start.rate, start.rate if start.microphone else None, start.latency)
        )
        if start.ticket is None:
            self.tapped.set()
        self._count_devices()
        self.screen.joined(page)

    def _end_stream(self, why: str) -> None:
        if stream := self._stream:
            self._stream = None
            stream.end(why)
            self._count_devices()
            self.screen.joined(stream.page)

    def _count_devices(self) -> None:
        paired = len(self.pairings.devices())
        self.pages.send({"type": "devices", "paired": paired, "sounding": self.stream() is not None})
