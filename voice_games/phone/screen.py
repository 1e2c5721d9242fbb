"""What the pages show, and what their buttons do."""

from typing import Any

from voice_games.host.host import Host
from voice_games.loop.channel import Post
from voice_games.loop.runner import Sink
from voice_games.phone.links import Page, Pages
from voice_games.understanding.language import Language


class Screen:
    def __init__(self, pages: Pages, language: Language) -> None:
        self._pages = pages

    def attach(self, host: Host, post: Post) -> Sink:
        return lambda effect: None

    def joined(self, page: Page) -> None:
        pass

    def receive(self, page: Page, message: dict[str, Any]) -> None:
        raise ValueError("an unknown message")
