"""What the pages show, from the host's public effects, and what their taps mean."""

import threading
from collections import deque
from collections.abc import Mapping
from itertools import count
from typing import Any, Literal

import msgspec

from voice_games.games.layout import Cell
from voice_games.host.effects import Effect, Forget, Record, Show
from voice_games.host.events import Adjusted, Tapped
from voice_games.host.host import Host
from voice_games.loop.channel import Post
from voice_games.loop.runner import Sink
from voice_games.phone.emoji import emoji
from voice_games.phone.links import Page, Pages
from voice_games.phone.panel import Panel, Request
from voice_games.settings.model import NO_LIMIT
from voice_games.understanding.language import Language

_CAPTIONS_KEPT = 6
_AT_REST = {"asleep": "asleep", "lullaby": "asleep", "paused": "paused", "unplugged": "unplugged"}
# What each way of answering needs of the host. Where the pages differ, the first here wins.
_WAYS: Mapping[str, Mapping[str, Any]] = {
    "switch": {"patience": NO_LIMIT, "answer_by": "key"},
    "pictures": {"patience": NO_LIMIT},
}


class _Tap(msgspec.Struct, tag="tap"):
    id: int
    answers: tuple[str, ...]


class _Way(msgspec.Struct, tag="way"):
    way: Literal["voice", "pictures", "switch"]


class Screen:
    def __init__(self, pages: Pages, language: Language) -> None:
        self.panel = Panel(pages, language, self._publish)
        self._pages, self._language = pages, language
        self._post: Post = lambda event: None
        self._lock = threading.Lock()
        self._on_show: dict[str, dict[str, Any]] = {}  # the latest message of each type
        self._ways: dict[str, str] = {}  # by page
        self._touch: Mapping[str, Any] = {}
        self._board: Show | None = None
        self._captions: deque[dict[str, Any]] = deque(maxlen=_CAPTIONS_KEPT)
        self._numbers = count()

    def attach(self, host: Host, post: Post) -> Sink:
        self._post, self._touch = post, {}
        self.panel.attach(post)
        self._follow_ways()
        return lambda effect: self._see(host, effect)

    def joined(self, page: Page) -> None:
        with self._lock:
            for message in self._on_show.values():
                page.send(message)

    def receive(self, page: Page, message: dict[str, Any]) -> None:
        """Raises ValueError for a malformed message."""
        match request := msgspec.convert(message, _Tap | _Way | Request):
            case _Tap():
                self._post(Tapped(request.id, request.answers))
            case _Way():
                self._ways = {key: way for key, way in self._ways.items() if key in self._pages}
                self._ways[page.id] = request.way
                self._follow_ways()
            case _:
                self.panel.take(page, request)

    def _follow_ways(self) -> None:
        with self._lock:
            ways = [way for key, way in dict(self._ways).items() if key in self._pages]
            touch = next((needs for way, needs in _WAYS.items() if way in ways), {})
            if touch != self._touch:
                self._touch = touch
                self._post(Adjusted(touch=touch))

    def _see(self, host: Host, effect: Effect) -> None:
        match effect:
            case Show():
                self._board = effect
            case Forget():
                self._captions.clear()
            case Record({"event": "say", "text": text}):
                self._captions.append({"number": next(self._numbers), "text": text, "heard": False})
            case Record({"event": "heard", "outcome": "accepted", "answer": str(answer)}):
                text = answer.replace("_", " ")
                self._captions.append({"number": next(self._numbers), "text": text, "heard": True})
        self._publish("captions", lines=list(self._captions))
        if not (host.at_table and self._board):
            self._publish("board", title="", sentences=(), rows=())
        elif not host.telling:  # the screen never runs ahead of the voice
            self._show_board(self._board)
        self._show_choices(host)
        awake = "speaking" if host.speaking else "listening"
        self._publish("status", status=_AT_REST.get(host.state, awake))
        self.panel.follow(host)
        self._follow_ways()  # a page may have left

    def _show_choices(self, host: Host) -> None:
        choices = host.choices
        tiles = [{"answer": tile.answer, **self._picture(tile.thing, tile.word)} for tile in choices.tiles]
        self._publish("choices", **{**vars(choices), "tiles": tiles})

    def _show_board(self, board: Show) -> None:
        def piece(name: str) -> dict[str, str]:
            return self._picture(name, board.names.get(name, name))

        def cell(each: Cell) -> dict[str, Any]:
            things = {"label": self._picture(each.label), "note": self._picture(each.note)}
            return {**things, "colour": each.colour, "pieces": [piece(name) for name in each.pieces]}

        rows = [
            {"heading": piece(row.player or row.title), "cells": [cell(each) for each in row.cells]}
            for row in board.layout
        ]
        self._publish("board", title=board.title, sentences=board.rows, rows=rows)

    def _picture(self, thing: str, word: str = "") -> dict[str, str]:
        return {"word": word or thing, "emoji": emoji(thing, self._language.folder)}

    def _publish(self, kind: str, **fields: Any) -> None:
        message = {"type": kind, **fields}
        with self._lock:
            if self._on_show.get(kind) != message:
                self._on_show[kind] = message
                self._pages.send(message)
