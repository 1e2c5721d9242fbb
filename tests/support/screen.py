"""The host and the page's Python, with a pretend clock and pretend pages."""

import struct
from dataclasses import replace

import msgspec

from tests.support.command import REPOSITORY
from tests.support.table import LANGUAGE, NAMES, Reply, Table
from voice_games.host import events
from voice_games.host.host import Host
from voice_games.host.start_options import options_for
from voice_games.loop.starting import with_packs
from voice_games.phone.links import MESSAGE, Pages, packets
from voice_games.phone.screen import Screen
from voice_games.settings.file import load_settings


class FakePage:
    def __init__(self, name, listener):
        self.id, self.listener, self.messages = name, listener, []

    def send(self, message):
        self.messages.append(msgspec.json.decode(msgspec.json.encode(message)))

    def latest(self, kind):
        return next(message for message in reversed(self.messages) if message["type"] == kind)


class ScreenTable(Table):
    """It reads the settings file, as the command does. `page` listens, and `other` only watches."""

    def __init__(self, game="dog", variant=None, players=NAMES[:2], seed=1, started=True, **settings):
        self.page, self.other = FakePage("page", True), FakePage("other", False)
        self.pages = Pages(page=self.page, other=self.other)
        self.screen = Screen(self.pages, LANGUAGE)
        options = replace(with_packs(options_for(game, variant, tuple(players), seed), LANGUAGE), stays=True)
        self.screen.panel.begin(load_settings().but(**settings), options)
        self.instant, self.now = True, 0.0
        self.effects, self.events, self._timers, self._unspoken, self._posted = [], [], [], [], []
        self._settle()
        if started:
            self.start()

    def start(self):
        self.host = Host(*self.screen.panel.applied(), LANGUAGE)
        self._posted.append(events.Started())
        self._sink = self.screen.attach(self.host, self._posted.append)
        return self._settle()

    def tell(self, kind, page=None, **fields):
        """Send a message from a page, and give back everything recorded as a result."""
        self.screen.receive(page or self.page, {"type": kind, **fields})
        return self._settle()

    def tap(self, *answers):
        return self.tell("tap", id=self.choices["id"], answers=answers)

    def shown(self, kind):
        self._settle()
        return self.page.latest(kind)

    @property
    def choices(self):
        return self.page.latest("choices")

    @property
    def words(self):
        return [tile["word"] for tile in self.choices["tiles"]]

    @property
    def answers(self):
        return [tile["answer"] for tile in self.choices["tiles"]]

    def _settle(self):
        before = len(self.events)
        self._wait_for_panel()
        while self._posted:
            self.send(self._posted.pop(0))
            self._wait_for_panel()
        return Reply(self.events[before:])

    def _wait_for_panel(self):
        self.screen.panel._worker.submit(int).result()

    def _handle(self, event):
        before = len(self.effects)
        super()._handle(event)
        for effect in self.effects[before:]:
            self._sink(effect)


def open_without_server(browser, *messages, **options):
    """The page, straight from its files, as it is after these messages."""
    page, folder = browser.new_page(**options), REPOSITORY / "voice_games/phone/page"
    page.route("**/*.*", lambda route: route.fulfill(path=folder / route.request.url.split("/")[-1]))
    page.route("**/pair", lambda route: route.fulfill(status=401, body="unpaired"))
    page.goto("http://localhost/index.html")
    page.locator("#pairing").wait_for()
    page.evaluate("async (all) => all.forEach((await import('./connection.js')).emit)", messages)
    return page


def open_with_table(browser, table, **options):
    """The page, connected to a `ScreenTable`, as if Start had been pressed."""
    page, seen = open_without_server(browser, **options), []

    def serve(socket):
        def send_news():
            for message in table.page.messages[len(seen) :]:
                seen.append(body := msgspec.json.encode(message))
                socket.send(struct.pack("<II", MESSAGE, len(body)) + body)

        def receive(batch):
            for message in (msgspec.json.decode(body) for _, body in packets(batch)):
                if (kind := message.pop("type")) != "ping":
                    table.tell(kind, **message)
            send_news()

        socket.on_message(receive)

    page.route_web_socket("**/socket", serve)
    page.route("**/pair", lambda route: route.fulfill(body="paired"))
    page.reload()
    page.locator("#start:enabled").wait_for()
    page.evaluate(
        "async () => (await import('./connection.js')).emit({type: 'sound', state: 'on', microphone: 'on'})"
    )
    return page
