"""`--phone`: starts the server, and tells a grown-up how to reach it."""

import sys
import threading
from contextlib import suppress

import segno

from voice_games.audio.transport import Transport
from voice_games.errors import Failure
from voice_games.host.events import Pressed
from voice_games.host.host import Host
from voice_games.loop.channel import Post
from voice_games.phone.addresses import Address
from voice_games.phone.hub import Hub
from voice_games.phone.pairing import Pairings
from voice_games.phone.server import Server
from voice_games.phone.transport import PageTransport
from voice_games.settings.model import Settings
from voice_games.storage import paths
from voice_games.understanding.language import Language

_WARNING = """\
The browser will warn that the connection is not private, because this computer made its own certificate.
  In Chrome, press Advanced, then Proceed. In Safari, press Show Details, then "visit this website"."""


class Phone:
    def __init__(self, listen: tuple[str, int], settings: Settings, language: Language, asleep: bool) -> None:
        pairings = Pairings(paths.pairings_file())
        pairings.devices()  # A damaged list is reported now, and not when a child is waiting.
        self.hub = Hub(Address(*listen), pairings, language, unattended=asleep)
        self._transport = PageTransport(self.hub.stream)
        self._url = ""
        try:
            self._server = Server(self.hub, paths.certificate_file(), self._invite)
        except OSError as error:
            raise Failure(
                f"Cannot keep a certificate at {paths.certificate_file()}: {error}. "
                "Free some space there, or set VOICE_GAMES_HOME."
            ) from None
        if asleep and not sys.stdout.isatty():
            from voice_games.phone.announcer import announce

            threading.Thread(target=announce, args=(self.hub, settings, language), daemon=True).start()

    def open_transport(self, settings: Settings, record: bool) -> Transport:
        self._transport = PageTransport(self.hub.stream)
        return self._transport

    def wait_for_start(self) -> None:
        while not self._transport.opened.wait(1):  # Python on Windows cannot be interrupted inside a wait.
            pass

    def wake_at_tap(self, host: Host, post: Post) -> None:
        """Start means play, even to a host that is paused or asleep."""
        if self.hub.tapped.is_set() and host.state != "starting":
            self.hub.tapped.clear()
            if not host.awake:
                post(Pressed())

    def close(self) -> None:
        self._server.close()

    def _invite(self) -> None:
        with suppress(OSError):  # Play goes on when nobody reads the output.
            self._print_address()

    def _print_address(self) -> None:
        address, (long, typed) = self.hub.address, self.hub.codes.offer()
        url, before, self._url = address.url(), self._url, address.url()
        if url == before:
            return print(f"\nA device is paired. For another, open:\n{url}#{long}\n", flush=True)
        print(f"{url}#{long}", flush=True)
        # The compact form needs block characters, which not every terminal has.
        segno.make(f"{url}#{long}").terminal(compact=sys.stdout.encoding.lower() == "utf-8", border=2)
        if address.hosts() == ["localhost"] and address.secure:
            print("This computer is on no network. Join the phone's Wi-Fi, and a new address will appear.")
        print("Scan this with a phone on the same Wi-Fi, and press Start.")
        print(
            f"Or, within 15 minutes, type the address up to the #, and then the code {typed[:3]} {typed[3:]}."
        )
        if others := address.hosts()[1:]:
            print(f"If it does not open, try this computer's other addresses: {', '.join(others)}")
        print(_WARNING if address.secure else "", flush=True)
